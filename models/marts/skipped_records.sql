{{ config(materialized='view') }}

select file_path, position, url, reason, id, source
from {{ source('workspace', 'skipped_records') }}
