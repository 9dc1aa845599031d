with

named as (
    {{ named_by_takedowns(ref('stg_documents'), source('workspace', 'takedowns')) }}
),

-- A copy shares 70% of the shorter text's runs, so that an added menu or a lost ending does not hide it. At 50%, many
-- pages that share only a cookie notice would match. A text of under 30 runs could be a stock phrase, so it is
-- measured against the longer text's runs, up to 30.
copies as (
    select doc_key, takedown from {{ source('workspace', 'takedown_overlaps') }}
    where shared_runs >= 0.7 * greatest(least(page_runs, own_runs), least(greatest(page_runs, own_runs), 30))
),

found as (
    select doc_key, takedown, false as is_copy from named
    union all
    select doc_key, takedown, true from copies
)

select doc_key, documents.language, found.takedown, bool_and(found.is_copy) as is_copy
from found
inner join {{ ref('stg_documents') }} as documents using (doc_key)
group by all
