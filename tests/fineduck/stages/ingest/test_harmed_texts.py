"""Texts of kinds that tools often harm reach the export whole, and in one spelling."""

import json
import re

import pytest

from tests.extract.support import exported
from tests.support import SHARED, cli, need

CASES = SHARED.parent / "cases/texts"
EXPECTED = ["streamed.warc", "drop-cap.warc", "cookie.warc", "half-space.pdf", "zawgyi.jsonl"]


@pytest.fixture(scope="module", params=["fineduck", "fineweb2"])
def workspace(request, tmp_path_factory):
    need(CASES.exists(), "the shared cases are missing")
    folder = tmp_path_factory.mktemp("harmed")
    inputs = [CASES / name for name in [*EXPECTED, "arabic-variants.jsonl", "doi.jsonl"]]
    result = cli("run", *inputs, "-w", folder, "--workers", "1", "--recipe", request.param)
    assert result.exit_code == 0, result.output
    return folder


def exported_texts(workspace):
    return [row["text"] for rows in exported(workspace / "corpus").values() for row in rows]


@pytest.mark.parametrize("name", EXPECTED)
def test_the_export_has_the_expected_text(workspace, name):
    expected = (CASES / "expected" / name).with_suffix(".txt").read_text()
    assert expected.rstrip("\n") in exported_texts(workspace)


def test_a_doi_is_not_masked(workspace):
    assert json.loads((CASES / "doi.jsonl").read_text())["text"] in exported_texts(workspace)


@pytest.mark.parametrize("pair", ["forms", "yeh"])
def test_two_spellings_of_a_text_are_duplicates_in_one_language(workspace, pair):
    query = f"select language, filter_reason from verdicts where id like '{pair}-_' order by kept"
    removed, kept = json.loads(cli("sql", query, "-w", workspace, "--format", "json").stdout)
    assert (removed["filter_reason"], kept["filter_reason"]) == ("duplicate", None)
    assert removed["language"] == kept["language"]
    assert not re.search("[\ufb50-\ufdef\ufe70-\ufefc]", "".join(exported_texts(workspace)))
