-- An outside corpus in the place of `documents`.
select
    members.doc_key,
    texts.id,
    texts.url,
    texts.text,
    null::varchar as edited_text,
    null as dump,
    null as date,
    null as file_path,
    null as language_score,
    null as top_langs,
    null as source
from outside_texts as texts
inner join int_variant_members as members on texts.position = members.position
