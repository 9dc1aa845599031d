{# The database is private, so a view needs none of the default's renames and backups. #}
{% materialization view, adapter='duckdb' %}
    {%- if is_own_model() %}{{ return(own_model(sql)) }}{% endif -%}
    {%- set relation = this.incorporate(type='view') -%}
    {% do begin_model(sql) %}
    {% call statement('main', auto_begin=false) %}
        create or replace view {{ relation }} with (defer_binding) as {{ sql }}
    {% endcall %}
    {{ return({'relations': [relation]}) }}
{% endmaterialization %}
