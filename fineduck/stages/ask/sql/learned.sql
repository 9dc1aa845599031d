with

learned as (
    select unnest(getvariable('learned')) as language
),

-- A close call is a document to which another language also gave a score of 0.1 or more.
contests as (
    select
        language as winner,
        unnest(regexp_extract_all(top_langs, '"(\w+)_score": 0\.[1-9]', 1)) as loser
    from workspace.signals
),

rivalries as (
    select
        learned.language,
        if(contests.winner = learned.language, contests.loser, contests.winner) as rival,
        count(*) as documents
    from learned
    inner join contests on learned.language in (contests.winner, contests.loser)
    where contests.winner <> contests.loser
    group by all
),

rivals as (
    select language, map_from_entries(list((rival, documents) order by documents desc, rival asc)) as rivals
    from rivalries
    group by language
),

found as (
    select
        language,
        count(*) as documents,
        round(median(language_score), 2) as median_score,
        count(*) filter (where language_score >= 0.9) as sure_documents
    from workspace.signals
    semi join learned using (language)
    group by language
)

select
    learned.language,
    coalesce(found.documents, 0) as documents,
    found.median_score,
    coalesce(found.sure_documents, 0) as sure_documents,
    coalesce(rivals.rivals, map { }) as rivals
from learned
left join found on learned.language = found.language
left join rivals on learned.language = rivals.language
order by learned.language
