select kind, message, list(language order by language) as languages
from warnings
group by kind, message
order by count(*) desc, kind, message asc
