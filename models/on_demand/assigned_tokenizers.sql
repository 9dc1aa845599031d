with recursive

tree as (
    select node, parent from {{ ref('language_tree') }}
),

-- Once with every tokenizer, and once with those of the base install.
natives as (
    select *, language[:3] as code, language[5:] as script
    from {{ ref('native_tokenizers') }}
    cross join (values (true), (false)) as installs (has_extras)
    where has_extras or not needs_extra
),

ancestry as (
    select code, code as node, 0 as distance from {{ ref('language_codes') }}
    union all
    -- A family's root is left out, so that no tokenizer passes from one of its top branches to another.
    select ancestry.code, tree.parent, ancestry.distance + 1
    from ancestry
    inner join tree on ancestry.node = tree.node
    where tree.parent in (select node from tree)
),

passed_up as (
    select
        ancestry.node,
        natives.script,
        natives.has_extras,
        arg_max(natives.tokenizer, (ancestry.distance = 0, natives.web_documents, natives.tokenizer)) as tokenizer
    from natives
    inner join ancestry on natives.code = ancestry.code
    group by all
),

passed_down as (
    select
        ancestry.code,
        passed_up.script,
        passed_up.has_extras,
        arg_min(passed_up.tokenizer, ancestry.distance) as tokenizer
    from ancestry
    inner join passed_up on ancestry.node = passed_up.node
    group by all
),

best_of_script as (
    select
        script,
        arg_max(tokenizer, (web_documents, tokenizer)) filter (where has_extras) as tokenizer,
        arg_max(tokenizer, (web_documents, tokenizer)) filter (where not has_extras) as base_tokenizer
    from natives
    where script not in ('Latn', 'Cyrl')
    group by script
),

last_resorts as (
    select script, tokenizer from {{ ref('script_tokenizers') }}
),

script_defaults as (
    select
        script,
        coalesce(best_of_script.tokenizer, last_resorts.tokenizer) as tokenizer,
        coalesce(
            best_of_script.base_tokenizer,
            last_resorts.tokenizer,
            (select any_other.tokenizer from last_resorts as any_other where any_other.script = 'Zyyy')
        ) as base_tokenizer
    from best_of_script
    full join last_resorts using (script)
),

by_language as (
    select
        passed_down.code,
        script,
        any_value(passed_down.tokenizer) filter (where passed_down.has_extras) as tokenizer,
        coalesce(
            any_value(passed_down.tokenizer) filter (where not passed_down.has_extras),
            any_value(script_defaults.base_tokenizer)
        ) as base_tokenizer
    from passed_down
    inner join script_defaults using (script)
    group by passed_down.code, script
)

select null::varchar as code, * from script_defaults
union all
select * from by_language
anti join script_defaults using (script, tokenizer, base_tokenizer)
