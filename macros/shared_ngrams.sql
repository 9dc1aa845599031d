{# Each document's n-grams that any benchmark item has. An n-gram counts for one item alone, so they add up. #}
{% macro shared_ngrams(overlaps) -%}
    select doc_key, language, sum(shared_ngrams)::bigint as shared_ngrams from {{ overlaps }}
    group by doc_key, language
{%- endmacro %}
