{# Scores are one long table. These macros give each scorer the columns that its rules read. #}

{% macro scorers_query() -%}
    select scorer, metric, rounded_metric, rank_metric, low, high from workspace.scorers order by scorer
{%- endmacro %}

{% macro rounded_score(value, low, high) -%}
    round_even(least(greatest({{ value }}, {{ low }}), {{ high }}), 0)::bigint
{%- endmacro %}

{# One row per document of `scores`, with each scorer's columns. #}
{% macro score_columns(scores) %}
    select
        doc_key,
        language
        {%- for scorer, metric, rounded, _, low, high in (run_query(scorers_query()) if execute else []) %},
        any_value(value) filter (where scorer = '{{ scorer }}') as {{ metric }}
        {%- if rounded %},
        any_value({{ rounded_score('value', low, high) }}) filter (where scorer = '{{ scorer }}') as {{ rounded }}
        {%- endif %}
        {%- endfor %}
    from {{ scores }}
    where scorer not in ('{{ junk_scorers().split() | join("', '") }}')
    group by doc_key, language
{% endmacro %}

{# Each scorer's rank column: selected from the table `wide`, or else aggregated from `scorer` and `rank`. #}
{% macro rank_columns(wide=none) -%}
    {%- for scorer, _, _, rank_metric, _, _ in (run_query(scorers_query()) if execute else []) -%}
    {% if wide %}{{ wide }}.{% else %}any_value(rank) filter (where scorer = '{{ scorer }}') as {% endif %}
    {{- rank_metric }}{{ ', ' if not loop.last }}
    {%- else -%}
    null as no_rank
    {%- endfor -%}
{%- endmacro %}

{# The rank that a row of `verdicts` has under `scorer`. #}
{% macro rank_under(scorer_column, verdicts) -%}
    case {{ scorer_column }}
        when null then null
        {%- for scorer, _, _, rank_metric, _, _ in (run_query(scorers_query()) if execute else []) %}
        when '{{ scorer }}' then {{ verdicts }}.{{ rank_metric }}
        {%- endfor %}
    end
{%- endmacro %}

{# The names of those `rules`, a list of structs, that the row `scored` fails by its value or rank. #}
{% macro failed_cuts(rules, scored) -%}
    [
        cut.rule for cut in {{ rules }}
        if {{ scored }}.value is not null and (
            case cut.metric
                when null then null
                {%- for _, metric, rounded, rank_metric, low, high in (run_query(scorers_query()) if execute else []) %}
                when '{{ metric }}' then {{ scored }}.value
                when '{{ rank_metric }}' then {{ scored }}.rank
                {%- if rounded %}
                when '{{ rounded }}' then {{ rounded_score(scored ~ '.value', low, high) }}
                {%- endif %}
                {%- endfor %}
            end - cut.threshold
        ) * if(cut.direction = 'below', -1, 1) > 0
    ]
{%- endmacro %}
