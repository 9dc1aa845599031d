"""How well a model knows each language, on text that it did not learn from."""

import csv
import random
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl
import pyarrow as pa

from fineduck.config import languages
from fineduck.udfs.language.builtin import profiles
from fineduck.udfs.language.builtin.model import Model
from training.identifier import corpus, trials
from training.identifier.corpus import WORD_LISTS, Corpus
from training.identifier.counting import Parts

_LEAST_TESTED = 5
_LEAST_CONFUSION = 0.1


class Test(NamedTuple):
    labels: list[str]
    texts: list[str]

    def only(self, is_chosen: Callable[[str], bool]) -> "Test":
        places = [at for at, label in enumerate(self.labels) if is_chosen(label)]
        return Test([self.labels[at] for at in places], [self.texts[at] for at in places])

    def guesses(self, model: Model) -> list[str]:
        return [ranking[0][0] for ranking in model(pa.array(self.texts, pa.large_string()))]


def test_of(frame: pl.DataFrame) -> Test:
    """The sources' own labels stand, right or wrong, in FineWeb2's spelling."""
    names = frame["language"].replace("prs_Arab", "fas_Arab")
    return Test(
        [str(languages.label_of(name, name[4:])) for name in names], frame["text"].to_list()
    )


def held_out_web(data: Path) -> Test:
    frame = pl.read_parquet(data / "web/hplt2_unlabelled.parquet")
    return test_of(frame.filter(pl.Series(map(corpus.is_held_out, frame["text"]))))


def flores(data: Path) -> Test:
    return test_of(pl.read_parquet(data / "languages/flores.parquet"))


def declarations(text: Corpus) -> Test:
    """The Universal Declaration of Human Rights, in passages."""
    found = [
        (label, passage)
        for label, sources in text.texts.items()
        if "udhr" in sources
        for passage in profiles.passages(sources["udhr"]).to_pylist()[:-1]
    ]
    return Test(*map(list, zip(*found, strict=True)))


def f1_scores(labels: Sequence[str], guesses: Sequence[str]) -> dict[str, float]:
    right = Counter(label for label, guess in zip(labels, guesses, strict=True) if label == guess)
    claimed = Counter(guesses)
    return {
        label: 2 * right[label] / (count + claimed[label])
        for label, count in Counter(labels).items()
    }


def measured(test: Test, model: Model) -> dict[str, float]:
    """Return the F1 of each language that the model knows, and the test has enough of."""
    sizes, known = Counter(test.labels), set(model.labels)
    scores = f1_scores(test.labels, test.guesses(model))
    return {
        label: f1
        for label, f1 in scores.items()
        if label in known and sizes[label] >= _LEAST_TESTED
    }


def write_table(
    path: Path, model: Model, text: Corpus, parts: Parts, tests: dict[str, dict[str, float]]
) -> None:
    rows = []
    for label in model.labels:
        own, words = parts.texts.get(label, {}), text.word_lists.get(label)
        sources = {part.split()[0] for part, texts in own.items() if texts}
        rows.append(
            {
                "language": label,
                "sources": " ".join(
                    sorted(sources | ({WORD_LISTS} if words is not None else set()))
                ),
                "characters": sum(len(each) for texts in own.values() for each in texts),
                "listed_words": 0 if words is None else len(words),
                **{
                    name: f"{found[label]:.2f}" if label in found else ""
                    for name, found in tests.items()
                },
                "confused_with": " ".join(_confusions(label, model, own, words)),
            }
        )
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0], lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def _confusions(
    label: str, model: Model, own: dict[str, list[str]], words: pl.DataFrame | None
) -> list[str]:
    """The languages that its text is taken for when the model leaves it out."""
    chance = random.Random(label)
    texts = profiles.passages(text for texts in own.values() for text in texts).to_pylist()
    texts = chance.sample(texts, min(40, len(texts)))
    if words is not None:
        texts += trials.from_list(words, chance)
    shares: Counter[str] = Counter()
    for ranking in model(pa.array(texts, pa.large_string()), [label] * len(texts)):
        shares.update({name: score for name, score in ranking if name != "und"})
    return [name for name, total in shares.most_common(3) if total > _LEAST_CONFUSION * len(texts)]
