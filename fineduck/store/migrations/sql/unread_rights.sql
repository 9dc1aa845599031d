-- Inputs with a crawler's copies, books, redirected site files, or archived pages from after the first draft of
-- Content-Usage.
select source from workspace.documents
where
    regexp_matches(url, '(?i)^urn:\w+:https?://|\.pdf$')
    or regexp_matches(file_path, '(?i)\.(pdf|epub)\b')
    or (date >= '2025-04-01' and id like '<%' and starts_with(file_path, source))
union
select source from workspace.skipped_records
where reason like 'redirect%' and regexp_matches(url, '(?i)/(robots\.txt|tdmrep\.json)$')
