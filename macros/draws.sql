{# Each of the `members`, `weight` times, shuffled within its language by the SQL variable `seed`.
   A document's sort key depends on the seed alone, so two samples differ in what they hold and not by luck. #}
{% macro draws(members) -%}
    with

    copies as (
        select *, unnest(range(weight)) as copy from {{ members }}
    ),

    shuffled as (
        select *, md5_number_lower(concat_ws(' ', getvariable('seed'), doc_key, copy)) as sort_key from copies
    )

    select
        * exclude (weight, copy, sort_key),
        row_number() over drawing as place,
        (sum(bytes) over drawing - bytes)::bigint as bytes_before
    from shuffled
    window drawing as (partition by language order by sort_key, doc_key, copy rows unbounded preceding)
{%- endmacro %}
