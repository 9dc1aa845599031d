{{ config(materialized='view') }}

with

counts as (
    select
        language,
        site,
        unnest(['adult', 'gambling', 'machine_translated', 'junk', 'translation_plugin']) as reason,
        texts,
        unnest([adult, gambling, machine_translated, junk, translation_plugin]) as flagged_texts,
        languages
    from {{ ref('int_sites') }}
)

-- One or two pages say too little about a site, unless they have a plug-in's mark.
select * from counts
where 2 * flagged_texts > texts and (flagged_texts >= 3 or reason = 'translation_plugin')
union all
select language, site, 'many_languages', texts, machine_translated, languages
from {{ ref('int_sites') }}
where languages is not null
