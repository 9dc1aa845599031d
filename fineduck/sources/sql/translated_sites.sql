-- One row per language and site that has a page of it in `least_languages` or more.
with

addressed as (
    select language, site_of(url) as site, page_address(url) as page from pages
    where url is not null
),

-- A version's language is named by the host's first label, the path's first part, or a parameter.
versions as (
    select distinct
        language,
        site,
        rtrim(regexp_replace(regexp_replace(regexp_replace(
            page, '(?i)^[a-z]{2,3}(?:-[a-z]{2,4})?\.([^./]+\.)', '\1'),
            '(?i)^([^/]*)/[a-z]{2,3}(?:[-_][a-z]{2,4})?(/|\?|$)', '\1\2'),
            '(?i)([?&])(?:lang|language|locale|hl|lng)=[^&]*&?', '\1'
        ), '?&') as page
    from addressed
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
