-- A page that gave no document, or was blocked before it was stored, still shows that a line is spelled right.
select doc_key, id, url, language from workspace.signals
union all
select md5(url)::uuid, '', url, 'und_Zyyy' from workspace.skipped_records
where url is not null
