with

steps as (
    select language, step, stage, step_order from {{ ref('recipe_steps') }}
),

rules_in_use as (
    select language, rule as step from {{ ref('thresholds') }}
    where threshold is not null
),

-- A scorer is a stage only where a cut by it is set.
stages as (
    select language, steps.stage, max(steps.step_order) as last_step
    from steps
    left join rules_in_use using (language, step)
    group by all
    having count(rules_in_use.step) > 0 or steps.stage not in (select scorer from {{ source('workspace', 'scorers') }})
    union all
    select distinct language, 'extracted', 0 from steps
),

staged as (
    select stages.*, count(editors.editor) over (partition by stages.language order by stages.last_step) as edits_made
    from stages
    left join {{ source('workspace', 'editors') }} as editors on stages.stage = editors.editor
),

edited as (
    select
        verdicts.language,
        verdicts.filter_reason,
        unnest(documents.words_after_edits) as words,
        documents.restored_words,
        generate_subscripts(documents.words_after_edits, 1) as edits_made
    from {{ ref('verdicts') }} as verdicts
    inner join {{ as_exported(ref('stg_documents'), ref('int_passage_keepers')) }} as documents
        on verdicts.doc_key = documents.doc_key
    where documents.words_after_edits is not null
),

edited_words as (
    select language, filter_reason, edits_made, sum(words + if(edits_made >= passages, restored_words, 0)) as words
    from edited
    cross join (
        select repair_order as passages from {{ source('workspace', 'editors') }}
        where editor = 'repeated_passages'
    ) as repair
    group by all
),

outcomes as (
    select outcomes.*, steps.step_order as removed_at
    from {{ ref('outcomes') }} as outcomes
    left join steps on outcomes.language = steps.language and outcomes.filter_reason = steps.step
),

remaining as (
    select
        staged.language,
        staged.stage,
        staged.last_step,
        sum(if(outcomes.removed_at <= staged.last_step, 0, outcomes.documents)) as documents,
        sum(if(outcomes.removed_at <= staged.last_step, 0, coalesce(edited_words.words, outcomes.extracted_words)))
            as words
    from staged
    inner join outcomes on staged.language = outcomes.language
    left join edited_words
        on
            staged.language = edited_words.language
            and staged.edits_made = edited_words.edits_made
            and outcomes.filter_reason is not distinct from edited_words.filter_reason
    group by all
    union all
    select language, 'rehydrated', null, sum(weighted_documents), sum(weighted_words)
    from outcomes
    group by language
)

select
    language,
    stage,
    row_number() over (partition by language order by last_step nulls last) as stage_order,
    documents::bigint as documents,
    words::bigint as words
from remaining
