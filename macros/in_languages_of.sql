{# The rows of `words` in the languages that `wanted` has. DuckDB hands those to the scan, which then decodes
   no other language's words. It does so only if there is one, hence the blank. #}
{% macro in_languages_of(wanted, words) -%}
    (select * from {{ words }} where language in (select language from {{ wanted }} union select ''))
{%- endmacro %}
