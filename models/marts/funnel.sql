with

steps as (
    select language, step, stage, step_order from {{ ref('recipe_steps') }}
),

cut_languages as (
    select steps.language
    from steps
    inner join {{ ref('thresholds') }} as thresholds
        on steps.language = thresholds.language and steps.step = thresholds.rule
    where steps.stage = 'edu' and thresholds.threshold is not null
),

stages as (
    select language, stage, max(step_order) as last_step from steps
    where stage <> 'edu' or language in (select language from cut_languages)
    group by all
    union all
    select distinct language, 'extracted', 0 from steps
),

outcomes as (
    select outcomes.*, steps.step_order as removed_at
    from {{ ref('outcomes') }} as outcomes
    left join steps on outcomes.language = steps.language and outcomes.filter_reason = steps.step
),

remaining as (
    select
        language,
        stages.stage,
        stages.last_step,
        sum(if(outcomes.removed_at <= stages.last_step, 0, outcomes.documents)) as documents,
        sum(
            case
                when outcomes.removed_at <= stages.last_step then 0
                when stages.last_step >= edits.last_step then outcomes.words
                else outcomes.extracted_words
            end
        ) as words
    from stages
    inner join outcomes using (language)
    left join (select language, last_step from stages where stage = 'c4') as edits using (language)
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
