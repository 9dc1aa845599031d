-- Each language's draws, as far as its reach.
select draws.*
from draws
inner join reaches on draws.language = reaches.language
where draws.bytes_before < reaches.reach
