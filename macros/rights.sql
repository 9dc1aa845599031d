{# `noimageai` does not count, since it covers only images. #}
{% macro says_noai(directives) -%}
    regexp_matches({{ directives }}, '\bnoai\b')
{%- endmacro %}

{# A licence's name without version and port: CC-BY-SA-3.0-DE gives CC-BY-SA. #}
{% macro licence_family(name) -%}
    upper(regexp_replace({{ name }}, '-\d.*', ''))
{%- endmacro %}
