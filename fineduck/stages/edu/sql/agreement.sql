-- One row per language and pair of judges, over the pages that both labelled. Those are a uniform
-- sample of what passes all else, so the shares estimate what the cut does to the corpus.
with

pairs as (
    select
        one.language,
        one.judge,
        other.judge as other_judge,
        one.score,
        other.score as other_score,
        one.score >= getvariable('cut') as is_kept,
        other.score >= getvariable('cut') as is_kept_by_other
    from labels as one
    inner join labels as other on one.page = other.page and one.judge < other.judge
),

-- Tied scores share the mean of their ranks.
ranked as (
    select
        *,
        rank() over (judges order by score)
        + (count(*) over (partition by language, judge, other_judge, score) - 1) / 2 as place,
        rank() over (judges order by other_score)
        + (count(*) over (partition by language, judge, other_judge, other_score) - 1) / 2 as other_place
    from pairs
    window judges as (partition by language, judge, other_judge)
),

shares as (
    select
        language,
        judge,
        other_judge,
        count(*) as pages,
        avg((score = other_score)::int) as same_score,
        avg((abs(score - other_score) <= 1)::int) as within_one,
        corr(place, other_place) as correlation,
        avg(is_kept::int) as kept,
        avg(is_kept_by_other::int) as kept_by_other,
        avg((is_kept <> is_kept_by_other)::int) as differing,
        avg((is_kept or is_kept_by_other)::int) as kept_by_either
    from ranked
    group by all
)

select
    language,
    judge,
    other_judge,
    pages,
    round(same_score, 3) as same_score,
    round(within_one, 3) as within_one,
    if(isfinite(correlation), round(correlation, 3), null) as rank_correlation,
    round(1 - differing / nullif(shares.kept + shares.kept_by_other - 2 * shares.kept * shares.kept_by_other, 0), 3)
        as kappa,
    round(shares.kept, 3) as kept,
    round(shares.kept_by_other, 3) as kept_by_other,
    round(differing / nullif(kept_by_either, 0), 3) as depends_on_judge
from shares
order by language, judge, other_judge
