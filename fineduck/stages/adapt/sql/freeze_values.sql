-- One row per language with its derived values. Cuts by score, the user's own rules and the rule on pornography are
-- settings, so are left out. So is a rule that stands down, since the card must still say that it does.
with

limits as (
    select language, map(list(rule), list(threshold)) as thresholds
    from thresholds
    where
        rule <> 'adult_content'
        and method <> 'out_of_reach'
        and rule in (
            select rule from rules
            where rule_group not in (select scorer from workspace.scorers)
        )
    group by language
),

words as (
    select language, list(word) as stopwords from stopwords
    group by language
),

steps as (
    select language, map(list(min_cluster_size), list(weight)) as weights from rehydration_weights
    group by language
)

select
    language,
    recipes.recipe,
    recipes.tokenizer,
    coalesce(test_splits.test_share, 0) as test_share,
    coalesce(words.stopwords, []) as stopwords,
    coalesce(steps.weights, map([1], [1])) as weights,
    limits.thresholds
from language_recipes as recipes
inner join limits using (language)
left join words using (language)
left join steps using (language)
left join test_splits using (language)
order by language
