-- Texts of the other languages in the same script, to check that teaching these `languages` does not relabel them.
with

sampled as (
    select doc_key from stg_documents
    where
        not list_contains(getvariable('languages'), language)
        and language[5:] = getvariable('languages')[1][5:]
        and language[:3] not in ('und', 'zxx')
    order by doc_key
    limit 600
)

select left(text, getvariable('characters')) as text
from workspace.documents
where doc_key in (select doc_key from sampled)
order by doc_key
