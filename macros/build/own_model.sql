{# A model from the workspace's models/ declares no columns, so the session runs it and looks. #}
{% macro is_own_model() %}
    {{ return(model.fqn[1] == 'own') }}
{% endmacro %}

{% macro own_model(sql) %}
    {% set parents = model.depends_on.nodes | list %}
    {% for inlined in model.extra_ctes %}
        {% do parents.extend(graph.nodes[inlined.id].depends_on.nodes) %}
    {% endfor %}
    {% set columns = {} %}
    {% for name, column in model.columns.items() %}
        {% do columns.update({name: column.description}) %}
    {% endfor %}
    {% if model.config.contract.enforced %}{% do get_assert_columns_equivalent(sql) %}{% endif %}

    {% set fault = call_session('run_own_model', tojson({
        'name': model.name,
        'sql': sql,
        'parents': parents | reject('in', model.extra_ctes | map(attribute='id') | list) | list,
        'materialized': model.config.materialized,
        'is_renamed': model.alias != model.name or model.schema != target.schema,
        'description': model.description,
        'columns': columns,
    })) %}
    {% if fault %}{% do exceptions.raise_compiler_error(fault) %}{% endif %}
    {% do store_raw_result('main', message='OK', code='SELECT', rows_affected=0) %}
    {{ return({'relations': [this.incorporate(type='view')]}) }}
{% endmacro %}

{# The database is private scratch space, so a table that is to last is files like any other. #}
{% materialization table, adapter='duckdb' %}
    {{ return(own_model(sql)) }}
{% endmaterialization %}

{% materialization incremental, adapter='duckdb' %}
    {{ return(own_model(sql)) }}
{% endmaterialization %}
