"""Removes the web source's documents that are not in the language of their label.

Its labels are a classifier's, which knew 200 languages and gave each page one of them. So its
Tajik holds Uzbek, its Tsonga holds Venda, and its small languages hold song lyrics and spam.
"""

from collections import Counter

import numpy as np
import pyarrow as pa

from fineduck.udfs.language.builtin import evidence
from fineduck.udfs.language.builtin.judge import probabilities
from fineduck.udfs.language.builtin.model import Model
from fineduck.udfs.runtime.points import utf8

_SURE = 0.7
_SOUND_SHARE = 0.75
_LEAST_RECOGNISED_SHARE = 0.25
# A language is far commoner than another if its prior is this much higher.
_FAR_COMMONER = 1.0


def cleaned(label: str, texts: list[str], model: Model) -> list[str]:
    """`model` has learned from every source but this one."""
    array = pa.array(texts, pa.large_string())
    firsts = [ranking[0] for ranking in model(array)]
    found = evidence.gather(*utf8(array), model.known)
    own = model.labels.index(label) if label in model.labels else len(model.labels)
    is_near = (found.candidates[:, :3] == own).any(axis=1)
    tolerated = {label, "und"}
    if sum(name == label for name, _ in firsts) < _LEAST_RECOGNISED_SHARE * len(texts):
        # The model hardly knows the language, and takes it for a neighbour.
        named = Counter(name for name, _ in firsts if name not in tolerated)
        tolerated |= {name for name, count in named.items() if count > 0.2 * len(texts)}
        is_near |= is_near.mean() < _LEAST_RECOGNISED_SHARE
    # Where nearly all are sound, an odd one is more likely in an odd spelling than in no language.
    is_near |= is_near.mean() > _SOUND_SHARE
    if own < len(model.labels):
        is_near &= ~_fits_a_commoner(found, own, model, tolerated)
    return [
        text
        for text, (name, score), near in zip(texts, firsts, is_near, strict=True)
        if near and (name in tolerated or score < _SURE)
    ]


def _fits_a_commoner(
    found: evidence.Evidence, own: int, model: Model, tolerated: set[str]
) -> np.ndarray:
    """Whether a far commoner language fits each text better, even if neither fits it well.

    A small language that learned from such pages would take its big neighbour's text.
    """
    scores = probabilities(found.candidates, found.rows, model.judge, model.priors)[:, :-1]
    is_rival = model.priors > model.priors[own] + _FAR_COMMONER
    is_rival &= ~np.isin(model.labels, list(tolerated))
    is_own = found.candidates == own
    rivals, ours = (scores * is_rival[found.candidates]).sum(axis=1), (scores * is_own).sum(axis=1)
    return np.asarray(is_own.any(axis=1) & (rivals > ours))
