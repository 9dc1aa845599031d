with

cuts as (
    select doc_key, language, unnest(cuts) as cut from {{ source('workspace', 'signals') }}
)

select
    cuts.doc_key,
    documents.id,
    cuts.language,
    cut.repair,
    cut.first_character,
    cut.last_character,
    documents.text[cut.first_character:cut.last_character] as text,
    cut.kept_in::uuid as kept_in_key
from cuts
inner join {{ source('workspace', 'documents') }} as documents on cuts.doc_key = documents.doc_key
