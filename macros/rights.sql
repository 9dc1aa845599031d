{# `noimageai` reserves the pictures alone. #}
{% macro says_noai(directives) -%}
    regexp_matches({{ directives }}, '\bnoai\b')
{%- endmacro %}

{# CC-BY-SA-3.0-DE is CC-BY-SA in some version. #}
{% macro licence_family(name) -%}
    upper(regexp_replace({{ name }}, '-\d.*', ''))
{%- endmacro %}
