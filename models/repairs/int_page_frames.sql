with

-- A gap is the lines between two sentences, and a link is a label without a bullet.
lines as materialized (
    select
        *,
        count_if(is_text) over in_order as gap,
        is_label and not is_text and coalesce(form, 'row') = 'row' as is_link,
        first_character > max(first_character) filter (where is_paragraph) over (partition by doc_key) as is_tail
    from {{ ref('int_loose_lines') }}
    window in_order as (partition by doc_key order by first_character)
    -- A page that is set in a table has its text there too.
    qualify avg((bars > 0)::integer) over (partition by doc_key) < 0.3
),

-- The language's words for "Home" and "Log in" are the links that many texts have among others.
common_links as (
    select line from (
        select line, language, body from lines
        where is_link
        qualify count(*) over (partition by doc_key, gap) >= least_menu_lines
    )
    inner join (select language, count(distinct body) as texts from lines group by language) using (language)
    group by line, texts
    having count(distinct body) >= greatest(5, 0.005 * texts)
),

-- A whole page, as in a WET file, has such links, or others on both sides of its prose. Lines of verse are more even
-- than links, and some start in lower case or end in punctuation.
whole_pages as (
    select doc_key from lines
    group by doc_key, least_menu_lines
    having
        count_if(is_link) >= 3 * least_menu_lines
        and (
            count(distinct line) filter (where line in (select line from common_links)) >= 2
            or count_if(is_link and is_head) >= 2 * least_menu_lines
            and count_if(is_link and is_tail) >= least_menu_lines
            and stddev(size) filter (where is_link) > 0.35 * avg(size) filter (where is_link)
            and count_if(may_be_verse) < 0.25 * count_if(is_link)
        )
),

-- Gaps of links part it into blocks. Within the prose it takes more of them, and none that a paragraph announces.
gaps as (
    select
        *,
        count_if(is_link) over own_gap as links,
        not is_text and case
            when is_head then count_if(not is_text) over own_gap >= least_menu_lines
            when bool_or(is_paragraph and leads_on) over own_gap and links < 6 * least_menu_lines then false
            when is_tail then count(*) over own_gap >= least_menu_lines
            else links >= 2 * least_menu_lines or count(*) over own_gap > 4 * least_menu_lines
        end as is_parting
    from lines
    where doc_key in (select doc_key from whole_pages)
    window own_gap as (partition by doc_key, gap)
),

sized as (
    select *, sum(size * is_paragraph::integer) over (partition by doc_key, block) as block_size
    from (select *, count_if(is_parting) over (partition by doc_key order by first_character) as block from gaps)
),

-- A last block that is small beside another is the footer.
blocks as (
    select
        *,
        block = max(block) filter (where block_size > 0) over own_page
        and block_size < least(500, 0.5 * max(block_size) over own_page) as is_footer,
        not is_parting and not is_footer and block_size >= 200 as is_body
    from sized
    window own_page as (partition by doc_key)
),

-- Beside a block, a list of quantities stays, and so does its heading: the longest of the three lines above it.
judged as (
    select
        *,
        form = 'item' and not is_label and size between 5 and 40 as is_quantity,
        count_if(is_quantity) over (in_order rows between 2 preceding and 2 following) >= 3
        and bool_or(is_body) over (in_order rows between 12 preceding and 12 following) as is_listed,
        not is_body and is_label and bars = 0 and size between 20 and 120 as may_be_heading,
        may_be_heading and bool_or(is_body) over ahead
        and size >= max(size) filter (where may_be_heading) over ahead as is_heading,
        sum(size) filter (where is_body) over (partition by doc_key) as body_size,
        sum(size) over (partition by doc_key) as page_size
    from blocks
    window
        in_order as (partition by doc_key order by first_character),
        ahead as (partition by doc_key order by first_character rows between current row and 3 following)
)

-- A page with little prose is left whole for the rules to judge, or its footer would pass for a text.
select doc_key, language, first_character, last_character, null::uuid as kept_in
from judged
where not (is_body or is_heading or coalesce(is_listed, false)) and body_size >= greatest(200, 0.03 * page_size)
