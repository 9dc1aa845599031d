-- Rules may read what is derived from the clusters, such as stopwords, so they cannot run before them. A cluster is
-- deduplicated again if a user's rule removes its survivor or, under `duplicate_check`, if another copy is better.
with

own_rules as (
    select language, list(step) as names from {{ ref('recipe_steps') }}
    where stage = 'custom' or (is_rule and metric is null)
    group by language
),

failures as (
    select failures.doc_key, list_has_any(failures.failed_rules, own_rules.names) as is_unwanted
    from {{ ref('int_rule_failures') }} as failures
    left join own_rules on failures.language = own_rules.language
    where failures.doc_key not in (select doc_key from {{ ref('int_rescues') }})
),

clustered as not materialized (
    select * from {{ ref('int_early_clusters') }}
    union all
    select * from {{ ref('int_late_clusters') }}
),

-- A copy is cut off if it has much less unrepeated prose than another, or less and ends in mid-sentence.
checked as (
    select
        clustered.scope,
        doc_key,
        failures.doc_key is not null as fails,
        coalesce(signals.letters * signals.prose_share * (1 - signals.repeated_word_share), signals.characters)
            as prose,
        max(prose) filter (where not fails) over own_cluster - prose as lacks,
        signals.line_marks[-1].size >= 40 and not signals.line_marks[-1].ends_sentence as breaks_off,
        case when fails then 2 when lacks > if(breaks_off, 0, greatest(0.05 * prose, 200)) then 1 else 0 end as flaw
    from clustered
    inner join {{ source('workspace', 'signals') }} as signals using (doc_key)
    left join failures using (doc_key)
    where clustered.language in (select language from {{ ref('language_recipes') }} where least_similarity is not null)
    window own_cluster as (partition by clustered.scope, clustered.survivor_key)
),

members as materialized (
    select
        clustered.language,
        scope,
        doc_key,
        clustered.survivor_key,
        coalesce(failures.is_unwanted, false) as is_unwanted,
        if(failures.is_unwanted, 3, coalesce(checked.flaw, 0)) as shortcoming
    from clustered
    left join failures using (doc_key)
    left join checked using (scope, doc_key)
    where
        clustered.survivor_key in (
            select doc_key from failures where is_unwanted
            union all
            select doc_key from checked where flaw > 0
        )
    window own_cluster as (partition by scope, clustered.survivor_key)
    qualify
        min(shortcoming) over own_cluster < max(if(doc_key = clustered.survivor_key, shortcoming, 0)) over own_cluster
),

candidates as (
    select language, scope, doc_key, hash(scope, survivor_key) as pool from members
    where not is_unwanted
),

-- A priority is below 256, so a flaw outweighs it.
ranked as (
    select
        doc_key,
        screened.language,
        screened.date,
        screened.dump,
        256 * flaws.flaw + coalesce(screened.priority, 255) as priority
    from (select doc_key, max(shortcoming) as flaw from members group by doc_key) as flaws
    inner join {{ ref('int_documents_screened') }} as screened using (doc_key)
),

candidate_buckets as not materialized (
    {{ band_buckets('candidates', source('workspace', 'signals')) }}
),

candidate_links as materialized (
    {{ band_links('candidate_buckets') }}
),

new_clusters as (
    {{ all_clusters('candidate_links', 'ranked', ref('language_recipes'), source('workspace', 'signals')) }}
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
