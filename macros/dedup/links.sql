{# One row per document of `candidates` and band of its signature, both after the repairs and before them. #}
{% macro band_buckets(candidates, signatures) %}
    select
        candidates.language,
        candidates.scope,
        candidates.pool,
        candidates.doc_key,
        ((generate_subscripts(signed.both_bands, 1) - 1) % signed.band_count + 1)::utinyint as band,
        unnest(signed.both_bands) as band_hash
    from (
        select doc_key, greatest(len(bands), len(uncut.bands)) as band_count, list_concat(bands, uncut.bands) as both_bands
        from {{ signatures }}
    ) as signed
    inner join {{ candidates }} as candidates on signed.doc_key = candidates.doc_key
{% endmacro %}


{# Which of `parts` partitions a bucket is in: the bands' hash ranges are laid end to end and cut evenly. #}
{% macro band_part(bands, parts) -%}
    floor((band - 1 + (band_hash >> 32) / pow(2, 32)) * {{ parts }} / {{ bands }})::integer
{%- endmacro %}


{# Edges from each document to the lowest key in every bucket that it shares.
   One anchor per bucket gives the same clusters as all pairs, in n - 1 edges. #}
{% macro band_links(buckets) %}
with

-- Read twice rather than stored, since it has a row per document and band.
bucketed as not materialized (
    select * from {{ buckets }}
),

anchors as (
    select pool, band, band_hash, min(doc_key) as anchor_key
    from bucketed
    group by pool, band, band_hash
    having count(*) > 1
)

select distinct bucketed.language, bucketed.scope, bucketed.doc_key, anchors.anchor_key
from bucketed
inner join anchors using (band_hash, band, pool)
where bucketed.doc_key <> anchors.anchor_key
{% endmacro %}


{# The `band_buckets` of `documents` (doc_key, language, dump) in the languages of `recipes`, once for each scope.
   A language of several dumps is clustered in both scopes, so that they can be compared.
   Only documents of one pool can be linked. #}
{% macro buckets_in_each_scope(documents, recipes, all_documents, signatures) %}
with

scopes as (
    select language, unnest(if(dumps > 1, ['global', 'dump'], [dedup_scope])) as scope
    from (select language, count(distinct coalesce(dump, '')) as dumps from {{ all_documents }} group by language)
    inner join {{ recipes }} using (language)
),

candidates as not materialized (
    select doc_key, language, scope, {{ pool_of('language', 'scope', 'dump') }} as pool
    from {{ documents }}
    inner join scopes using (language)
)

{{ band_buckets('candidates', signatures) }}
{% endmacro %}


{% macro pool_of(language, scope, dump) -%}
    hash({{ language }}, {{ scope }}, if({{ scope }} = 'dump', coalesce({{ dump }}, ''), ''))
{%- endmacro %}
