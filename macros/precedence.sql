{# The rank of a value's source. Where several sources give a value, the first of these wins. #}
{% macro precedence(source) -%}
    list_position(['override', 'frozen', 'published', 'reference', 'crawl', 'default'], {{ source }})
{%- endmacro %}
