"""The steps of an ingest, in order."""

from collections.abc import Sequence

from extract import files
from fineduck import blocklist, frozen, published
from fineduck.build import warehouse
from fineduck.errors import FineduckError
from fineduck.executor import Executor
from fineduck.export import run as export
from fineduck.ingest import catalog, identification, planning
from fineduck.ingest.inputs import Request
from fineduck.ingest.measuring import Measurer
from fineduck.messages import counted, note
from fineduck.workspace import Workspace
from udfs.identifiers.fasttext_header import read_header


def ingest(workspace: Workspace, request: Request, executor: Executor) -> None:
    """The caller holds the lock. Changed settings are saved only once they have proved usable."""
    to_extract, to_reuse = planning.plan(workspace, request)
    if not (
        to_extract or to_reuse or request.inputs or request.references or catalog.entries(workspace)
    ):
        raise FineduckError("there is nothing to ingest. Name at least one INPUT.")
    measurer = _prove_settings(workspace, will_measure=bool(to_extract))
    if workspace.settings.export != Workspace(workspace.folder).settings.export:
        export.prove_settings(workspace)
    workspace.save_settings()

    for entry in to_reuse:
        catalog.save(workspace, entry, finished=True)
    for corpus in ("crawl", "reference"):
        if entries := [entry for entry in to_extract if entry.corpus == corpus]:
            note(
                f"Reading {counted(len(entries), 'input' if corpus == 'crawl' else 'reference input')}."
            )
            executor.extract(workspace, planning.extraction_plan(workspace, corpus), entries)
    _measure_outdated(measurer, executor)
    _tidy(workspace)


def bring_up_to_date(workspace: Workspace, executor: Executor) -> None:
    """Do what the settings outdate and needs no input read again."""
    entries = catalog.entries(workspace).values()
    wanted = {
        corpus: planning.extraction_settings(workspace, corpus) for corpus in ("crawl", "reference")
    }
    for entry in entries:
        if not planning.was_extracted_as(entry, wanted[entry.corpus], ignoring="blocklist"):
            raise FineduckError(
                f"{entry.name} was read under other settings. Run `fineduck ingest` to read it again."
            )
        if workspace.settings.lid == "input":
            planning.require_labels(entry, entry.has_labels or not entry.shards)
    for entry in catalog.entries(workspace, finished=False).values():
        note(
            f"Warning: {entry.name} was only partly read and is left out. Ingest it again to go on."
        )
    measurer = _prove_settings(workspace, will_measure=False)
    workspace.save_settings()
    _measure_outdated(measurer, executor)


def forget(workspace: Workspace, names: Sequence[str]) -> int:
    """Drop the inputs at or below these paths, and return how many there were."""
    found = []
    for name in names:
        location = files.canonical(name).rstrip("/")
        matching = [
            (entry, finished)
            for finished in (True, False)
            for entry in catalog.entries(workspace, finished).values()
            if f"{entry.location}/".startswith(f"{location}/")
            or name in {entry.name, entry.options.get("dump")}
        ]
        if not matching:
            raise FineduckError(
                f"{name} is no input of this workspace. `fineduck inputs` lists them."
            )
        found += matching
    for entry, finished in found:
        catalog.drop(workspace, entry, finished)
    _tidy(workspace)
    return len({entry.key for entry, _ in found})


def _prove_settings(workspace: Workspace, will_measure: bool) -> Measurer:
    settings = workspace.settings
    blocklist.compiled(workspace)
    frozen.applied(workspace)
    if settings.decontaminate:
        from fineduck.decontaminate import scanning

        scanning.compiled(workspace)
    if settings.published:
        published.folder(settings.published)
    measurer = Measurer.of(workspace)
    for language, tokenizer in measurer.tokenizer_of.overrides.items():
        measurer.tokenizer_of.require_installed(language, tokenizer)
    if measurer.outdated() or will_measure:
        model = identification.model_of(settings.lid)
        if model not in identification.NAMED:
            read_header(model)
    return measurer


def _measure_outdated(measurer: Measurer, executor: Executor) -> None:
    if shards := measurer.outdated():
        if measurer.workspace.settings.lid == "builtin":
            note(identification.BUILTIN_NOTE)
        found = executor.measure(measurer, shards)
        if hint := measurer.tokenizer_of.missing_extras(found):
            note(hint)


def _tidy(workspace: Workspace) -> None:
    warehouse.refresh(workspace)
    catalog.remove_unused_shards(workspace)
