with

failed as (
    select doc_key from {{ ref('int_rule_failures') }}
    where doc_key not in (select doc_key from {{ ref('int_rescues') }})
),

-- What the rules would keep if nothing were a duplicate. Duplicates have no score, so score cuts are ignored.
passing as not materialized (
    select doc_key, language from {{ ref('int_documents_screened') }}
    where reason is null and doc_key not in (select doc_key from failed)
),

clusters as (
    select * from {{ ref('int_clusters') }}
),

totals as (
    select language, count(*) as documents from passing
    group by language
),

lost as (
    select clusters.language, clusters.scope, count(*) as documents
    from clusters
    inner join passing on clusters.doc_key = passing.doc_key
    where clusters.doc_key <> clusters.survivor_key
    group by all
),

-- A language of one dump is clustered once, since both scopes agree.
dumps as (
    select language, count(distinct coalesce(dump, '')) as dumps
    from {{ ref('int_documents_screened') }}
    group by language
),

scopes as (
    select recipes.language, recipes.dedup_scope, dumps.dumps, unnest(['global', 'dump']) as scope
    from {{ ref('language_recipes') }} as recipes
    inner join dumps on recipes.language = dumps.language
)

select
    scopes.language,
    scopes.scope,
    scopes.scope = scopes.dedup_scope as is_chosen,
    scopes.dumps,
    coalesce(totals.documents, 0) - coalesce(lost.documents, 0) as documents
from scopes
left join totals on scopes.language = totals.language
left join lost
    on scopes.language = lost.language and if(scopes.dumps = 1, scopes.dedup_scope, scopes.scope) = lost.scope
