-- Each language's sample of the documents that pass all but the Edu cut. The order is a hash of the
-- text, so a larger sample, or that of a grown crawl, reuses the pages that were labelled before.
with

sampled as (
    select doc_key
    from int_documents_decided as decided
    inner join stg_documents as measured using (doc_key)
    where decided.filter_reason is null and list_contains(getvariable('languages'), decided.language)
    qualify row_number() over (
        partition by decided.language
        order by md5_number_lower(concat(getvariable('seed'), ' ', measured.text_hash)), doc_key
    ) <= getvariable('size')
),

texts as materialized (
    select doc_key, language, text, url from stg_texts
    inner join (select doc_key, url from stg_documents) using (doc_key)
    where doc_key in (select doc_key from sampled)
)

-- The judge sees the text as exported, with personal data masked.
select
    doc_key::varchar as doc_key,
    language,
    left(finish_document(text, url, language, true)['text'], getvariable('characters')) as text
from texts
order by doc_key
