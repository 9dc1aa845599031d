-- The documents that a `given` name could mean once masking, or the hiding of local paths, has changed it.
select doc_key::varchar as doc_key, id, url, language from stg_documents
where
    site_of(url) in (select site_of(name) from given)
    or (
        regexp_matches(host, '^[\d.]+$|^\[')
        and exists (select 1 from given where regexp_matches(name, '192\.0\.2\.1|db8::1'))
    )
    or site_of(id) in (select site_of(name) from given where contains(name, '://'))
    or parse_filename(id) in (select parse_filename(name) from given where contains(name, '/'))
    or parse_filename(url) in (select parse_filename(name) from given where regexp_matches(name, '^[0-9a-f]{16}/'))
