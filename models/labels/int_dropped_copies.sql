-- Without this, a dropped text would come back through its copy in another dump, or in a crawl that is added later.
with

decided as (
    select doc_key, label from {{ ref('int_documents_labelled') }}
    where label <> 'not_sure'
),

dropped as (
    select * from decided
    where label <> 'keep'
),

copies as materialized (
    select page_key, doc_key from ({{ copies_of('dropped', source('workspace', 'signals')) }})
    where doc_key not in (select doc_key from decided)
),

sketches as (
    select doc_key, language, sketch from {{ source('workspace', 'signals') }}
    where doc_key in (select unnest([page_key, doc_key]) from copies)
)

select copies.doc_key, own.language, min(dropped.label) as label
from copies
inner join dropped on copies.page_key = dropped.doc_key
inner join sketches as own on copies.doc_key = own.doc_key
inner join sketches as other on copies.page_key = other.doc_key
inner join {{ ref('language_recipes') }} as recipes on own.language = recipes.language
where coalesce({{ sketch_similarity('own.sketch', 'other.sketch') }} >= recipes.least_similarity, true)
group by all
