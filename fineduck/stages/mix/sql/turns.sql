-- The pool's distinct texts, one for a page's copies in all dumps, with the languages taking turns so that
-- each gives as many bytes.
-- Validation may take a language's spare tenth, and a tokenizer may learn from the rest.
-- No seed has a part in this, so the losses of different mixes can be compared.
with

pages as (
    select * exclude (weight) from pool
    qualify row_number() over (partition by split_hash order by doc_key) = 1
),

texts as (
    select *, md5_number_lower(final_hash::varchar) as lot from pages
    qualify row_number() over (partition by final_hash order by doc_key) = 1
),

parted as (
    select
        *,
        count(*) over (partition by language) as documents,
        documents > 1
        and row_number() over (partition by language order by lot, doc_key) <= greatest(1, documents // 10) as is_spare
    from texts
),

within_language as (
    select
        *,
        sum(bytes) over (partition by language, is_spare order by lot, doc_key rows unbounded preceding)
        - bytes as own_bytes_before
    from parted
)

select
    doc_key,
    language,
    final_hash,
    split_hash,
    bytes,
    is_spare,
    own_bytes_before = 0 as is_first,
    (
        sum(bytes) over (partition by is_spare order by own_bytes_before, language rows unbounded preceding) - bytes
    )::bigint as bytes_before
from within_language
