{{ config(materialized='view') }}

with

chains as (
    select language, survivor_key, strays from {{ ref('int_early_chains') }}
    union all
    select language, survivor_key, strays from {{ ref('int_late_chains') }}
)

select
    language,
    'duplicate_chain' as kind,
    printf(
        'Near-duplicates form chains: about %d of those removed share little with the page that stays, going by '
        || 'samples of %s. A higher dedup.similarity links fewer. See the worst with: '
        || 'fineduck sql "from verdicts where '
        || 'duplicate_of_key = ''%s''"',
        sum(strays),
        if(count(*) = 1, '1 cluster', count(*) || ' clusters'),
        first(survivor_key order by strays desc, survivor_key asc)
    ) as message
from chains
group by language
