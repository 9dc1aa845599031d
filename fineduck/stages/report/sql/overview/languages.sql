with

duplicates as (
    select language, removed from steps
    where step = 'duplicate'
)

select
    language,
    coalesce(name, language) as name,
    coalesce(family, 'No family') as family,
    recipe,
    tokenizer,
    extracted_documents,
    coalesce(duplicates.removed, 0) as duplicates,
    documents,
    words,
    bytes,
    domains,
    bible_share,
    wikipedia_share
from languages
left join duplicates using (language)
order by words desc, extracted_documents desc, language asc
