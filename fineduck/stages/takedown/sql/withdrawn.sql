-- Each `given` name, with the `listed` entries that it means.
select given.name, listed.entry
from given
inner join listed on given.name = listed.url
union
select given.name, listed.entry
from given
inner join listed on page_address(given.spelling) = page_address(listed.url)
where contains(url_host(given.name), '.')
