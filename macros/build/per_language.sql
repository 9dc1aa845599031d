{# One Parquet file per language. Languages that the invocation did not select keep their files.
   A model without a `language` column, or under on_demand/, is one file.
   A model tagged `band_join` may be run in parts, whose rows are then gathered here.
   A model is not run while all that its `empty_without` lists is empty. #}
{% materialization per_language, adapter='duckdb' %}
    {%- if is_own_model() %}{{ return(own_model(sql)) }}{% endif -%}
    {%- set plan = begin_model(sql) -%}
    {%- set is_split = 'language' in model.columns and 'on_demand' not in model.tags -%}

    {% if 'folder' in plan %}
        {% call statement('main', auto_begin=false) %}
            copy (
                select {% for name in model.columns %}"{{ name }}"{{ ', ' if not loop.last }}{% endfor %}
                from (
{{ plan.in_parts or sql }}
                )
            ) to {{ quoted_text(plan.folder) }} (
                format parquet
                {%- if is_split %}, partition_by (language), write_partition_columns true{% endif %}
            );
            select fineduck_end_model({{ quoted_text(model.name) }})
        {% endcall %}
    {% else %}
        {% do store_raw_result('main', message='Nothing to do', code='SELECT', rows_affected=0) %}
    {% endif %}

    {{ return({'relations': [this.incorporate(type='view')]}) }}
{% endmaterialization %}
