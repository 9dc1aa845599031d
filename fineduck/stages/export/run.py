"""An export: write the languages whose tables or settings changed, then the card."""

import uuid
from collections.abc import Callable, Collection, Iterator, Mapping
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

from fineduck.base import hub, storage
from fineduck.base.errors import FineduckError
from fineduck.base.messages import counted, note, some
from fineduck.config import improvements, languages
from fineduck.extract.io import files
from fineduck.sources import all as sources
from fineduck.sources import stamps
from fineduck.sources.source import selector
from fineduck.stages.export import counts, inspection, kept_columns, rights
from fineduck.stages.export.card import card, header, publisher
from fineduck.stages.export.configs import write_configs
from fineduck.stages.export.destination import CARD, Destination
from fineduck.stages.export.manifest import Manifest, Memory, Parts
from fineduck.store import audit, database
from fineduck.store.audit import Fault
from fineduck.store.executor import Jobs, balanced
from fineduck.store.outputs import mixes, paths, releasing
from fineduck.store.queries import recipes, warehouse
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace

if TYPE_CHECKING:
    from fineduck.stages.export.files import Part

# A part is sorted and written by one job.
PART_DOCUMENTS = 5_000_000
# Raise it when the same tables and settings give other rows, or other figures in the manifest.
LAYOUT = 3


def location(workspace: Workspace) -> str:
    output = workspace.settings.export.output
    return output.location.rstrip("/") if output else str(workspace.corpus)


def earlier_locations(workspace: Workspace) -> list[str]:
    return Memory(workspace, location(workspace)).other_places()


def exported_languages(workspace: Workspace) -> list[str]:
    """Return those of the crawl that are in this workspace's export, or all if it holds only others."""
    memory = Memory(workspace, location(workspace))
    is_there = files.is_remote(memory.place) or Path(memory.place).exists()
    if not is_there or not (parts := Destination(workspace, location(workspace)).manifest.parts):
        return []
    present = Shards(workspace).languages("crawl")
    return [each for each in present if each in parts] or present


def unsafe_languages(destination: Destination, names: Collection[str]) -> set[str]:
    """Return the exported languages, besides those named, that may hold what has been barred since."""
    if not names:
        return set()
    parts, shards = destination.manifest.parts, Shards(destination.workspace)
    wanted = sources.fingerprints(shards)
    return {
        language
        for language in parts.keys() & shards.languages("crawl")
        if parts[language].get("bars") != _bars(destination.workspace, language, wanted[language])
    }


def _bars(workspace: Workspace, language: str, stamp: Mapping[str, str]) -> str:
    """Return a fingerprint of all by which the user keeps pages and personal data out."""
    settings = workspace.settings
    on = recipes.of(workspace)(language).improvements
    rights = [name in on for name in (improvements.OPTED_OUT, improvements.NO_OPEN_LICENCE)]
    lists = [
        stamp.get(selector(name)) for name in ("takedowns", "blocklist", "site_verdicts", "labels")
    ]
    return storage.fingerprint(rights, lists, settings.export.wider_masking)


def prove_settings(workspace: Workspace, take_over: bool = False) -> Destination:
    """Fail on an unusable destination, card, tokenizer or column before it is remembered."""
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
    destination.point_out_strays()
    return sorted({fault for _, fault in inspection.faults(destination, lambda _: True)})


def verified_in(destination: Destination, names: Collection[str]) -> Callable[[str], bool]:
    """Return a test for the languages whose files an export reads back. A bucket's cost too much."""
    codes = {(languages.label_of(name, "Latn") or "")[:3] for name in names}
    is_local = not files.is_remote(destination.location)
    return lambda label: is_local and (not codes or "" in codes or label[:3] in codes)


def damaged_languages(destination: Destination, is_doubted: Callable[[str], bool]) -> set[str]:
    """Return those that must be written again, and refuse to write over the user's work."""
    found = list(inspection.faults(destination, is_doubted))
    if edited := [fault for _, fault in found if fault.problem == inspection.EDITED]:
        raise FineduckError(audit.described(edited))
    return {language for language, _ in found if language}


def export(
    workspace: Workspace,
    chosen: Collection[str],
    jobs: Jobs,
    damaged: Collection[str] = (),
    take_over: bool = False,
) -> list[str]:
    """Return the languages written. The caller holds the lock, and has built and tested them."""
    shards, built = Shards(workspace), stamps.read(workspace)
    present = shards.languages("crawl")
    settings, columns = workspace.settings.export, kept_columns.chosen(workspace)
    stamped = settings.model_dump(exclude={"output", "keep_columns"})
    shape = (stamped, columns, LAYOUT, metadata.version("fineduck"))
    current = {each: storage.fingerprint(built.get(each), shape) for each in present}
    wanted = {each: current[each] for each in chosen}
    # Looked at again, since the build may have taken hours.
    destination = prove_settings(workspace, take_over)
    damaged = {*damaged, *damaged_languages(destination, lambda _: False)}
    destination.point_out_strays()
    old = destination.manifest.parts
    changed = [
        language
        for language, stamp in wanted.items()
        if language in damaged or old.get(language, {}).get("stamp") != stamp
    ]

    staged = workspace.scratch / uuid.uuid4().hex
    staged.mkdir()
    new: Parts = {}
    if changed:
        note(f"Exporting {counted(len(changed), 'language')}.")
        kept_columns.note_renamed(workspace, columns)
        new = _write(shards, {language: wanted[language] for language in changed}, staged, jobs)
        for language, part in new.items():
            part["bars"] = _bars(workspace, language, built[language])

    # Of an export that is taken over, no language stays that was the other workspace's.
    is_theirs = destination.manifest.workspace.get("id") not in {
        None,
        destination.memory.identity["id"],
    }
    staying = wanted.keys() if is_theirs else present
    parts = {part: value for part, value in (old | new).items() if part in staying}
    stated = publisher.read(workspace)
    generated = card(shards, parts, stated)
    written = inspection.edited_card(destination, generated, Manifest(parts))
    own = {"stamp": storage.fingerprint(generated), "files": [CARD]}
    (staged / CARD).write_text(written, encoding="utf-8", newline="")
    recorded = destination.manifest.files.get(CARD, {}).get("checksum")
    is_in_place = CARD in destination.sizes and destination.checksum(CARD) == recorded
    if not (old.get(CARD) == own and is_in_place and recorded == storage.checksum(staged / CARD)):
        new[CARD] = own
    texts = {"generated": generated, "written": written}
    destination.replace(staged, new, old.keys() - {CARD, *staying}, texts)
    if changed:
        note(counts.masking_note(parts))
    _warn_of_rights(shards, parts, current, chosen)
    is_different = any(old[each].get("stamp") != wanted[each] for each in old.keys() & changed)
    if is_different and mixes.were_written(workspace):
        note("A mix that was written before this change stays as it is. Run its command again.")
    if CARD in new:
        _note_gaps(parts, stated, written)
    if settings.rehydrate and changed:
        _note_flat_weights(shards, changed)
    return changed


def _warn_of_rights(
    shards: Shards, parts: Parts, current: dict[str, str], chosen: Collection[str]
) -> None:
    releasing.note_opt_outs(rights.kept_opt_outs(parts, chosen))
    others = sorted(parts.keys() - set(chosen))
    old = {each for each in others if parts[each].get("stamp") != current[each]}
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


def _parts(shards: Shards, chosen: Collection[str], slots: int) -> Iterator["Part"]:
    """A large language's parts depend on its shards alone, so any cluster writes the same files."""
    from fineduck.stages.export.files import Part

    sizes = shards.sizes(chosen)
    small = {language: size for language, size in sizes.items() if size <= PART_DOCUMENTS}
    for language in sorted(sizes.keys() - small.keys()):
        hands = shards.dealt([language], -(-sizes[language] // PART_DOCUMENTS))
        yield from (Part([language], hand, number) for number, hand in enumerate(hands))
    groups = balanced(small, max(slots, -(-sum(small.values()) // PART_DOCUMENTS)))
    yield from (Part(group, shards.holding(group)) for group in groups)


def _write(shards: Shards, stamps_of: dict[str, str], staged: Path, jobs: Jobs) -> Parts:
    """Write these languages' files below `staged`, and return what the manifest holds of each."""
    from fineduck.stages.export.files import write_part

    settings, chosen = shards.workspace.settings, list(stamps_of)
    tokenizer = settings.export.subword_tokenizer
    new: Parts = {
        language: {
            **{"stamp": stamps_of[language], "files": [], "columns": {}, "types": {}, **figures},
            "tokenizer": tokenizer and paths.published(tokenizer),
            "is_masked_widely": settings.export.wider_masking,
        }
        for language, figures in rights.figures(shards, chosen).items()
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
    for name in write_configs(shards, chosen, staged) if settings.export.configs else []:
        new[Path(name).stem]["files"].append(name)
    for own in new.values():
        own["files"].sort()
    return new
