"""Trains a fastText language identifier on labelled text, and tries it on text held out."""

import random
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import fasttext
import pyarrow as pa
import xxhash

from fineduck.base import storage
from fineduck.base.errors import FineduckError
from fineduck.base.messages import counted, note, some
from fineduck.config import languages
from fineduck.udfs.language import fasttext_model
from fineduck.udfs.language.scripts import scripts_of

LEAST_PASSAGES = 20
MOST_PASSAGES = 100_000
HELD_OUT_ONE_IN = 10
# With fewer held-out passages, a measured recall of 0.9 may well be 0.8.
LEAST_HELD_OUT = 50
_MOST_REPEATED_SHARE = 0.3
# GlotLID's features and its sampling of small languages, in a model a thirtieth of its size.
_MODEL = {"dim": 64, "bucket": 200_000, "minn": 2, "maxn": 5, "minCount": 5, "lr": 0.8}
_SAMPLING_POWER = 0.3
_LEAST_UPDATES = 100_000
_PASSAGE = re.compile(r".{1,300}$|.{1,300}\s|.{1,300}")
_RUN = re.compile(r"(?<!\w)(?=(\w.{19}))")

# For each language, its distinct passages and a hash of the document that each is from.
Passages = dict[str, dict[str, int]]
# Each text with its language, or the reason why a record has none.
Labelled = Iterable[tuple[str | None, str | None, str | None]]


def train(texts: Labelled, output: Path) -> pa.Table:
    """Write the model, and return each language's precision and recall on held-out passages."""
    if output.exists():
        raise FineduckError(f"{output} exists. Remove it, or give another --output.")
    passages = _read(texts)
    splits = {label: _split(found) for label, found in passages.items()}
    lines = _training_lines({label: split[0] for label, split in splits.items()})
    note(f"Training on {counted(len(lines), 'passage')} in {len(splits)} languages.")
    with storage.replacing(output) as temporary, tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "train.txt")
        path.write_text("".join(lines), encoding="utf-8")
        epochs = max(2, min(200, _LEAST_UPDATES // len(lines)))
        # One thread, so that the same text gives the same model.
        model = fasttext.train_supervised(str(path), epoch=epochs, thread=1, verbose=0, **_MODEL)
        model.save_model(str(temporary))
        scores = _scores(str(temporary), splits)
    cautioned = defaultdict(list)
    for label, split in splits.items():
        if caution := _caution(passages[label], *split):
            cautioned[caution].append(label)
    for caution, labels in cautioned.items():
        note(f"Warning: the figures of {some(labels)} mean little: {caution}.")
    return scores


def _read(texts: Labelled) -> Passages:
    passages: Passages = defaultdict(dict)
    left_out: Counter[str] = Counter()
    for text, language, reason in texts:
        if text is None or not language:
            left_out[reason or "no language"] += 1
        elif label := languages.label_of(language, scripts_of(pa.array([text]))[0]):
            _add(passages[label], text)
        else:
            left_out[f"unknown language {language!r}"] += 1
    if left_out:
        note(f"Left out: {some(f'{count:,} ({why})' for why, count in left_out.most_common())}.")

    scarce = sorted(label for label, found in passages.items() if len(found) < LEAST_PASSAGES)
    if scarce:
        raise FineduckError(
            f"there are under {LEAST_PASSAGES} distinct lines in {some(scarce)}. "
            "Add text (1,000 sentences make a fair start), or leave that out."
        )
    if len(passages) < 2:
        raise FineduckError(
            f"an identifier needs two languages or more, and the text has {len(passages)}. Give each "
            "language of your crawl as LANGUAGE=PATH, or a table with a language column."
        )
    return dict(sorted(passages.items()))


def _add(found: dict[str, int], text: str) -> None:
    document = _hash(text)
    for passage in _PASSAGE.findall("\n".join(text.splitlines()).replace("\n", " \n")):
        # fastText would read these as a label, or as the end of the line.
        for marker in (fasttext_model.PREFIX, fasttext_model.END_OF_LINE, "\0"):
            passage = passage.replace(marker, " ")
        if passage := " ".join(passage.split()):
            found[passage] = min(document, found.get(passage, document))
    # To bound memory, only the passages with the lowest hashes stay.
    if len(found) > 2 * MOST_PASSAGES:
        for passage in sorted(found, key=_hash)[MOST_PASSAGES:]:
            del found[passage]


def _split(found: dict[str, int]) -> tuple[list[str], list[str]]:
    """Hold out whole documents where there are enough, since a document's lines share words."""
    passages = sorted(found, key=_hash)[:MOST_PASSAGES]
    documents = sorted({found[passage] for passage in passages})
    if len(documents) < HELD_OUT_ONE_IN:
        cut = len(passages) // HELD_OUT_ONE_IN
        return passages[cut:], passages[:cut]
    held_out = set(documents[::HELD_OUT_ONE_IN])
    return (
        [passage for passage in passages if found[passage] not in held_out],
        [passage for passage in passages if found[passage] in held_out],
    )


def _training_lines(training: dict[str, list[str]]) -> list[str]:
    largest = max(map(len, training.values()))
    lines = [
        f"{fasttext_model.PREFIX}{label} {passages[at % len(passages)]}\n"
        for label, passages in training.items()
        for at in range(round(largest * (len(passages) / largest) ** _SAMPLING_POWER))
    ]
    random.Random(0).shuffle(lines)
    return lines


def _scores(model: str, splits: dict[str, tuple[list[str], list[str]]]) -> pa.Table:
    identify = fasttext_model.load(model)
    guesses = {
        label: Counter(ranking[0][0] for ranking in identify(pa.array(held_out, pa.large_string())))
        for label, (_, held_out) in splits.items()
    }
    rows = []
    for label, (training, held_out) in splits.items():
        claimed = sum(counts[label] for counts in guesses.values())
        others = [other for other, _ in guesses[label].most_common() if other != label]
        rows.append(
            {
                "language": label,
                "trained_on": len(training),
                "held_out": len(held_out),
                "precision": round(guesses[label][label] / claimed, 3) if claimed else None,
                "recall": round(guesses[label][label] / len(held_out), 3),
                "most_taken_for": others[0] if others else None,
            }
        )
    return pa.Table.from_pylist(rows)


def _caution(found: dict[str, int], training: list[str], held_out: list[str]) -> str | None:
    """Return why a language's held-out figures cannot be trusted, if so."""
    if len(held_out) < LEAST_HELD_OUT:
        return f"under {LEAST_HELD_OUT} lines were held out. So little text does better with --learn-language"
    if len(set(found.values())) < HELD_OUT_ONE_IN:
        return "the held-out lines are from the same documents as the rest. Try the model on other text"
    if _repeated_share(training, held_out) > _MOST_REPEATED_SHARE:
        return "the held-out lines repeat much of the training text. Try the model on other text"
    return None


def _repeated_share(training: list[str], held_out: list[str]) -> float:
    """The share of the held-out runs of 20 characters, from a word's start, that were trained on."""

    def runs(passages: list[str]) -> Iterator[str]:
        return (run for passage in passages for run in _RUN.findall(passage))

    tested = set(runs(held_out))
    return len(tested.intersection(runs(training))) / max(len(tested), 1)


def _hash(text: str) -> int:
    return xxhash.xxh3_64_intdigest(text.encode())
