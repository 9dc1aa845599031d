{# The plugin loads every seed afresh for each invocation, preferring the workspace's own copy. #}
{% materialization seed, adapter='duckdb' %}
    {% set rows = run_query('select * from ' ~ this ~ ' limit 10') %}
    {% do store_result('agate_table', response='OK', agate_table=rows) %}
    {% do store_raw_result('main', message='OK', code='SELECT', rows_affected=0, agate_table=rows) %}
    {{ return({'relations': [this.incorporate(type='table')]}) }}
{% endmaterialization %}
