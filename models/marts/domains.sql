with

hosts as (
    select
        verdicts.language,
        documents.host,
        count(*) as extracted_documents,
        count(*) filter (where verdicts.kept) as documents,
        coalesce(sum(documents.exported_words) filter (where verdicts.kept), 0)::bigint as words
    from {{ ref('verdicts') }} as verdicts
    inner join {{ as_exported(ref('stg_documents'), ref('int_passage_keepers')) }} as documents
        on verdicts.doc_key = documents.doc_key
    where documents.host is not null
    group by all
),

kinds as (
    select hosts.host, min(known.kind) as kind
    from (select distinct host from hosts) as hosts
    inner join {{ ref('domain_kinds') }} as known on ends_with('.' || hosts.host, '.' || lower(known.domain))
    group by hosts.host
)

select
    hosts.*,
    kinds.kind,
    {{ fraction('hosts.documents', 'sum(hosts.documents) over (partition by hosts.language)') }} as share
from hosts
left join kinds on hosts.host = kinds.host
