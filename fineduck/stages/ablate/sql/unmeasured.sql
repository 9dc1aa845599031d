select doc_key, is_edited, min(place) as place
from draws
anti join measured using (doc_key, is_edited)
group by doc_key, is_edited
