{# Rules are rows, and SQL needs them as expressions, so these macros read them while compiling.
   They name the tables directly, because a dbt unit test replaces every `ref` with a CTE that a query cannot see. #}

{# One row per language, with a column for each rule's threshold. #}
{% macro rule_limits(thresholds) %}
    select
        language
        {%- if execute %}
        {%- for row in run_query('select rule from main.rules union all select rule from workspace.user_rules') %},
        max(if(rule = '{{ row[0] }}', threshold, null)) as "{{ row[0] }}"
        {%- endfor %}
        {%- endif %}
    from {{ thresholds }}
    group by language
{% endmacro %}

{% macro document_rules_query() -%}
    select rule, metric, direction, null as condition, null as models from main.rules
    where
        rule not in ('language_score', 'adult_content')
        and rule_group <> 'decontamination'
        and rule_group not in (select scorer from workspace.scorers)
    union all
    select rule, null, null, condition, array_to_string(models, ' ') from workspace.user_rules
    order by rule
{%- endmacro %}

{# The rules that a row of `signals` fails, as one bit each in the order of `document_rules`.
   `limits` is a struct of the thresholds by rule; a null there or in the signal fails nothing. #}
{% macro failed_rule_bits(limits) %}
    {%- set rules = run_query(document_rules_query()) if execute else [] %}
    {%- set type = 'ubigint' if rules | length <= 64 else 'uhugeint' %}
    0::{{ type }}
    {%- for rule, metric, direction, condition, models in rules %}
    {%- set limit = limits ~ '."' ~ rule ~ '"' %}
    | (coalesce(
        {% if condition %}{{ limit }} is not null and ({{ in_own_language(condition, models) }})
        {%- else %}"{{ metric }}" {{ '<' if direction == 'below' else '>' }} {{ limit }}{% endif %},
        false
    )::{{ type }} * {{ 2 ** loop.index0 }}::{{ type }})
    {%- endfor %}
{% endmacro %}

{# A condition sees only the rows of the document's own language in the user's `models`, whose
   names are separated by spaces. Otherwise a verdict would depend on which other languages are being built. #}
{% macro in_own_language(condition, models) -%}
    {%- set split = run_query(
        "select table_name from duckdb_columns() where schema_name = 'main' and lower(column_name) = 'language' "
        ~ "and list_contains(" ~ models.split() ~ ", table_name) order by all"
    ) if models else [] %}
    {%- for (name,) in split %}
    {{- 'with' if loop.first else ',' }} "{{ name }}" as (
        select * from main."{{ name }}" as model_rows where model_rows.language = signals.language
    ) {{ 'select ' if loop.last }}
    {%- endfor %}
    {{- condition }}
{%- endmacro %}

{# The rules' names in the order of their bits. The last null keeps the list valid when there are none. #}
{% macro document_rules() -%}
    [{% if execute %}{% for row in run_query(document_rules_query()) %}'{{ row[0] }}', {% endfor %}{% endif %}null]
{%- endmacro %}

{# The columns of `signals` without the scorers' and benchmark overlap, on which clusters and weights must not depend. #}
{% macro text_signals(measured, hits, pooled_scores) %}
    select
        measured.* exclude (
            top_langs, english_score, text_hash, tokenizer_error, edited_text, edited_words, edited_bytes,
            edited_hash, words_after_edits, bands, sketch, outline, outline_bands, uncut, restored,
            wrap_marks, line_marks, sentence_marks, cuts
        ) replace (
            {%- for scorer in junk_scorers().split() %}
            pooled.{{ scorer }}_score as {{ scorer }}_score{{ ',' if not loop.last }}
            {%- endfor %}
        ),
        {{ url_host('measured.url') }} as host,
        pooled.marked_share,
        hits.stopword_hits,
        hits.wordlist_hits,
        hits.word_commonness,
        -- Rare words lower this by at most 16%, so that clean prose in a minority's spelling is not removed.
        round(measured.prose_share * (0.6 + 0.4 * greatest(coalesce(hits.word_commonness, 1), 0.6)), 6) as fluency,
        hits.wordlist_hits + hits.url_names_language::bigint as language_evidence
    from {{ measured }} as measured
    left join {{ hits }} as hits on measured.doc_key = hits.doc_key
    left join {{ pooled_scores }} as pooled on measured.doc_key = pooled.doc_key
{% endmacro %}

{# Only the user's conditions read these tables, so without one they are not joined. #}
{% macro with_user_columns(signals, inputs, lists) %}
    {%- if execute and run_query('select rule from workspace.user_rules') | length > 0 %}
    select * from ({{ signals }}) as ours
    left join {{ inputs }} as inputs using (doc_key)
    left join {{ lists }} as lists using (doc_key)
    {%- else %}
    {{ signals }}
    {%- endif %}
{% endmacro %}

{# The metrics that some rule reads and that a reference has too, since they depend on the text alone.
   `prose_share` stands for `fluency`, which does not. #}
{% macro sampled_metrics() -%}
    language_score, words, prose_share
    {%- if execute %}
    {%- for row in run_query("select distinct metric from main.rules where metric in (select column_name from (describe workspace.reference_signals)) and metric not in ('words', 'prose_share') and not ends_with(metric, '_score') order by metric") -%}
    , "{{ row[0] }}"
    {%- endfor %}
    {%- endif %}
{%- endmacro %}
