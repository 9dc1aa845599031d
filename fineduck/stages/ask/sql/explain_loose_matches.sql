-- A record as people name it: by FILE:POSITION, by any spelling of its URL, or without its id's brackets.
-- The cheap comparisons come first, so that the regular expressions run on few rows.
create or replace temporary macro is_named(id, url) as case
    when contains(id, bare_id(getvariable('wanted'))) and bare_id(id) = bare_id(getvariable('wanted')) then true
    when site_of(url) = site_of(getvariable('wanted')) then page_address(url) = page_address(getvariable('wanted'))
end;

create or replace temporary macro is_at(file, place) as case
    when place = try_cast(regexp_extract(getvariable('wanted'), ':(\d+)$', 1) as bigint)
        then ends_with('/' || file || ':' || place, '/' || getvariable('wanted'))
end;

with

placed as (
    select doc_key from workspace.documents
    where is_at(source, position)
),

matches as (
    select doc_key, language, date, null as skipped
    from workspace.signals
    where is_named(id, url) or doc_key in (select doc_key from placed)
    union all
    select null, null, null, struct_pack(id, url, file_path, source, position, reason)
    from workspace.skipped_records
    where is_named(id, url) or is_at(source, position)
)

select doc_key::varchar as doc_key, language, skipped, count(*) over () as matches
from matches
order by date, doc_key, skipped
limit getvariable('most')
