"""An export: write the languages whose tables or settings changed, then the card."""

import uuid
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path

from fineduck.base import code, hub, storage
from fineduck.base.errors import FineduckError
from fineduck.base.messages import counted, note, some
from fineduck.config import improvements, languages
from fineduck.config.seeds import ADULT_RULE
from fineduck.extract.io import files
from fineduck.sources import all as sources
from fineduck.sources import stamps
from fineduck.sources.source import selector
from fineduck.stages.export import counts, inspection, kept_columns, rights
from fineduck.stages.export.card import card, header, publisher
from fineduck.stages.export.configs import write_configs
from fineduck.stages.export.destination import Destination
from fineduck.stages.export.files import Part, write_part
from fineduck.stages.export.records import Records
from fineduck.store import audit, database, identity
from fineduck.store.audit import Fault
from fineduck.store.executor import Jobs, balanced
from fineduck.store.outputs import checks, mixes, paths
from fineduck.store.outputs.folder import CARD, Parts
from fineduck.store.queries import recipes, warehouse
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace

# A part is sorted and written by one job.
PART_DOCUMENTS = 5_000_000


def location(workspace: Workspace) -> str:
    output = workspace.settings.export.output
    return output.location.rstrip("/") if output else str(workspace.corpus)


def earlier_locations(workspace: Workspace) -> list[str]:
    return Records(workspace, location(workspace)).other_places()


def exported_languages(workspace: Workspace) -> list[str]:
    """Return the crawl's languages that are in the export, or all if it holds only others."""
    if not (parts := Destination(workspace, location(workspace)).manifest.parts):
        return []
    present = Shards(workspace).languages("crawl")
    return [each for each in present if each in parts] or present


def unsafe_languages(destination: Destination, names: Collection[str]) -> set[str]:
    """Return the exported languages that may hold what the user has excluded since, if only some are named."""
    if not names:
        return set()
    parts, shards = destination.manifest.parts, Shards(destination.workspace)
    wanted = sources.fingerprints(shards)
    return {
        language
        for language in parts.keys() & shards.languages("crawl")
        if parts[language].get("bars") != _exclusions(shards.workspace, language, wanted[language])
    }


def _exclusions(workspace: Workspace, language: str, stamp: Mapping[str, str]) -> str:
    """Return a fingerprint of the lists and settings that keep pages and personal data out."""
    settings = workspace.settings
    on = recipes.of(workspace)(language).improvements
    rights = [name in on for name in (improvements.OPTED_OUT, improvements.NO_OPEN_LICENCE)]
    lists = [
        stamp.get(selector(name)) for name in ("takedowns", "blocklist", "site_verdicts", "labels")
    ]
    adult = settings.thresholds_of(language).get(ADULT_RULE, "default")
    return storage.fingerprint(rights, adult, lists, settings.export.wider_masking)


def prove_settings(workspace: Workspace, take_over: bool = False) -> Destination:
    """Fail on an unusable destination, card, tokenizer or column before the setting is saved."""
    destination = Destination(workspace, location(workspace))
    if not take_over:
        destination.require_ours()
    publisher.read(workspace)
    if name := workspace.settings.export.subword_tokenizer:
        hub.subword_tokenizer(name.location)
    kept_columns.chosen(workspace)
    return destination


def faults(workspace: Workspace) -> list[Fault]:
    """Read every file of this workspace's export, if it has one."""
    destination = Destination(workspace, location(workspace))
    try:
        destination.require_ours()
    except FineduckError as error:
        note(f"Warning: {error}")
        return []
    destination.warn_of_strays()
    return sorted({fault for _, fault in inspection.faults(destination, lambda _: True)})


def verified_in(destination: Destination, names: Collection[str]) -> Callable[[str], bool]:
    """Return a test for the languages whose files an export reads back. Reading a bucket costs too much."""
    codes = {(languages.label_of(name, "Latn") or "")[:3] for name in names}
    is_local = not files.is_remote(destination.location)
    return lambda label: is_local and (not codes or "" in codes or label[:3] in codes)


def damaged_languages(destination: Destination, verify: Callable[[str], bool]) -> set[str]:
    """Return the languages that must be written again. Fail if the user has edited a file."""
    found = list(inspection.faults(destination, verify))
    if edited := [fault for _, fault in found if fault.problem == inspection.EDITED]:
        raise FineduckError(audit.described(edited))
    return {language for language, _ in found if language}


def _made_from(workspace: Workspace, present: Collection[str]) -> dict[str, str]:
    """Return a fingerprint of each language's tables, of the export's settings and files, and of the code."""
    # Where the export goes does not change its files, and nor does the spelling of a column.
    settings = dict(workspace.settings.export) | {"output": None, "keep_columns": None}
    columns, built = kept_columns.chosen(workspace), stamps.read(workspace)
    shared = identity.of_settings(workspace, settings), columns, code.everything()
    return {language: storage.fingerprint(built.get(language), shared) for language in present}


def export(
    workspace: Workspace,
    chosen: Collection[str],
    jobs: Jobs,
    damaged: Collection[str] = (),
    take_over: bool = False,
) -> list[str]:
    """Return the languages written. The caller holds the lock, and has built and tested them."""
    shards = Shards(workspace)
    made_from = _made_from(workspace, shards.languages("crawl"))
    # Checked again, since the build may have taken hours.
    destination = prove_settings(workspace, take_over)
    damaged = {*damaged, *damaged_languages(destination, lambda _: False)}
    destination.warn_of_strays()
    changed = [
        language
        for language in chosen
        if language in damaged
        or not destination.is_current(language, made_from[language], verify=False)
    ]
    (staged := workspace.scratch / uuid.uuid4().hex).mkdir()
    new = _write(shards, {each: made_from[each] for each in changed}, staged, jobs)

    # An export that is taken over keeps no language of the other workspace.
    is_ours = destination.manifest.workspace.get("id") in {None, destination.records.owner["id"]}
    old, staying = destination.manifest.parts, made_from if is_ours else chosen
    parts = {name: part for name, part in (old | new).items() if name in staying}
    # The old card stays until the new one replaces it, so an interruption loses no edit of the user's.
    kept = {name: part for name, part in old.items() if name in {CARD, *parts.keys() - new.keys()}}
    stated = publisher.read(workspace)
    generated = card(shards, parts, stated)
    written = inspection.edited_card(destination, generated, parts)
    stamp = storage.fingerprint(generated)
    is_card_current = destination.is_current(CARD, stamp, verify=True)
    if not is_card_current or destination.read(CARD) != written.encode():
        new[CARD] = {"stamp": stamp, "files": [CARD]}
        (staged / CARD).write_text(written, encoding="utf-8", newline="")
    destination.publish(kept, new, staged, {"generated": generated, "written": written})

    if changed:
        note(counts.masking_note(parts))
    checks.note_opt_outs(rights.kept_opt_outs(parts, chosen))
    _warn_of_outdated(shards, parts, made_from, chosen)
    is_different = any(old[each]["stamp"] != made_from[each] for each in old.keys() & changed)
    if is_different and mixes.were_written(workspace):
        note("A mix that was written before this change stays as it is. Run its command again.")
    if CARD in new:
        _note_gaps(parts, stated, written)
    if workspace.settings.export.rehydrate and changed:
        _note_flat_weights(shards, changed)
    return changed


def _warn_of_outdated(
    shards: Shards, parts: Parts, made_from: dict[str, str], chosen: Collection[str]
) -> None:
    others = sorted(parts.keys() - set(chosen))
    old = {each for each in others if parts[each]["stamp"] != made_from[each]}
    if old := old.union(stamps.outdated(shards, others).wanted if others else ()):
        note(
            f"Warning: the files of {some(sorted(old))} are older than the inputs and settings, and may "
            "hold pages that a newer crawl opts out. Run `fineduck export` without --language."
        )


def _note_gaps(parts: Parts, stated: publisher.Publisher, written: str) -> None:
    lacks = {
        ("licence", "--licence NAME"): "license" not in header.keys(written),
        ("takedown contact", "--contact ADDRESS"): not stated.contact,
    }
    if missing := [gap for gap, is_lacking in lacks.items() if is_lacking]:
        what, options = zip(*missing, strict=True)
        note(f"The card has no {' or '.join(what)}. To publish, export with {' '.join(options)}.")
    filled = [part for language, part in parts.items() if language in part["columns"]]
    if filled and not (header.has_all(parts) and all("counts" in part for part in filled)):
        note(
            "Warning: some languages are from an export with other settings, so the card cannot "
            "cover all of them. Run `fineduck export` without --language."
        )


def _note_flat_weights(shards: Shards, chosen: list[str]) -> None:
    with database.connect(shards.workspace) as connection:
        warehouse.attach(connection, shards, chosen, "from rehydration_weights")
        repeated = connection.execute("select language from rehydration_weights where weight > 1")
        flat = sorted(set(chosen) - {language for (language,) in repeated.fetchall()})
    if flat:
        note(f"--rehydrate repeats nothing in {some(flat)}, where every weight is 1.")


def _parts(shards: Shards, chosen: Collection[str], slots: int) -> Iterator[Part]:
    """A large language's parts depend on its shards alone, so any cluster writes the same files."""
    sizes = shards.sizes(chosen)
    small = {language: size for language, size in sizes.items() if size <= PART_DOCUMENTS}
    for language in sorted(sizes.keys() - small.keys()):
        partitions = shards.partitions([language], -(-sizes[language] // PART_DOCUMENTS))
        yield from (Part([language], each, number) for number, each in enumerate(partitions))
    groups = balanced(small, max(slots, -(-sum(small.values()) // PART_DOCUMENTS)))
    yield from (Part(group, shards.holding(group)) for group in groups)


def _write(shards: Shards, made_from: dict[str, str], staged: Path, jobs: Jobs) -> Parts:
    """Write these languages' files below `staged`, and return what the manifest holds of each."""
    if not (chosen := list(made_from)):
        return {}
    workspace = shards.workspace
    settings, built = workspace.settings.export, stamps.read(workspace)
    note(f"Exporting {counted(len(chosen), 'language')}.")
    kept_columns.note_renamed(workspace)
    new = rights.figures(shards, chosen)
    for language, own in new.items():
        own |= {
            "stamp": made_from[language],
            "bars": _exclusions(workspace, language, built[language]),
            "files": [],
            "columns": {},
            "types": {},
            "tokenizer": settings.subword_tokenizer and paths.published(settings.subword_tokenizer),
            "is_masked_widely": settings.wider_masking,
        }
    parts = _parts(shards, chosen, jobs.slots("core"))
    for written in jobs.map(write_part, shards, [("core", part) for part in parts]):
        for name, columns in written.columns.items():
            (staged / name).parent.mkdir(parents=True, exist_ok=True)
            (written.folder / name).rename(staged / name)
            subset = name.split("/")[1]
            own = new[subset[:8]]
            own["files"].append(name)
            own["columns"][subset] = columns
            own["types"] = {key: kind for key, kind in written.types.items() if key in columns}
        for subset, found in written.counts.items():
            groups, group = new[subset[:8]]["counts"], subset[9:] or "kept"
            groups[group] = dict(counts.total([groups.get(group, {}), found]))
    for name in write_configs(shards, chosen, staged) if settings.configs else []:
        new[Path(name).stem]["files"].append(name)
    for own in new.values():
        own["files"].sort()
    return new
