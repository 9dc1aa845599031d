{# The junk scores: what a text's own words say, what its site adds, and where they can be trusted. #}

{% macro junk_scorers() -%}
    adult gambling machine_translated junk
{%- endmacro %}

{# One row per document, with its site and its text's own scores. The encoder's replace the small model's. #}
{% macro text_scores(signals, early_scores) %}
    select
        signals.doc_key,
        signals.language,
        {{ site_of('signals.url') }} as site,
        signals.text_hash,
        signals.translation_mark is not null as is_marked,
        signals.adult_score as adult,
        signals.gambling_score as gambling,
        coalesce(encoded.machine_translated, signals.machine_translated_score) as machine_translated,
        coalesce(encoded.junk, signals.junk_score) as junk
    from {{ signals }} as signals
    left join (
        select
            doc_key,
            language,
            text_hash,
            any_value(value) filter (where scorer = 'machine_translated') as machine_translated,
            any_value(value) filter (where scorer = 'junk') as junk
        from {{ early_scores }}
        group by all
    ) as encoded
        on
            signals.doc_key = encoded.doc_key
            and signals.language = encoded.language
            and coalesce(signals.edited_hash, signals.text_hash) = encoded.text_hash
{% endmacro %}

{# Whether a text's own score counts against its site. #}
{% macro is_flagged(score) -%}
    ({{ score }} > 0.5)
{%- endmacro %}

{# How many of a group's texts are flagged. Copies count once, or a page would be evidence about itself. #}
{% macro flagged_texts(score) -%}
    count(distinct text_hash) filter (where {{ is_flagged(score) }})
{%- endmacro %}

{# What a site's other texts add to the log odds of a score, and zero for a page without a site.

   A site is taken to be a fifth junk until its pages say otherwise, and that guess weighs as much as four pages. So
   18 flagged texts of 20 add 2.7, and none of 20 takes 2 away. `texts` and `flagged` include the page's own. #}
{% macro site_evidence(score, texts, flagged) -%}
    coalesce(
        ln({{ flagged }} - {{ is_flagged(score) }}::integer + 0.8) - ln(0.8)
        - ln(greatest({{ texts }} - {{ flagged }} - (not {{ is_flagged(score) }})::integer, 0) + 3.2) + ln(3.2),
        0
    )
{%- endmacro %}

{# The score after `evidence` is added to its log odds, within bounds that leave a plain case as it is. #}
{% macro pooled(score, evidence, least_evidence=-3) -%}
    round(1 - (1 - {{ score }}) / (
        1 - {{ score }} + {{ score }} * exp(least(greatest({{ evidence }}, {{ least_evidence }}), 4))
    ), 4)
{%- endmacro %}

{# A clean site lowers this score little, since pornography on a host that many people share must still go. #}
{% macro pooled_adult(score, texts, flagged) -%}
    {{ pooled(score, site_evidence(score, texts, flagged), -1) }}
{%- endmacro %}

{# One row per language and score that may remove its documents: the model knows the language, and flags at most 2% of
   the clean text that it was tried on there. #}
{% macro scores_in_reach(reach) %}
    {%- for scorer in junk_scorers().split() %}
    {{ 'union all' if not loop.first }}
    select language, '{{ scorer }}_score' as metric from {{ reach }}
    where {{ 'knows_words' if scorer in ('adult', 'gambling') else 'knows_prose' }} and {{ scorer }} <= 0.02
    {%- endfor %}
{% endmacro %}
