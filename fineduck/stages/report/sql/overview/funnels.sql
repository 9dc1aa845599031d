-- Recipes order their stages differently, so each has a funnel of its own.
select
    languages.recipe,
    funnel.stage,
    count(*) as languages,
    sum(funnel.documents) as documents,
    sum(funnel.words) as words
from funnel
inner join languages on funnel.language = languages.language
group by languages.recipe, funnel.stage
order by max(sum(funnel.documents)) over (partition by languages.recipe) desc, languages.recipe, max(funnel.stage_order)
