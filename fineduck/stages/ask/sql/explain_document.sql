with

document as (
    select * from documents
    where doc_key = getvariable('key')::uuid
),

measured as (
    select words, tokenizer_error, words_after_edits from stg_documents
    where doc_key = getvariable('key')::uuid
),

page as (
    select page_title, extractor_confidence, licence_name, licence_place, translation_mark from workspace.signals
    where doc_key = getvariable('key')::uuid
),

editors as (
    select steps.stage, editors.description, row_number() over (order by min(steps.step_order)) as place
    from recipe_steps as steps
    inner join workspace.editors as editors on steps.stage = editors.editor
    where steps.language = (select language from verdict)
    group by steps.stage, editors.description
),

edits as (
    select
        list(
            struct_pack(
                editor := editors.stage, words := measured.words_after_edits[editors.place], editors.description
            )
            order by editors.place
        ) as made
    from editors
    inner join measured on editors.place <= len(measured.words_after_edits)
),

cuts as (
    select
        list(
            struct_pack(
                repair,
                first_character,
                last_character,
                repairs.text,
                kept_in := coalesce(keeper.url, keeper.id),
                keeper_removed_by := fate.filter_reason
            )
            order by first_character
        ) as made
    from repairs
    left join stg_documents as keeper on repairs.kept_in_key = keeper.doc_key
    left join verdicts as fate on repairs.kept_in_key = fate.doc_key
    where repairs.doc_key = getvariable('key')::uuid
),

opted as (
    select list(struct_pack(signal, cause) order by signal desc, cause asc) as made from opt_outs
    where doc_key = getvariable('key')::uuid
),

takedowns as (
    select min(if(is_copy, 'it is a near-copy of ', 'the takedown list has ') || takedown) as cause
    from taken_down_documents
    where doc_key = getvariable('key')::uuid
),

priorities as (
    select
        min(coalesce(priority, 255)) filter (where doc_key <> getvariable('key')::uuid)
        < min(coalesce(priority, 255)) filter (where doc_key = getvariable('key')::uuid) as differ
    from int_documents_screened
    where doc_key in (select unnest([doc_key, duplicate_of_key]) from verdict)
),

items as (
    select list(benchmark || ', ' || item order by shared_ngrams desc, benchmark asc, item asc) as names
    from benchmark_overlaps
    where doc_key = getvariable('key')::uuid
)

select
    if(verdict.kept, 'kept', 'removed') as outcome,
    verdict.doc_key::varchar as doc_key,
    document.id,
    document.url,
    document.date,
    document.dump,
    document.file_path,
    document.source,
    document.position,
    document.text[:300] as excerpt,
    measured.words,
    document.language,
    document.language_score,
    document.top_langs,
    verdict.filter_reason,
    case verdict.filter_reason
        when 'taken_down' then takedowns.cause
        when 'blocked_url'
            then blocked.list || ' lists ' || blocked.entry || if(blocked.is_copy, ', which has the same text', '')
        when 'opted_out' then opted.made[1].cause
        when 'no_open_licence' then 'it declares ' || page.licence_name
        when 'translation_plugin' then 'its mark is ' || page.translation_mark
        when 'duplicate' then if(priorities.differ, 'the survivor is of a preferred input or dump', null)
        when 'same_template' then 'the family has ' || families.family_size || ' pages'
        when 'tokenizer_error' then measured.tokenizer_error
        else if(
            ends_with(verdict.filter_reason, '_by_reviewer') and coalesce(verdict.label, 'not_sure') = 'not_sure',
            'the label is of a near-duplicate',
            null
        )
    end as detail,
    coalesce(items.names, []) as benchmark_items,
    verdict.minhash_cluster_size,
    verdict.duplicate_of,
    coalesce(verdict.duplicate_of_key, verdict.doc_key)::varchar as survivor_key,
    verdict.split,
    verdict.weight,
    coalesce(edits.made, []) as edits,
    page.page_title,
    page.extractor_confidence,
    verdict.similarity,
    verdict.rescued_by,
    coalesce(cuts.made, []) as cuts,
    coalesce(opted.made, []) as opt_outs,
    page.licence_name,
    page.licence_place
from verdict
cross join document
cross join measured
cross join page
cross join edits
cross join cuts
cross join items
cross join opted
cross join priorities
cross join takedowns
left join int_families as families on verdict.doc_key = families.doc_key
left join blocked_documents as blocked on verdict.doc_key = blocked.doc_key
