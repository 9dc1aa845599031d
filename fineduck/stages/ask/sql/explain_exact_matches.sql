with

matches as (
    select doc_key, language, date, null as skipped
    from workspace.signals
    where id = getvariable('wanted') or url = getvariable('wanted') or doc_key = try_cast(getvariable('wanted') as uuid)
    union all
    select null, null, null, struct_pack(id, url, file_path, source, position, reason)
    from workspace.skipped_records
    where id = getvariable('wanted') or url = getvariable('wanted')
)

select doc_key::varchar as doc_key, language, skipped, count(*) over () as matches
from matches
order by date, doc_key, skipped
limit getvariable('most')
