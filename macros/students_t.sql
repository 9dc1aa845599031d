{# Student's t at 95%, two-sided: a table, and past it the Cornish-Fisher series. #}
{% macro students_t(freedom) -%}
    coalesce(
        [12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646, 2.306, 2.2622, 2.2281][{{ freedom }}],
        1.95996 + 2.3723 / {{ freedom }} + 2.8225 / pow({{ freedom }}, 2) + 2.556 / pow({{ freedom }}, 3)
    )
{%- endmacro %}
