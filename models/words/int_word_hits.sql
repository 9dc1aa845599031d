with

stopwords as (
    select language, md5_number_lower(word) as word_hash from {{ ref('stopwords') }}
),

listed_words as (
    select language, md5_number_lower(word) as word_hash from {{ ref('wordlists') }}
),

documents as not materialized (
    select doc_key, language, url from {{ source('workspace', 'signals') }}
),

listed_documents as not materialized (
    select * from documents
    where language in (select language from listed_words)
),

sought as (
    select *, true as is_stopword from stopwords
    union all
    select *, false from listed_words
),

-- One pass serves both lists, since reading the words costs more than finding them.
words as (
    select
        doc_key,
        language,
        unnest(word_hashes || part_hashes) as word_hash,
        unnest(range(len(word_hashes))) is not null as is_whole
    from {{ in_languages_of('sought', source('workspace', 'document_words')) }}
),

hits as (
    select
        doc_key,
        count(*) filter (where sought.is_stopword and words.is_whole) as of_stopwords,
        count(distinct word_hash) filter (where not sought.is_stopword) as of_listed
    from words
    inner join sought using (word_hash, language)
    group by doc_key
),

named_in_url as (
    select distinct listed_documents.doc_key
    from listed_documents
    inner join {{ ref('url_terms') }} as terms on listed_documents.language = terms.language
    where if(
        terms.is_whole_word,
        list_contains({{ url_words('listed_documents.url') }}, terms.term),
        contains(regexp_replace(lower(listed_documents.url), '[^a-z/.]', '', 'g'), terms.term)
    )
),

commonness as (
    {{ word_commonness(
        source('workspace', 'signals'),
        source('workspace', 'document_words'),
        source('workspace', 'vocabulary'),
        ref('int_crawl_sample')
    ) }}
)

select
    documents.doc_key,
    documents.language,
    case
        when documents.language in (select language from stopwords) then coalesce(hits.of_stopwords, 0)
    end as stopword_hits,
    case
        when documents.language in (select language from listed_words) then coalesce(hits.of_listed, 0)
    end as wordlist_hits,
    named_in_url.doc_key is not null as url_names_language,
    commonness.word_commonness
from documents
left join hits on documents.doc_key = hits.doc_key
left join named_in_url on documents.doc_key = named_in_url.doc_key
left join commonness on documents.doc_key = commonness.doc_key
