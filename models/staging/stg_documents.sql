select
    doc_key,
    id,
    language,
    language_score,
    url,
    {{ url_host('url') }} as host,
    date,
    dump,
    text_hash,
    tokenizer_error,
    coalesce(words, 0) as words,
    coalesce(edited_words, words, 0) as exported_words,
    coalesce(edited_bytes, bytes, 0) as exported_bytes,
    coalesce(edited_hash, text_hash) as final_hash,
    words_after_edits,
    {{ record_hash() }} as record
from {{ source('workspace', 'signals') }}
