with

samples as (
    select statistics.*, samples.sorted_values
    from {{ ref('metric_statistics') }} as statistics
    inner join {{ ref('int_metric_samples') }} as samples using (language, corpus, metric)
),

english as (
    select anchors.*, rules.direction, rules.english_threshold
    from {{ ref('english_anchors') }} as anchors
    inner join {{ ref('rules') }} as rules on anchors.rule = rules.rule
),

-- `tail_share` is the share of a sample that decides the method's value.
formulas as (
    select
        priors.language,
        priors.rule,
        priors.rule_group,
        priors.metric,
        priors.direction,
        priors.fallback,
        samples.corpus,
        samples.sample_size,
        samples.telling_documents,
        unnest(['english', 'mean_std', 'quantile', 'ten_tail', 'median_ratio']) as method,
        unnest([
            {{ english_method('samples', 'english') }},
            {{ mean_std_method('samples', 'english') }},
            {{ quantile_method('samples', 'english') }},
            {{ ten_tail_method('samples', 'english') }},
            {{ median_ratio_method('samples', 'english') }}
        ]) as formula_threshold,
        unnest([1, least(english.removed_share, 0.02), english.removed_share, 0.1, 0.5]) as tail_share
    from {{ ref('int_priors') }} as priors
    inner join samples on priors.language = samples.language and priors.metric = samples.metric
    inner join english on priors.rule = english.rule and samples.corpus = english.corpus
),

weighed as (
    select
        formulas.*,
        checked.status as reference_status,
        -- Half at 50 documents in the tail that decides.
        telling_documents * tail_share / (telling_documents * tail_share + 50) as tail_evidence,
        -- Next to nothing at 1,000 documents, and whole at 5,000.
        pow(telling_documents / 5000, 3) as size_evidence
    from formulas
    left join {{ ref('reference_corpora') }} as checked on formulas.language = checked.language
),

trusted as (
    select
        *,
        case
            when method = 'english' then 1
            when formula_threshold is null or telling_documents < greatest(20, sample_size / 3) then 0
            when corpus = 'reference' and reference_status <> 'usable' then 0
            -- Zero means something only as a floor that clean text does not need.
            when formula_threshold <= 0 and (direction = 'above' or corpus = 'crawl') then 0
            -- A crawl's tail tells how much junk it holds, not what the language is like.
            when corpus = 'crawl' and rule_group <> 'repetition'
                then if(telling_documents < 1000, 0, least(1, size_evidence))
            -- Rare, extreme pages set the spread of repetition, and a small sample lacks them.
            when rule_group = 'repetition' and formula_threshold < fallback then least(1, size_evidence)
            else least(1, tail_evidence + size_evidence)
        end as trust
    from weighed
),

-- One wild document can move a formula without limit, so trust also bounds the move.
shrunk as (
    select
        *,
        case
            when trust = 0 then fallback
            when trust = 1 then formula_threshold
            else least(
                greatest(fallback + trust * (formula_threshold - fallback), fallback * (1 - trust)),
                fallback / (1 - trust)
            )
        end as value
    from trusted
),

rounded as (
    select *, {{ rounded_threshold('value', 'metric', 'direction') }} as threshold
    from shrunk
)

select
    rounded.language,
    rounded.rule,
    rounded.method,
    rounded.corpus,
    rounded.sample_size,
    round(rounded.formula_threshold, 6) as formula_threshold,
    round(rounded.fallback, 4) as fallback,
    round(rounded.trust, 8) as trust,
    rounded.threshold,
    round({{ share_failing('crawl.sorted_values', 'rounded.direction', 'rounded.threshold') }}, 4)
        as removed_share
from rounded
left join samples as crawl
    on rounded.language = crawl.language and rounded.metric = crawl.metric and crawl.corpus = 'crawl'
