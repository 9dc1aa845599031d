with

texts as (
    {{ text_scores(source('workspace', 'signals'), source('workspace', 'early_scores')) }}
),

-- Even a cleaned crawl is 3% plain junk. A language with less was gathered with care, so a high score there is more
-- likely a false alarm. One plain text may be that alarm, and a few documents say little. No score is raised.
languages as (
    select
        language,
        greatest(count(*) filter (where greatest(machine_translated, junk) > 0.8) - 1, 0) as plain,
        least(ln((plain / 0.03 + 3) / (count(*) + 2)), 0) as of_language
    from texts
    group by language
),

weighed as (
    select
        texts.doc_key,
        texts.language,
        texts.gambling,
        texts.machine_translated,
        texts.junk,
        {{ pooled_adult('texts.adult', 'sites.texts', 'sites.adult') }} as adult_score,
        {{ site_evidence('texts.gambling', 'sites.texts', 'sites.gambling') }} as on_gambling,
        {{ site_evidence('texts.machine_translated', 'sites.texts', 'sites.machine_translated') }} as on_translation,
        {{ site_evidence('texts.junk', 'sites.texts', 'sites.junk') }} as on_junk,
        languages.of_language,
        -- A broadcaster or a church has many languages too, so they only add to what the site's texts already say.
        if(sites.languages is not null and on_translation > 0, 1, 0) as of_versions,
        if(texts.is_marked, 1, coalesce(round(sites.translation_plugin / sites.texts, 4), 0)) as marked_share
    from texts
    inner join languages on texts.language = languages.language
    left join {{ ref('int_sites') }} as sites on texts.language = sites.language and texts.site = sites.site
)

select
    doc_key,
    language,
    adult_score,
    {{ pooled('gambling', 'on_gambling') }} as gambling_score,
    {{ pooled('machine_translated', 'on_translation + of_versions + of_language') }} as machine_translated_score,
    {{ pooled('junk', 'on_junk + of_language') }} as junk_score,
    marked_share
from weighed
