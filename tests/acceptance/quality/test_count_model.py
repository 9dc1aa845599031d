"""The count model on real text: the orders that it must recover, its false alarms, and its report."""

from collections import defaultdict
from dataclasses import replace

import pytest

from benchmarks import corpora, counting, llama, orders, spoiled
from tests import pages
from tests.fineduck.stages.ablate.support import REDUCED_PRESET
from tests.support import need_extra, rows

pytestmark = [pytest.mark.figures, pytest.mark.usefixtures("shared")]


def require_spread(languages, full_size):
    scripts = {language[4:] for language in languages}
    assert (len(set(languages)) >= 8 and len(scripts) >= 4) if full_size else languages


def test_peoples_good_texts_beat_all_and_all_beat_their_junk(tmp_path, full_size):
    recovered = []
    for name, language, frame in orders.labelled():
        found = orders.peoples_orders(tmp_path / f"{name}-{language}", language, frame)
        assert all(row.verdict != "worse" for row in found)
        recovered += [language] if all(row.verdict == "better" for row in found) else []
        if not full_size:
            break
    require_spread(recovered, full_size)


def test_clean_text_beats_a_fifth_of_each_fault_and_halves_are_alike(tmp_path, full_size):
    recovered, trials = defaultdict(list), []
    for language in spoiled.CLEAN if full_size else ["swh_Latn"]:
        corpus = orders.opened(tmp_path / language, language)
        for fault, row in zip(spoiled.FAULTS, orders.faults(corpus, language), strict=True):
            assert row.verdict != "worse"
            recovered[fault] += [language] if row.verdict == "better" else []
        trials += orders.halves(corpus, language, 10 if full_size else 2)
    for fault in spoiled.FAULTS:
        require_spread(recovered[fault], full_size)
    assert 10 * orders.called_different(trials)[-1] <= len(trials)


def test_the_recipes_are_compared_and_the_report_draws_curves_against_the_text(tmp_path):
    language = "amh_Ethi"
    (found,) = corpora.from_text(tmp_path, [language])
    assert sum("±" in cell for cell in found) == 6
    corpus = spoiled.ingested(
        tmp_path / f"text-{language}", corpora.texts().filter(language=language)
    )
    curve = "select step, mean from ablation_curves where task = 'bits_per_byte' and model = 'ours' order by step"
    steps, means = zip(*rows(corpus, curve), strict=True)
    with pages.chromium() as browser, pages.visiting(browser, corpus.report().as_uri()) as page:
        pages.opened(page, language)
        chart = '[data-chart="curves of bits_per_byte"]'
        traces, axis = page.eval_on_selector(chart, "node => [node.data, node.layout.xaxis]")
        assert (traces[4]["x"], traces[4]["y"]) == (list(steps), pytest.approx(means, abs=1e-5))
        assert axis["type"] == "log" and axis["title"]["text"].startswith("characters")
        text = page.inner_text(f".card:has({chart})")
    assert "At equal size, against language" in text and "each has, against language" in text
    shown = (
        "select printf('%.4f', abs(difference)), verdict from ablation_differences "
        "where is_control and task = 'bits_per_byte'"
    )
    assert all(value in text for row in rows(corpus, shown) for value in row)
    assert not {"undefined", "NaN", "null", "false"} & set(text.split())


def test_the_command_compares_four_variants_that_all_differ(tmp_path):
    corpus = counting.built(tmp_path, "fra_Latn", 300_000)
    counting.timed(corpus, "fra_Latn", "timed")
    sizes = rows(
        corpus, "select distinct characters from ablation_differences where comparison = 'all_text'"
    )
    assert len(sizes) == 4 and min(sizes)[0] > 0.9 * max(sizes)[0]


def test_both_models_rank_the_same_variants(tmp_path, monkeypatch):
    need_extra("accelerate", "ablate")
    few = spoiled.documents(llama.LANGUAGE).head(150)
    monkeypatch.setattr(
        spoiled,
        "documents",
        lambda language, whole=spoiled.documents: (
            few if language == llama.LANGUAGE else whole(language)
        ),
    )
    neural, counts = llama.ranks(
        tmp_path, REDUCED_PRESET.replace("15_360", "2560"), seeds=2, workers=1
    )
    assert neural.keys() == counts.keys() and len(counts) == 9
    backwards = {name: replace(row, score=-row.score) for name, row in counts.items()}
    apart, reversed_pairs = llama.agreement(counts, backwards)
    assert apart and reversed_pairs == apart
