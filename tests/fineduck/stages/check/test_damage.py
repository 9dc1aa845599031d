"""One seeded damage and command for each kind of file. `make acceptance` tries them all."""

import random

import pytest

from tests.fineduck.stages.check.damaging import COMMANDS, DAMAGES, KINDS, try_case


@pytest.mark.parametrize(
    "kind",
    [pytest.param(each, marks=[pytest.mark.warehouse] * ("duckdb" in each)) for each in KINDS],
)
def test_damage_gives_the_clean_result_or_the_file_and_a_remedy(project, tmp_path, kind):
    chance = random.Random(kind)
    try_case(project, tmp_path / "workspace", kind, chance.choice(DAMAGES), chance.choice(COMMANDS))
