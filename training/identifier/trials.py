"""The judge's training examples: texts compared with profiles that were made without them.

Languages are also given less text, or hidden, so that the judge meets what a crawl will bring:
languages known from one book, languages taught from a few pages, and unknown ones.
"""

import random
import string
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa

from fineduck.udfs.language.builtin import evidence, profiles
from fineduck.udfs.language.builtin.judge import Judge
from fineduck.udfs.language.builtin.profiles import IS_LEARNED, SIZE, Profile
from fineduck.udfs.language.builtin.search import CANDIDATES
from fineduck.udfs.runtime.points import utf8
from training.identifier.assembling import model_of
from training.identifier.corpus import WORD_LISTS, is_set_aside
from training.identifier.counting import MOST_FEATURES, WEB_FOLDS, Parts

NO_JUDGE = Judge(*[np.zeros(0)] * 3)
# A source holds the same sentences in many languages, so it is left out of all at once.
_LEFT_OUT = [
    *([fold] for fold in WEB_FOLDS),
    ["udhr"],
    ["ntrex", "oldi_seed"],
    ["sentences", "storybooks"],
    ["nusa", "perso_arabic"],
]
_TEXTS_PER_LANGUAGE = 40
_THINNINGS, _RIVALRIES = 5, 4
_PLENTY = 150_000
# The weight of each kind of trial: as it is, and with its language hidden.
_WEIGHTS = {
    "web": (1, 0.2),
    "other": (0.35, 0.05),
    "thinned": (0.25, 0.05),
    "rivalled": (0.25, 0),
    "listed": (0.12, 0.025),
    "relative": (0.025, 0),
    "junk": (0.1, 0),
}
_LINGUAE_FRANCAE = ["eng_Latn"] * 6 + ["fra_Latn", "spa_Latn", "por_Latn", "ind_Latn", "rus_Cyrl"]

Sample = list[tuple[str, str]]


class Trials(NamedTuple):
    """The candidates' rows end to end, each text's number of them, and its right one.

    An answer of `CANDIDATES` stands for none.
    """

    rows: np.ndarray
    counts: np.ndarray
    answers: np.ndarray
    weights: np.ndarray


def gathered(parts: Parts, word_lists: Mapping[str, pl.DataFrame], seed: int) -> Trials:
    found = list(_trials(parts, word_lists, random.Random(seed)))
    return Trials(*(np.concatenate(column) for column in zip(*found, strict=True)))


def _trials(
    parts: Parts, word_lists: Mapping[str, pl.DataFrame], chance: random.Random
) -> Iterator[Trials]:
    whole = parts.profiles()
    for left_out in _LEFT_OUT:
        if not (sample := _sample(parts, left_out, chance)):
            continue
        known = parts.profiles(left_out, whole)
        yield from _tried(parts, known, sample, "web" if left_out[0] in WEB_FOLDS else "other")
        relatives = [("", _relative(text, chance)) for _, text in sample if len(text) > 250]
        yield from _tried(parts, known, relatives, "relative")
        labels = sorted(
            {label for label, _ in sample if label in known and not is_set_aside(label)}
        )
        chance.shuffle(labels)
        for turn in range(_THINNINGS):
            thinned = {
                label: found
                for label in labels[turn::_THINNINGS]
                if (found := _thinned(parts, label, left_out, chance))
            }
            yield from _tried(parts, known | thinned, sample, "thinned", thinned)
        if left_out[0] not in WEB_FOLDS:
            yield from _rivalled(parts, known, sample, left_out, chance)
    made_up = [
        (label, text) for label, words in word_lists.items() for text in from_list(words, chance)
    ]
    yield from _tried(parts, whole, made_up, "listed")
    yield from _tried(parts, whole, [("", _junk(text, chance)) for _, text in made_up[::3]], "junk")


def _rivalled(
    parts: Parts,
    known: dict[str, Profile],
    sample: Sample,
    left_out: list[str],
    chance: random.Random,
) -> Iterator[Trials]:
    """Try texts against rivals that know nothing but the source that the texts come from.

    A rival then has the words of the text's topic, and the text's own language lacks them.
    """
    rivals = {label: found for label in parts.counts if (found := parts.profile(label, left_out))}
    labels = sorted(rivals)
    chance.shuffle(labels)
    for turn in range(_RIVALRIES):
        tried = set(labels[turn::_RIVALRIES]) & known.keys()
        others = {label: rivals[label] for label in labels if label not in tried}
        own = [(label, text) for label, text in sample if label in tried]
        if own and others:
            yield from _tried(parts, known | others, own, "rivalled", others)


def _tried(
    parts: Parts,
    known: dict[str, Profile],
    sample: Sample,
    kind: str,
    changed: Collection[str] = (),
) -> Iterator[Trials]:
    """Try each text once as it is, and once with its language hidden.

    Where some profiles are `changed`, only the texts count that have one among their first two.
    """
    model = model_of(parts, known, NO_JUDGE)
    numbers = {label: at for at, label in enumerate(model.labels)}
    right = np.array([numbers.get(label, -2) for label, _ in sample])
    texts = utf8(pa.array([text for _, text in sample]))
    for hidden in (None, right):
        found = evidence.gather(*texts, model.known, hidden)
        is_right, counts = found.candidates == right[:, None], (found.candidates >= 0).sum(axis=1)
        answers = np.where(is_right.any(axis=1), is_right.argmax(axis=1), CANDIDATES)
        # Where a known language is not even a candidate, the text is seldom in it.
        is_fair = (counts > 0) & ((right < 0) | is_right.any(axis=1) | (hidden is not None))
        is_fair &= (right < 0) | (found.scripts == model.known.scripts[right])
        if hidden is not None:
            is_fair &= [bool(label) and not is_set_aside(label) for label, _ in sample]
        if changed:
            among = [numbers[label] for label in changed]
            is_fair &= np.isin(found.candidates[:, :2], among).any(axis=1) | (
                np.isin(right, among) & (hidden is None)
            )
        rows = found.rows[(found.candidates >= 0) & is_fair[:, None]].astype(np.float16)
        # A language with much training text has many pages too, and is never the unknown one.
        plenty = np.clip(model.known.traits[right, SIZE] / _PLENTY, 1, 3) * (right >= 0) + (
            right < 0
        )
        weights = _WEIGHTS[kind][0] * plenty if hidden is None else _WEIGHTS[kind][1] / plenty
        yield Trials(rows, counts[is_fair], answers[is_fair], weights[is_fair].astype(np.float32))


def _sample(parts: Parts, left_out: list[str], chance: random.Random) -> Sample:
    foreign = {
        label: " ".join(text for own in parts.texts.get(label, {}).values() for text in own)
        for label in _LINGUAE_FRANCAE
    }
    sample = []
    for label, own in sorted(parts.texts.items()):
        for part in (part for part in left_out if part in own):
            joined = " ".join(own[part])
            pages = own[part][:_TEXTS_PER_LANGUAGE] if part in WEB_FOLDS else []
            count = min(_TEXTS_PER_LANGUAGE // (3 if pages else 1), len(joined) // 400)
            pieces = [_piece(joined, _length(chance), chance) for _ in range(count)]
            for text in pages + pieces:
                if not pages and chance.random() < 0.3:
                    size = int(len(text) * chance.uniform(0.03, 0.3))
                    text += " " + _piece(foreign[chance.choice(_LINGUAE_FRANCAE)], size, chance)
                sample.append((label, text))
    return sample


def _length(chance: random.Random) -> int:
    """From a few words to as much as is read, and mostly a paragraph or more."""
    return int(2 ** chance.triangular(4, 11.3, 10.5))


def _piece(text: str, length: int, chance: random.Random) -> str:
    start = chance.randrange(max(1, len(text) - length))
    piece = text[start : start + length]
    return " ".join(piece.split(" ")[1:-1]) if piece.count(" ") > 2 else piece


def _thinned(
    parts: Parts, label: str, left_out: list[str], chance: random.Random
) -> Profile | None:
    """The language as known from one other source, or as a user would teach it."""
    is_web = left_out[0] in WEB_FOLDS
    others = [
        part for part in parts.counts[label] if part not in (WEB_FOLDS if is_web else left_out)
    ]
    if others and chance.random() < 0.5:
        return parts.profile(
            label,
            [
                WORD_LISTS
                if WORD_LISTS in others and chance.random() < 0.6
                else chance.choice(others)
            ],
        )
    if not others or chance.random() < 0.2:
        others = [part for part in parts.counts[label] if part not in left_out]
    if not (texts := [parts.texts[label][part] for part in others if part != WORD_LISTS]):
        return None
    seed = _piece(" ".join(chance.choice(texts)), int(2 ** chance.triangular(11, 17.5, 14)), chance)
    counts = parts.counted(label, [seed])
    if counts.totals[3] < 1000 * profiles.UNIT:
        return None
    found = profiles.profile(counts, MOST_FEATURES)
    found.traits[IS_LEARNED] = 1
    return found


def from_list(words: pl.DataFrame, chance: random.Random) -> Iterator[str]:
    """Yield random texts with the list's word frequencies. Spliced words stand for unlisted ones."""
    listed, shares = words["word"].to_list(), words["per_billion"].to_numpy() / 1e9
    ends = np.cumsum(shares).tolist()
    for _ in range(8):
        new = max(0.0, 1 - ends[-1]) + chance.uniform(0, 0.15)
        drawn = chance.choices(listed, cum_weights=ends, k=3 + _length(chance) // 7)
        for at in (at for at in range(len(drawn)) if chance.random() < new):
            first, second = chance.choices(listed, k=2)
            drawn[at] = first[: len(first) // 2 + 1] + second[len(second) // 2 :]
        yield " ".join(drawn)


def _junk(text: str, chance: random.Random) -> str:
    """Letters in no language: shuffled, enciphered or drawn at random."""
    letters = sorted(set(text) - {" "})
    match chance.randrange(3):
        case 0:
            return "".join(chance.sample(text, len(text)))
        case 1:
            return text.translate(
                dict(zip(map(ord, letters), chance.sample(letters, len(letters)), strict=True))
            )
    pool = (
        chance.choice([string.ascii_letters, string.hexdigits])
        + string.digits
        + " " * chance.randrange(9)
    )
    return "".join(chance.choices(pool, k=len(text)))


def _relative(text: str, chance: random.Random) -> str:
    """The text in a made-up relative, with sounds shifted and small words changed.

    Most languages have no real relative to hide, and the judge would never doubt them.
    """
    words = text.lower().split()
    common = [letter for letter, _ in Counter(filter(str.isalpha, "".join(words))).most_common(20)]
    if len(common) < 5:
        return ""
    small = sorted({word for word in words if 1 < len(word) < 6})
    share = chance.uniform(0.2, 0.6)
    changed = {word: word[:-1] + chance.choice(common) for word in small if chance.random() < share}
    text = " ".join(changed.get(word, word) for word in words)
    for _ in range(chance.randint(1, 4)):
        old, new = chance.sample(common, 2)
        text = text.replace(old, chance.choice([new, new, old + new]))
    return text
