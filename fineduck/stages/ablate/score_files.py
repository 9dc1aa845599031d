"""Scores from elsewhere: plain tables, and the result files of lighteval and lm-evaluation-harness."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from fineduck.base.errors import FineduckError, suggestion
from fineduck.base.messages import note, some
from fineduck.extract.tables.rows import Row, read_rows
from fineduck.store.ablations import BITS_PER_BYTE, Scores, TaskFacts, category_of, is_loss

COLUMNS = ("model", "seed", "step", "task", "score")
# Of a task's metrics, the first of these that it has.
METRICS = (
    "acc_norm_token",
    "acc_norm_pmi",
    "acc_norm",
    "acc",
    "f1",
    "exact_match",
    "em",
    BITS_PER_BYTE,
    "qem",
    "pem",
    "pqem",
    "extractive_match",
    "normalized_mc_prob",
    "prob",
)
# lighteval adds the language, the part that must match, a normalization or parameters to a name.
_VARIANT = re.compile(
    r"(f1)_(?:[a-z]{3}|score_quasi)|(exact_match)_[a-z]{3}_(?:full|prefix|suffix)|(acc)_"
    r"|(normalized_mc_prob|prob)_(?:norm(?:_token|_pmi)?)?|(\w+):.*(?<!_stderr)"
)
_FACTS = [field.name for field in fields(TaskFacts)]
_GROUPED = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_RUN = re.compile(
    r"([^/]+?)[/_-]seed[-_=]?(\d+)[/_-](?:step|checkpoint)?[-_=]?(\d+)(?:/|\.json$)", re.IGNORECASE
)


def read_scores(locations: Sequence[str]) -> Scores:
    scores: Scores = {}
    for path in (Path(location).expanduser() for location in locations):
        if path.is_dir():
            # Both tools put the time into the name, so a later evaluation replaces an earlier one.
            found = sorted(path.rglob("results*.json"), key=lambda each: each.name)
            if not found:
                raise FineduckError(f"{path} holds no results*.json. Give a table's own path.")
            for file in found:
                scores |= _result_scores(file)
        elif path.suffix.lower() == ".json" and _results(path) is not None:
            scores |= _result_scores(path)
        else:
            _add_table(scores, path)
    if not scores:
        raise FineduckError(f"there is no score in {some(locations)}.")
    for (_, _, _, task), score in scores.items():
        if task == "aggregate":
            raise FineduckError("the task name 'aggregate' is taken. Leave its rows out.")
        if score < 0 or (score > 1 and not is_loss(task)):
            raise FineduckError(
                f"{task} has a score of {score:g}. Give shares from 0 to 1, or for a loss end the "
                f"task's name in {BITS_PER_BYTE}."
            )
    return scores


def _add_table(scores: Scores, path: Path) -> None:
    for number, row in read_rows(str(path), dict.fromkeys(COLUMNS, f"Give {', '.join(COLUMNS)}.")):
        place = f"{path}, line {number}"
        for column in COLUMNS:
            if not str("" if row.get(column) is None else row[column]).strip():
                raise FineduckError(f"{place} has no {column}. Give {', '.join(COLUMNS)}.")
        seed, step, score = (_number(place, row, column) for column in ("seed", "step", "score"))
        if not (seed.is_integer() and step.is_integer() and max(abs(seed), abs(step)) < 2**63):
            raise FineduckError(f"{place}: seed and step must be whole numbers.")
        key = (str(row["model"]).strip(), int(seed), int(step), str(row["task"]).strip())
        if scores.setdefault(key, score) != score:
            raise FineduckError(f"{place} gives {key} a second score. Keep one.")


def _number(place: str, row: Row, column: str) -> float:
    text = str(row[column]).strip()
    if column in {"seed", "step"} and _GROUPED.fullmatch(text):
        raise FineduckError(
            f"{place}: the {column} {text!r} may have thousands or decimals. Write just its digits."
        )
    # A spreadsheet may write a decimal comma, or a percentage.
    try:
        value = float(text.replace(",", ".").removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise FineduckError(f"{place}: the {column} {text[:40]!r} is no number. Mend it.")
    return value


def _results(path: Path) -> dict[str, Any] | None:
    try:
        whole = json.loads(path.read_bytes())
    except (ValueError, FileNotFoundError):
        return None
    return whole if isinstance(whole, dict) and isinstance(whole.get("results"), dict) else None


def _result_scores(path: Path) -> Scores:
    """The files do not say which run they are of, so their path must."""
    # The harness names a folder after the model's path, with `__` for each `/`.
    whole, runs = _results(path), _RUN.findall(path.absolute().as_posix().replace("__", "/"))
    if whole is None:
        raise FineduckError(f"{path} is no result file of lighteval or lm-evaluation-harness.")
    if not runs:
        raise FineduckError(
            f"cannot tell which run {path} is of. Put it below MODEL/seed-N/checkpoint-N/."
        )
    model, seed, step = runs[-1]
    return {(model, int(seed), int(step), task): score for task, score in _task_scores(path, whole)}


def _preferred(names: Iterable[str]) -> str | None:
    """A plain name goes before its variants, and a full match before a partial one."""
    ranked = []
    for name in names:
        variant = _VARIANT.fullmatch(name)
        kind = variant[variant.lastindex or 0] if variant else name
        if kind in METRICS:
            ranked.append((METRICS.index(kind), name))
    return min(ranked)[1] if ranked else None


def _task_scores(path: Path, whole: dict[str, Any]) -> Iterator[tuple[str, float]]:
    scores = {}
    for task, values in whole["results"].items():
        # The harness adds a filter's name to each metric, as in `acc,none`.
        listed = reversed(values.items()) if isinstance(values, dict) else ()
        metrics = {name.partition(",")[0]: value for name, value in listed}
        if metric := _preferred(metrics):
            scores[task] = (metric, _number(f"{path}, {task}", metrics, metric))
        elif any(isinstance(value, float) for value in metrics.values()) and task != "all":
            note(f"Warning: {path}: {task} is left out, as it has none of {', '.join(METRICS)}.")

    # A group stands for its parts, or a task with 57 subjects would count 58 times.
    parts = {"all"}
    for group in scores:
        parts.update((whole.get("group_subtasks") or {}).get(group, []))
        if ":_average" in group:
            prefix = group.partition("_average")[0]
            parts.update(task for task in scores if task.startswith(prefix) and task != group)
    for task, (metric, score) in scores.items():
        if task not in parts:
            # lighteval writes SUITE|TASK|SHOTS, or TASK|SHOTS.
            name = re.sub(r"^[^|]+\|(?=[^|]+\|\d)|:_average|\|0$", "", task)
            yield (f"{name}_{metric}" if metric == BITS_PER_BYTE else name), score


def with_baselines(
    facts: dict[str, TaskFacts], location: str | None, tasks: set[str]
) -> dict[str, TaskFacts]:
    """Return the facts, overridden by the user's table of task, baseline and category."""
    facts = dict(facts)
    rows = read_rows(str(Path(location).expanduser())) if location else []
    if location and not rows:
        raise FineduckError(f"{location} names no task. Give rows of task, baseline and category.")
    for number, row in rows:
        place, task = f"{location}, line {number}", str(row.get("task") or "").strip()
        if task not in tasks:
            raise FineduckError(f"{place}: there is no task {task!r}. {suggestion(task, tasks)}")
        if not row.keys() & _FACTS:
            raise FineduckError(f"{place} has none of {', '.join(_FACTS)}. Name the columns so.")
        filled = {name for name, value in row.items() if value is not None and str(value).strip()}
        given: dict[str, Any] = {
            name: _number(place, row, name) for name in filled & {"baseline", "min_signal_to_noise"}
        }
        if not is_loss(task) and not 0 <= given.get("baseline", 0) < 1:
            raise FineduckError(f"{place}: give the baseline as a share, from 0 to below 1.")
        if "category" in filled:
            given["category"] = category_of(row)
        facts[task] = replace(facts.get(task, TaskFacts()), **given)
    return facts
