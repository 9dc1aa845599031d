with

texts as (
    {{ text_scores(source('workspace', 'signals'), source('workspace', 'early_scores')) }}
),

-- Every crawl has some plain junk. Where a language's texts have next to none, they were chosen with care, and a
-- high score is more likely a false alarm. This only ever lowers a score.
languages as (
    select
        language,
        count(*) as texts,
        count_if({{ is_plain_junk() }}) as plain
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
        least(ln((languages.plain - {{ is_plain_junk('texts.') }}::integer + 0.12) / (languages.texts + 2) / 0.03), 0)
            as of_language,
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
