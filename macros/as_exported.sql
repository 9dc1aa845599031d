{# `stg_documents`, with the size and hash that a text has if its passages are restored. #}
{% macro as_exported(documents, keepers) -%}
    (
        select
            judged.* replace (
                coalesce(restored.exported_words, judged.exported_words) as exported_words,
                coalesce(restored.exported_bytes, judged.exported_bytes) as exported_bytes,
                coalesce(restored.final_hash, judged.final_hash) as final_hash
            ),
            coalesce(restored.exported_words - judged.exported_words, 0) as restored_words
        from {{ documents }} as judged
        left join (
            select distinct doc_key, exported_words, exported_bytes, final_hash from {{ keepers }}
            where doc_key = kept_in
        ) as restored using (doc_key)
    )
{%- endmacro %}
