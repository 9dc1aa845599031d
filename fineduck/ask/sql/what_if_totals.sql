with

kept as (
    select
        language,
        sum(if(filter_reason is null, documents, 0)) as documents,
        sum(if(filter_reason is null, words, 0)) as words
    from outcomes
    group by language
)

select
    kept.language,
    kept.documents as documents_before,
    count(*) filter (where flips.change = 'gained') as documents_gained,
    count(*) filter (where flips.change = 'lost') as documents_lost,
    kept.documents + documents_gained - count(flips.doc_key) filter (where flips.reason_before is null)
        as documents_after,
    kept.words as words_before,
    sum(if(flips.change = 'gained', flips.words, 0)) as words_gained,
    sum(if(flips.change = 'lost', flips.words, 0)) as words_lost,
    kept.words + words_gained - coalesce(sum(flips.words) filter (where flips.reason_before is null), 0)
        as words_after,
    count(*) filter (where flips.change = 'not_scored') as not_scored
from kept
left join flips on kept.language = flips.language
group by kept.language, kept.documents, kept.words
order by documents_gained + documents_lost desc, documents_before desc, kept.language asc
