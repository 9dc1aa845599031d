select
    doc_key,
    language,
    coalesce(words, 0) as words,
    case
        when tokenizer_error is not null or words = 0 then 'no_words'
        -- Japanese and Korean are written with Han too.
        when script <> language[5:] and not (script = 'Hani' and language[5:] in ('Jpan', 'Hang'))
            then 'other_script'
        when english_score > 0.7 and language <> 'eng_Latn' then 'english'
    end as dropped_as
from {{ source('workspace', 'reference_signals') }}
