-- The rules asked about, and any other whose derived threshold moves with them. Under another recipe all do.
with

switches as (
    select
        language,
        improvement as rule,
        improvement as metric,
        built.improvements[improvement] as before,
        tried.improvements[improvement] as after,
        if(list_contains(built.overridden, improvement), 'override', 'default') as source_before,
        if(after is null or list_contains(tried.overridden, improvement), 'override', 'default') as source_after,
        0 as step_order
    from built.int_recipe_choices as built
    left join main.int_recipe_choices as tried using (language)
    cross join main.improvements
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
