{# Calls a method of fineduck.stages.build.session.Session. #}
{% macro call_session(method, argument=none) %}
    {% set query = 'select fineduck_' ~ method ~ '(' ~ (quoted_text(argument) if argument else '') ~ ')' %}
    {{ return(run_query(query)[0][0]) }}
{% endmacro %}

{% macro quoted_text(text) -%}
    '{{ text | replace("'", "''") }}'
{%- endmacro %}

{# Checks the contract. A model's YAML leaves out the columns that follow from the registries of metrics and scorers. #}
{% macro begin_model(sql) %}
    {% set plan = fromjson(call_session('begin_model', model.name)) %}
    {% do model.update(columns=plan.columns) %}
    {% if plan.checks_contract and not model.config.meta.get('has_more_columns') %}
        {% do get_assert_columns_equivalent(sql) %}
    {% endif %}
    {{ return(plan) }}
{% endmacro %}

{% macro select_languages() %}
    {% if execute and var('language', none) is not none %}
        {% do call_session('select_languages', tojson(var('language'))) %}
    {% endif %}
{% endmacro %}

{% macro report_success(results) %}
    {% if execute and not results | selectattr('status', 'in', ['error', 'fail', 'skipped']) | list %}
        {% do call_session('succeeded') %}
    {% endif %}
{% endmacro %}
