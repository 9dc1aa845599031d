"""Saves tables before an ingest, and removes their files when they are replaced or forgotten."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from fineduck.api.frames import files
from fineduck.api.frames.files import Saved
from fineduck.api.frames.reading import Frame, inputs_in
from fineduck.base import storage
from fineduck.base.errors import FineduckError, user_errors
from fineduck.base.messages import counted, note
from fineduck.stages.ingest import run as ingest
from fineduck.stages.ingest.inputs import Request
from fineduck.store import audit
from fineduck.store.executor import Executor
from fineduck.store.shards import packs
from fineduck.store.shards.catalog import Corpus
from fineduck.store.shards.method import Method
from fineduck.store.workspace import Workspace
from fineduck.workflows.build import look_ahead
from fineduck.workflows.pipeline import Pipeline


@contextmanager
def as_paths(
    pipeline: Pipeline, inputs: object, references: object, name: str | None
) -> Iterator[tuple[list[str], list[str]]]:
    """Yield the inputs and references, with a file for each table, for the block to ingest."""
    given: dict[Corpus, list[str | Frame]] = {
        "crawl": list(inputs_in(inputs)),
        "reference": list(inputs_in(references)),
    }
    paths = {key: [each for each in own if isinstance(each, str)] for key, own in given.items()}
    frames = [(key, each) for key, own in given.items() for each in own if isinstance(each, Frame)]
    if not frames:
        if name is not None:
            raise FineduckError("`name` is for a table in memory, and none is given. Leave it out.")
        yield paths["crawl"], paths["reference"]
        return

    name = None if name is None else files.checked_name(name)
    titles: dict[Saved, str] = {}
    with user_errors():
        workspace = pipeline.open(may_create=True)
        earlier = files.saved(workspace)
        try:
            with workspace.lock():
                for corpus, frame in frames:
                    each = _save(workspace, corpus, frame, name)
                    titles[each] = frame.title
                    paths[corpus].append(str(each.path(workspace)))
            with user_errors():
                yield paths["crawl"], paths["reference"]
        except FineduckError as error:
            raise _of_the_table(workspace, error, titles) from error.__cause__
        finally:
            files.remove_unused(workspace, titles.keys() - earlier)
        if name:
            _replace(pipeline, list(titles))
        else:
            _note_earlier(titles.keys() - earlier, set(earlier) - titles.keys())


def _save(workspace: Workspace, corpus: Corpus, frame: Frame, name: str | None) -> Saved:
    copy = workspace.scratch / "frame.parquet"
    new = Saved(corpus, name, files.digest_of(frame, copy))
    if name is None:
        same = (each for each in files.saved(workspace) if each._replace(name=None) == new)
        new = next(same, new)
    path = new.path(workspace)
    # A file that is left untouched is not read again.
    if not (path.exists() and storage.checksum(path) == storage.checksum(copy)):
        path.parent.mkdir(parents=True, exist_ok=True)
        storage.move_all({copy: path})
    return new


def _of_the_table(
    workspace: Workspace, error: FineduckError, titles: Mapping[Saved, str]
) -> FineduckError:
    """Reword an error in terms of the table and the settings, since the user gave no file or option."""
    message = error.args[0]
    for each, title in titles.items():
        path = str(each.path(workspace))
        message = message.replace(f"{path}, line ", f"{title}, row ").replace(path, title)
    # A remedy that is a command needs the path.
    if message == error.args[0] or "`fineduck forget" in message:
        return error
    message = re.sub(r"--(\w+)-column", r'settings={"columns": {"\1": NAME}}', message)
    return FineduckError(re.sub(r"--date-order (\w+)", r'settings={"date_order": "\1"}', message))


def _replace(pipeline: Pipeline, new: Sequence[Saved]) -> None:
    """Drop what had this name before, and these same rows where they came without one."""
    workspace = pipeline.open()
    # `max_files` may have left them unread.
    new = [each for each in new if each.path(workspace).exists()]
    old = [
        each
        for each in files.saved(workspace)
        if each not in new
        and any(each[:2] == own[:2] or each == own._replace(name=None) for own in new)
    ]
    if old:
        with pipeline.writing({}) as (workspace, executor):
            _forget(workspace, executor, [], old)
        # Of two tables that differ only in their other columns, one alone has been measured.
        pipeline.ingest(Request(), {})
        if any(each.name for each in old):
            note(f"This takes the place of what was ingested as '{new[0].name}' before.")


def _note_earlier(new: set[Saved], earlier: set[Saved]) -> None:
    corpora = {each.corpus for each in new}
    if others := sorted(each for each in earlier if not each.name and each.corpus in corpora):
        note(
            f"Added beside {counted(len(others), 'earlier table')}, such as {others[0].digest}. If "
            f'it takes that one\'s place, call forget("{others[0].digest}"). With name=, a table '
            "replaces the last of its name."
        )


def forget(pipeline: Pipeline, inputs: object) -> int:
    """A table is given as itself, by its name, or by its file's name or path."""
    given = list(inputs_in(inputs))
    with pipeline.writing({}) as (workspace, executor):
        held = files.saved(workspace)
        paths: list[str] = []
        tables: list[Saved] = []
        for each in given:
            if isinstance(each, Frame):
                digest = files.digest_of(each)
                if not (found := [own for own in held if own.digest == digest]):
                    raise FineduckError(
                        f"{each.title}, as it is now, is no input of this workspace. Give its name, "
                        "or its file as `fineduck inputs` lists it."
                    )
            elif not (found := [own for own in held if each.lower() in _names(workspace, own)]):
                paths.append(each)
            tables += found
        return _forget(workspace, executor, paths, tables)


def _names(workspace: Workspace, table: Saved) -> set[str | None]:
    path = table.path(workspace)
    return {table.name, table.digest, path.stem, path.name}


def _forget(
    workspace: Workspace, executor: Executor, paths: Sequence[str], tables: Sequence[Saved]
) -> int:
    used = files.used(workspace)
    read = [each for each in files.saved(workspace) if each.path(workspace) in used]
    count = ingest.forget(
        workspace, [*paths, *(str(each.path(workspace)) for each in tables if each in read)]
    )
    files.remove_unused(workspace, [*read, *tables])
    # The inputs that shared a pack with these are in a new one.
    if not (packs.are_measured(workspace) or audit.faults(workspace, ["documents"])):
        look_ahead(workspace, workspace.workers)
        ingest.measure(ingest.Planned(Method.of(workspace), [], []), executor)
    return count
