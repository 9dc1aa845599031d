"""The model `mix_plan` against plain formulas, and what people type."""

import random

import pyarrow as pa
import pytest

from fineduck import FineduckError
from fineduck.stages.mix import request
from tests.fineduck.stages.mix.support import tempered, unimax
from tests.support import run_models


def test_plans_follow_the_formulas_and_add_up():
    chance, rows, expected = random.Random(3), [], {}
    for number in range(150):
        sizes = {f"l{at}": int(10 ** chance.uniform(2, 12)) for at in range(chance.randint(1, 12))}
        cap, temperature = chance.choice([1, 2, 4]), chance.choice([1, 3.33, 100])
        budget = chance.choice([cap * sum(sizes.values()), chance.randint(1, sum(sizes.values()))])
        pulls = {name: chance.random() for name in sizes}
        formulas = {
            "unimax": unimax(sizes, budget, cap),
            "temperature": tempered(sizes, budget, cap, temperature),
            "shares": {name: budget * pull / sum(pulls.values()) for name, pull in pulls.items()},
        }
        for method, tokens in formulas.items():
            expected[name := f"{method} {number}"] = budget, tokens
            asked = {"mix": name, "method": method, "budget": budget, "max_epochs": cap}
            rows += [
                asked
                | {"language": label, "temperature": temperature, "asked_share": pulls[label]}
                | {"documents": 1, "bytes": 30, "counted_bytes": 30, "counted_tokens": size}
                | {"validation_tokens": 0}
                for label, size in sizes.items()
            ]
    connection = run_models(["mix_plan"], {"workspace.mix_languages": pa.Table.from_pylist(rows)})
    found = connection.sql("select mix, map(list(language), list(tokens)) from mix_plan group by 1")
    plans = dict(found.fetchall())
    for name, (budget, tokens) in expected.items():
        assert plans[name] == pytest.approx(tokens, abs=1.01)
        assert sum(plans[name].values()) == budget
    over = "from mix_plan where method <> 'shares' and tokens > max_tokens"
    assert connection.sql(over).fetchall() == []


def test_numbers_are_read_as_people_type_them():
    spellings = ["10B", "10b", "10G", "10 billion", "10bn", "10BT", "10B tokens", "0.01T", "1e10"]
    spellings += ["10000M", "10,000,000,000", "10.000.000.000", "10 000 000 000", "10_000_000_000"]
    assert {request.token_number(each, "--tokens") for each in [*spellings, 1e10, 10**10]} == {
        10**10
    }
    assert request.token_number("1.1k", "--tokens") == 1100
    for wrong in [
        "1,5B",
        "1,500M",
        "1.000",
        "10GB",
        "10MB",
        "-5",
        "ten",
        "",
        "1.2345k",
        "0",
        "9e99",
    ]:
        with pytest.raises(FineduckError, match="--tokens"):
            request.token_number(wrong, "--tokens")


@pytest.mark.parametrize(
    "shares",
    [
        ["fr=25%", "Swahili=75 %"],
        ["FRA_latn = 0.25, sw=.75"],
        ["fra=25,swh=75,eng=0"],
        ["fra=0,25", "swh=3/4"],
        {"fra_Latn": 0.25, "swh": "75%"},
    ],
)
def test_shares_are_read_as_people_type_them(shares):
    chosen = request.read("1M", shares=shares).chosen(["eng_Latn", "fra_Latn", "swh_Latn"])
    assert chosen == {"fra_Latn": 0.25, "swh_Latn": 0.75}


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"shares": ["fra=50%", "swh=40%"]}, "add up to 90%"),
        ({"shares": ["fra=0.5", "swh=50"]}, "add up to 50.5%"),
        ({"shares": ["fra"]}, "cannot read --share fra. "),
        ({"shares": ["fra=-1", "swh=2"]}, "cannot read --share fra=-1"),
        ({"shares": ["fra=50", "French=50"]}, "fra_Latn twice"),
        ({"shares": ["deu=1"]}, "no documents in deu_Latn"),
        ({"shares": ["Frnch=1"]}, "Frnch"),
        ({"shares": ["fra=1"], "languages": ["swh"]}, "leave out --language"),
        ({"shares": ["fra=1"], "unimax": True}, "Give one"),
        ({"temperature": 0}, "out of range"),
        ({"max_epochs": float("nan")}, "is no cap"),
    ],
)
def test_a_bad_request_is_refused(choices, message):
    with pytest.raises(FineduckError, match=message):
        request.read("1M", **choices).chosen(["fra_Latn", "swh_Latn"])
