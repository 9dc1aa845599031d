{{ config(materialized='view') }}

with

counts as (
    {%- for reason in junk_scorers().split() + ['translation_plugin'] %}
    {{ 'union all' if not loop.first }}
    select language, site, '{{ reason }}' as reason, texts, {{ reason }} as flagged_texts, languages
    from {{ ref('int_sites') }}
    {%- endfor %}
)

-- One or two pages say too little about a site, unless they have a plug-in's mark.
select * from counts
where 2 * flagged_texts > texts and (flagged_texts >= 3 or reason = 'translation_plugin')
union all
select language, site, 'many_languages', texts, machine_translated, languages
from {{ ref('int_sites') }}
where languages is not null
