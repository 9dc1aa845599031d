{# The five ways to carry an English threshold over to a language. `sample` has the metric's
   statistics and sorted values in that language; `english` is a row of english_anchors joined
   to the rule. #}

{% macro english_method(sample, english) -%}
    {{ english }}.english_threshold
{%- endmacro %}

{% macro mean_std_method(sample, english) -%}
    {{ sample }}.mean + {{ sample }}.deviation
    * {{ fraction(english ~ '.english_threshold - ' ~ english ~ '.mean', english ~ '.deviation') }}
{%- endmacro %}

{% macro quantile_method(sample, english) -%}
    {{ cut_removing(sample, english ~ '.direction', english ~ '.removed_share') }}
{%- endmacro %}

{% macro ten_tail_method(sample, english) -%}
    {{ cut_removing(sample, english ~ '.direction', '0.1') }}
{%- endmacro %}

{% macro median_ratio_method(sample, english) -%}
    {{ english }}.english_threshold * {{ fraction(sample ~ '.median', english ~ '.median') }}
{%- endmacro %}

{% macro cut_removing(sample, direction, share) -%}
    {{ quantile_of(sample ~ '.sorted_values', "if(" ~ direction ~ " = 'below', " ~ share ~ ", 1 - " ~ share ~ ")") }}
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
