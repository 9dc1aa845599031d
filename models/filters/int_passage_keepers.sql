-- Cuts are chosen before the verdicts, so a passage's keeper may have been removed since.
with

signals as not materialized (
    select doc_key, language, date, cuts, sentence_marks, restored from {{ source('workspace', 'signals') }}
),

verdicts as not materialized (
    select doc_key, kept from {{ ref('verdicts') }}
),

passages as materialized (
    select doc_key, language, date, cut.first_character, cut.last_character, cut.kept_in::uuid as kept_in
    from (select doc_key, language, date, unnest(cuts) as cut from signals)
    where cut.kept_in is not null
),

orphans as materialized (
    select
        passages.*,
        [
            each.hash for each in signals.sentence_marks
            if each.first_character between passages.first_character and passages.last_character
        ] as sentences
    from passages
    inner join verdicts as keepers on passages.kept_in = keepers.doc_key
    inner join signals on passages.doc_key = signals.doc_key
    where not keepers.kept
),

openings as materialized (
    select hash, unnest(min(doc_key, 10)) as doc_key
    from (select doc_key, unnest(sentence_marks).hash as hash from signals)
    where hash in (select sentences[1] from orphans) and doc_key in (select doc_key from verdicts where kept)
    group by hash
),

-- Another kept document may have the passage uncut, such as the keeper's surviving copy.
heirs as (
    select wanted.language, wanted.sentences, min(doc_key) as heir_key
    from (select distinct language, sentences from orphans) as wanted
    inner join openings on wanted.sentences[1] = openings.hash
    inner join (
        select
            doc_key,
            language,
            [
                each.hash for each in sentence_marks
                if list_bool_or(
                    [each.first_character between cut.first_character and cut.last_character for cut in cuts]
                ) is not true
            ] as uncut_sentences
        from signals
        where doc_key in (select doc_key from openings)
    ) as holders using (doc_key, language)
    where list_has_all(holders.uncut_sentences, wanted.sentences)
    group by all
),

-- Otherwise the first kept document that lost the passage has it again.
moved as materialized (
    select
        doc_key,
        orphans.first_character,
        coalesce(
            heirs.heir_key,
            arg_min(doc_key, (orphans.date, doc_key)) filter (where verdicts.kept) over own_passage
        ) as kept_in
    from orphans
    inner join verdicts using (doc_key)
    left join heirs using (language, sentences)
    window own_passage as (partition by language, sentences)
),

restored as (
    select doc_key, signals.restored.words, signals.restored.bytes, signals.restored.hash from signals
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
