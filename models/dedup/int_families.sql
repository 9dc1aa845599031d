-- Pages of one template differ too much to be duplicates. As in a cluster, each is compared only with the first page
-- of each bucket that it is in.
with

recipes as (
    select language, dedup_scope, improvements['same_template'] as staying from {{ ref('int_recipe_choices') }}
    where staying is not null
),

pages as materialized (
    select screened.*, {{ pool_of('language', 'recipes.dedup_scope', 'screened.dump') }} as pool, recipes.staying
    from {{ ref('int_documents_screened') }} as screened
    inner join recipes using (language)
    where
        screened.reason is null
        and screened.doc_key not in (
            select doc_key from {{ ref('int_clusters') }}
            where is_chosen_scope and doc_key is distinct from survivor_key
        )
),

signed as not materialized (
    select
        doc_key,
        pages.pool,
        list_concat(signals.outline_bands, signals.uncut.outline_bands) as bands,
        signals.outline,
        coalesce(signals.uncut.outline, signals.outline) as uncut_outline,
        {{ both_sketches('signals') }}
    from {{ source('workspace', 'signals') }} as signals
    inner join pages using (doc_key)
),

buckets as not materialized (
    select doc_key, hash(pool, unnest(bands)) as bucket from signed
),

pairs as materialized (
    select distinct buckets.doc_key, large.anchor_key
    from buckets
    inner join (select bucket, min(doc_key) as anchor_key from buckets group by bucket having count(*) >= 5) as large
        using (bucket)
    where buckets.doc_key <> large.anchor_key
),

alike as (
    select pairs.*
    from pairs
    inner join signed as own on pairs.doc_key = own.doc_key
    inner join signed as other on pairs.anchor_key = other.doc_key
    where
        case
            when {{ has_same_template('own', 'other', '') }} then true
            when {{ is_left_within('own', 'other', 0.3) }} then {{ has_same_template('own', 'other', 'uncut_') }}
        end
),

-- A few like pages may be chance or revisions. Ten are a family.
links as materialized (
    select 'global' as scope, * from alike
    qualify count(*) over (partition by anchor_key) >= 9
),

families as (
    {{ clusters('links', 'pages') }}
)

select
    families.language,
    doc_key,
    families.cluster_size as family_size,
    row_number() over (
        partition by families.survivor_key
        order by doc_key in (select doc_key from {{ ref('int_rule_failures') }}), pages.priority, pages.date, doc_key
    ) <= pages.staying as stays
from families
inner join pages using (doc_key)
