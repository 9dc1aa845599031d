with

documents as not materialized (
    select doc_key, language, url from {{ ref('stg_documents') }}
),

matches as materialized (
    {{ blocklist_matches(
        'documents', source('workspace', 'published_urls'), source('workspace', 'blocklist'), ref('banned_words')
    ) }}
),

named_pages as materialized (
    select doc_key, list, entry from matches
    where names_page
),

same_pages as materialized (
    select * from ({{ same_page_copies_of('named_pages', source('workspace', 'signals')) }})
    where doc_key not in (select doc_key from matches)
),

left_alone as (
    select page_key as doc_key, count(*) as copies
    from ({{ copies_of('named_pages', source('workspace', 'signals')) }})
    where
        band_share >= {{ close_band_share() }}
        and doc_key not in (select doc_key from matches)
        and doc_key not in (select doc_key from same_pages)
        and doc_key not in (select doc_key from {{ ref('taken_down_documents') }})
    group by page_key
),

blocked as (
    select doc_key, list, entry, false as is_copy from matches
    union all
    select same_pages.doc_key, named_pages.list, named_pages.entry, true
    from same_pages
    inner join named_pages on same_pages.page_key = named_pages.doc_key
)

select
    doc_key,
    documents.language,
    blocked.list,
    blocked.entry,
    blocked.is_copy,
    coalesce(left_alone.copies, 0) as copies_elsewhere
from blocked
inner join documents using (doc_key)
left join left_alone using (doc_key)
qualify row_number() over (partition by doc_key order by blocked.list, blocked.entry) = 1
