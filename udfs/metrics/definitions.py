"""Every metric of a text. The columns of `signals` and their docs follow from here.

Settings are checked against this file, so it imports nothing heavy: a metric works on its `Batch`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Literal

from fineduck.udfs.junk import SCORES

if TYPE_CHECKING:
    from polars import Series

    from fineduck.udfs.metrics.batch import Batch

Kind = Literal["bigint", "double"]
Function = Callable[["Batch"], "Series"]


@dataclass(frozen=True)
class Metric:
    """One that is `on_demand` is measured only in languages where a rule or a condition reads it."""

    name: str
    kind: Kind
    description: str
    on_demand: bool = False


METRICS: dict[Metric, Function] = {}


def metric(kind: Kind, description: str, on_demand: bool = False) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        told = f"{description[:-1]}; null unless a rule reads it." if on_demand else description
        METRICS[Metric(function.__name__, kind, told, on_demand)] = function
        return function

    return register


@metric("bigint", "Code points.")
def characters(batch: Batch) -> Series:
    return batch.characters


@metric("bigint", "UTF-8 bytes.")
def bytes(batch: Batch) -> Series:
    return batch.bytes


@metric("bigint", "Lines that are not blank.")
def lines(batch: Batch) -> Series:
    return batch.lines["filled"]


@metric("bigint", "Tokens, punctuation included.")
def words(batch: Batch) -> Series:
    return batch.word_count


@metric("bigint", "Tokens with a character that is not punctuation.")
def content_words(batch: Batch) -> Series:
    return batch.word_kinds["content"]


@metric("double", "Share of paragraphs that repeat an earlier one.")
def dup_para_frac(batch: Batch) -> Series:
    return batch.ratio(batch.paragraphs["repeated"], batch.paragraphs["filled"])


@metric("double", "Share of characters in those paragraphs.")
def dup_para_char_frac(batch: Batch) -> Series:
    return batch.ratio(batch.paragraphs["repeated_characters"], batch.characters)


@metric("double", "Share of lines that repeat an earlier one.")
def dup_line_frac(batch: Batch) -> Series:
    return batch.ratio(batch.lines["repeated_runs"], batch.lines["runs"] * (batch.characters > 0))


@metric("double", "Share of characters in those lines.")
def dup_line_char_frac(batch: Batch) -> Series:
    return batch.ratio(batch.lines["repeated_run_characters"], batch.characters)


def _repeated_share(name: str, batch: Batch) -> Series:
    return batch.ratio(batch.repeated_characters[name], batch.characters)


for _name, _where in [
    *((f"top_{n}_gram", f"the commonest run of {n}") for n in range(2, 5)),
    *((f"duplicated_{n}_n_grams", f"repeated runs of {n}") for n in range(5, 11)),
]:
    _described = Metric(_name, "double", f"Share of characters in {_where} words.")
    METRICS[_described] = partial(_repeated_share, _name)


@metric("double", "Share of lines that end in terminal punctuation.")
def line_punct_ratio(batch: Batch) -> Series:
    return batch.ratio(batch.lines["punctuated"], batch.lines["filled"])


@metric("double", "Share of lines of at most 30 characters.")
def short_line_ratio(batch: Batch) -> Series:
    return batch.ratio(batch.lines["short"], batch.lines["filled"])


@metric("double", "Share of characters, newlines apart, in repeated lines.")
def char_dup_ratio(batch: Batch) -> Series:
    return batch.ratio(batch.lines["repeated_characters"], batch.characters - batch.newlines)


@metric("double", "Newlines per word.")
def list_ratio(batch: Batch) -> Series:
    return batch.ratio(batch.newlines, batch.word_count)


@metric("double", "Mean code points in a content word.")
def mean_word_length(batch: Batch) -> Series:
    return batch.ratio(batch.word_kinds["content_characters"], batch.word_kinds["content"])


@metric("double", "Hash signs per word.")
def hash_ratio(batch: Batch) -> Series:
    return batch.ratio(batch.signs["hash_signs"], batch.word_count)


@metric("double", "Ellipses per word.")
def ellipsis_ratio(batch: Batch) -> Series:
    return batch.ratio(batch.signs["ellipses"], batch.word_count)


@metric("double", "Share of lines that start with a bullet.")
def bullet_line_ratio(batch: Batch) -> Series:
    return batch.ratio(batch.lines["bulleted"], batch.all_lines)


@metric("double", "Share of lines that end in an ellipsis.")
def ellipsis_line_ratio(batch: Batch) -> Series:
    return batch.ratio(batch.lines["trailing_off"], batch.all_lines)


@metric("double", "Share of words with a letter.")
def alpha_word_ratio(batch: Batch) -> Series:
    return batch.ratio(batch.word_kinds["lettered"], batch.word_count)


@metric("bigint", "Letters, where a syllable or ideograph counts as three.", on_demand=True)
def letters(batch: Batch) -> Series:
    return batch.prose["letters"]


@metric("double", "Share of the text that is letters.", on_demand=True)
def letter_share(batch: Batch) -> Series:
    return batch.ratio(batch.prose["letters"], batch.prose["size"])


@metric("double", "Share of letters in sentences that read as prose.", on_demand=True)
def prose_share(batch: Batch) -> Series:
    return batch.ratio(batch.prose["prose_letters"], batch.prose["letters"])


@metric("double", "Share of letters in sentences that end in an ellipsis.", on_demand=True)
def trailing_share(batch: Batch) -> Series:
    return batch.ratio(batch.prose["trailing_letters"], batch.prose["letters"])


@metric("double", "Share of letters that are capitals.", on_demand=True)
def capital_share(batch: Batch) -> Series:
    return batch.ratio(batch.prose["capitals"], batch.prose["letters"])


@metric("double", "Share of letters in short lines that are no sentences.", on_demand=True)
def fragment_share(batch: Batch) -> Series:
    return batch.ratio(batch.prose["fragment_letters"], batch.prose["letters"])


@metric("double", "Share of the words' characters in repeated runs of 8.", on_demand=True)
def repeated_word_share(batch: Batch) -> Series:
    return batch.ratio(batch.repeated_words["repeated"], batch.repeated_words["all"])


@metric("double", "Share of the first 200 words that are distinct, if it has 100.", on_demand=True)
def word_variety(batch: Batch) -> Series:
    return batch.variety(200)


@metric("bigint", "Phrases of the Latin that fills unfinished pages.", on_demand=True)
def filler_phrases(batch: Batch) -> Series:
    return batch.text.str.count_matches("(?i)lorem ipsum dolor|consectetue?r adipisc")


@metric("double", "Share of samples from the text that are not in its language.", on_demand=True)
def foreign_share(batch: Batch) -> Series:
    return batch.foreign_shares()


def _junk_score(name: str, batch: Batch) -> Series:
    return batch.junk_scores[name]


for _name, _meaning in SCORES.items():
    _told = f"How likely it is {_meaning}, from 0 to 1. In `signals`, its site has a say too."
    METRICS[Metric(f"{_name}_score", "double", _told)] = partial(_junk_score, _name)
