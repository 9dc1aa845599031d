{# One row per language of `recipes` and rule that its recipe adapts, with the rule's columns and `scaling`. #}
{% macro adapted_rules(recipes, recipe_rules, rules) %}
    select recipes.language, rules.* exclude (description), exceptions."prior" as scaling
    from {{ recipes }} as recipes
    inner join {{ recipe_rules }} as exceptions on recipes.recipe = exceptions.recipe
    inner join {{ rules }} as rules on exceptions.rule = rules.rule
    where exceptions.treatment = 'adapt'
{% endmacro %}

{# The value that removes this share of `sorted_values`, from the side that `direction` names. #}
{% macro cut_removing(share) -%}
    {{ quantile_of('sorted_values', "if(direction = 'below', " ~ share ~ ", 1 - " ~ share ~ ")") }}
{%- endmacro %}

{# An exact, interpolated quantile. DuckDB's own takes only a constant level. #}
{% macro quantile_of(sorted_values, level) -%}
    {%- set place = '((len(' ~ sorted_values ~ ') - 1) * ' ~ level ~ '::double + 1)' -%}
    ({{ sorted_values }}[floor({{ place }})::bigint] * (1 - {{ place }} % 1)
    + {{ sorted_values }}[ceil({{ place }})::bigint] * ({{ place }} % 1))
{%- endmacro %}

{# Word lengths go outward to whole numbers; the rest are rounded so that sums in any order agree. #}
{% macro rounded_threshold(value, metric, direction) -%}
    case
        when {{ metric }} <> 'mean_word_length' then round({{ value }}, 4)
        when {{ direction }} = 'below' then floor(round({{ value }}, 4))
        else ceil(round({{ value }}, 4))
    end
{%- endmacro %}

{% macro share_failing(values, direction, threshold) -%}
    {{ fraction(
        "len(list_filter(" ~ values ~ ", lambda value: if(" ~ direction ~ " = 'below', value < " ~ threshold ~ ", value > " ~ threshold ~ ")))",
        "len(" ~ values ~ ")"
    ) }}
{%- endmacro %}
