with

duplicates as (
    select clusters.doc_key
    from {{ ref('int_early_clusters') }} as clusters
    inner join {{ ref('language_recipes') }} as recipes
        on clusters.language = recipes.language and clusters.scope = recipes.dedup_scope
    where clusters.doc_key <> clusters.survivor_key
),

-- A key is a hash, so the lowest keys are a fair sample that no order of input changes.
lowest_keys as (
    select language, min(doc_key, 50000) as doc_keys
    from {{ ref('int_documents_screened') }}
    where reason is null and doc_key not in (select doc_key from duplicates)
    group by language
)

select
    language,
    unnest(doc_keys) as doc_key,
    generate_subscripts(doc_keys, 1) as place
from lowest_keys
