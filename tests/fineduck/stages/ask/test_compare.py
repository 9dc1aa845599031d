import json
import shlex

import numpy as np
import pytest
from scipy import stats

from fineduck.stages.ask import compare
from tests.support import cli, error_of, rows

GOOD, BAD = "host = 'journal.example'", "host in ('deals.example', 'shop.example')"


def test_distances_and_cuts_agree_with_scipy(built):
    found = built.compare(GOOD, BAD)
    assert (found.good_documents, found.shared_documents) == (40, 0)
    assert len(found.metrics) > 25
    distances = [row.distance for row in found.metrics]
    assert distances == sorted(distances, reverse=True)

    columns = ", ".join(row.metric for row in found.metrics)
    sets = [built.polars(f"select {columns} from signals where {each}") for each in (GOOD, BAD)]
    for row in found.metrics:
        good, bad = (each[row.metric].drop_nulls().to_numpy() for each in sets)
        raw = stats.wasserstein_distance(good, bad)
        balanced = np.concatenate([np.repeat(good, len(bad)), np.repeat(bad, len(good))])
        assert row.raw_distance == pytest.approx(raw, abs=1e-8)
        assert row.distance == pytest.approx(raw and raw / balanced.std(), abs=1e-5)
        assert (row.good_median, row.bad_median) == pytest.approx((np.median(good), np.median(bad)))
        if not raw:
            assert row.cut is None
            continue
        removed = [
            np.mean(each < row.cut if row.direction == "below" else each > row.cut)
            for each in (good, bad)
        ]
        assert [row.good_removed, row.bad_removed] == pytest.approx(removed, abs=1e-5)
        assert removed[1] - removed[0] == pytest.approx(
            stats.ks_2samp(good, bad, method="asymp").statistic
        )


def test_the_proposed_command_runs(built):
    text = cli("compare", "-w", built.folder, "kept", "--language", "fr").stdout
    command = shlex.split(text.splitlines()[-1].removeprefix("To try a cut: fineduck "))
    assert command[:3] == ["what-if", "--language", "fra_Latn"]
    result = cli(*command, "-w", built.folder, "--format", "json")
    assert [each["language"] for each in json.loads(result.stdout)["languages"]] == ["fra_Latn"]


def test_without_a_bad_set_it_is_all_the_rest_nulls_included(built):
    result = cli("compare", "-w", built.folder, "filter_reason = 'duplicate'", "--format", "json")
    found = json.loads(result.stdout)
    assert [(found["good_documents"] + found["bad_documents"],)] == rows(
        built, "select count(*) from verdicts"
    )


def test_a_set_may_come_from_a_file_of_labels(built, tmp_path):
    path = tmp_path / "labels.csv"
    path.write_text("url\nhttps://shop.example/fra\nhttps://deals.example/fra\n")
    found = built.compare("true", f"url in (select url from '{path}')")
    assert (found.bad_documents, found.shared_documents) == (2, 2)


def test_a_large_set_is_measured_on_its_lowest_keys(built, monkeypatch):
    monkeypatch.setattr(compare, "SAMPLE", 5)
    (row,) = [row for row in built.compare(GOOD, BAD).metrics if row.metric == "words"]
    lowest = rows(built, f"select words from signals where {GOOD} order by doc_key limit 5")
    assert row.good_median == np.median(lowest)


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        (["kept", "words < 0"], "no document is in the bad set"),
        (["words"], "the good set gives a BIGINT"),
        (["kep"], '"kept"'),
        (["kept; select 1"], "one condition"),
    ],
)
def test_a_bad_condition_gets_one_line(built, conditions, expected):
    assert expected in error_of(cli("compare", "-w", built.folder, *conditions))
