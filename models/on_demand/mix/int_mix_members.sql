{{ config(materialized='view') }}

select pool.*
from {{ ref('int_mix_pool') }} as pool
anti join {{ ref('int_mix_validation') }} as same_texts on pool.final_hash = same_texts.final_hash
anti join {{ ref('int_mix_validation') }} as same_pages on pool.split_hash = same_pages.split_hash
