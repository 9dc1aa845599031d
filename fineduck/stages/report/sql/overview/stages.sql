-- The descriptions of each stage's steps, which the page shows for a stage that `wording.js` does not know.
with

described as (
    select
        stage,
        description,
        min(step_order) as place,
        bool_or(is_rule and metric is null) as is_condition,
        bool_or(setting is not null or step = stage) as is_in_use
    from steps
    group by stage, description
    qualify rank() over (partition by stage order by is_in_use desc) = 1
)

select
    stage,
    bool_or(is_condition) as is_condition,
    string_agg(description, ' ' order by place, description) as description
from described
group by stage
order by stage
