-- What training may take: no text of validation, and no near-duplicate of one from another dump.
select pool.*
from pool
anti join validation as same_texts on pool.final_hash = same_texts.final_hash
anti join validation as same_pages on pool.split_hash = same_pages.split_hash
