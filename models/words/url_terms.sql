with

named as (
    select languages.language, codes.name, codes.endonym, codes.regions
    from {{ ref('language_recipes') }} as languages
    left join {{ ref('language_codes') }} as codes on languages.language[:3] = codes.code
),

spelled as (
    -- A name such as "Ayacucho Quechua (Peru)" stands in URLs without spaces or brackets.
    select
        language,
        unnest([regexp_replace(name, '\(.*', ''), endonym] || coalesce(string_split(regions, ';'), [])) as term
    from named
    union all
    -- A country's top-level domain is no evidence of the language.
    select language, term from {{ source('workspace', 'published_url_terms') }}
    where not starts_with(term, '.')
),

terms as (
    select language, regexp_replace(lower(strip_accents(term)), '[^a-z]', '', 'g') as term
    from spelled
    union all
    select language, language[:3] from named
)

select distinct
    language,
    term,
    -- A short term can occur inside a longer word by chance.
    length(term) < 6 as is_whole_word
from terms
where length(term) >= 3
