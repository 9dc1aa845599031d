"""The text that the built-in identifier learns from, under FineWeb2's labels."""

import csv
import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import polars as pl
import xxhash

from fineduck.config import languages
from training.identifier.respelling import RESPELLINGS

WEB, WORD_LISTS = "hplt", "unilex"
# Sources that repeat each other's sentences count as one.
FILES = {
    WEB: ["web/hplt2_unlabelled"],
    "ntrex": ["languages/train/ntrex"],
    "nusa": ["languages/train/nusa"],
    "oldi_seed": ["languages/train/oldi_seed"],
    "perso_arabic": ["languages/train/perso_arabic"],
    "sentences": ["languages/train/tatoeba", "reference/sentences"],
    "storybooks": ["languages/train/storybooks"],
    "udhr": ["reference/udhr"],
    WORD_LISTS: ["languages/train/unilex"],
}
HELD_OUT_ONE_IN = 4
_PLACEHOLDERS = re.compile(r"\[(?:USERNAME|URL)\]")


@dataclass(frozen=True)
class Corpus:
    """Each label's texts by source, and its list of words with their counts."""

    texts: dict[str, dict[str, list[str]]]
    word_lists: dict[str, pl.DataFrame]


def is_held_out(text: str) -> bool:
    """Whether a document of the web source is kept for testing, and so never learned from."""
    return xxhash.xxh3_64_intdigest(text.encode()) % HELD_OUT_ONE_IN == 0


def is_set_aside(label: str) -> bool:
    """Whether a language is kept for testing `und` and teaching, and so never hidden in training."""
    return is_held_out(label)


def read(data: Path, without: Collection[str] = ()) -> Corpus:
    with Path(__file__).with_name("corrections.csv").open(encoding="utf-8") as file:
        corrected = {(row["source"], row["label"]): row["becomes"] for row in csv.DictReader(file)}
    texts: dict[str, dict[str, list[str]]] = defaultdict(dict)
    word_lists: dict[str, pl.DataFrame] = {}
    for source in (name for name in FILES if name not in without):
        columns = ["word", "per_billion", "corpus_tokens"] if source == WORD_LISTS else ["text"]
        frame = pl.concat(
            pl.read_parquet(data / f"{name}.parquet", columns=["language", *columns])
            for name in FILES[source]
        ).unique(maintain_order=True)
        for (name,), rows in frame.sort("language", maintain_order=True).group_by(
            "language", maintain_order=True
        ):
            for label in corrected.get(
                (source, name), languages.label_of(name, name[4:]) or ""
            ).split():
                if source == WORD_LISTS:
                    word_lists.setdefault(label, rows)
                else:
                    own = [text for text in rows["text"] if source != WEB or not is_held_out(text)]
                    texts[label].setdefault(source, []).extend(
                        _PLACEHOLDERS.sub("", text) for text in own
                    )
    for label, (first, respell) in RESPELLINGS.items():
        for source, own in texts.get(first, {}).items():
            if source != "udhr" and source not in texts[label]:
                texts[label][source] = list(map(respell, own))
    return Corpus(dict(texts), word_lists)
