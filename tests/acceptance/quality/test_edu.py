"""Models trained on people's labels, measured on texts that they never saw."""

import pytest

from benchmarks.edu import ENCODER, labelled
from fineduck.stages.edu import training
from tests.support import need_extra

pytestmark = pytest.mark.cases(
    "encoder",
    reduced=[None],
    full=[None, ENCODER],
    indirect=True,
    ids=lambda name: name or "ngrams",
)


@pytest.fixture
def encoder(request):
    if request.param:
        need_extra("transformers", "edu")
    return request.param


def test_icelandic_quality_labels(shared, encoder):
    _, found = training.train(labelled("tq_is"), encoder)
    print(f"\ntq_is, {encoder or 'ngrams'}: {found}")
    assert found.balanced_accuracy >= 0.93


def test_danish_educational_votes(shared, encoder):
    _, found = training.train(labelled("fineweb_c_danish"), encoder)
    print(f"\nfineweb_c_danish, {encoder or 'ngrams'}: {found}")
    assert found.rank_correlation > found.length_correlation
