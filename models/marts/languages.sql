with

totals as (
    select
        language,
        sum(documents)::bigint as extracted_documents,
        sum(if(filter_reason is null, documents, 0))::bigint as documents,
        sum(if(filter_reason is null, words, 0))::bigint as words,
        sum(if(filter_reason is null, bytes, 0))::bigint as bytes
    from {{ ref('outcomes') }}
    group by language
),

sites as (
    select
        language,
        count(*) as domains,
        round(sum(if(kind = 'bible', share, 0)), 6) as bible_share,
        round(sum(if(kind = 'wikipedia', share, 0)), 6) as wikipedia_share,
        round(max(share), 6) as top_domain_share,
        round(1 / sum(share * share), 2) as effective_domains
    from {{ ref('domains') }}
    where documents > 0
    group by language
)

select
    totals.*,
    codes.name,
    codes.family,
    recipes.recipe,
    recipes.tokenizer,
    coalesce(sites.domains, 0) as domains,
    sites.* exclude (language, domains)
from totals
inner join {{ ref('language_recipes') }} as recipes on totals.language = recipes.language
left join {{ ref('language_codes') }} as codes on totals.language[:3] = codes.code
left join sites on totals.language = sites.language
