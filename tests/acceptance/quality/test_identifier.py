"""The built-in identifier on real text that it never learned from, and its training."""

from statistics import mean, median

import pytest

from benchmarks import identifiers as bench
from fineduck.udfs.language import builtin
from fineduck.udfs.language.builtin.model import Model
from tests.support import need_extra
from training.identifier import assembling, corpus, quality, training
from training.identifier.__main__ import main
from training.identifier.quality import f1_scores

pytestmark = pytest.mark.starts_first

FEW = ["eng_Latn", "fra_Latn", "kin_Latn", "run_Latn", "wol_Latn", "fuv_Latn", "swh_Latn"]
# The command reports on languages with no web text: Breton, and Afar, which has only the UDHR.
FEW += ["bre_Latn", "aar_Latn"]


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


def test_it_names_small_languages_in_sources_that_it_never_saw(shared):
    test = bench.small_languages(half=1)
    assert len(set(test.labels)) >= 13
    assert bench.accuracy(test, bench.guesses("builtin", test)) >= 0.8


def test_a_big_language_is_seldom_taken_for_a_small_relative(shared):
    found = bench.guesses("builtin", bench.indonesian())
    small = [guess for guess in found if guess not in {"ind_Latn", "zsm_Latn", "und_Latn"}]
    assert len(small) < 0.05 * len(found)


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
    costs = bench.microseconds(texts, runs=3)
    assert costs["builtin"] < 1.5 * costs["py3langid"]


@pytest.fixture
def few_languages(shared, monkeypatch):
    """Training reads only the languages in `FEW`."""
    need_extra("torch", "ablate")
    read = corpus.read

    def read_few(*arguments, **options):
        whole = read(*arguments, **options)
        texts, word_lists = (
            {label: each[label] for label in FEW if label in each}
            for each in (whole.texts, whole.word_lists)
        )
        return corpus.Corpus(texts, word_lists)

    monkeypatch.setattr(corpus, "read", read_few)


def test_a_small_training_run_repeats_itself_and_learns(shared, few_languages, tmp_path):
    text = corpus.read(shared)
    assert not any(map(corpus.is_held_out, text.texts["wol_Latn"][corpus.WEB]))
    for name in "ab":
        model, _ = training.trained(text, seed=0, epochs=8)
        assembling.save(model, tmp_path / name)
    assert (tmp_path / "a" / builtin.NAMES).read_text() == (
        tmp_path / "b" / builtin.NAMES
    ).read_text()
    scores = quality.measured(quality.flores(shared).only(FEW.__contains__), model)
    assert mean(scores.values()) > 0.9


def test_one_command_rebuilds_a_model_as_good_as_the_shipped_one(
    shared, tmp_path, full_size, request
):
    """Another processor rounds differently, so the judge's weights need not be the same.

    Reduced, it learns only a few languages, is tested on those, and may be somewhat worse.
    """
    need_extra("torch", "ablate")
    test = quality.flores(shared)
    if not full_size:
        request.getfixturevalue("few_languages")
        test = test.only(FEW.__contains__)
    main([str(shared), "--output", str(tmp_path)], standalone_mode=False)
    checksums = {(folder / builtin.NAMES).read_text() for folder in (tmp_path, builtin.WEIGHTS)}
    rebuilt, shipped = (
        mean(quality.measured(test, model).values())
        for model in (Model.open(tmp_path), bench.model())
    )
    print(f"F1 {rebuilt:.3f} against {shipped:.3f}. The same checksum: {len(checksums) == 1}")
    assert rebuilt == pytest.approx(shipped, abs=0.005 if full_size else 0.1)
