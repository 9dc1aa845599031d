{# One Parquet file per language. Languages that the invocation did not select keep their files.
   A model without a `language` column, or under on_demand/, is one file.
   A model tagged `band_join` may be run in parts, whose rows are then gathered here. #}
{% materialization per_language, adapter='duckdb' %}
    {%- if is_own_model() %}{{ return(own_model(sql)) }}{% endif -%}
    {%- do check_contract(sql) -%}
    {%- set relation = this.incorporate(type='view') -%}
    {%- set is_split = 'language' in model.columns and 'on_demand' not in model.tags -%}
    {%- set in_parts = call_session('run_in_parts', model.name) if 'band_join' in model.tags else none -%}

    {% call statement('main', auto_begin=false) %}
        copy (
            select {% for name in model.columns %}"{{ name }}"{{ ', ' if not loop.last }}{% endfor %}
            from (
{{ in_parts or sql }}
            )
        ) to {{ quoted_text(call_session('begin_model', model.name)) }} (
            format parquet
            {%- if is_split %}, partition_by (language), write_partition_columns true{% endif %}
        )
    {% endcall %}
    {% do run_query('create or replace view ' ~ relation ~ ' as ' ~ call_session('end_model', model.name)) %}

    {{ return({'relations': [relation]}) }}
{% endmaterialization %}
