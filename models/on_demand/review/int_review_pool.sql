{{ config(materialized='view') }}

-- A review draws its sample from all languages together. `fineduck tune` sets `review_languages`, to share it out
-- equally among that many, and `most_labels`, to bound the time that learning takes.
{% set languages = "coalesce(getvariable('review_languages'), 1)" -%}
{% set per_language = "greatest(2400 // " ~ languages ~ ", 100)" -%}

with

documents as not materialized (
    select doc_key, text_hash, exported_words from {{ ref('stg_documents') }}
),

-- One document stands for each text. No filter decides on a duplicate, but its label can be learned from.
texts as (
    select
        verdicts.doc_key,
        verdicts.language,
        documents.text_hash,
        labelled.label,
        labelled.is_drawn,
        verdicts.duplicate_of_key is not null as is_duplicate
    from {{ ref('verdicts') }} as verdicts
    inner join documents on verdicts.doc_key = documents.doc_key
    left join {{ ref('int_documents_labelled') }} as labelled on verdicts.doc_key = labelled.doc_key
    where not verdicts.is_withheld and (not is_duplicate or labelled.label is not null)
    qualify row_number() over (partition by documents.text_hash order by is_duplicate, verdicts.doc_key) = 1
),

-- A key is a hash, so the lowest keys are a random sample.
sampled as (
    select unnest(min(doc_key, {{ per_language }})) as doc_key
    from texts
    where not is_duplicate
    group by language
    order by doc_key
    limit {{ per_language }} * {{ languages }}
),

labelled as (
    select doc_key from texts
    where label is not null
    order by doc_key
    limit getvariable('most_labels')
),

chosen as materialized (
    select *, doc_key in (select doc_key from sampled) as is_sampled from texts
    where is_sampled or doc_key in (select doc_key from labelled)
),

sizes as (
    select language, count(*) as texts from texts
    where not is_duplicate
    group by language
),

conditions as (
    select coalesce(list(step), []) as names from {{ ref('recipe_steps') }}
    where default_method = 'condition' and is_rule
)

select
    chosen.doc_key,
    chosen.language,
    chosen.text_hash,
    chosen.label,
    chosen.is_drawn,
    chosen.is_sampled,
    if(chosen.is_sampled, sizes.texts / count_if(chosen.is_sampled) over (partition by chosen.language), 0)
        as stands_for,
    coalesce(screened.language_reason, failures.first_failed) as removed_by,
    screened.language_reason is null
    and documents.exported_words > 0
    and not coalesce(list_has_any(failures.failed_rules, conditions.names), false) as is_in_reach
from chosen
inner join documents on chosen.doc_key = documents.doc_key
inner join {{ ref('int_documents_screened') }} as screened on chosen.doc_key = screened.doc_key
left join {{ ref('int_rule_failures') }} as failures on chosen.doc_key = failures.doc_key
left join sizes on chosen.language = sizes.language
cross join conditions
