{{ config(materialized='view') }}

with

combinations as materialized (
    select
        verdicts.language,
        documents.source,
        verdicts.filter_reason,
        if(verdicts.filter_reason = 'language_score', ['language_score'], []) || verdicts.failed_rules as rules,
        count(*) as documents
    from {{ ref('verdicts') }} as verdicts
    inner join {{ source('workspace', 'documents') }} as documents on verdicts.doc_key = documents.doc_key
    -- No threshold would keep these.
    where coalesce(verdicts.filter_reason, '') not in ('duplicate', 'no_language')
    group by all
),

inputs as (
    select language, source, sum(documents) as documents, sum(sum(documents)) over (partition by language) as total
    from combinations
    group by language, source
),

-- The user's own conditions and score cuts remove on purpose, so what they remove is not counted.
steps as (
    select
        language,
        step as rule,
        metric is not null and stage not in (select scorer from {{ source('workspace', 'scorers') }}) as is_ours
    from {{ ref('recipe_steps') }}
),

failures as (
    select
        language,
        source,
        rule,
        sum(documents) as failing,
        sum(if(is_ours and rule = filter_reason, documents, 0)) as removed,
        sum(if(is_ours and rule = filter_reason and len(rules) = 1, documents, 0)) as alone,
        -- The commonest set of failed rules among what it removes. Those documents return only if all are off.
        first(rules order by rule = filter_reason desc, documents desc, rules asc) as together
    from (select *, unnest(rules) as rule from combinations)
    inner join steps using (language, rule)
    group by language, source, rule
),

shares as materialized (
    select
        language,
        rule,
        source,
        failures.together,
        inputs.documents,
        inputs.total,
        sum(failures.failing) over whole / inputs.total as failing,
        sum(failures.alone) over whole / inputs.total as alone,
        sum(failures.removed) over whole / inputs.total as removed,
        failures.removed / inputs.documents as here,
        {{ fraction('sum(failures.removed) over whole - failures.removed', 'inputs.total - inputs.documents') }}
            as elsewhere
    from failures
    inner join inputs using (language, source)
    window whole as (partition by language, rule)
),

findings as (
    select
        language,
        rule,
        [rule] as tried,
        1 as rank,
        printf('fails %.0f%% of the %,d documents', 100 * failing, total::bigint) as finding
    from shares
    where total >= 10 and failing > 0.75
    union all
    select language, rule, [rule], 3, printf('alone removes %.0f%% of the %,d documents', 100 * alone, total::bigint)
    from shares
    where total >= 40 and alone > 0.25
    union all
    select language, rule, together, 4, printf('removes %.0f%% of the %,d documents', 100 * removed, total::bigint)
    from shares
    where total >= 40 and removed > 0.5
    union all
    select
        language,
        rule,
        together,
        2 - here / 2,
        printf(
            'removes %.0f%% of the %,d documents from %s, and %.0f%% of the %,d others',
            100 * here, documents::bigint, source, 100 * elsewhere, (total - documents)::bigint
        )
    from shares
    where
        documents >= 20
        and here > greatest(0.25, 2 * elsewhere)
        -- Among thousands of inputs, some differ by chance.
        and (here - removed) * sqrt(documents) > 4 * sqrt(removed * (1 - removed) * (1 - documents / total))
        and elsewhere is not null
)

select
    language,
    'harsh_rule' as kind,
    printf(
        '%s %s, duplicates aside. See what it costs with: fineduck what-if --language %s --set %s=off',
        rule, finding, language, array_to_string(tried, '=off --set ')
    ) as message
from findings
qualify row_number() over (partition by language, rule order by rank, finding, tried) = 1
