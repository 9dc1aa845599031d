"""The multiple-choice tasks that the models are scored on."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from fineduck.base.errors import FineduckError
from fineduck.base.messages import note
from fineduck.extract.tables.rows import SUFFIX, Row, read_rows
from fineduck.sources.benchmarks import benchmark_items as items
from fineduck.sources.benchmarks.held_out import Screen
from fineduck.sources.benchmarks.indexing import index_of
from fineduck.stages.ablate.models import Question
from fineduck.store.ablations import TaskFacts, category_of, is_loss

PASSAGE = ("passage", "context", "paragraph", "article", "story", "premise")


@dataclass(frozen=True)
class Task:
    name: str
    facts: TaskFacts
    questions: list[Question]
    texts: list[items.Item]


def read_tasks(locations: Sequence[str]) -> list[Task]:
    named = items.find_files(Path(location).expanduser() for location in locations)
    tasks = [_task(SUFFIX.sub("", name), path) for name, path in named.items()]
    names = [task.name for task in tasks]
    for name in names:
        if name == "aggregate" or is_loss(name) or names.count(name) > 1:
            raise FineduckError(f"the task name '{name}' is taken. Rename the file.")
    return tasks


def _task(name: str, path: Path) -> Task:
    rows = read_rows(str(path))
    if not rows:
        raise FineduckError(f"the task {path} has no item. Give a file with an item a line.")
    placed = [(f"{path}, line {number}", row) for number, row in rows]
    readings = [_readings(*each) for each in placed]
    # If choices are numbers or letters, an answer may be a choice's text or its index. The other items decide.
    common = set.intersection(*map(set, readings))
    questions = [
        _question(*each, {found[kind] for kind in common or found})
        for each, found in zip(placed, readings, strict=True)
    ]
    # In some files `category` is each item's own subject, and then the task has none.
    categories = {category_of(row) for _, row in rows}
    facts = TaskFacts(
        baseline=fmean(1 / len(question.choices) for question in questions),
        category=categories.pop() if len(categories) == 1 else None,
    )
    return Task(name, facts, questions, [items.item_of(name, *row) for row in rows])


def _is_choice(value: object) -> bool:
    return isinstance(value, str | int | float) and bool(str(value).strip())


def _readings(place: str, row: Row) -> dict[str, int]:
    text, choices = items.field(row, items.QUESTION), items.field(row, items.CHOICES)
    is_listed = isinstance(choices, list) and len(choices) > 1
    if not (isinstance(text, str) and is_listed and all(map(_is_choice, choices))):
        raise FineduckError(
            f"{place} is no multiple-choice item. Write it like "
            '{"question": "The sky is", "choices": ["blue", "loud"], "answer": 0}.'
        )
    answer, readings = items.field(row, items.ANSWER), items.answer_readings(row, choices)
    if not readings:
        problem = (
            "there is no answer"
            if answer is None
            else f"the answer {str(answer)[:40]!r} names none of the {len(choices)} choices"
        )
        raise FineduckError(
            f"{place}: {problem}. Give its text, its letter, or its place counted from 0."
        )
    return readings


def _question(place: str, row: Row, answers: set[int]) -> Question:
    if len(answers) > 1:
        raise FineduckError(
            f"{place}: the answer {items.field(row, items.ANSWER)!r} is one choice's text and "
            "another's place. Write the choices in quotes, and the place as a bare number from 0."
        )
    text, choices = items.field(row, items.QUESTION), items.field(row, items.CHOICES)
    passage = items.field(row, PASSAGE)
    if isinstance(passage, str) and passage != text:
        text = f"{passage}\n{text}"
    text, *choices = (str(each).encode(errors="replace").decode() for each in [text, *choices])
    return Question(text, choices, answers.pop())


def screen(held_out: Sequence[str], tasks: Sequence[Task], words: int, folder: Path) -> Screen:
    """Return the screen for all evaluation text, and warn of items that it cannot find."""
    for task in tasks:
        if short := int((~index_of(task.texts, words)[1]).sum()):
            note(
                f"Warning: {short:,} of the {len(task.texts):,} items of {task.name} are under {words} "
                "words, so they cannot be kept out of the training text. Lower overlap_words."
            )
    return Screen.of(held_out, [item for task in tasks for item in task.texts], words, folder)
