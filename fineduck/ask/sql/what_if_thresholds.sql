-- The rules asked about, and any other whose derived threshold moves with them.
select
    language,
    rule,
    steps.metric,
    built.threshold as before,
    tried.threshold as after,
    built.source as source_before,
    tried.source as source_after
from main.thresholds as tried
left join built.thresholds as built using (language, rule)
inner join (select language, step as rule, metric, step_order from recipe_steps) as steps using (language, rule)
where list_contains(getvariable('rules'), rule) or built.threshold is distinct from tried.threshold
order by not list_contains(getvariable('rules'), rule), language, steps.step_order
