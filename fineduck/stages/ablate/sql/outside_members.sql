-- An outside corpus as rows of `int_variant_members`. A page that two variants hold gets one key, so
-- that they draw it alike and it adds no noise to their difference. It is known by its characters,
-- however they are ordered and spaced, or by its address.
with

texts as (
    select position, text_hash, characters_hash, page_address(url) as address, strlen(text) + 1 as bytes
    from outside_texts
),

own_texts as (
    select characters_hash, min(doc_key::uuid) as doc_key from own_characters
    group by characters_hash
),

own_pages as (
    select page_address(url) as address, min(doc_key) as doc_key from stg_documents
    where url is not null
    group by address
),

keyed as (
    select
        texts.*,
        coalesce(
            own_texts.doc_key, own_pages.doc_key, md5(coalesce(nullif(address, ''), characters_hash::varchar))::uuid
        ) as page,
        row_number() over (partition by page order by text_hash, position) as copy
    from texts
    left join own_texts using (characters_hash)
    left join own_pages using (address)
)

select
    if(copy = 1, page, md5(concat_ws(' ', page, copy))::uuid) as doc_key,
    getvariable('language') as language,
    false as is_edited,
    -- The workspace's copy of the text is masked, so the two must not share a count.
    ~text_hash as final_hash,
    1::bigint as weight,
    bytes,
    position
from keyed
