{# One row per cluster with strays: duplicates that are linked to the survivor only through others, and share
   little with it. No text is read, and the work is bounded by a sample of the likeliest clusters. #}
{% macro chains(clusters, links, recipes, document_words) %}
with

members as not materialized (
    select clusters.* from {{ clusters }} as clusters
    inner join {{ recipes }} as recipes
        on clusters.language = recipes.language and clusters.scope = recipes.dedup_scope
    where clusters.cluster_size >= 4 and recipes.least_similarity is null
),

anchors as (
    select distinct {{ node_of('anchor_key', 'scope') }} as node from {{ links }}
),

-- True copies all link to one anchor, while a chain has a new anchor every few pages, so many anchors suggest a chain.
suspects as (
    select survivor_key from members
    where {{ node_of('doc_key', 'scope') }} in (select node from anchors)
    group by language, survivor_key
    having count(*) > 1
    qualify row_number() over (partition by language order by count(*) desc, survivor_key) <= 100
),

sampled as materialized (
    select language, survivor_key, cluster_size, unnest(min(doc_key, 30)) as doc_key
    from members
    where doc_key <> survivor_key and survivor_key in (select survivor_key from suspects)
    group by language, survivor_key, cluster_size
),

words as materialized (
    select doc_key, unnest(word_hashes) as word_hash, unnest(word_counts) as occurrences
    from {{ in_languages_of('sampled', document_words) }}
    where doc_key in (select unnest([doc_key, survivor_key]) from sampled)
),

compared as (
    select sampled.*, own.occurrences as here, coalesce(kept.occurrences, 0) as there
    from sampled
    inner join words as own on sampled.doc_key = own.doc_key
    left join words as kept on sampled.survivor_key = kept.doc_key and own.word_hash = kept.word_hash
),

-- Unrelated texts share words too. So each word's excess over its count in the survivor is compared with what chance
-- would give (a chi-squared term, capped for words that come in bursts). The ratio is 0 for an excerpt of the
-- survivor, and about 1 for an unrelated text.
judged as (
    select
        language,
        survivor_key,
        cluster_size,
        sum(least(pow(greatest(here - there, 0), 2) / (here + there), 4)::decimal(9, 6))
        > 0.8 * sum((here / (here + there))::decimal(9, 6)) as is_stray
    from compared
    group by language, survivor_key, cluster_size, doc_key
)

select language, survivor_key, round((cluster_size - 1) * avg(is_stray::integer))::bigint as strays
from judged
group by language, survivor_key, cluster_size
-- A single stray may just be a copy that repeats a few words of its own.
having count_if(is_stray) > 1
{% endmacro %}
