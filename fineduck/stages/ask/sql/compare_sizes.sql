select
    count(*) filter (where is_good) as good_documents,
    count(*) filter (where is_bad) as bad_documents,
    count(*) filter (where is_good and is_bad) as shared_documents
from sets
