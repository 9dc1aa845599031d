-- One row per language and site that has a page of it in `least_languages` or more.
with

-- A version's language is named by the host's first label, the path's first part, or a parameter.
addressed as (
    select
        language,
        site_of(url) as site,
        regexp_replace(page_address(url), '(?i)^[a-z]{2,3}(?:-[a-z]{2,4})?\.([^./]+\.)', '\1') as without_label
    from pages
    where url is not null
),

shortened as (
    select
        language,
        site,
        regexp_replace(without_label, '(?i)^([^/]*)/[a-z]{2,3}(?:[-_][a-z]{2,4})?(/|\?|$)', '\1\2') as without_part
    from addressed
),

versions as (
    select distinct
        language,
        site,
        rtrim(regexp_replace(without_part, '(?i)([?&])(?:lang|language|locale|hl|lng)=[^&]*&?', '\1'), '?&') as page
    from shortened
),

spread as (
    select versions.page, count(distinct versions.language) as languages, count(distinct codes.family) as families
    from versions
    left join language_codes as codes on versions.language[:3] = codes.code
    where versions.language[:3] not in ('und', 'zxx')
    group by versions.page
    having languages >= getvariable('least_languages')
)

select versions.language, versions.site, max(spread.languages) as languages, max(spread.families) as families
from versions
inner join spread on versions.page = spread.page
group by all
order by all
