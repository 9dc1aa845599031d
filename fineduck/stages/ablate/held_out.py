"""The text that bits per byte are measured on."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import xxhash

from fineduck.base.messages import counted, note
from fineduck.sources.benchmarks.benchmark_items import Item
from fineduck.sources.benchmarks.indexing import languages_of
from fineduck.store.ablations import BITS_PER_BYTE

# An interval rests on so many runs of consecutive texts, since neighbours may be of one article.
BLOCKS = 20
_IDENTIFIED = 100


@dataclass(frozen=True)
class HeldOut:
    """The texts that are scored, by the name of their file."""

    sets: Mapping[str, Sequence[str]]

    @property
    def texts(self) -> list[str]:
        return [text for texts in self.sets.values() for text in texts]

    @property
    def tasks(self) -> dict[str, list[int]]:
        """Return the numbers of each task's sets. A lone set needs no task of its own."""
        own = {f"{name}_{BITS_PER_BYTE}": [at] for at, name in enumerate(self.sets)}
        whole = {BITS_PER_BYTE: list(range(len(own)))} if own else {}
        return whole | own if len(own) > 1 else whole

    def per_byte(self, amounts: Sequence[float]) -> dict[str, float]:
        """Given an amount for each text, return each task's sum of them over its bytes."""
        owners = np.repeat(np.arange(len(self.sets)), list(map(len, self.sets.values())))
        sums = np.bincount(owners, amounts)
        sizes = np.bincount(owners, [len(text.encode()) for text in self.texts])
        return {task: float(sums[own].sum() / sizes[own].sum()) for task, own in self.tasks.items()}

    @cached_property
    def block_bytes(self) -> np.ndarray:
        """Return the UTF-8 bytes of each set's blocks."""
        data = np.frombuffer("".join(self.texts).encode(), np.uint8)
        characters = np.cumsum(data & 0xC0 != 0x80) - 1
        sizes = np.bincount(self.blocks()[characters], minlength=BLOCKS * len(self.sets))
        return sizes.reshape(-1, BLOCKS)

    def blocks(self) -> np.ndarray:
        """Return each character's block. The first set has the first `BLOCKS`, and so on."""
        return np.concatenate(
            [BLOCKS * at + _blocks(texts) for at, texts in enumerate(self.sets.values())]
        )


def _blocks(texts: Sequence[str]) -> np.ndarray:
    """A text stays in one block, unless so few blocks would be left that they told nothing."""
    lengths = np.array(list(map(len, texts)))
    total = int(lengths.sum())
    starts = np.repeat(lengths.cumsum() - lengths, lengths)
    return (starts if 5 * lengths.max() <= total else np.arange(total)) * BLOCKS // total


def describe(name: str, texts: Sequence[str], language: str) -> None:
    """Say what was read, and warn if much of it seems to be in another language."""
    note(
        f"Held out: {name}, with {counted(len(texts), 'text')} of {sum(map(len, texts)):,} characters."
    )
    sample = [Item("", "", [text]) for text in texts[:: len(texts) // _IDENTIFIED + 1]]
    others = Counter(label for label in languages_of(sample) if label != language)
    if 3 * others.total() > len(sample):
        note(
            f"Warning: the built-in identifier takes {others.total() / len(sample):.0%} of {name} for "
            f"other languages than {language}, most often for {others.most_common(1)[0][0]}."
        )


def shortened(name: str, texts: Sequence[str], most_bytes: int, opening: int) -> list[str]:
    """Return about `most_bytes` of the texts: if they have more, the openings of a fair sample."""
    total = sum(len(text.encode()) for text in texts)
    if total <= most_bytes:
        return list(texts)
    note(f"The preset scores about {most_bytes:,} of the {total:,} bytes of {name}.")
    characters = max(opening, most_bytes * sum(map(len, texts)) // total // len(texts))
    openings = [text[:characters].encode() for text in texts]
    order = np.argsort(list(map(xxhash.xxh3_64_hexdigest, openings)), kind="stable")
    sizes = np.array([len(openings[at]) for at in order])
    return [openings[at].decode() for at in sorted(order[sizes.cumsum() - sizes < most_bytes])]
