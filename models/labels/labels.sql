{{ config(materialized='view') }}

-- A reviewer has two labels of a text only where files from two workspaces were put together.
select reviewer, label, labelled_at, text_hash, language, id, is_drawn, predates_identifier, record
from {{ source('workspace', 'labels') }}
qualify row_number() over (partition by reviewer, text_hash order by labelled_at desc, label asc) = 1
