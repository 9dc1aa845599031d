with

-- A passage stays in the first document that has it, by `turn`: preferred inputs, then prose before listings (which the
-- rules would remove), then by date.
documents as materialized (
    select
        doc_key,
        language,
        page,
        least_passage,
        row_number() over (
            order by
                priority, list_sum([if(each.is_prose, 1, -2) * each.size for each in sentence_marks]) < 0, date, doc_key
        ) as turn
    from {{ ref('int_repairable') }}
    where least_passage is not null
),

cut_lines as (
    select doc_key, first_character, last_character from {{ ref('int_site_lines') }}
    union all
    select doc_key, first_character, last_character from {{ ref('int_menu_ends') }}
),

marks as (
    select
        doc_key,
        documents.turn,
        documents.language,
        unnest(marked.sentence_marks) as mark,
        generate_subscripts(marked.sentence_marks, 1) as place
    from {{ ref('int_repairable') }} as marked
    inner join documents using (doc_key)
),

sentences as materialized (
    select
        marks.turn,
        marks.place,
        hash(marks.language, mark.hash) as sentence,
        mark.first_character,
        mark.last_character,
        mark.size,
        mark.is_prose
    from marks
    asof left join cut_lines on marks.doc_key = cut_lines.doc_key and mark.first_character >= cut_lines.first_character
    where mark.first_character > coalesce(cut_lines.last_character, 0)
),

-- A sentence's holder is the first document that has it.
shared as materialized (
    select sentence, min(turn) as holder from sentences
    group by sentence
    having holder < max(turn)
),

held as materialized (
    select sentences.*, coalesce(shared.holder, sentences.turn) as holder
    from sentences
    left join shared using (sentence)
    where sentences.turn in (select turn from sentences semi join shared using (sentence))
),

-- How much of each document's text each holder has first. Its new text has itself as the holder.
overlap_sizes as materialized (
    select turn, holder, sum(size) as size from held
    group by turn, holder
),

-- A document is an original if a third of its text is new. Otherwise it is a version of its origin: the holder with
-- which, counting from the latest holder back, a third of its text is reached.
origins as materialized (
    select turn, max(holder) as origin
    from (
        select turn, holder from overlap_sizes
        qualify 3 * sum(size) over (partition by turn order by holder desc) >= sum(size) over (partition by turn)
    )
    group by turn
),

originals as (
    select turn from origins
    where turn = origin
),

-- A version loses the same passages as its origin, so that the two remain duplicates. Only originals keep passages for
-- others, since a version may be removed. A text with 60% of another's new text is its revision, and is not cut for it.
keepers as (
    select overlap_sizes.turn, overlap_sizes.holder, keeper.doc_key as kept_in
    from overlap_sizes
    inner join origins on overlap_sizes.turn = origins.turn and overlap_sizes.holder < origins.origin
    inner join overlap_sizes as new_text
        on overlap_sizes.holder = new_text.turn and overlap_sizes.holder = new_text.holder
    inner join documents as original on origins.origin = original.turn
    inner join documents as keeper on overlap_sizes.holder = keeper.turn
    where
        origins.origin in (select turn from originals)
        and overlap_sizes.holder in (select turn from originals)
        and overlap_sizes.size < 0.6 * new_text.size
        and original.page <> keeper.page
),

repeated as (
    select held.*, keepers.kept_in, place - row_number() over (partition by turn, holder order by place) as passage
    from held
    inner join keepers using (turn, holder)
    where held.is_prose
)

select
    documents.doc_key,
    documents.language,
    min(repeated.first_character) as first_character,
    max(repeated.last_character) as last_character,
    repeated.kept_in
from repeated
inner join documents using (turn)
group by documents.doc_key, documents.language, documents.least_passage, repeated.kept_in, repeated.passage
having sum(repeated.size) >= documents.least_passage
