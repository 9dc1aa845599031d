with

documents as not materialized (
    select doc_key, id, text_hash from {{ ref('stg_documents') }}
),

decided as not materialized (
    select language, duplicate_of_key, minhash_cluster_size, is_survivor from {{ ref('int_documents_decided') }}
),

size_weights as (
    select sizes.language, sizes.minhash_cluster_size, weights.weight
    from (select distinct language, minhash_cluster_size from decided where is_survivor) as sizes
    asof inner join {{ ref('rehydration_weights') }} as weights
        on sizes.language = weights.language and sizes.minhash_cluster_size >= weights.min_cluster_size
),

survivors as (
    select doc_key, id from documents
    where doc_key in (select duplicate_of_key from decided)
),

-- Where each dump is deduplicated alone, a page's copies in all dumps get the split of the global survivor.
first_copies as (
    select clusters.doc_key, documents.text_hash
    from {{ ref('int_clusters') }} as clusters
    inner join documents on clusters.survivor_key = documents.doc_key
    where clusters.scope = 'global' and not clusters.is_chosen_scope
),

assigned as (
    select
        cut.*,
        documents.id,
        if(cut.is_survivor, coalesce(first_copies.text_hash, documents.text_hash), null) as split_hash,
        case
            when not cut.is_survivor then null
            when split_hash / pow(2, 64) < splits.test_share then 'test'
            else 'train'
        end as split
    from {{ ref('int_documents_cut') }} as cut
    inner join documents on cut.doc_key = documents.doc_key
    left join first_copies on cut.doc_key = first_copies.doc_key
    left join {{ ref('test_splits') }} as splits on cut.language = splits.language
)

select
    assigned.doc_key,
    assigned.id,
    assigned.language,
    assigned.filter_reason is null as kept,
    assigned.filter_reason,
    case
        when assigned.failed_cuts is null then coalesce(failures.failed_rules, [])
        else list_concat(failures.failed_rules, assigned.failed_cuts)
    end as failed_rules,
    survivors.id as duplicate_of,
    assigned.duplicate_of_key,
    assigned.minhash_cluster_size,
    case
        when assigned.filter_reason is not null then null
        when assigned.split = 'test' or assigned.doc_key in (select doc_key from {{ ref('int_families') }}) then 1
        else size_weights.weight
    end as weight,
    assigned.split,
    {{ rank_columns('assigned') }},
    assigned.similarity,
    if(assigned.is_survivor or assigned.duplicate_of_key is not null, rescues.rescued_by, null) as rescued_by,
    assigned.is_withheld,
    assigned.split_hash
from assigned
left join {{ ref('int_rule_failures') }} as failures on assigned.doc_key = failures.doc_key
left join {{ ref('int_rescues') }} as rescues on assigned.doc_key = rescues.doc_key
left join survivors on assigned.duplicate_of_key = survivors.doc_key
left join size_weights
    on assigned.language = size_weights.language and assigned.minhash_cluster_size = size_weights.minhash_cluster_size
