{# One row per clustered document and scope, by the method of its language. #}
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


{# Unlike bins agree once in 127 times. #}
{% macro sketch_similarity(one, other) -%}
    round(greatest(1 - hamming({{ one }}, {{ other }}) / 256 * 127 / 126, 0), 3)
{%- endmacro %}


{# Clusters in which every duplicate is like the survivor itself.

   In each round, the open documents of a bucket are compared with its first, so the work is linear. A first
   that is like no earlier one stays, those like it go, and the rest meet again. Along a chain the order of
   dates would settle one link a round, so later rounds draw an order, and need only a logarithm's worth. #}
{% macro checked_clusters(links, documents, signals) %}
with recursive

nodes as materialized (
    select
        row_number() over (order by documents.priority, documents.date, linked.doc_key, linked.scope) as node,
        coalesce(documents.priority, 255)::ubigint as priority,
        linked.*,
        hash(linked.language, linked.scope, if(linked.scope = 'dump', coalesce(documents.dump, ''), '')) as pool,
        signed.bands,
        signed.sketch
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
            select round, node, if(round < 8, node::ubigint, priority * (1::ubigint << 56) + (hash(node, round) >> 8)) as turn
            from rounds
            inner join nodes using (node)
            -- Whatever is open by then stays.
            where survivor is null and round < 64
        ),

        met as materialized (
            select distinct node, arg_min(node, turn) over (partition by bucket) as first
            from buckets
            inner join waiting using (node)
        ),

        alike as materialized (
            select met.node, met.first, {{ sketch_similarity('own.sketch', 'other.sketch') }} as similarity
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
