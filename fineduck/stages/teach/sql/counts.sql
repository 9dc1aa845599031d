select
    language,
    count(distinct documents.text_hash) as labels,
    count(distinct if(labelled.label = 'keep', documents.text_hash, null)) as kept
from int_documents_labelled as labelled
inner join stg_documents as documents using (doc_key, language)
where labelled.label <> 'not_sure'
group by language
order by labels desc, language asc
