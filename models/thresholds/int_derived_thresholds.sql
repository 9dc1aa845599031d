with

-- Each rule's candidate by the chosen method.
-- As in the FineWeb2 paper, repetition rules prefer the crawl, and others a reference.
informed as (
    select
        candidates.language,
        candidates.rule,
        candidates.threshold,
        -- A formula with under 1% of the weight that left the fallback unchanged is not reported as the method.
        candidates.trust < 0.01
        and candidates.threshold = {{ rounded_threshold('priors.fallback', 'priors.metric', 'priors.direction') }}
            as is_fallback,
        if(is_fallback, priors.method, candidates.method) as named_method,
        if(is_fallback, priors.source, candidates.corpus) as named_source,
        if(is_fallback, priors.sample_size, candidates.sample_size) as named_size
    from {{ ref('threshold_candidates') }} as candidates
    inner join {{ ref('int_priors') }} as priors using (language, rule)
    left join {{ source('workspace', 'methods') }} as methods on priors.rule_group = methods.rule_group
    where candidates.method = coalesce(methods.method, 'quantile') and candidates.trust > 0
    qualify row_number() over (
        partition by candidates.language, candidates.rule
        order by candidates.corpus = if(priors.rule_group = 'repetition', 'crawl', 'reference') desc
    ) = 1
),

adapted as (
    select
        language,
        rule,
        priors.english_threshold,
        coalesce(informed.threshold, {{ rounded_threshold('priors.fallback', 'priors.metric', 'priors.direction') }})
            as threshold,
        coalesce(informed.named_method, priors.method) as method,
        coalesce(informed.named_source, priors.source) as source,
        coalesce(informed.named_size, priors.sample_size) as sample_size
    from {{ ref('int_priors') }} as priors
    left join informed using (language, rule)
),

adapting as (
    {{ adapted_rules(ref('language_recipes'), ref('recipe_rules'), ref('rules')) }}
),

-- A reference shows the language's best text more surely than a crawl does.
best as (
    select language, metric, arg_max({{ quantile_of('sorted_values', '0.05') }}, corpus = 'reference') as best_value
    from {{ ref('int_metric_samples') }}
    group by language, metric
),

-- The typical value is the mean of the lowest three quarters: junk hardly moves it, and unlike a quantile it never
-- jumps. The English threshold counts as five documents, which makes a small sample lenient. It stays near
-- the best text's value, in case the crawl is mostly junk.
typical as (
    select
        language,
        adapting.rule,
        adapting.english_threshold,
        len(samples.sorted_values) as sample_size,
        list_avg(list_slice(samples.sorted_values, 1, ceil(0.75 * sample_size)::bigint)) as mean,
        least(
            (sample_size * mean + 5 * adapting.english_threshold) / (sample_size + 5),
            best.best_value + 2 * adapting.english_threshold
        ) as value
    from adapting
    inner join {{ ref('int_metric_samples') }} as samples using (language, metric)
    inner join best using (language, metric)
    where adapting.scaling = 'typical' and samples.corpus = 'crawl'
)

select
    language,
    rule,
    if(method = 'english', english_threshold, threshold) as threshold,
    method,
    if(method = 'english', 'default', source) as source,
    if(method = 'english', 0, sample_size) as sample_size
from adapted
union all
select language, rule, round(english_threshold + 2 * value, 4), 'typical', 'crawl', sample_size from typical
union all
select
    language,
    adapting.rule,
    if(lists.status = 'usable', adapting.english_threshold, null),
    'stopwords',
    coalesce(lists.source, 'default'),
    coalesce(lists.sample_size, 0)
from adapting
left join {{ ref('stopword_lists') }} as lists using (language)
where adapting.metric = 'stopword_hits'
union all
select
    language,
    adapting.rule,
    if(contamination.status = 'filtered', adapting.english_threshold, null),
    'contamination',
    coalesce(contamination.source, 'default'),
    contamination.sample_size
from adapting
inner join {{ ref('contamination') }} as contamination using (language)
where adapting.metric = 'language_evidence'
