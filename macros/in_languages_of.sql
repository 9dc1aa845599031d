{# The rows of `words` in the languages that `wanted` has. DuckDB pushes these languages down into the scan, which
   then skips all others. It does not push down an empty list, so '' is always added. #}
{% macro in_languages_of(wanted, words) -%}
    (select * from {{ words }} where language in (select language from {{ wanted }} union select ''))
{%- endmacro %}
