-- sqlfluff:indentation:template_blocks_indent:false
{# Without a blocklist only banned words block a page. Even planning the full query takes a tenth of a second. #}
{% if blocklist_is_empty() %}

select doc_key, documents.language, banned.list, banned.entry, false as is_copy, 0::bigint as copies_elsewhere
from ({{ banned_words_in(ref('stg_documents'), ref('banned_words')) }}) as banned
inner join {{ ref('stg_documents') }} as documents using (doc_key)

{% else %}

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

close_copies as materialized (
    select page_key, doc_key from ({{ copies_of('named_pages', source('workspace', 'signals')) }})
    where band_share >= {{ close_band_share() }}
),

-- A page's other addresses are among its close copies, so no other document's bands are read again.
candidates as materialized (
    select doc_key, language, url, text_hash, bands from {{ source('workspace', 'signals') }}
    where doc_key in (
        select doc_key from named_pages
        union all
        select doc_key from close_copies
    )
),

same_pages as materialized (
    select * from ({{ same_page_copies_of('named_pages', 'candidates') }})
    where doc_key not in (select doc_key from matches)
),

unblocked_copies as (
    select page_key as doc_key, count(*) as copies from close_copies
    where
        doc_key not in (select doc_key from matches)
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
    coalesce(unblocked_copies.copies, 0) as copies_elsewhere
from blocked
inner join documents using (doc_key)
left join unblocked_copies using (doc_key)
qualify row_number() over (partition by doc_key order by blocked.list, blocked.entry) = 1

{% endif %}
