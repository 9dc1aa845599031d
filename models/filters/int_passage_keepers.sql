-- Cuts are chosen before the verdicts, so a passage's keeper may have been removed since.
with

signals as not materialized (
    select doc_key, language, date, cuts, sentence_marks, restored from {{ source('workspace', 'signals') }}
),

verdicts as not materialized (
    select doc_key, kept, duplicate_of_key from {{ ref('verdicts') }}
),

passages as materialized (
    select doc_key, language, date, cut.first_character, cut.last_character, cut.kept_in::uuid as kept_in
    from (select doc_key, language, date, unnest(cuts) as cut from signals)
    where cut.kept_in is not null
),

orphans as materialized (
    select
        passages.*,
        keepers.duplicate_of_key as heir_key,
        [
            each.hash for each in signals.sentence_marks
            if each.first_character between passages.first_character and passages.last_character
        ] as sentences
    from passages
    inner join verdicts as keepers on passages.kept_in = keepers.doc_key
    inner join signals on passages.doc_key = signals.doc_key
    where not keepers.kept
),

-- The copy that survived in the keeper's place will do, if it has the passage and loses none.
heirs as (
    select doc_key, [each.hash for each in signals.sentence_marks] as sentences
    from signals
    inner join verdicts using (doc_key)
    where
        verdicts.kept
        and doc_key in (select heir_key from orphans)
        and doc_key not in (select doc_key from passages)
),

-- Otherwise the first kept document that lost the passage has it again.
moved as materialized (
    select
        orphans.doc_key,
        orphans.first_character,
        if(
            list_has_all(heirs.sentences, orphans.sentences),
            heirs.doc_key,
            arg_min(orphans.doc_key, (orphans.date, orphans.doc_key)) filter (where verdicts.kept)
                over (partition by orphans.language, hash(orphans.sentences))
        ) as kept_in
    from orphans
    inner join verdicts on orphans.doc_key = verdicts.doc_key
    left join heirs on orphans.heir_key = heirs.doc_key
),

restored as (
    select doc_key, restored.words, restored.bytes, restored.hash from signals
    where doc_key in (select doc_key from moved where doc_key = kept_in)
)

select
    doc_key,
    passages.language,
    first_character,
    if(restored.doc_key is null, moved.kept_in, doc_key) as kept_in,
    restored.words as exported_words,
    restored.bytes as exported_bytes,
    restored.hash as final_hash
from passages
left join moved using (doc_key, first_character)
left join restored using (doc_key)
where moved.doc_key is not null or restored.doc_key is not null
