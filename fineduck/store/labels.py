"""People's labels: `labels/<reviewer>.jsonl`, with a line for each text that the reviewer has seen.

Like the settings, they cannot be made again, so no repair or clean-up ever deletes them.
"""

import os
import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Literal

from filelock import FileLock
from pydantic import BaseModel, Field, NaiveDatetime, ValidationError

from fineduck.base import storage
from fineduck.base.errors import FineduckError
from fineduck.dbt import project
from fineduck.store import database
from fineduck.store.shards import identification
from fineduck.store.workspace import Workspace

Answer = Literal["keep", "drop", "wrong_language", "not_sure"]


class Label(BaseModel, frozen=True, strict=True):
    """The columns of the source `labels`. `identifier` and `extractor` gave the language and the text."""

    reviewer: str
    label: Answer
    labelled_at: NaiveDatetime
    text_hash: int = Field(ge=0, lt=2**64)
    language: str
    id: str
    is_drawn: bool | None
    identifier: str
    record: int | None = Field(None, ge=0, lt=2**64)
    extractor: str = ""


def files(workspace: Workspace) -> list[Path]:
    return sorted((workspace.folder / "labels").glob("[!.]*.jsonl"))


def read(workspace: Workspace) -> list[Label]:
    return [label for path in files(workspace) for label in read_file(path)]


def read_file(path: Path) -> list[Label]:
    found = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        try:
            if line.strip():
                found.append(Label.model_validate_json(line))
        except ValidationError:
            raise FineduckError(
                f"{path}, line {number} is no label. Mend or delete that line. A file of your own "
                "goes in by `fineduck review --import FILE`, from another folder."
            ) from None
    return found


def query(workspace: Workspace, unsaved: Iterable[Label] = ()) -> str:
    """The files are read when a query runs, so a client sees each label as it is given."""
    types = project.source_types("labels")
    stored = {name: types.get(name, "varchar") for name in Label.model_fields}
    rows = [tuple(label.model_dump(mode="json").values()) for label in unsaved]
    parts = [database.rows_query(stored, rows)] if rows else []
    if paths := ", ".join(map(database.glob_literal, files(workspace))):
        parts.append(
            f"from read_json([{paths}], format = 'newline_delimited', columns = {stored!r})"
        )
    if not parts:
        return database.empty_query(types)
    present = database.literal(identification.version_of(workspace))
    return (
        f"select * exclude (identifier, record, extractor), identifier <> {present} as predates_identifier, record "
        f"from ({' union all '.join(parts)})"
    )


def text_of(given: Iterable[Label]) -> str:
    return "".join(f"{each.model_dump_json()}\n" for each in given)


def store(
    workspace: Workspace, reviewer: str, given: Collection[Label], undone: Collection[int] = ()
) -> None:
    """Replace the reviewer's labels of these texts. They are on disk when this returns."""
    name = re.sub(r"[^a-z0-9]+", "-", reviewer.lower())[:40].strip("-") or "reviewer"
    path = workspace.folder / "labels" / f"{name}-{storage.fingerprint(reviewer)[:8]}.jsonl"
    path.parent.mkdir(exist_ok=True)
    replaced = {*undone, *(label.text_hash for label in given)}
    # A lock of its own, so that a review can go on while a build holds the workspace's.
    with FileLock(path.parent / ".lock"):
        left = [
            each
            for each in (read_file(path) if path.exists() else [])
            if each.text_hash not in replaced
        ]
        storage.write_text(path, text_of([*left, *given]))
        # Flushing the folder makes the rename survive a power cut.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
