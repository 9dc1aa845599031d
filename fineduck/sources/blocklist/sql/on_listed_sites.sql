-- The `pages` that a blocklist may name by their masked URLs. Any public IP address is masked as 192.0.2.1.
select doc_key::varchar as doc_key, id, url, language from pages
where
    site_of(url) in (select site_of(host) from workspace.blocklist where path is not null)
    or (regexp_full_match(site_of(url), '[\d.]+') and '192.0.2.1' in (select host from workspace.blocklist))
