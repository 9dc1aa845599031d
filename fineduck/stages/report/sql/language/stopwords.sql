with

words as (
    select language, list(word order by word) as words from stopwords
    group by language
),

in_use as (
    select language from steps
    where metric = 'stopword_hits' and threshold is not null
)

select
    language,
    lists.source,
    lists.sample_size,
    lists.status,
    lists.tried_documents,
    lists.failing_share,
    language in (select language from in_use) as is_used,
    words.words
from words
inner join stopword_lists as lists using (language)
