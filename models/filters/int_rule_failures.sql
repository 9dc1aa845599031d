with

-- This is the first CTE, because an earlier one could shadow a user's model of the same name in their condition.
failures as (
    select doc_key, language, {{ failed_rule_bits('rule_limits') }} as bits
    from (
        {{ with_user_columns(
            text_signals(source('workspace', 'signals'), ref('int_word_hits'), ref('int_pooled_scores')),
            source('workspace', 'input_columns'),
            source('workspace', 'word_list_hits')
        ) }}
    ) as signals
    inner join (
        select language, limits as rule_limits from ({{ rule_limits(ref('thresholds')) }}) as limits
    ) using (language)
),

-- Millions of documents share a few thousand combinations of failed rules, so each combination is sorted once.
rule_bits as (
    select
        unnest({{ document_rules() }}) as step,
        (generate_subscripts({{ document_rules() }}, 1) - 1)::utinyint as place
),

combinations as (
    select
        seen.language,
        seen.bits,
        if((seen.bits >> rule_bits.place) & 1 = 1, rule_bits.step, null) as step
    from (select distinct language, bits from failures) as seen
    cross join rule_bits
),

ordered as (
    select
        language,
        combinations.bits,
        list(step order by steps.step_order) as failed_rules,
        arg_min(step, steps.step_order) as first_failed,
        bool_or(steps.precedes_dedup) as precedes_dedup
    from combinations
    inner join {{ ref('recipe_steps') }} as steps using (language, step)
    group by all
)

select failures.doc_key, language, ordered.failed_rules, ordered.first_failed, ordered.precedes_dedup
from failures
inner join ordered using (language, bits)
