"""The steps from a corpus to a model."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pyarrow as pa

from fineduck.config.seeds import packaged
from fineduck.udfs.language.builtin import evidence
from fineduck.udfs.language.builtin.judge import probabilities
from fineduck.udfs.language.builtin.model import Model
from fineduck.udfs.language.builtin.profiles import FROM_LIST
from fineduck.udfs.runtime.points import utf8
from training.identifier import alphabet, cleaning, counting, judging, trials
from training.identifier.assembling import model_of
from training.identifier.corpus import WEB, Corpus
from training.identifier.counting import Parts

# The share of the web source's documents that are to get `und`; most of those are mislabelled.
# The judge was trained on them, so the share among new documents is higher: just under 3%.
_UNKNOWN_SHARE = 0.026
# What a language with many documents in FineWeb2 gains in log odds, over one with few. A higher gain
# would spend the share of `und` on small languages, where it is lost text. Cleaning can afford that.
_MOST_PRIOR, _MOST_PRIOR_IN_CLEANING = 0.5, 2.2
# What a language loses if it is known only from a list of words: most unknown ones resemble one.
_LIST_PENALTY = 1.0
_FEW_DOCUMENTS, _MANY_DOCUMENTS = 300_000, 4_000_000


def trained(text: Corpus, seed: int, epochs: int = 40) -> tuple[Model, Parts]:
    """A first model, which has not seen the web source, decides which of its labels to trust."""
    parts = Parts(*alphabet.build())
    parts.add_all_but_web(text)
    first = _model(parts, text, seed, 1 + epochs // 10)
    first = replace(first, priors=_MOST_PRIOR_IN_CLEANING * _commonness(first.labels))
    for label, sources in text.texts.items():
        if WEB in sources:
            parts.add_web(label, cleaning.cleaned(label, sources[WEB], first))
    return calibrated(_model(parts, text, seed, epochs), parts, text), parts


def calibrated(model: Model, parts: Parts, text: Corpus) -> Model:
    """The leniency goes into the judge's last bias, so that it also holds for taught languages."""
    last = model.judge.last.copy()
    last[-1] += _leniency(model, parts, text)
    return replace(model, judge=model.judge._replace(last=last), priors=_priors(model))


def _leniency(model: Model, parts: Parts, text: Corpus) -> float:
    """Return the log odds to add to every language, so that `_UNKNOWN_SHARE` of the web source is `und`.

    Each fold is judged by profiles made without it, and with the documents that cleaning took out.
    """
    whole, odds = parts.profiles(), []
    folds = counting.folds([page for own in text.texts.values() for page in own.get(WEB, [])])
    for fold, pages in folds.items():
        without = model_of(parts, parts.profiles([fold], whole), model.judge)
        found = evidence.gather(*utf8(pa.array(pages)), without.known)
        scores = probabilities(found.candidates, found.rows, model.judge, _priors(without))
        odds.append(scores[:, :-1].max(axis=1) / scores[:, -1])
    return -float(np.log(np.quantile(np.concatenate(odds), _UNKNOWN_SHARE)))


def _priors(model: Model) -> np.ndarray:
    """The trials treat languages alike, but a page that fits Banjar and Indonesian is Indonesian."""
    is_listed = model.known.traits[:, FROM_LIST] == 1
    return np.asarray(_MOST_PRIOR * _commonness(model.labels) - _LIST_PENALTY * is_listed)


def _commonness(labels: list[str]) -> np.ndarray:
    """From 0 for a language with no documents in FineWeb2, to 1 for one with many."""
    sizes: Counter[str] = Counter()
    for row in packaged("native_tokenizers"):
        sizes[row["language"][:3]] += int(row["web_documents"])
    documents = np.array([sizes[label[:3]] for label in labels])
    shares = np.log1p(documents / _FEW_DOCUMENTS) / np.log1p(_MANY_DOCUMENTS / _FEW_DOCUMENTS)
    return np.asarray(np.minimum(shares, 1))


def _model(parts: Parts, text: Corpus, seed: int, epochs: int) -> Model:
    judge = judging.trained(trials.gathered(parts, text.word_lists, seed), seed, epochs)
    return model_of(parts, parts.profiles(), judge)
