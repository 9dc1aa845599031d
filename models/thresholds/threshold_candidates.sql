-- Our safeguards. The FineWeb2 paper applied its formulas to 96 dumps, and here a sample may be 500 documents. So
-- each formula is trusted only as far as its sample allows, and the rest of the weight goes to a fallback.
with

formulas as (
    select
        language,
        rule,
        corpus,
        formulas.method,
        formulas.threshold as formula_threshold,
        priors.rule_group,
        priors.metric,
        priors.direction,
        priors.fallback,
        statistics.sample_size,
        statistics.telling_documents,
        checked.status as reference_status,
        statistics.telling_documents * formulas.tail_share as tail_documents
    from {{ ref('threshold_formulas') }} as formulas
    inner join {{ ref('int_priors') }} as priors using (language, rule)
    inner join {{ ref('metric_statistics') }} as statistics using (language, metric, corpus)
    left join {{ ref('reference_corpora') }} as checked using (language)
),

-- The first safeguard that applies.
guarded as (
    select
        *,
        case
            when method = 'english' then null
            when formula_threshold is null then 'no_value'
            when telling_documents < greatest(20, sample_size / 3) then 'too_few_documents'
            when corpus = 'reference' and reference_status <> 'usable' then 'unusable_reference'
            -- Zero is plausible only as a lower limit from a reference, where it says that clean text needs none.
            when formula_threshold <= 0 and (direction = 'above' or corpus = 'crawl') then 'zero_threshold'
            -- A crawl's tail tells how much junk it holds, not what the language is like.
            when corpus = 'crawl' and rule_group <> 'repetition' then 'crawl_as_reference'
            -- Rare, extreme pages set the spread of repetition, and a small sample lacks them.
            when rule_group = 'repetition' and formula_threshold < fallback then 'tighter_repetition'
            else 'thin_tail'
        end as safeguard,
        -- 0.5 when the tail that decides the value has 50 documents.
        tail_documents / (tail_documents + 50) as tail_evidence,
        -- 0.008 at 1,000 documents, and 1 at 5,000.
        pow(telling_documents / 5000, 3) as size_evidence
    from formulas
),

trusted as (
    select
        *,
        case
            when safeguard is null then 1
            when safeguard = 'crawl_as_reference' then if(telling_documents < 1000, 0, least(1, size_evidence))
            when safeguard = 'tighter_repetition' then least(1, size_evidence)
            when safeguard = 'thin_tail' then least(1, tail_evidence + size_evidence)
            else 0
        end as trust
    from guarded
),

-- One extreme document can move a formula without limit, so trust also bounds the move.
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
        as removed_share,
    if(rounded.trust < 1, rounded.safeguard, null) as safeguard
from rounded
left join {{ ref('int_metric_samples') }} as crawl
    on rounded.language = crawl.language and rounded.metric = crawl.metric and crawl.corpus = 'crawl'
