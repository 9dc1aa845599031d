"""Labels from 0 to 5: a judge's, stored under `edu/labels/`, or those in a file."""

import json
import math
import os
import re
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from statistics import fmean

from filelock import FileLock, Timeout

from fineduck.base import storage
from fineduck.base.errors import FineduckError, suggestion
from fineduck.base.messages import counted, note
from fineduck.base.text_tables import Lines, table
from fineduck.config import languages
from fineduck.extract.tables.columns import plain_name
from fineduck.extract.tables.rows import read_rows
from fineduck.store.workspace import Workspace

TOP_SCORE = 5


@dataclass(frozen=True)
class Label:
    """One reply of a judge. `score` is None if it was unparsable."""

    doc_key: str
    language: str
    judge: str
    rubric: str
    score: int | None
    reply: str
    text: str
    labelled_by: str = "model"


@dataclass(frozen=True)
class Labelled:
    """Distinct texts with their labels. `languages` is empty where that is unknown."""

    texts: list[str]
    labels: list[float]
    origin: str
    languages: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, pairs: Iterable[tuple[str, float]], origin: str, languages: Iterable[str] = ()
    ) -> "Labelled":
        """A text with several labels gets their mean."""
        given = defaultdict(list)
        for text, label in pairs:
            given[text].append(label)
        return cls(list(given), list(map(fmean, given.values())), origin, tuple(sorted(languages)))


def score_table(counts: Counter[tuple[str, int | None]], with_unparsable: bool = False) -> Lines:
    """Return a row for each language, from the number of pages of each language and score."""
    columns: dict[str, int | None] = {str(score): score for score in range(TOP_SCORE + 1)}
    if with_unparsable:
        columns["unparsable"] = None
    labels = sorted({language for language, _ in counts})
    rows = [[label, *(counts[label, score] for score in columns.values())] for label in labels]
    return table(["language", *columns], rows)


def log_file(workspace: Workspace, judge: str, rubric: str) -> Path:
    name = re.sub(r"[^A-Za-z0-9]+", "-", judge).strip("-")[:80]
    return (
        workspace.folder / "edu" / "labels" / f"{name}-{storage.fingerprint(judge, rubric)}.jsonl"
    )


def read_log(path: Path) -> list[Label]:
    """Return each text's last label. A line without its newline was cut short by a crash."""
    found = {}
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if line.endswith(b"\n") and line.strip():
                try:
                    label = Label(**json.loads(line))
                    if label.score not in (None, *range(TOP_SCORE + 1)):
                        raise ValueError
                except (ValueError, TypeError):
                    raise FineduckError(
                        f"{path}, line {number} is no label. Delete that line."
                    ) from None
                found[label.text] = label
    return list(found.values())


@contextmanager
def appending(path: Path) -> Iterator[Callable[[Label], None]]:
    """Yield a thread-safe function that appends a label. Replies cost money, so each is flushed at once."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(path.with_name(f".{path.stem}.lock"), timeout=0).acquire()
    except Timeout:
        raise FineduckError("another command is asking this judge. Wait for it to end.") from None
    with held, path.open("a+b") as file:
        # Drop a last line that a crash cut short.
        file.seek(0)
        file.truncate(sum(len(line) for line in file if line.endswith(b"\n")))
        lock = threading.Lock()

        def append(label: Label) -> None:
            with lock:
                file.write(json.dumps(asdict(label)).encode() + b"\n")
                file.flush()
                os.fsync(file.fileno())

        yield append


def judged(workspace: Workspace, names: Collection[str] = ()) -> list[Label]:
    """Return the labels with a score in these languages, or all. A model counts as one judge per rubric."""
    paths = sorted(workspace.folder.glob("edu/labels/*.jsonl"))
    found = [label for path in paths for label in read_log(path) if label.score is not None]
    if not found:
        raise FineduckError("the workspace has no labels. Get some with `fineduck edu annotate`.")
    chosen = languages.choose(names, {label.language for label in found})
    rubrics = Counter(judge for judge, _ in {(label.judge, label.rubric) for label in found})
    return [
        label
        if rubrics[label.judge] == 1
        else replace(label, judge=f"{label.judge}#{label.rubric[:6]}")
        for label in found
        if label.language in chosen
    ]


def of_judges(workspace: Workspace, names: Collection[str], judges: Collection[str]) -> Labelled:
    found = judged(workspace, names)
    known = sorted({label.judge for label in found})
    for judge in judges:
        if judge not in known:
            raise FineduckError(f"no label is by '{judge}'. {suggestion(judge, known)}")
    used = [label for label in found if label.judge in (judges or known)]
    return Labelled.of(
        ((label.text, label.score or 0) for label in used),
        f"model-labelled by {', '.join(judges or known)}",
        {label.language for label in used},
    )


def of_file(path: str, text_column: str, label_column: str, top: float = TOP_SCORE) -> Labelled:
    """Read labels from 0 to `top`, true or false, or lists of votes, and scale them to 0 to 5."""
    needed = {
        text_column: "Name the right one with --text-column.",
        label_column: "Name the right one with --label-column.",
    }
    pairs, rows = [], [row for _, row in read_rows(path, needed)]
    for number, row in enumerate(rows, 1):
        text, value = row.get(plain_name(text_column)), row.get(plain_name(label_column))
        # A spreadsheet's empty cell is no label.
        cell = [] if value == "" else [value]
        votes = [each for each in (value if isinstance(value, list) else cell) if each is not None]
        scores = [_scaled(vote, top) for vote in votes]
        if not all(0 <= score <= TOP_SCORE for score in scores):
            raise FineduckError(
                f"{path}, row {number}: {label_column} is {str(value)[:40]!r}, not true, false or a "
                f"number from 0 to {top:g}. Mend it, or give the top of your scale with --top-label."
            )
        if not isinstance(text, str | None):
            raise FineduckError(
                f"{path}: {text_column} holds no text. Name the right --text-column."
            )
        if scores and text and text.strip():
            pairs.append((text, fmean(scores)))
    if len(pairs) < len(rows):
        note(f"Left out {counted(len(rows) - len(pairs), 'row')} without a text or a label.")
    return Labelled.of(pairs, f"labelled in {Path(path).name}, column {label_column}")


def _scaled(vote: object, top: float) -> float:
    if (word := str(vote).strip().lower()) in ("true", "false"):
        return TOP_SCORE if word == "true" else 0
    try:
        return float(word) / top * TOP_SCORE
    except ValueError:
        return math.nan
