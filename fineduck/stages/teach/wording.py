"""What `fineduck tune` found, written for people."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from fineduck.base.messages import counted
from fineduck.base.text_tables import WIDTH, Figure, Lines, one_line, table

if TYPE_CHECKING:
    from fineduck.stages.teach.results import Agreement, Figures, Interval, Tuning

_SKEWED = "These labels do not look like a random draw, so the ranges are wider. `fineduck review` draws fairly."


def _range(found: "Interval", form: str = ".1%") -> str:
    return f"{found.value:{form}} ({found.low:{form}} to {found.high:{form}})"


def _share(value: float | None) -> Figure:
    return Figure("" if value is None else f"{value:.0%}")


def _row(name: str, found: "Figures") -> list[str]:
    return [
        name,
        _range(found.good_kept),
        _range(found.junk_removed),
        _range(found.balanced_accuracy, ".3f"),
    ]


def tuning_lines(found: "Tuning") -> Lines:
    total = counted(found.good_labels + found.junk_labels, "labelled text")
    chosen = f" The review chose {found.chosen_labels:,}, and the figures allow for that."
    yield (
        f"{total}: {found.good_labels:,} kept and {found.junk_labels:,} dropped.{chosen * bool(found.chosen_labels)}\n"
    )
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
        chance = min(found.chance or 0, 0.99)
        yield (
            f"The tuned filter beats the recipe, with a chance of {'over ' * (chance == 0.99)}{chance:.0%}."
        )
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


def _languages(found: "Tuning") -> Lines:
    yield ""
    yield from table(
        ["language", "labels", "the recipe keeps", "tuned keeps", ""],
        [
            [
                each.language,
                each.labels,
                _share(each.kept_before),
                _share(None if each.obstacle else each.kept_after),
                f"stays with the recipe: {each.obstacle}" if each.obstacle else "",
            ]
            for each in found.languages
        ],
    )


def agreement_lines(pairs: Sequence["Agreement"]) -> Lines:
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
                _share(each.agreement),
                Figure("" if each.kappa is None else f"{each.kappa:.2f}"),
            ]
            for each in pairs
        ],
    )
