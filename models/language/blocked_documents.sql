with

documents as not materialized (
    select doc_key, language, url from {{ ref('stg_documents') }}
),

blocked as (
    {{ blocked_urls('documents', source('workspace', 'blocklist'), ref('banned_words')) }}
)

select doc_key, documents.language, blocked.list, blocked.entry
from blocked
inner join documents using (doc_key)
