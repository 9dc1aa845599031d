{# One row per clustered document and scope: connected components, or checked clusters under `duplicate_check`. #}
{% macro all_clusters(links, documents, recipes, signals) %}
with

checked as (
    select language, least_similarity from {{ recipes }}
    where least_similarity is not null
),

plain_links as not materialized (
    select * from {{ links }}
    where language not in (select language from checked)
),

checked_links as not materialized (
    select * from {{ links }}
    inner join checked using (language)
)

select *, null::double as similarity from ({{ clusters('plain_links', documents) }})
union all
select * from ({{ checked_clusters('checked_links', documents, signals) }})
{% endmacro %}


{# Clusters in which every duplicate is similar to the survivor itself.

   In each round, a bucket's unsettled documents are compared only with the first of them, so the work is linear.
   A first document that resembles no earlier one survives, those that resemble it become its duplicates, and the rest
   go on to the next round. In order of date, a chain would settle one link a round. So from round 8 on the order is
   pseudo-random, and the number of rounds grows only with the logarithm of a chain's length. #}
{% macro checked_clusters(links, documents, signals) %}
with recursive

nodes as materialized (
    select
        row_number() over (order by documents.priority, documents.date, linked.doc_key, linked.scope) as node,
        coalesce(documents.priority, 255)::ubigint as priority,
        linked.*,
        {{ pool_of('linked.language', 'linked.scope', 'documents.dump') }} as pool,
        list_concat(signed.bands, signed.uncut.bands) as bands,
        {{ both_sketches('signed') }}
    from (select distinct language, scope, least_similarity, unnest([doc_key, anchor_key]) as doc_key from {{ links }}) as linked
    inner join {{ documents }} as documents on linked.doc_key = documents.doc_key
    inner join {{ signals }} as signed on linked.doc_key = signed.doc_key
),

buckets as materialized (
    select node, hash(pool, unnest(bands)) as bucket from nodes
),

rounds as (
    select 0 as round, node, null::bigint as survivor, null::double as similarity from nodes
    union all
    select * from (
        with

        waiting as materialized (
            select round, node, if(round < 8, node::ubigint, priority * (1::ubigint << 54) + (hash(node, round) >> 10)) as turn
            from rounds
            inner join nodes using (node)
            -- A document that is unsettled after 64 rounds is kept.
            where survivor is null and round < 64
        ),

        met as materialized (
            select distinct node, arg_min(node, turn) over (partition by bucket) as first
            from buckets
            inner join waiting using (node)
        ),

        alike as materialized (
            select
                met.node,
                met.first,
                greatest(
                    {{ sketch_similarity('own.sketch', 'other.sketch') }},
                    if(
                        {{ is_left_within('own', 'other', 'own.least_similarity') }},
                        {{ sketch_similarity('own.uncut_sketch', 'other.uncut_sketch') }},
                        0
                    )
                ) as similarity
            from met
            inner join nodes as own on met.node = own.node
            inner join nodes as other on met.first = other.node
            where met.node <> met.first and similarity >= own.least_similarity
        ),

        staying as materialized (
            select node from met
            where node = first and node not in (select node from alike)
        ),

        settled as (
            select node, node as survivor, null as similarity from staying
            union all
            select node, arg_min(first, (-similarity, first)), max(similarity) from alike
            where first in (select node from staying)
            group by node
        )

        select waiting.round + 1, node, settled.survivor, settled.similarity
        from waiting
        left join settled using (node)
    )
)

select
    own.language,
    own.scope,
    own.doc_key,
    kept.doc_key as survivor_key,
    count(*) over (partition by rounds.survivor) as cluster_size,
    rounds.similarity
from rounds
inner join nodes as own on rounds.node = own.node
inner join nodes as kept on rounds.survivor = kept.node
qualify cluster_size > 1
{% endmacro %}
