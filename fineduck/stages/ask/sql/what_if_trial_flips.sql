-- As what_if_flips.sql, between two workspaces. Another extractor gives other keys, and may give a
-- page another language or no text, which is `extraction` here.
with

was as (
    select
        doc_key,
        if(getvariable('is_reread'), hash(documents.source, documents.position)::varchar, doc_key::varchar) as record,
        verdicts.language,
        verdicts.filter_reason,
        verdicts.ranks,
        measured.url,
        coalesce(measured.edited_words, measured.words) as words,
        coalesce(measured.edited_hash, measured.text_hash) as final_hash
    from (select *, struct_pack(*columns('_rank$')) as ranks from built.verdicts) as verdicts
    inner join built.documents as documents using (doc_key)
    inner join built.signals as measured using (doc_key)
),

tried as (
    select
        doc_key,
        if(getvariable('is_reread'), hash(documents.source, documents.position)::varchar, doc_key::varchar) as record,
        verdicts.language,
        verdicts.filter_reason,
        verdicts.ranks,
        measured.url,
        measured.exported_words as words,
        measured.final_hash
    from (select *, struct_pack(*columns('_rank$')) as ranks from main.verdicts) as verdicts
    inner join workspace.documents as documents using (doc_key)
    inner join stg_documents as measured using (doc_key)
),

pairs as (
    select
        tried.doc_key,
        if(was.doc_key is null, 'extraction', was.filter_reason) as reason_before,
        if(tried.doc_key is null, 'extraction', tried.filter_reason) as reason_after,
        was.ranks as ranks_before,
        tried.ranks as ranks_after,
        language,
        coalesce(tried.url, was.url) as url,
        was.words as words_before,
        tried.words as words_after,
        was.final_hash <> tried.final_hash as is_edited
    from was
    full join tried using (record, language)
)

select
    * exclude (words_before, words_after, is_edited),
    case
        when reason_after is null and reason_before is null then 'edited'
        when reason_after is null then 'gained'
        when reason_after in (select unscored_reason from workspace.scorers) then 'not_scored'
        when reason_before is null then 'lost'
        else 'still_removed'
    end as change,
    if(reason_after is null, words_after - if(reason_before is null, words_before, 0), words_before) as words
from pairs
where reason_before is distinct from reason_after or (reason_after is null and is_edited)
