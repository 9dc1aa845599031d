-- Kept words by family and by language. The largest are named, and one row holds the rest.
with

named as (
    select language, coalesce(name, language) as name, coalesce(family, 'No family') as family, words from languages
),

parts as (
    select 'language' as level, * from named
    union all
    select 'family', null, family as name, family, sum(words) from named
    group by family
),

ranked as (
    select
        *,
        if(level = 'family', 7, 10) as most,
        row_number() over (partition by level order by words desc, name asc, language asc) as place,
        place <= most or count(*) over (partition by level) = most + 1 as is_named
    from parts
    where words > 0
)

select
    level,
    if(is_named, language, null) as language,
    if(is_named, name, null) as name,
    if(is_named, family, null) as family,
    count(*) as members,
    round(sum(words) / (select sum(words) from languages), 6) as share
from ranked
group by all
order by level, min(place)
