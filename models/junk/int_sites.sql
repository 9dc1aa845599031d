with

texts as (
    {{ text_scores(source('workspace', 'signals'), source('workspace', 'early_scores')) }}
),

sites as (
    select
        language,
        site,
        count(distinct text_hash) as texts,
        {{ flagged_texts('adult') }} as adult,
        {{ flagged_texts('gambling') }} as gambling,
        {{ flagged_texts('machine_translated') }} as machine_translated,
        {{ flagged_texts('junk') }} as junk,
        count(distinct text_hash) filter (where is_marked) as translation_plugin
    from texts
    where site is not null
    group by language, site
),

-- Bible sites and Wikipedia have one path in many languages because people wrote each version.
translated as (
    select language, site, languages from {{ source('workspace', 'translated_sites') }} as sites
    where
        families >= 4
        and not exists (
            select 1 from {{ ref('domain_kinds') }} as known
            where ends_with('.' || sites.site, '.' || lower(known.domain))
        )
)

select sites.*, translated.languages
from sites
left join translated using (language, site)
