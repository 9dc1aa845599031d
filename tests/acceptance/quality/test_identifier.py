"""The built-in identifier on real text that it never learned from, and its training."""

import subprocess
import sys
from statistics import mean, median

import pytest

from benchmarks import identifiers as bench
from benchmarks.plain_py3langid import Plain
from fineduck.udfs.language import builtin
from fineduck.udfs.language.builtin.model import Model
from tests.support import need_extra
from training.identifier import corpus, quality, training
from training.identifier.quality import f1_scores

pytestmark = pytest.mark.starts_first


@pytest.fixture(scope="module")
def web(shared):
    return quality.held_out_web(shared)


def test_it_agrees_with_people(shared):
    test = bench.confirmed()
    assert bench.accuracy(test, bench.guesses("builtin", test)) >= 0.985
    assert bench.below_threshold(test) < 0.03


def test_it_knows_most_of_the_webs_languages(web):
    scores = f1_scores(web.labels, bench.guesses("builtin", web))
    assert sum(score >= 0.9 for score in scores.values()) >= 135


def test_it_knows_those_of_flores_as_well_as_it_says(shared):
    test = quality.flores(shared)
    scores = f1_scores(test.labels, bench.guesses("builtin", test))
    assert mean(scores.values()) >= 0.88
    listed = {
        label: row["flores_f1"] for label, row in builtin.languages().items() if row["flores_f1"]
    }
    assert listed == {
        label: f"{score:.2f}" for label, score in scores.items() if label in builtin.languages()
    }


def test_a_hidden_language_gets_und_and_the_known_ones_seldom(web):
    assert bench.unknown_share(bench.hidden(web)) >= 0.65
    assert bench.unknown_share(bench.guesses("builtin", web)) <= 0.03


def test_a_hidden_language_is_learned_from_3000_words(web, full_size):
    seeds = bench.seeds(web, 20)
    test = web if full_size else quality.Test(web.labels[::2], web.texts[::2])
    assert len(seeds) == 20
    tried = list(seeds.items())[:: 1 if full_size else 4]
    assert median(bench.learned(test, label, seed)[0] for label, seed in tried) >= 0.9


def test_it_costs_no_more_than_the_released_py3langid_and_a_half(web, full_size):
    texts = web.texts[:: 1 if full_size else 4]
    costs = bench.microseconds(texts, runs=3, others={"released": Plain()})
    assert costs["builtin"] < 1.5 * costs["released"]


@pytest.mark.long
def test_a_small_training_run_repeats_itself_and_learns(shared, tmp_path):
    need_extra("torch", "ablate")
    chosen = {"eng_Latn", "fra_Latn", "kin_Latn", "run_Latn", "wol_Latn", "fuv_Latn", "swh_Latn"}
    whole = corpus.read(shared)
    assert not any(map(corpus.is_held_out, whole.texts["wol_Latn"][corpus.WEB]))
    text = corpus.Corpus(
        *(
            {label: each[label] for label in chosen & each.keys()}
            for each in (whole.texts, whole.word_lists)
        )
    )
    for name in "ab":
        model, _ = training.trained(text, seed=0, epochs=8)
        model.save(tmp_path / name)
    assert (tmp_path / "a" / builtin.NAMES).read_text() == (
        tmp_path / "b" / builtin.NAMES
    ).read_text()
    scores = quality.measured(quality.flores(shared).only(chosen.__contains__), model)
    assert mean(scores.values()) > 0.9


@pytest.mark.long
def test_one_command_rebuilds_a_model_as_good_as_the_shipped_one(shared, tmp_path):
    """Another processor rounds differently, so the judge's weights need not be the same."""
    need_extra("torch", "ablate")
    subprocess.run(
        [sys.executable, "-m", "training.identifier", shared, "--output", tmp_path],
        check=True,
    )
    rebuilt, test = Model.open(tmp_path), quality.flores(shared)
    print(
        f"The same checksum: {(tmp_path / builtin.NAMES).read_text() == (builtin.WEIGHTS / builtin.NAMES).read_text()}"
    )
    scores = [mean(quality.measured(test, model).values()) for model in (rebuilt, bench.model())]
    assert scores[0] == pytest.approx(scores[1], abs=0.005)
