with

languages as (
    select * from {{ ref('languages') }}
    where language[:3] not in ('und', 'zxx')
),

samples as (
    select language, max(sample_size) as documents from {{ ref('metric_statistics') }}
    group by language
),

-- The message is the same in every language, so that a summary can print it once.
small_samples as (
    select
        language,
        'small_sample' as kind,
        'Under 200 documents are too few to derive most thresholds, so they stay near their defaults. Add '
        || 'documents, a --reference of whole articles, or --published.' as message
    from {{ ref('thresholds') }} as thresholds
    inner join {{ ref('int_priors') }} as priors using (language, rule)
    left join {{ source('workspace', 'methods') }} as methods on priors.rule_group = methods.rule_group
    left join samples using (language)
    semi join languages using (language)
    where
        thresholds.source not in ('override', 'frozen', 'published')
        and methods.method is distinct from 'english'
        and coalesce(samples.documents, 0) < 200
    group by language
),

missing_wordlists as (
    select
        language,
        'frozen_without_wordlist' as kind,
        'The precision filter is frozen as on, but has no wordlist here and removes nothing. Give the same '
        || '--reference or --published as before.' as message
    from {{ ref('thresholds') }} as thresholds
    inner join {{ ref('rules') }} as rules using (rule)
    anti join {{ ref('wordlists') }} using (language)
    where thresholds.source = 'frozen' and thresholds.threshold is not null and rules.metric = 'language_evidence'
),

kept_opt_outs as (
    select
        opt_outs.language,
        'opted_out_kept' as kind,
        printf(
            'The owners of %s have opted out of their use for AI. --honour-opt-outs removes them. '
            || 'See the opt_outs table.',
            if(count(distinct doc_key) = 1, '1 kept page', format('{:,} kept pages', count(distinct doc_key)))
        ) as message
    from {{ ref('opt_outs') }} as opt_outs
    inner join {{ ref('verdicts') }} as verdicts using (doc_key)
    where verdicts.kept
    group by opt_outs.language
)

select * from {{ ref('int_rule_warnings') }}
union all
select * from {{ ref('int_reference_warnings') }}
union all
select * from {{ ref('int_language_warnings') }}
union all
select * from ({{ chain_warnings(ref('int_early_chains'), ref('int_late_chains')) }})
union all
select * from ({{ site_warnings('languages', ref('domains'), source('workspace', 'blocklist')) }})
union all
select * from ({{ benchmark_warnings('languages', source('workspace', 'benchmarks')) }})
union all
select * from small_samples
union all
select * from missing_wordlists
union all
select * from kept_opt_outs
