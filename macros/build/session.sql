{# Calls a method of fineduck.build.session.Session. #}
{% macro call_session(method, argument=none) %}
    {% set query = 'select fineduck_' ~ method ~ '(' ~ (quoted_text(argument) if argument else '') ~ ')' %}
    {{ return(run_query(query)[0][0]) }}
{% endmacro %}

{% macro quoted_text(text) -%}
    '{{ text | replace("'", "''") }}'
{%- endmacro %}

{# A model's YAML leaves out the columns that follow from the registries of metrics and scorers. #}
{% macro check_contract(sql) %}
    {% if model.config.meta.get('registered') %}
        {% do model.update(columns=fromjson(call_session('columns', model.name))) %}
    {% endif %}
    {% if not model.config.meta.get('has_more_columns') %}
        {% do get_assert_columns_equivalent(sql) %}
    {% endif %}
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
