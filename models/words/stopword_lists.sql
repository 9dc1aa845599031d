with

lists as (
    select language, source, count(*) as words, max(sample_size) as sample_size
    from {{ ref('stopwords') }}
    group by all
),

-- Documents too short to be kept would fail any list.
trials as (
    select
        hits.language,
        count(*) as tried_documents,
        round(avg((hits.stopword_hits < rules.english_threshold)::int), 4) as failing_share
    from {{ ref('int_word_hits') }} as hits
    inner join {{ ref('int_crawl_sample') }} as crawl_sample on hits.doc_key = crawl_sample.doc_key
    inner join {{ ref('stg_documents') }} as documents on hits.doc_key = documents.doc_key
    inner join {{ ref('rules') }} as rules on rules.rule = 'gopher_enough_stop_words'
    where documents.words >= 50
    group by hits.language
)

select
    lists.*,
    coalesce(trials.tried_documents, 0) as tried_documents,
    trials.failing_share,
    case
        when lists.source not in ('reference', 'crawl') then 'usable'
        -- The commonest words of a few pages are their topics.
        when lists.source = 'crawl' and coalesce(trials.tried_documents, 0) < 20 then 'few_documents'
        when trials.failing_share > 0.75 or (lists.source = 'crawl' and trials.failing_share > 0.5) then 'misfit'
        else 'usable'
    end as status
from lists
left join trials on lists.language = trials.language
