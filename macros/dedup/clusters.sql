{# One node per document and scope. Were the scope a separate join column, DuckDB's planner might join two large
   tables on the scope alone. #}
{% macro node_of(doc_key, scope) -%}
    xor({{ doc_key }}::uhugeint, ({{ scope }} = 'dump')::uhugeint)
{%- endmacro %}


{# The node that each node is merged into for the next pass: the one with the lowest hash among itself and its
   neighbours. The hash changes with each pass, so even a long chain shrinks by a constant share per pass. #}
{% macro stand_ins(edges) %}
    select
        pass,
        node,
        if(hash(node, pass) < min(hash(neighbour, pass)), node, arg_min(neighbour, hash(neighbour, pass)))
            as stand_in
    from {{ edges }}
    group by pass, node
{% endmacro %}


{# Connected components of `links`, by randomised contraction (Bögeholz, Brand and Todor, 2020).
   One row per linked document and scope, with its cluster's size and survivor. #}
{% macro clusters(links, documents) %}
with recursive

linked as not materialized (
    select scope, doc_key, anchor_key as neighbour_key from {{ links }}
    union all
    select scope, anchor_key, doc_key from {{ links }}
),

contracted as (
    select 0 as pass, {{ node_of('doc_key', 'scope') }} as node, {{ node_of('neighbour_key', 'scope') }} as neighbour
    from linked
    union all
    select * from (
        with merged as materialized ({{ stand_ins('contracted') }})

        select distinct edges.pass + 1, near.stand_in, far.stand_in
        from contracted as edges
        inner join merged as near on edges.node = near.node
        inner join merged as far on edges.neighbour = far.node
        where near.stand_in <> far.stand_in
    )
),

moves as materialized ({{ stand_ins('contracted') }}),

-- From the last pass back, each node learns which node its whole component became.
labelled as (
    select pass, node, stand_in as component from moves
    where pass = (select max(pass) from moves)
    union all
    select moves.pass, moves.node, coalesce(later.component, moves.stand_in)
    from moves
    left join labelled as later on moves.stand_in = later.node
    where moves.pass = (select max(pass) - 1 from labelled)
),

members as (
    select documents.language, nodes.scope, nodes.doc_key, documents.priority, documents.date, labelled.component
    from (select distinct scope, doc_key from linked) as nodes
    inner join labelled on {{ node_of('nodes.doc_key', 'nodes.scope') }} = labelled.node and labelled.pass = 0
    inner join {{ documents }} as documents on nodes.doc_key = documents.doc_key
),

-- The survivor is the earliest document of the most preferred input, so that a later crawl does not replace it.
survivors as (
    select
        component,
        count(*) as cluster_size,
        arg_min(doc_key, (coalesce(priority, 255), coalesce(date, 'infinity'), doc_key)) as survivor_key
    from members
    group by component
)

select members.language, members.scope, members.doc_key, survivors.survivor_key, survivors.cluster_size
from members
inner join survivors using (component)
{% endmacro %}
