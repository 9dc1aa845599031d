{{ config(materialized='view') }}

with

scores as (
    select
        *,
        -- A few long documents fill few groups, and then tell little of their draw.
        pow(step, 2) / list_sum(list_transform(characters, lambda rest: pow(step - rest, 2))) as filled_groups
    from {{ source('workspace', 'ablation_scores') }}
    where block_bits is not null
),

compared as (
    select *, 'equal_size' as comparison from scores
    where is_equal_size
    union all
    select *, 'all_text' as comparison from scores
    qualify step = max(step) over (partition by ablation, task, model)
),

by_group as (
    select *, unnest(range(len(block_bits))) as left_out from compared
),

by_block as (
    select
        * exclude (block_bits, block_bytes, characters),
        if(comparison = 'equal_size', characters[left_out + 1], null) as characters_left,
        unnest(range(len(block_bytes))) as block,
        unnest(block_bytes) as bytes,
        unnest(block_bits[left_out + 1]) as bits
    from by_group
)

-- Leaving out a large group costs more than a small one. That is chance when a variant has all its
-- text, but the equal size is fixed, so there the curve's slope takes it back.
select
    ablation,
    language,
    task,
    comparison,
    model,
    by_block.is_control,
    step,
    segments.score,
    by_block.left_out,
    by_block.block,
    by_block.bytes,
    avg(by_block.filled_groups) as filled_groups,
    avg(
        by_block.bits
        - coalesce(by_block.bytes * segments.slope * ln(step / nullif(by_block.characters_left, 0)), 0)
    ) as bits
from by_block
inner join {{ ref('int_ablation_segments') }} as segments using (ablation, task, model, step)
group by all
