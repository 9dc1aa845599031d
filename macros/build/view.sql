{# The database is private, so a view needs none of the default's renames and backups. #}
{% materialization view, adapter='duckdb' %}
    {%- set relation = this.incorporate(type='view') -%}
    {% do get_assert_columns_equivalent(sql) %}
    {% call statement('main', auto_begin=false) %}
        create or replace view {{ relation }} as {{ sql }}
    {% endcall %}
    {{ return({'relations': [relation]}) }}
{% endmaterialization %}
