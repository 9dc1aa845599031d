"""Scores from another trainer and harness, as people have them."""

import json
import shutil

import duckdb
import pytest

from fineduck import FineduckError
from fineduck.base.errors import user_errors
from fineduck.stages.ablate.score_files import read_scores, with_baselines
from tests import pages
from tests.fineduck.stages.ablate.support import records, seeded_tasks, write_scores
from tests.support import cli, error_of, rows

HEADER = "model,seed,step,task,score\n"


@pytest.mark.warehouse
def test_loaded_scores_are_ranked_queried_and_forgotten_with_their_folder(built_copy, tmp_path):
    assert "Run `fineduck ablate`" in error_of(
        cli("sql", "-w", built_copy.folder, "from ablation_ranks")
    )
    scores = write_scores(tmp_path / "scores.csv", records(seeded_tasks(0)))
    (tmp_path / "tasks.csv").write_text(
        "task,baseline,min_signal_to_noise\ngood,25%,\nnoisy,0.25,5\nflat,0.25,"
    )
    command = ["ablate", "-w", built_copy.folder, "--language", "French", "--scores", scores]
    found = json.loads(
        cli(*command, "--baselines", tmp_path / "tasks.csv", "--format", "json").stdout
    )
    assert {task["task"]: task["rejected_for"] for task in found["tasks"]} == {
        "good": [],
        "noisy": [],
        "flat": ["monotonicity"],
        "random": ["no_baseline"],
    }
    assert [row["task"] for row in found["ranks"][:4]] == ["aggregate"] * 4
    with duckdb.connect(built_copy.folder / "warehouse.duckdb", read_only=True) as warehouse:
        leaders = warehouse.sql(
            "select model from ablation_ranks where task = 'good' and rank <= 2"
        )
        assert sorted(leaders.fetchall()) == [("c",), ("d",)]
    shown = pages.sections(built_copy.folder / "report.html")
    assert len(shown["fra_Latn"]["ablation_curves"]) == 5 * 4
    assert "ablation_curves" not in shown["tha_Thai"]

    assert "leave out --seeds" in error_of(cli(*command, "--seeds", 2))
    assert "Give --language once" in error_of(cli(*command, "--language", "th"))
    built_copy.load_scores(scores, language="th", name="other")
    shutil.rmtree(built_copy.folder / "ablations" / "fra_Latn")
    assert rows(built_copy, "select distinct ablation, language from ablation_ranks") == [
        ("other", "tha_Thai")
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", HEADER + "a b,1,500,arc,0.25\n"),
        ("a.csv", "\ufeffModel; Seed ;STEP;Task;Score;Note\r\n\r\na b;1;500.0;arc;0,25;x\r\n"),
        ("a.tsv", "task\tscore\tmodel\tseed\tstep\narc\t25%\ta b\t1\t500"),
        ("a.jsonl", '{"model": "a b", "seed": 1, "step": 500, "task": "arc", "score": 0.25}'),
    ],
)
def test_tables_as_people_save_them_give_the_same_score(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    assert read_scores([tmp_path / name]) == {("a b", 1, 500, "arc"): 0.25}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (HEADER, "there is no score"),
        ("model,step,task,score\na,1,arc,0.5", "has no column 'seed'"),
        (HEADER + "a,,1,arc,0.5", "line 2 has no seed"),
        (HEADER + "a,1,1,arc,0,5", "line 2: .* Start the file with its header"),
        (HEADER + "a,1,1,arc,41.5", "Give shares from 0 to 1"),
        (HEADER + "a,1,1,arc,nan", "is no number"),
        (HEADER + 'a,1,"1,000",arc,0.5', "thousands or decimals"),
        (HEADER + "a,1,1.000,arc,0.5", "thousands or decimals"),
        (HEADER + "a,1,1,arc,0.5\na,1,1,arc,0.6", "line 3 gives .* a second score"),
    ],
)
def test_a_bad_table_is_named_with_its_cause(tmp_path, content, cause):
    (tmp_path / "a.csv").write_text(content)
    with pytest.raises(FineduckError, match=cause), user_errors():
        read_scores([str(tmp_path / "a.csv")])


def test_a_table_of_baselines_is_used_whole_or_refused(tmp_path):
    def facts(content):
        (tmp_path / "a.csv").write_text(content)
        return with_baselines({}, str(tmp_path / "a.csv"), {"a", "b"})

    found = facts("task,category\na,Common sense\nb,common_sense")
    assert found["a"].category == found["b"].category == "common sense"
    for content, cause in [("task,baseline", "names no task"), ("task,chance\na,0.5", "has none")]:
        with pytest.raises(FineduckError, match=cause):
            facts(content)


def test_models_without_a_common_step_are_not_ranked(built_copy, tmp_path, capsys):
    (tmp_path / "a.csv").write_text(HEADER + "a,1,10,arc,0.5\nb,1,20,arc,0.6")
    assert built_copy.load_scores(tmp_path / "a.csv", language="fr").ranks == []
    assert "arc cannot be ranked" in capsys.readouterr().err


def test_results_of_both_harnesses_are_read_and_a_group_counts_once(tmp_path):
    harness = {
        "results": {
            "arc": {
                "alias": "arc",
                "acc,none": 0.2,
                "acc_norm,none": 0.3,
                "acc_norm_stderr,none": 0.01,
            },
            "mmlu": {"acc,none": 0.4},
            "mmlu_law": {"acc,none": 0.9},
        },
        "group_subtasks": {"arc": [], "mmlu": ["mmlu_law"]},
    }
    lighteval = {
        "results": {
            "lighteval|arc|0": {"acc_norm_token": 0.5, "acc_norm_token_stderr": 0.01},
            "lighteval|mmlu:law|0": {"acc": 0.9},
            "lighteval|mmlu:_average|0": {"acc": 0.6},
            "all": {"acc": 0.7},
        }
    }
    for folder, results in [
        ("ablations__fra_Latn__dedup__seed-1__checkpoint-50", harness),
        ("raw-seed-2/step_70", lighteval),
    ]:
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "results_2025-01-01.json").write_text(json.dumps(results))
    assert read_scores([tmp_path]) == {
        ("dedup", 1, 50, "arc"): 0.3,
        ("dedup", 1, 50, "mmlu"): 0.4,
        ("raw", 2, 70, "arc"): 0.5,
        ("raw", 2, 70, "mmlu"): 0.6,
    }
    (tmp_path / "results.json").write_text(json.dumps(harness))
    with pytest.raises(FineduckError, match="cannot tell which run"):
        read_scores([tmp_path])


@pytest.mark.parametrize(
    "metrics",
    [
        {"exact_match_swa_prefix": 0.1, "f1_swa_stderr": 0.02, "f1_swa": 0.4},
        {"exact_match_tha_prefix_stderr": 0.02, "exact_match_tha_prefix": 0.4},
        {"exact_match_fra_suffix": 0.6, "exact_match_fra_full": 0.4},
        {"acc_": 0.2, "acc_norm_token": 0.4},
        {"acc__stderr": 0.02, "acc_": 0.4},
        {"qem": 0.4, "maj@8": 0.6},
        {"em:normalize_gold=squad_stderr": 0.02, "em:normalize_gold=squad": 0.4},
        {"normalized_mc_prob_norm_token": 0.4},
    ],
    ids=lambda metrics: next(iter(metrics)),
)
def test_lighteval_names_a_metric_after_its_language_and_settings(tmp_path, metrics):
    results = {"lighteval|qa|0": metrics, "lighteval|other|0": {"f1_swa_stderr": 0.02}}
    path = tmp_path / "raw-seed-1-step-10.json"
    path.write_text(json.dumps({"results": results}))
    assert read_scores([path]) == {("raw", 1, 10, "qa"): 0.4}
