{# Null when there is nothing to measure: DuckDB's 0 / 0 is NaN, which exceeds every threshold. #}
{% macro fraction(part, whole) -%}
    (({{ part }}) / nullif({{ whole }}, 0))
{%- endmacro %}
