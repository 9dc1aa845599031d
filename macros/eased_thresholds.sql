{# Rows for `thresholds`, for those of `rules` that fail a fifth of a language's sample and are miscalibrated for it.
   A crawl may be mostly junk, so only its best text is evidence, and it can at most double or halve a threshold.
   A reference is clean, so a rule that fails most of it goes as far as it must. #}
{% macro eased_thresholds(rules, samples, references, anchors) %}
with

trusted as (
    select samples.*, len(samples.sorted_values) as sample_size
    from {{ samples }} as samples
    left join {{ references }} as checked on samples.language = checked.language
    where
        sample_size >= 3
        and (samples.corpus = 'crawl' or (checked.status = 'usable' and samples.telling_documents >= sample_size / 3))
),

medians as (
    select
        language,
        corpus,
        max({{ quantile_of('sorted_values', '0.5') }}) filter (where metric = 'lines') as line_count,
        max({{ quantile_of('sorted_values', '0.5') }} / anchors.median) filter (where metric = 'mean_word_length')
            as relative_word_length
    from trusted
    inner join {{ anchors }} as anchors using (corpus)
    where anchors.rule = 'gopher_above_avg_threshold'
    group by language, corpus
),

tried as (
    select
        language,
        rules.rule,
        metric,
        rules.direction,
        rules.threshold as usual,
        trusted.corpus,
        trusted.sample_size,
        {{ share_failing('sorted_values', 'direction', 'usual') }} as failing,
        {{ cut_removing('0.95') }} as best,
        {{ cut_removing('0.05') }} as worst
    from {{ rules }} as rules
    inner join trusted using (language, metric)
    where rules.threshold > 0
    -- A reference of some size has the last word.
    qualify
        corpus = 'reference'
        or not bool_or(corpus = 'reference' and trusted.sample_size >= 20) over (partition by language, rule)
),

-- `room` is 1 for twice or half the threshold.
strained as (
    select
        tried.*,
        if(direction = 'below', best >= usual, best <= usual) as best_passes,
        case
            -- Word lengths are scaled to the language's already.
            when metric = 'mean_word_length' then 0
            -- What even the best text repeats is the language's own, as where a token is a syllable.
            when direction = 'above' then 2 * best / usual
            -- A language with longer words says as much in fewer.
            when metric = 'content_words' then greatest(2 - {{ fraction('2', 'medians.relative_word_length') }}, 0)
            else (not best_passes and sample_size >= 100)::int
        end as strain,
        -- A few documents say little about a language, so beside good text a near miss has the benefit of the doubt.
        least(strain + if(best_passes, 3 / (sample_size + 3), 0), 1) as room,
        case
            when corpus = 'reference' and failing > 0.5 then worst * if(direction = 'below', 0.8, 1.25)
            -- Of texts without line breaks this rule sees only the last character.
            when metric = 'line_punct_ratio' and medians.line_count = 1 and failing > 1 / 3 and sample_size >= 20 then 0
            -- If all that is declared as a language looks foreign, the identifier does not know this variety of it.
            when metric = 'foreign_share' and not best_passes and sample_size >= 5 then 1
            else usual * if(direction = 'below', 1 - room / 2, 1 + room)
        end as value
    from tried
    left join medians using (language, corpus)
    -- One or two pages among a few that exceed a limit are likelier to be spam.
    where failing >= 0.2 and (direction = 'below' or failing > 0.3 or failing * sample_size > 2.5)
)

select
    language,
    rule,
    {{ rounded_threshold('value', 'metric', 'direction') }} as threshold,
    'eased' as method,
    corpus as source,
    sample_size
from strained
-- A move is made only if it matters, and if the best text then passes.
where abs(value / usual - 1) >= 0.025 and if(direction = 'below', best >= value, best <= value)
qualify row_number() over (partition by language, rule order by abs(value - usual) desc, corpus) = 1
{% endmacro %}
