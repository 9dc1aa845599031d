{# Where a value comes from: the first of these that has one. #}
{% macro precedence(source) -%}
    list_position(['override', 'frozen', 'published', 'reference', 'crawl', 'default'], {{ source }})
{%- endmacro %}
