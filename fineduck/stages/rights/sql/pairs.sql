-- Each page with each file that governs it. A pair that no `earlier` scan has judged gets a `question` number.
select
    pages.*,
    chosen.* exclude (site),
    earlier.quote,
    if(earlier.doc_key is null, row_number() over (), null) as question
from pages
inner join int_site_files_chosen as chosen on pages.site = chosen.site
left join earlier on pages.doc_key = earlier.doc_key and chosen.body_hash = earlier.body_hash
