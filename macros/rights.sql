{# `noimageai` does not count, since it covers only images. #}
{% macro says_noai(directives) -%}
    regexp_matches({{ directives }}, '\bnoai\b')
{%- endmacro %}

{# A licence's name without version and port: CC-BY-SA-3.0-DE gives CC-BY-SA. #}
{% macro licence_family(name) -%}
    upper(regexp_replace({{ name }}, '-\d.*', ''))
{%- endmacro %}

{# Whether a Content-Usage or Content-Signal header says no. #}
{% macro refuses_training(header) -%}
    {%- set query = 'select label from ' ~ source('workspace', 'training_labels') ~ ' order by place' -%}
    coalesce(
        {% if execute %}{% for row in run_query(query) -%}
            regexp_extract_all({{ header }}, '[^\w-]{{ row[0] }} ?= ?"?(y|n)(?:es|o)?\b', 1)[-1],
        {% endfor %}{% endif -%}
        'y'
    ) = 'n'
{%- endmacro %}
