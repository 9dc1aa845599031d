select list, list(distinct line order by line) as lines
from workspace.blocklist as entries
anti join matches using (list, line)
where entries.line is not null
group by list
order by list
