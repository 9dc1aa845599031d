{{ config(materialized='view') }}

with

replicates as (
    select * from {{ ref('int_ablation_replicates') }}
),

-- Variants are paired, so the documents that both hold add no noise.
paired as (
    select
        one.* exclude (is_control, bits, filled_groups),
        least(one.filled_groups, other.filled_groups) as filled_groups,
        other.model as other_model,
        other.is_control,
        other.step as other_step,
        other.score as other_score,
        one.bits - other.bits as bits,
        dense_rank() over (order by ablation, task, comparison, one.model, other.model) as pair
    from replicates as one
    inner join replicates as other using (ablation, task, comparison, left_out, block)
),

-- The difference in bits per byte, and how it moves without one block of the held-out text.
differences as (
    select
        *,
        sum(bits) over whole / sum(bytes) over whole as difference,
        (sum(bits) over whole - bits) / (sum(bytes) over whole - bytes) - difference as shift
    from paired
    window whole as (partition by pair, left_out)
),

centred as (
    select *, shift - avg(shift) over (partition by pair, block, left_out = 0) as joint_shift
    from differences
),

-- Jackknives: over the groups of training documents, over the blocks, and over both at once.
variances as (
    select
        ablation,
        language,
        task,
        comparison,
        model,
        other_model,
        is_control,
        step as characters,
        other_step as other_characters,
        score,
        other_score,
        max(left_out) as group_count,
        count(distinct block) as block_count,
        greatest(least(round(min(filled_groups), 0)::bigint, block_count) - 1, 1) as freedom,
        (group_count - 1) * var_pop(difference) filter (where left_out > 0) as of_training,
        (block_count - 1) * var_pop(shift) filter (where left_out = 0) as of_held_out,
        (group_count - 1) * (block_count - 1) * var_pop(joint_shift) filter (where left_out > 0) as of_both
    from centred
    group by all
)

-- Both of the first two hold the luck of one training document suiting one block, so it is taken
-- off once (Cameron, Gelbach and Miller, 2011).
select
    * exclude (group_count, block_count, freedom, of_training, of_held_out, of_both),
    round(
        {{ students_t('freedom') }}
        * sqrt(greatest(of_training + of_held_out - of_both, of_training, of_held_out)),
        6
    ) as margin
from variances
