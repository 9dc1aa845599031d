select language
from {{ ref('funnel') }} as funnel
inner join {{ ref('languages') }} as languages using (language)
where funnel.stage <> 'rehydrated'
group by language, languages.extracted_documents, languages.documents
having
    arg_min(funnel.documents, funnel.stage_order) <> languages.extracted_documents
    or arg_max(funnel.documents, funnel.stage_order) <> languages.documents
