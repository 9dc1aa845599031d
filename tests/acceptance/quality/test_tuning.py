"""`fineduck tune` on people's labels. Reduced, it is one seed on Icelandic."""

from statistics import mean

import pytest

from benchmarks.tuning import SEEDS, TRIALS, JudgedSet

pytestmark = pytest.mark.figures

FLOORS = {"TQ-IS": 0.94, "Turku": 0.84, "DCLM": 0.77, "HPLT 3": None}


@pytest.fixture(
    scope="module",
    params=[pytest.param(name, marks=[pytest.mark.long] * (name != "TQ-IS")) for name in FLOORS],
)
def judged(request, shared, tmp_path_factory):
    return JudgedSet(tmp_path_factory.mktemp("judged"), request.param), FLOORS[request.param]


def accuracies(judged, full_size, **how):
    found = [judged.tuned(seed, judged.labels, **how) for seed in range(SEEDS if full_size else 1)]
    return (mean(each[name] for each in found) for name in ("the rules", "tuned"))


def test_it_reaches_the_floor_or_does_no_harm(judged, full_size):
    rules, tuned = accuracies(judged[0], full_size)
    assert tuned >= (judged[1] or rules - 0.01)


@pytest.mark.long
def test_wrong_labels_do_no_harm_and_on_icelandic_it_still_beats_the_rules(judged, full_size):
    rules, tuned = accuracies(judged[0], full_size, wrong=0.1)
    assert tuned > rules - 0.01 * (judged[1] != FLOORS["TQ-IS"])


@pytest.mark.long
def test_the_ranges_hold_about_as_often_as_they_claim(judged):
    held = {way: mean(each.values()) for way, each in judged[0].coverage(TRIALS).items()}
    # A file's own picking shows only in part, so those ways are held to it on average.
    assert min(held["drawn"], held["chosen by the review"], mean(held.values())) >= 0.8
