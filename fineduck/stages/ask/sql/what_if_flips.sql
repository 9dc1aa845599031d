with

flips as (
    select
        built.doc_key,
        built.filter_reason as reason_before,
        tried.filter_reason as reason_after,
        built.ranks as ranks_before,
        tried.ranks as ranks_after
    from (select doc_key, filter_reason, struct_pack(*columns('_rank$')) as ranks from built.verdicts) as built
    inner join (select doc_key, filter_reason, struct_pack(*columns('_rank$')) as ranks from int_documents_cut) as tried
        on built.doc_key = tried.doc_key
    where built.filter_reason is distinct from tried.filter_reason
)

select
    flips.*,
    case
        when flips.reason_after is null then 'gained'
        when flips.reason_after in (select unscored_reason from workspace.scorers) then 'not_scored'
        when flips.reason_before is null then 'lost'
        else 'still_removed'
    end as change,
    documents.language,
    documents.url,
    documents.exported_words as words
from flips
inner join stg_documents as documents on flips.doc_key = documents.doc_key
