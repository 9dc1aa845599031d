-- The largest clusters' survivors, and the documents on either side of the rules that remove most.
-- They share one query so that the texts are scanned once.
with

dropped as (
    select doc_key from int_documents_labelled
    where label in ('drop', 'wrong_language')
    union all
    select doc_key from int_dropped_copies
),

rules as (
    select language, step, metric, direction, threshold, row_number() over ranking as place
    from steps
    where is_rule and threshold is not null and not is_rescue
    window ranking as (partition by language order by removed desc, step_order asc)
    -- A user's own rule has no metric. One rule is always shown, for a look at what is kept.
    qualify place = 1 or (removed > 0 and (place <= 4 or metric is null))
    union all
    select language, step, null, null, null, 0 from steps
    where step = 'no_language' and removed > 0
),

candidates as (
    select
        rules.*,
        readings.doc_key,
        readings.filter_reason,
        readings.failed_steps,
        readings.value,
        list_contains(readings.failed_steps, rules.step) as fails
    from rules
    inner join readings on rules.language = readings.language and rules.metric = readings.metric
    where
        -- A document that fails the rule counts even if an earlier rule removed it first.
        (fails and readings.filter_reason is not null)
        -- A rescued document, which fails the rule and is kept, is an example of neither side.
        or (
            readings.filter_reason is null
            and if(rules.direction = 'below', readings.value >= rules.threshold, readings.value <= rules.threshold)
        )
    union all
    select rules.*, sampled.doc_key, sampled.filter_reason, sampled.failed_steps, null, true
    from rules
    inner join sampled on rules.language = sampled.language and rules.step = sampled.filter_reason
    where rules.metric is null
),

borderline as (
    select
        language,
        if(fails, 'removed', 'kept') as kind,
        place,
        doc_key,
        step,
        value,
        list_sort(list_filter(failed_steps, lambda name: fails and name <> step)) as also_fails
    from candidates
    anti join dropped using (doc_key)
    -- Of those equally near, one that fails nothing else shows best what this rule costs.
    qualify row_number() over (
        partition by language, step, fails
        order by abs(candidates.value - threshold), len(failed_steps), doc_key
    ) = 1
),

clusters as (
    select
        language,
        'cluster' as kind,
        row_number() over (partition by language order by minhash_cluster_size desc, doc_key asc) as place,
        doc_key,
        filter_reason as step,
        minhash_cluster_size as value,
        weight
    from verdicts
    where minhash_cluster_size > 1 and duplicate_of_key is null and doc_key not in (select doc_key from dropped)
    qualify place <= 5
),

chosen as materialized (
    select * from (
        select * from borderline
        union all by name
        select * from clusters
    )
    where not list_contains(getvariable('outdated'), language)
),

found as materialized (
    select doc_key, url, left(text, 2000) as opening
    from workspace.documents
    where doc_key in (select doc_key from chosen)
),

-- Masked before the excerpt is cut, or the cut could leave half an address, which masking would miss.
finished as materialized (
    select doc_key, finish_document(found.opening, found.url, languages.language, true) as document
    from found
    inner join (select distinct doc_key, language from chosen) as languages using (doc_key)
),

texts as (
    select doc_key, coalesce(try(url_decode(document['url'])), document['url']) as url, document['text'] as opening
    from finished
)

select
    chosen.language,
    chosen.kind,
    chosen.step,
    chosen.value,
    chosen.also_fails,
    chosen.weight,
    chosen.doc_key::varchar as doc_key,
    shortened(texts.url, 200) as url,
    left(texts.opening, if(chosen.kind = 'cluster', 140, 360)) as excerpt,
    excerpt <> texts.opening as is_cut
from chosen
inner join texts on chosen.doc_key = texts.doc_key
order by chosen.place, chosen.kind
