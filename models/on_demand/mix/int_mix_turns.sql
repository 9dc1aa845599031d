{{ config(materialized='view') }}

with

-- The copies of a page in several dumps share a `split_hash`.
pages as (
    select * exclude (weight) from {{ ref('int_mix_pool') }}
    qualify row_number() over (partition by split_hash order by doc_key) = 1
),

-- No seed is involved, so mixes with different seeds have the same validation set.
texts as (
    select *, md5_number_lower(final_hash::varchar) as sort_key from pages
    qualify row_number() over (partition by final_hash order by doc_key) = 1
),

parted as (
    select
        *,
        count(*) over (partition by language) as documents,
        documents > 1
        and row_number() over (partition by language order by sort_key, doc_key)
        <= greatest(1, documents // 10) as is_candidate
    from texts
),

within_language as (
    select
        *,
        sum(bytes) over (partition by language, is_candidate order by sort_key, doc_key rows unbounded preceding)
        - bytes as own_bytes_before
    from parted
)

select
    doc_key,
    language,
    final_hash,
    split_hash,
    bytes,
    is_candidate,
    own_bytes_before = 0 as is_first,
    (
        sum(bytes) over (partition by is_candidate order by own_bytes_before, language rows unbounded preceding)
        - bytes
    )::bigint as bytes_before
from within_language
