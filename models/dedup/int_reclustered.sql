-- A user's rule may read what is derived from the clusters, such as stopwords, so it cannot run before them.
-- Where such a rule removes a survivor, the rest of that cluster is deduplicated again.
with

own_rules as (
    select language, list(step) as names from {{ ref('recipe_steps') }}
    where stage = 'custom' or (is_rule and metric is null)
    group by language
),

unwanted as materialized (
    select failures.doc_key
    from {{ ref('int_rule_failures') }} as failures
    inner join own_rules on failures.language = own_rules.language
    where
        list_has_any(failures.failed_rules, own_rules.names)
        and failures.doc_key not in (select doc_key from {{ ref('int_rescues') }})
),

members as materialized (
    select language, scope, doc_key, survivor_key, doc_key in (select doc_key from unwanted) as is_unwanted
    from (
        select * from {{ ref('int_early_clusters') }}
        union all
        select * from {{ ref('int_late_clusters') }}
    )
    where survivor_key in (select doc_key from unwanted)
    qualify not bool_and(is_unwanted) over (partition by scope, survivor_key)
),

candidates as (
    select language, scope, doc_key, hash(scope, survivor_key) as pool from members
    where not is_unwanted
),

candidate_buckets as not materialized (
    {{ band_buckets('candidates', source('workspace', 'signals')) }}
),

candidate_links as materialized (
    {{ band_links('candidate_buckets') }}
),

new_clusters as (
    {{ all_clusters(
        'candidate_links', ref('int_documents_screened'), ref('language_recipes'), source('workspace', 'signals')
    ) }}
)

select
    members.language,
    scope,
    doc_key,
    if(members.is_unwanted, null, coalesce(new_clusters.survivor_key, doc_key)) as survivor_key,
    if(members.is_unwanted, null, coalesce(new_clusters.cluster_size, 1)) as cluster_size,
    new_clusters.similarity
from members
left join new_clusters using (scope, doc_key)
