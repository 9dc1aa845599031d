"""The answer of `fineduck tune`, and its wording."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from fineduck.base.messages import counted, some
from fineduck.base.text_tables import WIDTH, Figure, Lines, one_line, share, table

_SKEWED = "These labels do not look like a random draw, so the ranges are wider. `fineduck review` draws fairly."


@dataclass(frozen=True)
class Interval:
    """An estimate with its 90% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Figures:
    """Balanced accuracy is the mean of the other two."""

    good_kept: Interval
    junk_removed: Interval
    balanced_accuracy: Interval


@dataclass(frozen=True)
class TunedLanguage:
    """`kept_before` and `kept_after` are shares of its documents. `obstacle` says why it keeps the rules."""

    language: str
    labels: int
    kept_before: float | None
    kept_after: float | None
    obstacle: str | None


@dataclass(frozen=True)
class Flip:
    """A document without a label that the filter would treat otherwise. `rule` removes it now."""

    change: Literal["rescued", "removed"]
    id: str
    url: str | None
    language: str
    rule: str | None
    score: float
    excerpt: str


@dataclass(frozen=True)
class Agreement:
    reviewer: str
    other_reviewer: str
    texts: int
    agreement: float
    kappa: float | None


@dataclass(frozen=True)
class Lesson:
    """What the identifier would learn from a language's "wrong language" labels.

    `caught` counts the texts that it then tells from that language, in cross-validation. `filed_as`
    is their new language code, or None if there is an `obstacle`.
    """

    language: str
    texts: int
    caught: int
    filed_as: str | None
    obstacle: str | None


@dataclass(frozen=True)
class Tuning:
    """`before` is the recipe's rules and `after` the tuned filter; both are None with too few labels.

    `chance` is the probability that the filter is the better. `obstacle` says why it is not to be used.
    `tuned_before` lists the languages that had a saved filter already.
    """

    good_labels: int
    junk_labels: int
    chosen_labels: int
    languages: list[TunedLanguage]
    tuned_before: list[str]
    agreement: list[Agreement]
    lessons: list[Lesson]
    obstacle: str | None
    before: Figures | None = None
    after: Figures | None = None
    gain: Interval | None = None
    chance: float | None = None
    is_skewed: bool = False
    examples: tuple[Flip, ...] = ()
    is_saved: bool = False

    @property
    def is_better(self) -> bool:
        return self.obstacle is None

    def __repr__(self) -> str:
        return "\n".join(_lines(self))


def _range(found: Interval, form: str = ".1%") -> str:
    return f"{found.value:{form}} ({found.low:{form}} to {found.high:{form}})"


def _row(name: str, found: Figures) -> list[str]:
    return [
        name,
        _range(found.good_kept),
        _range(found.junk_removed),
        _range(found.balanced_accuracy, ".3f"),
    ]


def _lines(found: Tuning) -> Lines:
    total = counted(found.good_labels + found.junk_labels, "labelled text")
    line = f"{total}: {found.good_labels:,} kept and {found.junk_labels:,} dropped."
    if found.chosen_labels:
        line += f" The review chose {found.chosen_labels:,}, and the figures allow for that."
    yield f"{line}\n"
    if found.before and found.after and found.gain:
        yield from table(
            ["", "good kept", "junk removed", "balanced accuracy"],
            [_row("the recipe", found.before), _row("tuned", found.after)],
        )
        yield "\nCross-validated, with ranges that hold the true figure nine times in ten."
        if found.is_skewed:
            yield _SKEWED
        yield f"Tuning changes balanced accuracy by {_range(found.gain, '+.3f')}.\n"
    if found.is_better:
        chance = "over 99%" if (found.chance or 0) >= 0.99 else f"{found.chance or 0:.0%}"
        yield f"The tuned filter beats the recipe, with a chance of {chance}."
    else:
        yield f"These labels cannot show that a tuned filter beats the recipe: {found.obstacle}."
    if found.before or len(found.languages) > 1:
        yield from _languages(found)
    for lesson in found.lessons:
        taught = f"would learn them as {lesson.filed_as}, and then tells {lesson.caught} from {lesson.language}"
        outcome = f"is not taught them: {lesson.obstacle}" if lesson.obstacle else taught
        yield (
            f"\n{counted(lesson.texts, 'text')} of {lesson.language} had the wrong language. The identifier {outcome}."
        )
    yield from agreement_lines(found.agreement)
    for each in found.examples if found.is_better else ():
        verb = f"Rescued from {each.rule}" if each.rule else "Removed, though the rules keep it,"
        yield f"\n{verb} with a score of {each.score:.2f}: {one_line(each.url or each.id, 2000)}"
        yield f"  {one_line(each.excerpt, WIDTH - 2)}"


def _languages(found: Tuning) -> Lines:
    yield ""
    yield from table(
        ["language", "labels", "the recipe keeps", "tuned keeps", ""],
        [
            [
                each.language,
                each.labels,
                share(each.kept_before, 0),
                share(None if each.obstacle else each.kept_after, 0),
                f"stays with the recipe: {each.obstacle}" if each.obstacle else "",
            ]
            for each in found.languages
        ],
    )


def agreement_lines(pairs: Sequence[Agreement]) -> Lines:
    if not pairs:
        return
    yield ""
    yield from table(
        ["reviewer", "and", "texts in common", "agree on", "kappa"],
        [
            [
                each.reviewer,
                each.other_reviewer,
                each.texts,
                share(each.agreement, 0),
                Figure("" if each.kappa is None else f"{each.kappa:.2f}"),
            ]
            for each in pairs
        ],
    )


def closing_notes(found: Tuning, has_files: bool) -> Lines:
    """Tell a user of the command what was saved, or could be, and what became of earlier filters."""
    tuned = [each.language for each in found.languages if found.is_better and not each.obstacle]
    parts = [f"the filter for {some(tuned)}"] if tuned else []
    if any(each.filed_as for each in found.lessons):
        parts.append("the identifier's lesson")
    if found.is_saved:
        yield f"Saved {' and '.join(parts)}. The next `fineduck build` or `export` applies that."
    elif parts:
        yield f"Nothing was changed. Add --save to keep {' and '.join(parts)}."
    else:
        hint = " To let the file's labels decide their own documents, run `fineduck review --import FILE`."
        yield f"Nothing was changed.{hint if has_files else ''}"
    judged = {each.language for each in found.languages if found.is_saved and found.is_better}
    if gone := [each for each in found.tuned_before if each in judged]:
        yield f"The earlier filter of {some(gone)} is gone, with any change that you made to its thresholds."
    if left := [each for each in found.tuned_before if each not in judged]:
        yield (
            f"The filter that was saved earlier still applies to {some(left)}. To be rid of it, "
            "take tuned_model and its two thresholds out of fineduck.toml."
        )
