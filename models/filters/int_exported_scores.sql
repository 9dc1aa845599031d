{{ config(materialized='view') }}

with

-- A document that an earlier step removes has a score only if it once passed. Such scores are left out, so that the
-- export does not depend on the workspace's history.
reached as (
    select scores.*
    from {{ ref('scores') }} as scores
    inner join {{ ref('verdicts') }} as verdicts on scores.doc_key = verdicts.doc_key
    where verdicts.kept or {{ rank_under('scores.scorer', 'verdicts') }} is not null
),

wide as (
    {{ score_columns('reached') }}
)

select * from wide
