{# Rules are rows, and SQL needs them as expressions, so these macros read them while compiling.
   They name the tables directly: a unit test replaces every `ref` with a CTE. #}

{% macro rule_limits(thresholds) %}
    select
        language
        {%- if execute %}
        {%- for row in run_query('select rule from main.rules union all select rule from workspace.user_rules') %},
        any_value(threshold) filter (where rule = '{{ row[0] }}') as "{{ row[0] }}"
        {%- endfor %}
        {%- endif %}
    from {{ thresholds }}
    group by language
{% endmacro %}

{% macro document_rules_query() -%}
    select rule, metric, direction, null as condition from main.rules
    where rule <> 'language_score' and rule_group not in ('decontamination', 'edu')
    union all
    select rule, null, null, condition from workspace.user_rules
    order by rule
{%- endmacro %}

{# The rules that a row of `signals` fails, as one bit each in the order of `document_rules`.
   `limits` is a struct of the thresholds by rule; a null there or in the signal fails nothing. #}
{% macro failed_rule_bits(limits) %}
    {%- set rules = run_query(document_rules_query()) if execute else [] %}
    {%- set type = 'ubigint' if rules | length <= 64 else 'uhugeint' %}
    0::{{ type }}
    {%- for rule, metric, direction, condition in rules %}
    {%- set limit = limits ~ '."' ~ rule ~ '"' %}
    | (coalesce(
        {% if condition %}{{ limit }} is not null and ({{ condition }})
        {%- else %}"{{ metric }}" {{ '<' if direction == 'below' else '>' }} {{ limit }}{% endif %},
        false
    )::{{ type }} * {{ 2 ** loop.index0 }}::{{ type }})
    {%- endfor %}
{% endmacro %}

{% macro document_rules() -%}
    [{% if execute %}{% for row in run_query(document_rules_query()) %}'{{ row[0] }}', {% endfor %}{% endif %}null]
{%- endmacro %}

{# The names of those `rules` of the Edu cut, a list of structs, that the row `scored` fails. #}
{% macro failed_cuts(rules, scored) -%}
    [
        cut.rule for cut in {{ rules }}
        if (
            case cut.metric
                when 'score' then {{ scored }}.score
                when 'int_score' then {{ scored }}.int_score
                when 'score_rank' then {{ scored }}.score_rank
            end - cut.threshold
        ) * if(cut.direction = 'below', -1, 1) > 0
    ]
{%- endmacro %}

{# The columns of `signals` but for Edu scores and benchmark overlap, which no rule before the weights may read. #}
{% macro text_signals(measured, hits) %}
    select
        measured.* exclude (
            top_langs, english_score, text_hash, tokenizer_error, edited_text, edited_words, edited_bytes,
            bands, word_hashes, word_counts, part_hashes
        ),
        {{ url_host('measured.url') }} as host,
        hits.stopword_hits,
        hits.wordlist_hits,
        hits.wordlist_hits + hits.url_names_language::bigint as language_evidence
    from {{ measured }} as measured
    left join {{ hits }} as hits on measured.doc_key = hits.doc_key
{% endmacro %}

{# The metrics that some rule reads from a text alone, so that a reference has them too. #}
{% macro sampled_metrics() -%}
    language_score, words
    {%- if execute %}
    {%- for row in run_query("select distinct metric from main.rules where metric in (select column_name from (describe workspace.reference_signals)) and metric not in ('language_score', 'words') order by metric") -%}
    , "{{ row[0] }}"
    {%- endfor %}
    {%- endif %}
{%- endmacro %}
