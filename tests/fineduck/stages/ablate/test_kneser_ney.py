"""The count model's kernels, beside a model on dictionaries."""

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fineduck.stages.ablate.models import kneser_ney, ngrams
from fineduck.stages.ablate.models.kneser_ney import GROUPS, UNITS_PER_BIT
from tests.fineduck.stages.ablate.kneser_ney_oracle import Oracle
from tests.support import articles

pytestmark = pytest.mark.xdist_group("count_model")

TEXTS = st.lists(st.text("ab é\n\0語😀", min_size=1, max_size=40), min_size=1, max_size=20)


def trained(texts, held_out, most_bytes=1 << 30, **part):
    blocks = np.repeat(np.arange(len(held_out)), list(map(len, held_out)))
    model = kneser_ney.Model(ngrams.ngrams_of(held_out, blocks), most_bytes, **part)
    ends, groups = np.array(list(map(len, texts))), np.arange(len(texts)) % GROUPS
    # Each text is read in two pieces, as one that spans a step is.
    model.train(pa.array(texts), 0 * ends, ends // 3, groups)
    model.train(pa.array(texts), ends // 3, ends, groups)
    return model


def check(texts, held_out):
    model = trained(texts, held_out)
    for without in (-1, 0, 3):
        oracle = Oracle([text for at, text in enumerate(texts) if at % GROUPS != without])
        assert model.units(len(held_out), without) / UNITS_PER_BIT == pytest.approx(
            [oracle.bits([text]) for text in held_out], abs=1e-3
        )


@pytest.mark.parametrize("language", ["fra_Latn", "cmn_Hani", "tha_Thai", "arb_Arab"])
def test_the_model_and_each_without_a_group_equal_the_textbooks(language):
    first, *rest = articles(language)
    check([line for text in rest for line in text.splitlines() if line], first.splitlines())


@settings(deadline=None, derandomize=True, max_examples=60)
@given(TEXTS, TEXTS)
def test_so_do_they_on_any_characters(texts, held_out):
    check(texts, held_out)


def test_the_chances_of_the_next_character_add_up_to_at_most_one():
    texts = articles("fra_Latn")
    choices = sorted({*"".join(texts), *map(chr, range(128))})
    model = trained(texts, ["dans l", *(f"dans l{each}" for each in choices)])
    before, *after = model.units(1 + len(choices)) / UNITS_PER_BIT
    assert 0.999 < sum(2 ** (before - each) for each in after) <= 1.0001


def test_a_models_parts_add_up_to_it_and_each_needs_less_memory():
    first, *rest = (
        text for language in ("fra_Latn", "rus_Cyrl", "cmn_Hani") for text in articles(language)
    )
    held_out = [first, *rest[::2]]
    with pytest.raises(kneser_ney.TableFullError):
        trained(rest, held_out, 400_000)
    parts = [trained(rest, held_out, 400_000, part=part, parts=16) for part in range(16)]
    whole = trained(rest, held_out)
    for without in (-1, 2):
        expected = whole.units(len(held_out), without)
        assert (sum(part.units(len(held_out), without) for part in parts) == expected).all()
