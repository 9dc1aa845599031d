{{ config(materialized='view', tags='on_demand') }}

with

answers as (
    select reviewer, text_hash, label = 'keep' as keeps from {{ ref('labels') }}
    where label <> 'not_sure'
),

pairs as (
    select
        one.reviewer,
        other.reviewer as other_reviewer,
        count(*) as texts,
        avg((one.keeps = other.keeps)::int) as agreement,
        avg(one.keeps::int) * avg(other.keeps::int) + avg(1 - one.keeps::int) * avg(1 - other.keeps::int) as by_chance
    from answers as one
    inner join answers as other on one.text_hash = other.text_hash and one.reviewer < other.reviewer
    group by one.reviewer, other.reviewer
)

select reviewer, other_reviewer, texts, agreement, {{ fraction('agreement - by_chance', '1 - by_chance') }} as kappa
from pairs
