{{ config(materialized='view') }}

with

ways as materialized (
    select
        verdicts.language,
        documents.source,
        if(verdicts.filter_reason = 'language_score', ['language_score'], []) || verdicts.failed_rules as rules,
        -- Turning one rule off would bring these back.
        len(rules) = 1 and rules[1] = verdicts.filter_reason as is_alone,
        count(*) as documents
    from {{ ref('verdicts') }} as verdicts
    inner join {{ source('workspace', 'documents') }} as documents on verdicts.doc_key = documents.doc_key
    where verdicts.filter_reason is distinct from 'duplicate'
    group by all
),

inputs as (
    select language, source, sum(documents) as documents, sum(sum(documents)) over (partition by language) as total
    from ways
    group by language, source
),

-- The user chose their own rules and cuts to take what they take.
failures as (
    select language, source, rule, sum(documents) as failing, sum(if(is_alone and is_ours, documents, 0)) as alone
    from (select *, unnest(rules) as rule from ways)
    inner join (
        select
            language,
            step as rule,
            metric is not null and stage not in (select scorer from {{ source('workspace', 'scorers') }}) as is_ours
        from {{ ref('recipe_steps') }}
    ) using (language, rule)
    group by language, source, rule
),

shares as materialized (
    select
        language,
        rule,
        source,
        inputs.documents,
        inputs.total,
        failures.alone / inputs.documents as alone_here,
        sum(failures.failing) over whole / inputs.total as failing,
        sum(failures.alone) over whole / inputs.total as alone,
        {{ fraction('sum(failures.alone) over whole - failures.alone', 'inputs.total - inputs.documents') }}
            as elsewhere
    from failures
    inner join inputs using (language, source)
    window whole as (partition by language, rule)
),

findings as (
    select language, rule, 1 as rank, printf('fails %.0f%% of the documents', 100 * failing) as finding
    from shares
    where total >= 10 and failing > 0.75
    union all
    select language, rule, 3, printf('alone removes %.0f%% of the documents', 100 * alone)
    from shares
    where total >= 40 and alone > 0.25 and language[:3] not in ('und', 'zxx')
    union all
    select
        language,
        rule,
        2 - alone_here / 2,
        printf(
            'alone removes %.0f%% of the documents from %s, and %.0f%% of the others',
            100 * alone_here, source, 100 * elsewhere
        )
    from shares
    where
        documents >= 20
        and alone_here > greatest(0.25, 2 * elsewhere)
        -- Among thousands of inputs, some differ by chance.
        and (alone_here - alone) * sqrt(documents) > 4 * sqrt(alone * (1 - alone) * (1 - documents / total))
        and elsewhere is not null
)

select
    language,
    'harsh_rule' as kind,
    printf(
        '%s %s. See what it costs with: fineduck what-if --language %s --set %s=off',
        rule, first(finding order by rank, finding), language, rule
    ) as message
from findings
group by language, rule
