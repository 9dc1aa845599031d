select
    language,
    coalesce(name, language) as name,
    coalesce(family, 'No family') as family,
    recipe,
    tokenizer,
    extracted_documents,
    documents,
    words,
    bytes,
    domains,
    bible_share,
    wikipedia_share
from languages
order by words desc, extracted_documents desc, language asc
