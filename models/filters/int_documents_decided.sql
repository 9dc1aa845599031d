with

clusters as (
    select doc_key, survivor_key, cluster_size, similarity, survivor_key is null as has_given_way
    from {{ ref('int_clusters') }}
    where is_chosen_scope
),

failures as (
    select doc_key, first_failed, precedes_dedup from {{ ref('int_rule_failures') }}
    where doc_key not in (select doc_key from {{ ref('int_rescues') }})
),

joined as (
    select
        doc_key,
        screened.language,
        failures.first_failed,
        screened.is_withheld,
        coalesce(screened.reason, if(failures.precedes_dedup or clusters.has_given_way, failures.first_failed, null))
            as early_reason,
        nullif(clusters.survivor_key, doc_key) as duplicate_of_key,
        coalesce(clusters.cluster_size, 1) as cluster_size,
        clusters.similarity,
        families.stays
    from {{ ref('int_documents_screened') }} as screened
    left join failures using (doc_key)
    left join clusters using (doc_key)
    left join {{ ref('int_families') }} as families using (doc_key)
)

select
    doc_key,
    language,
    case
        when early_reason is not null then early_reason
        when duplicate_of_key is not null then 'duplicate'
        when not stays then 'same_template'
        else first_failed
    end as filter_reason,
    duplicate_of_key,
    if(early_reason is null, cluster_size, null) as minhash_cluster_size,
    early_reason is null and duplicate_of_key is null and stays is not false as is_survivor,
    similarity,
    is_withheld
from joined
