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
    if(moved.doc_key is null, cut.kept_in::uuid, moved.kept_in) as kept_in_key
from cuts
inner join {{ source('workspace', 'documents') }} as documents on cuts.doc_key = documents.doc_key
left join {{ source('workspace', 'passage_keepers') }} as moved
    on cuts.doc_key = moved.doc_key and cut.first_character = moved.first_character
where cuts.doc_key is distinct from moved.kept_in
