"""Every kind of file, damaged in every way, and then met by each command."""

import pytest

from tests.fineduck.stages.check import damaging


@pytest.mark.cases("how", reduced=["truncate"], full=damaging.DAMAGES)
@pytest.mark.cases("kind", reduced=["signals/*.parquet"], full=damaging.KINDS)
def test_every_damage_and_command(once, tmp_path, kind, how):
    project = once("integrity", damaging.fill)
    for command in damaging.COMMANDS:
        result = damaging.try_case(project, tmp_path / command, kind, how, command)
        print(f"{how} {kind}, then {command}: {result}")
