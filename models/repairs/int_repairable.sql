with

screened as (
    select doc_key, priority from {{ ref('int_documents_screened') }}
    where reason is null
)

select
    signals.doc_key,
    signals.language,
    signals.date,
    screened.priority,
    {{ site_of('signals.url') }} as site,
    hash(coalesce({{ page_address('signals.url') }}, signals.doc_key::varchar)) as page,
    signals.page_title,
    choices.improvements['wrapped_lines'] as least_width,
    choices.improvements['site_lines'] as least_pages,
    choices.improvements['menu_ends'] as least_menu_lines,
    choices.improvements['repeated_passages'] as least_passage,
    signals.wrap_marks,
    signals.line_marks,
    signals.sentence_marks
from {{ source('workspace', 'signals') }} as signals
inner join {{ ref('int_recipe_choices') }} as choices on signals.language = choices.language
inner join screened on signals.doc_key = screened.doc_key
where signals.line_marks is not null
