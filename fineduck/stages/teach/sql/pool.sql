-- The labelled texts, and a sample of all: at most `per_language` of each language, and `total` of them together.
with

conditions as (
    select coalesce(list(step), []) as names from recipe_steps
    where default_method = 'condition' and is_rule
),

score_limits as (
    select language, threshold from thresholds
    where rule = 'language_score'
),

-- One document stands for each text. A duplicate is none of the filter's concern, but its label still teaches.
texts as (
    select
        verdicts.doc_key,
        verdicts.language,
        documents.text_hash,
        labelled.label,
        labelled.is_drawn,
        verdicts.duplicate_of_key is not null as is_duplicate
    from verdicts
    inner join stg_documents as documents on verdicts.doc_key = documents.doc_key
    left join int_documents_labelled as labelled on verdicts.doc_key = labelled.doc_key
    where not verdicts.is_withheld and (not is_duplicate or labelled.label is not null)
    qualify row_number() over (partition by documents.text_hash order by is_duplicate, verdicts.doc_key) = 1
),

lowest_keys as (
    select unnest(min(doc_key, getvariable('per_language'))) as doc_key
    from texts
    where not is_duplicate
    group by language
    order by doc_key
    limit getvariable('total')
),

lowest_labelled as (
    select doc_key from texts
    where label is not null
    order by doc_key
    limit getvariable('most_labels')
),

chosen as materialized (
    select *, doc_key in (select doc_key from lowest_keys) as is_sampled from texts
    where is_sampled or doc_key in (select doc_key from lowest_labelled)
),

sizes as (
    select language, count(*) as texts from texts
    where not is_duplicate
    group by language
),

shown as (
    select doc_key, coalesce(nullif(edited_text, ''), text) as text from documents
    where doc_key in (select doc_key from chosen)
)

select
    chosen.* exclude (is_duplicate) replace (chosen.doc_key::varchar as doc_key),
    if(chosen.is_sampled, sizes.texts / count_if(chosen.is_sampled) over (partition by chosen.language), 0)
        as stands_for,
    documents.id,
    documents.record,
    documents.url,
    left(shown.text, getvariable('characters')) as text,
    length(shown.text) as characters,
    -- What the recipe says, whatever labels and an earlier filter have made of it since.
    case
        when chosen.language[:3] in ('und', 'zxx') then 'no_language'
        when documents.language_score < score_limits.threshold then 'language_score'
        when documents.tokenizer_error is not null then 'tokenizer_error'
    end as screened_by,
    coalesce(screened_by, failures.first_failed) as removed_by,
    screened_by is null
    and documents.exported_words > 0
    and not coalesce(list_has_any(failures.failed_rules, conditions.names), false) as is_in_reach
from chosen
inner join shown on chosen.doc_key = shown.doc_key
inner join stg_documents as documents on chosen.doc_key = documents.doc_key
left join int_rule_failures as failures on chosen.doc_key = failures.doc_key
left join sizes on chosen.language = sizes.language
left join score_limits on chosen.language = score_limits.language
cross join conditions
order by chosen.doc_key
