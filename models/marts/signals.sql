{{ config(materialized='view') }}

with

text_signals as (
    {{ text_signals(source('workspace', 'signals'), ref('int_word_hits'), ref('int_pooled_scores')) }}
),

decontaminated as (
    select distinct language, 0 as shared_ngrams from {{ ref('recipe_steps') }}
    where stage = 'decontamination'
)

select
    text_signals.*,
    scores.* exclude (doc_key, language),
    coalesce(shared.shared_ngrams, decontaminated.shared_ngrams) as shared_ngrams
from text_signals
left join decontaminated using (language)
left join ({{ shared_ngrams(ref('benchmark_overlaps')) }}) as shared using (doc_key, language)
left join ({{ score_columns(ref('scores')) }}) as scores using (doc_key, language)
