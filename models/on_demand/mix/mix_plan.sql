{{ config(materialized='view') }}

with

sized as (
    select
        *,
        round(counted_tokens * (bytes / counted_bytes))::bigint as available_tokens,
        floor(round(max_epochs * available_tokens, 6))::bigint as max_tokens
    from {{ source('workspace', 'mix_languages') }}
    where counted_tokens > 0
),

-- UniMax (Chung et al., 2023) gives each language the same, as far as its cap allows.
pulling as (
    select
        *,
        case method
            when 'shares' then asked_share
            when 'temperature'
                then pow(available_tokens / max(available_tokens) over (partition by mix), 1 / temperature)
            else 1
        end as pull
    from sized
),

-- What a unit of pull would get, if the languages that fill up before this one were at their caps.
levels as (
    select
        *,
        (budget - if(method = 'shares', 0, coalesce(sum(max_tokens) over earlier, 0)))
        / sum(pull) over later as level_here,
        row_number() over filling as turn
    from pulling
    window
        filling as (partition by mix order by max_tokens / pull, language),
        earlier as (filling rows between unbounded preceding and 1 preceding),
        later as (filling rows between current row and unbounded following)
),

-- No such level is above the true one, and one of them is it. Given shares do not yield to the cap.
exact as (
    select
        *,
        round(
            if(
                method = 'shares',
                pull * arg_min(level_here, turn) over (partition by mix),
                least(max_tokens, pull * max(level_here) over (partition by mix))
            ),
            3
        ) as exact_tokens
    from levels
),

-- The largest remainders are rounded up, so that the languages add up to the budget.
rounded as (
    select
        *,
        floor(exact_tokens)::bigint + (
            exact_tokens % 1 > 0
            and row_number() over (partition by mix order by exact_tokens % 1 desc, language asc)
            <= budget - sum(floor(exact_tokens)) over (partition by mix)
        )::bigint as tokens
    from exact
)

select
    mix,
    language,
    method,
    budget,
    documents,
    available_tokens,
    counted_bytes < bytes as is_estimate,
    max_tokens,
    tokens,
    round(tokens / budget, 12) as share,
    round(tokens / available_tokens, 6) as epochs,
    tokens >= max_tokens as is_capped,
    validation_tokens
from rounded
