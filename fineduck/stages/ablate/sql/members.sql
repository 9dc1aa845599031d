-- The documents of one variant: those that come through its `stage` and are among the `chosen`.
with

ends as (
    select
        max(step_order) filter (where stage = 'language') as identified,
        max(step_order) filter (where stage = 'dedup') as deduplicated,
        max(step_order) filter (
            where
            stage not in ('dedup', 'review', 'decontamination') and stage not in (select scorer from workspace.scorers)
        ) as filtered,
        max(step_order) filter (where stage in (select editor from workspace.editors)) as edited,
        max(step_order) as finished,
        list(step) filter (where stage = 'decontamination') as benchmark_rules
    from recipe_steps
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
    from ends
)

select
    verdicts.doc_key,
    verdicts.language,
    coalesce(variant.edited <= variant.last_step or (getvariable('has_condition') and verdicts.kept), false)
    and variant.edited is not null as is_edited,
    if(getvariable('stage') = 'rehydration', verdicts.weight, 1) as weight,
    documents.exported_bytes + 1 as bytes
from verdicts
semi join chosen on verdicts.doc_key = chosen.doc_key
inner join stg_documents as documents on verdicts.doc_key = documents.doc_key
cross join variant
left join recipe_steps as removal on verdicts.filter_reason = removal.step
where
    (verdicts.kept or removal.step_order > variant.last_step)
    and not verdicts.is_withheld
    and verdicts.split is distinct from 'test'
    and not list_has_any(verdicts.failed_rules, coalesce(variant.benchmark_rules, []))
