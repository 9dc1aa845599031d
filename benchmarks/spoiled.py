"""Clean corpora, the same with a share of known faults, and ablations that compare them."""

import random
import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import cycle
from pathlib import Path
from typing import Any

import polars as pl

from benchmarks import data
from fineduck import Corpus
from fineduck.stages.ablate.results import Ablation, Difference

HELD_OUT = ("languages/flores", "languages/train/ntrex", "reference/wikipedia")
# The web texts that were cleaned or chosen by people.
SOURCES = (
    "turku_core",
    "turku_lines",
    "turku_paragraphs",
    "daniel",
    "masakhanews",
    "hplt2_labelled",
    "hplt2_unlabelled",
)
# Each language, and the one that is mixed into it: one of its script, if enough is at hand.
CLEAN = {
    "fra_Latn": "eng_Latn",
    "swe_Latn": "deu_Latn",
    "fin_Latn": "swe_Latn",
    "tur_Latn": "fin_Latn",
    "ind_Latn": "eng_Latn",
    "swh_Latn": "hau_Latn",
    "rus_Cyrl": "eng_Latn",
    "ell_Grek": "eng_Latn",
    "cmn_Hani": "jpn_Jpan",
    "jpn_Jpan": "cmn_Hani",
    "hin_Deva": "mar_Deva",
    "arb_Arab": "urd_Arab",
    "tel_Telu": "hin_Deva",
    "tha_Thai": "eng_Latn",
}
MOST_CHARACTERS = 4_000_000
FAULTS = ("duplicates", "menus", "foreign", "shuffled")
# Where words have no spaces, a run of a word's usual length stands for one.
_WORD = re.compile(
    r"(?:[\u3040-\u9fff]{1,2}|[\u0e00-\u0e7f]{1,4}|[^\s\u3040-\u9fff\u0e00-\u0e7f]+)\s*|\s+"
)
_SITES, _MENU_ITEMS = 20, 60


def read(name: str) -> pl.DataFrame:
    return data.relabelled(pl.read_parquet(data.SHARED / f"{name}.parquet"))


@cache
def documents(language: str) -> pl.DataFrame:
    frames = (
        read(f"web/{name}").filter(language=language).select("text", "language") for name in SOURCES
    )
    return pl.concat(frames).unique(maintain_order=True).sample(fraction=1, shuffle=True, seed=0)


def clean(language: str) -> list[str]:
    texts = documents(language)["text"]
    return texts.filter(texts.str.len_chars().cum_sum() <= MOST_CHARACTERS).to_list()


def held_out(language: str, names: Sequence[str] = HELD_OUT) -> list[Path]:
    paths = (data.SHARED / f"{name}.parquet" for name in names)
    return [
        path
        for path in paths
        if language in pl.read_parquet(path, columns=["language"])["language"]
    ]


def words_of(text: str) -> list[str]:
    return _WORD.findall(text)


def spoiled(language: str, fault: str, share: float = 0.2) -> list[str]:
    """Give this share of the characters the fault. Words are shuffled in place, and the rest is added."""
    generator, texts = random.Random(0), clean(language)
    size = sum(map(len, texts))
    if fault == "shuffled":
        words = [words_of(text) for text in _opening(texts, share * size)]
        shuffled = ["".join(generator.sample(each, len(each))) for each in words]
        return shuffled + texts[len(words) :]
    supply = texts
    if fault == "foreign":
        supply = clean(CLEAN[language])
    elif fault == "menus":
        supply = _menus(words_of(" ".join(texts[:100])), generator)
    return texts + _opening(supply, share / (1 - share) * size)


def _opening(texts: Sequence[str], characters: float) -> list[str]:
    """Return the first texts that have so many characters, and start over if there are too few."""
    found, size = [], 0
    for text in cycle(texts):
        if size >= characters:
            break
        found.append(text)
        size += len(text)
    return found


def _menus(words: Sequence[str], generator: random.Random) -> list[str]:
    """A page has most of its site's items, each a line of up to three of the language's words."""
    starts = range(len(words) - 3)
    sites = [
        [
            "".join(words[at : at + generator.randint(1, 3)]).strip().capitalize()
            for at in generator.sample(starts, _MENU_ITEMS)
        ]
        for _ in range(_SITES)
    ]
    return [
        "\n".join(item for item in generator.choice(sites) if generator.random() < 0.8)
        for _ in range(5000)
    ]


def saved(folder: Path, corpora: Mapping[str, Sequence[str]]) -> dict[str, Path]:
    folder.mkdir(parents=True, exist_ok=True)
    for name, texts in corpora.items():
        pl.DataFrame({"text": texts}).write_parquet(folder / f"{name}.parquet")
    return {name: folder / f"{name}.parquet" for name in corpora}


def ingested(folder: Path, frame: pl.DataFrame, **options: Any) -> Corpus:
    corpus = Corpus(folder, **options)
    corpus.ingest(frame, settings={"lid": "input"})
    return corpus


def difference(
    found: Ablation, model: str, other: str, comparison: str = "equal_size"
) -> Difference:
    wanted = (comparison, "bits_per_byte", model, other)
    return next(
        row
        for row in found.differences
        if (row.comparison, row.task, row.model, row.other_model) == wanted
    )


def cell(row: Difference) -> str:
    """A difference that is beyond its interval is bold."""
    text = f"{row.difference:+.3f} ± {row.high - row.difference:.3f}"
    return text if row.verdict == "no clear difference" else f"**{text}**"
