"""`fineduck tune` on people's labels. Reduced, it is one seed on Icelandic."""

from statistics import mean

import pytest

from benchmarks.tuning import SEEDS, TRIALS, JudgedSet

# The balanced accuracy that a tuned filter reaches. HPLT 3 has too little junk to show a gain.
FLOORS = {"TQ-IS": 0.94, "Turku": 0.84, "DCLM": 0.77, "HPLT 3": None}

pytestmark = [
    pytest.mark.figures,
    pytest.mark.cases("title", reduced=["TQ-IS"], full=FLOORS, scope="module"),
]


@pytest.fixture(scope="module")
def judged(title, shared, tmp_path_factory):
    return JudgedSet(tmp_path_factory.mktemp("judged"), title)


def accuracies(judged, full_size, **how):
    found = [judged.tuned(seed, judged.labels, **how) for seed in range(SEEDS if full_size else 1)]
    return (mean(each[name] for each in found) for name in ("the rules", "tuned"))


def test_it_reaches_the_floor_or_does_no_harm(title, judged, full_size):
    rules, tuned = accuracies(judged, full_size)
    assert tuned >= (FLOORS[title] or rules - 0.01)


def test_wrong_labels_do_no_harm_and_on_icelandic_it_still_beats_the_rules(
    title, judged, full_size
):
    rules, tuned = accuracies(judged, full_size, wrong=0.1)
    assert tuned > (rules if title == "TQ-IS" else rules - 0.01)


def test_the_90_percent_ranges_hold_at_least_four_times_in_five(judged, full_size):
    held = judged.coverage(TRIALS if full_size else 20)
    print("", *held.items(), sep="\n")
    # Picking documents for being junk shows only where the filter can tell junk from good. Elsewhere
    # the shares are biased, so only the gain, which decides whether a filter is saved, is promised.
    assert held.pop("mostly junk")["gain"] >= 0.8
    assert min(round(mean(figures.values()), 6) for figures in held.values()) >= 0.8
