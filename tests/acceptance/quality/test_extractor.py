"""The built-in extractor on real pages: its training, its quality and its cost."""

import numpy as np
import pytest

from fineduck.extract.html import extractors
from fineduck.extract.html.builtin import WEIGHTS
from fineduck.extract.html.builtin.network import Network
from fineduck.extract.html.builtin.page import Page
from tests.support import need_extra
from training.extractor import pages, quality


@pytest.fixture(scope="module")
def known(shared):
    need_extra("torch", "ablate")
    return list(pages.read(shared))


def f1(tested, extract):
    return quality.means(quality.match(extract(each.html), each.text) for each in tested)[2]


def test_the_shipped_model_beats_trafilatura_on_pages_that_it_never_saw(known, full_size):
    unseen = [each for each in known if each.collection in pages.TEST_ONLY][
        :: 1 if full_size else 5
    ]
    ours, theirs = (
        f1(unseen, lambda html, name=name: extractors.load(name)(html).text)
        for name in ("builtin", "trafilatura")
    )
    assert ours > theirs + 0.03


def test_pages_with_a_higher_confidence_have_better_text(known):
    unseen = [each for each in known if each.collection in pages.TEST_ONLY][::2]
    ranked = sorted(unseen, key=lambda each: Page(each.html).main_text()[1])
    low, high = (
        f1(part, lambda html: Page(html).main_text()[0]) for part in (ranked[:50], ranked[-200:])
    )
    assert low < high - 0.1


def test_it_takes_under_a_sixth_of_trafilaturas_time(known, shared, full_size):
    from benchmarks.extractors import print_times

    seconds = print_times([html for _, html in pages.archived(shared)][:: 1 if full_size else 60])
    assert seconds["builtin"] < seconds["trafilatura"] / 6


def test_a_small_training_run_repeats_itself_and_gives_the_kernels_its_network(known, tmp_path):
    import torch

    from training.extractor import examples, training

    labelled = examples.of([each for each in known if each.fold][::12], seed=0)
    for name in "ab":
        (model := training.trained(labelled, seed=0, epochs=8)).save(tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()

    network = Network(tmp_path / "a")
    unseen = [each for each in known if not each.fold and each.collection == "fundus"]
    assert f1(unseen, lambda html: Page(html).main_text(network)[0]) > 0.85
    described = [Page(each.html).described() for each in unseen]
    with torch.no_grad():
        # The file holds each weight in 16 bits.
        answers = model.half().float()(
            training.batch_of([training.cued(each, model.cues) for each in described])
        )
    chances = np.concatenate([network.chances(each) for each in described])
    assert np.allclose(chances, torch.sigmoid(answers[-1]), atol=1e-3)


def test_it_learns_nothing_from_collections_that_are_for_testing(known):
    from training.extractor import examples

    assert {each.collection for each in known} > pages.TEST_ONLY
    assert examples.of([each for each in known if each.collection in pages.TEST_ONLY], 0) == []


def test_it_beats_trafilatura_on_sites_that_it_never_saw(known, tmp_path, full_size):
    from benchmarks import extractors as bench

    scores = bench.main(tmp_path) if full_size else bench.main(tmp_path, every=12, epochs=8)
    assert scores["builtin"] > scores["trafilatura"] + 0.03


def test_one_command_rebuilds_a_model_as_good_as_the_shipped_one(
    known, shared, tmp_path, full_size, monkeypatch
):
    """Another processor rounds differently while it trains, so the weights need not be the same.

    Reduced, it learns from an eighth of the pages, and may be a little worse.
    """
    from training.extractor.__main__ import main

    if not full_size:
        known = known[::8]
        monkeypatch.setattr(pages, "read", lambda _: known)
    path = tmp_path / "weights"
    main([str(shared), "--output", str(path)], standalone_mode=False)
    unseen = [each for each in known if each.collection in pages.TEST_ONLY]
    rebuilt, shipped = (
        f1(unseen, lambda html, model=model: Page(html).main_text(model)[0])
        for model in map(Network, (path, WEIGHTS))
    )
    is_same = path.read_bytes() == WEIGHTS.read_bytes()
    print(f"F1 {rebuilt:.3f} against {shipped:.3f}. The same bytes: {is_same}")
    assert rebuilt == pytest.approx(shipped, abs=0.015 if full_size else 0.05)
