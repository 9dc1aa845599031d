with

named as (
    {{ named_by_takedowns(ref('stg_documents'), source('workspace', 'takedowns')) }}
),

-- Of the shorter text, so that a menu around it or a lost ending changes nothing. At half, many pages that share
-- only a cookie notice would pass. Under 30 runs a text could be a stock phrase, so the longer text counts too.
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
