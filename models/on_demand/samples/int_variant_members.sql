{{ config(materialized='view') }}

with

last_steps as (
    select
        max(step_order) filter (where stage = 'language') as identified,
        max(step_order) filter (where stage = 'dedup') as deduplicated,
        max(step_order) filter (
            where
            stage not in ('dedup', 'review', 'decontamination')
            and stage not in (select scorer from {{ source('workspace', 'scorers') }})
        ) as filtered,
        max(step_order) filter (where stage in (select editor from {{ source('workspace', 'editors') }})) as edited,
        max(step_order) as finished,
        list(step) filter (where stage = 'decontamination') as benchmark_rules
    from {{ ref('recipe_steps') }}
),

-- Whichever of dedup and the filters comes last in the recipe gives all that the recipe keeps.
variant as (
    select
        *,
        case
            when getvariable('stage') = 'language' then identified
            when getvariable('stage') = 'dedup' and deduplicated < filtered then deduplicated
            when getvariable('stage') = 'filters' and filtered < deduplicated then filtered
            else finished
        end as last_step
    from last_steps
)

select
    verdicts.doc_key,
    verdicts.language,
    coalesce(variant.edited <= variant.last_step or (getvariable('has_condition')::boolean and verdicts.kept), false)
    and variant.edited is not null as is_edited,
    if(is_edited, documents.final_hash, documents.text_hash) as final_hash,
    if(getvariable('stage') = 'rehydration', verdicts.weight, 1) as weight,
    documents.exported_bytes + 1 as bytes
from {{ ref('verdicts') }} as verdicts
inner join {{ as_exported(ref('stg_documents'), source('workspace', 'passage_keepers')) }} as documents
    on verdicts.doc_key = documents.doc_key
cross join variant
left join {{ ref('recipe_steps') }} as removal on verdicts.filter_reason = removal.step
where
    (verdicts.kept or removal.step_order > variant.last_step)
    and not verdicts.is_withheld
    and verdicts.split is distinct from 'test'
    and not list_has_any(verdicts.failed_rules, coalesce(variant.benchmark_rules, []))
