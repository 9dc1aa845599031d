{{ config(materialized='view') }}

with

planned as (
    select language, tokens from {{ ref('mix_plan') }}
    where mix = getvariable('mix')
),

running as (
    select
        *,
        sum(tokens) over (partition by language order by place) - tokens as tokens_before,
        sum(tokens) over (partition by language) as epoch_tokens
    from {{ ref('int_mix_counted') }}
    where tokens > 0
),

-- A language is read whole before any of it comes again.
repeated as (
    select
        running.*,
        planned.tokens - running.tokens_before as tokens_left,
        unnest(range(((tokens_left - 1) // running.epoch_tokens + 1)::bigint)) as epoch
    from running
    inner join planned on running.language = planned.language
    where running.tokens_before < planned.tokens
),

-- A language's last document is cut to fit, or left out if only its end token would remain.
training as (
    select
        *,
        least(tokens, tokens_left - epoch * epoch_tokens)::bigint as token_count,
        md5_number_lower(concat_ws(' ', getvariable('seed'), 'shuffle', doc_key, place, epoch)) as sort_key
    from repeated
    where token_count > 1
),

both_splits as (
    select
        'train' as split,
        doc_key,
        language,
        final_hash,
        tokens,
        token_count,
        (
            sum(token_count) over (order by sort_key, doc_key, place, epoch rows unbounded preceding) - token_count
        )::bigint as tokens_before
    from training
    union all by name
    select * exclude (finished_hash, split_hash), 'validation' as split, tokens as token_count
    from {{ ref('int_mix_validation') }}
),

totals as (
    select
        split,
        sum(token_count) as total,
        sum(total) over (order by split) - total as total_before,
        (total - 1) // getvariable('shard_tokens')::bigint + 1 as shards
    from both_splits
    group by split
)

-- Shards are equal in size, since Megatron cannot draw a sequence from a tiny last one.
select
    both_splits.*,
    (totals.total_before + both_splits.tokens_before)::bigint as place,
    printf('%s/%05d', both_splits.split, (both_splits.tokens_before * totals.shards // totals.total)::bigint) as shard,
    both_splits.tokens_before // getvariable('batch_tokens')::bigint as batch
from both_splits
inner join totals on both_splits.split = totals.split
