-- The rules asked about, and any other whose derived threshold moves with them. Under another recipe all do.
with

switches as (
    select
        language,
        improvement as rule,
        improvement as metric,
        built.threshold as before,
        tried.threshold as after,
        coalesce(built.source, 'default') as source_before,
        coalesce(tried.source, 'override') as source_after,
        0 as step_order
    from (select unnest(getvariable('languages')) as language)
    cross join main.improvements
    left join built.improvement_settings as built using (language, improvement)
    left join workspace.improvement_settings as tried using (language, improvement)
),

rules as (
    select
        language,
        rule,
        steps.metric,
        built.threshold as before,
        tried.threshold as after,
        built.source as source_before,
        tried.source as source_after,
        steps.step_order
    from main.thresholds as tried
    left join built.thresholds as built using (language, rule)
    inner join (select language, step as rule, metric, step_order from recipe_steps) as steps using (language, rule)
)

select * exclude (step_order)
from (
    select * from switches
    union all
    select * from rules
)
where list_contains(getvariable('rules'), rule) or (before is distinct from after and not getvariable('has_recipe'))
order by not list_contains(getvariable('rules'), rule), language, step_order, rule
