select language, min(source) as source, list(word order by word) as words
from stopwords
group by language
