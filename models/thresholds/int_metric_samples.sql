with

reference_sample as (
    select unnest(min(doc_key, 50000)) as doc_key
    from {{ ref('stg_reference_documents') }}
    where dropped_as is null and language in (select language from {{ ref('language_recipes') }})
    group by language
),

sampled as (
    select language, 'crawl' as corpus, lines as line_count, content_words as word_count, {{ sampled_metrics() }}
    from {{ source('workspace', 'signals') }}
    where doc_key in (select doc_key from {{ ref('int_crawl_sample') }})
    union all
    select language, 'reference', lines, content_words, {{ sampled_metrics() }}
    from {{ source('workspace', 'reference_signals') }}
    where doc_key in (select doc_key from reference_sample)
),

measured as (
    select * from sampled
    unpivot (value for metric in ({{ sampled_metrics() }}))
),

-- depends_on: {{ ref('rules') }}
gathered as (
    select
        language,
        corpus,
        metric,
        list_sort(list(value::double)) as sorted_values,
        -- A metric is meaningful from 50 words, and one about lines also needs 3 lines.
        count(*) filter (
            where word_count >= 50 and (line_count >= 3 or not regexp_matches(metric, 'line|list|para|char_dup'))
        ) as telling_documents
    from measured
    group by language, corpus, metric
)

select * from gathered
