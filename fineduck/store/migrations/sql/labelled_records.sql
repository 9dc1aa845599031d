-- A label's text may have gone with another extractor. Its id then finds the record, unless it is a row's number.
select
    labels.text_hash,
    labels.id,
    min(documents.record) as record,
    bool_or(documents.text_hash = labels.text_hash) as is_present
from labels
inner join documents on labels.id = documents.id
where documents.text_hash = labels.text_hash or (documents.is_unique and try_cast(labels.id as double) is null)
group by all
