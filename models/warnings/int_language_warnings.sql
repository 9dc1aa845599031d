with

doubts as (
    select
        language,
        top_langs,
        coalesce(try_cast(regexp_extract(top_langs, '"und_\w+": ([\d.]+)', 1) as double), 0) as unknown_score
    from {{ source('workspace', 'signals') }}
),

-- `top_langs` is sorted by score, so after `und` comes the known language that was closest.
nearest as (
    select
        language,
        regexp_extract(top_langs, ', "(\w+)_score": 0\.[1-9]', 1) as neighbour,
        count(*) as documents
    from doubts
    where language[:3] = 'und' and neighbour <> ''
    group by language, neighbour
    qualify row_number() over (partition by language order by documents desc, neighbour asc) = 1
),

much_unknown as (
    select
        unknown.language,
        'unknown_language' as kind,
        printf(
            '%s of the crawl is in no language that the identifier knows (%,d documents)%s. Read some with: '
            || 'fineduck sql "select text from documents where language = ''%s''". '
            || 'If it is a language, teach it with --learn-language.',
            if(unknown.crawl_percent = 100, 'All', unknown.crawl_percent || '% or more'),
            unknown.documents,
            if(nearest.documents >= 0.1 * unknown.documents, ', and some is close to ' || nearest.neighbour, ''),
            unknown.language
        ) as message
    from {{ source('workspace', 'unknown_languages') }} as unknown
    left join nearest on unknown.language = nearest.language
    where unknown.documents >= 10 and unknown.crawl_percent >= 10
),

-- Text in an unknown relative gets this language's label, but unlike the language's own text also a score for `und`.
poor_fits as (
    select
        language,
        'poor_fit' as kind,
        format(
            '{:,} of the {:,} documents fit the identifier''s model of this language badly, as those of an unknown '
            || 'relative would. Read some. Teach it the relative, or more of this language, with --learn-language.',
            count(*) filter (where unknown_score >= 0.05), count(*)
        ) as message
    from doubts
    where language[:3] not in ('und', 'zxx')
    group by language
    having count(*) >= 10 and count(*) filter (where unknown_score >= 0.05) >= 0.35 * count(*)
)

select * from much_unknown
union all
select * from poor_fits
