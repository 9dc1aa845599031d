"""What `fineduck tune` finds."""

from dataclasses import dataclass
from typing import Literal

from fineduck.stages.teach.wording import tuning_lines


@dataclass(frozen=True)
class Interval:
    """An estimate, and the range that holds the true figure nine times in ten."""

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
    """What the identifier makes of a language's "wrong language" labels.

    `caught` counts those texts that it then files under `filed_as`, each tried without its own label.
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
        return "\n".join(tuning_lines(self))
