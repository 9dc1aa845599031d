with

kept as (
    select language, sum(documents) as documents, sum(words) as words
    from (
        select
            language,
            if(filter_reason is null, documents, 0) as documents,
            if(filter_reason is null, words, 0) as words
        from built.outcomes
        union all
        select distinct language, 0, 0 from flips
    )
    group by language
)

-- An edited document is kept before and after, and its `words` are the difference.
select
    kept.language,
    kept.documents as documents_before,
    count(*) filter (where flips.change = 'gained') as documents_gained,
    count(*) filter (where flips.change = 'lost') as documents_lost,
    kept.documents + documents_gained - count(*) filter (where flips.reason_before is null and flips.change <> 'edited')
        as documents_after,
    kept.words as words_before,
    sum(if(flips.change in ('gained', 'edited'), greatest(flips.words, 0), 0)) as words_gained,
    sum(case flips.change when 'lost' then flips.words when 'edited' then greatest(-flips.words, 0) else 0 end)
        as words_lost,
    kept.words + words_gained - words_lost
    - sum(if(flips.change = 'not_scored' and flips.reason_before is null, flips.words, 0)) as words_after,
    count(*) filter (where flips.change = 'not_scored') as not_scored,
    count(*) filter (where flips.change = 'edited') as documents_edited
from kept
left join flips on kept.language = flips.language
group by kept.language, kept.documents, kept.words
order by documents_gained + documents_lost desc, documents_before desc, kept.language asc
