{{ config(materialized='view') }}

with

-- The preferred or earliest keeps a passage, but a page of prose comes before a listing, which the rules would remove.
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

debts as materialized (
    select turn, holder, sum(size) as size from held
    group by turn, holder
),

-- Whose page it is: its own if a third of it is new, and else a version of the one that brought that third.
origins as materialized (
    select turn, max(holder) as origin
    from (
        select turn, holder from debts
        qualify 3 * sum(size) over (partition by turn order by holder desc) >= sum(size) over (partition by turn)
    )
    group by turn
),

originals as (
    select turn from origins
    where turn = origin
),

-- A version loses what its origin does, so that copies stay alike, and keeps nothing for others, since it may go
-- as a duplicate. A text that has most of another is its revision.
lenders as (
    select debts.turn, debts.holder, lender.doc_key as kept_in
    from debts
    inner join origins on debts.turn = origins.turn and debts.holder < origins.origin
    inner join debts as brought on debts.holder = brought.turn and debts.holder = brought.holder
    inner join documents as borrower on origins.origin = borrower.turn
    inner join documents as lender on debts.holder = lender.turn
    where
        origins.origin in (select turn from originals)
        and debts.holder in (select turn from originals)
        and debts.size < 0.6 * brought.size
        and borrower.page <> lender.page
),

borrowed as (
    select held.*, lenders.kept_in, place - row_number() over (partition by turn, holder order by place) as passage
    from held
    inner join lenders using (turn, holder)
    where held.is_prose
)

select
    documents.doc_key,
    documents.language,
    min(borrowed.first_character) as first_character,
    max(borrowed.last_character) as last_character,
    borrowed.kept_in
from borrowed
inner join documents using (turn)
group by documents.doc_key, documents.language, documents.least_passage, borrowed.kept_in, borrowed.passage
having sum(borrowed.size) >= documents.least_passage
