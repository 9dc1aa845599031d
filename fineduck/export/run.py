"""An export: write the languages whose tables or settings changed, then the card."""

import uuid
from collections.abc import Collection, Iterator
from importlib import metadata
from pathlib import Path
from typing import Any

from extract import files
from fineduck.base import hub, storage
from fineduck.base.messages import counted, note, some
from fineduck.config import languages
from fineduck.export.card import card
from fineduck.export.configs import write_configs
from fineduck.export.destination import Destination
from fineduck.export.files import Part, write_part
from fineduck.sources import stamps
from fineduck.workspace import query
from fineduck.workspace.executor import Jobs, balanced
from fineduck.workspace.folder import Workspace
from fineduck.workspace.shards import Shards

CARD = "README.md"
# A part is sorted and written by one job.
PART_DOCUMENTS = 5_000_000


def location(workspace: Workspace) -> str:
    output = workspace.settings.export.output
    if output and files.is_remote(output):
        return output.rstrip("/")
    return str(workspace.folder / Path(output).expanduser() if output else workspace.corpus)


def prove_settings(workspace: Workspace) -> None:
    """Fail on an unusable destination or tokenizer before it is remembered."""
    Destination(location(workspace))
    if name := workspace.settings.export.subword_tokenizer:
        hub.subword_tokenizer(name)


def export(workspace: Workspace, names: Collection[str], jobs: Jobs) -> list[str]:
    """Return the languages written. The caller holds the lock, and has built and tested them."""
    shards, built = Shards(workspace), stamps.read(workspace)
    present = shards.languages("crawl")
    settings = workspace.settings.export
    shape = (settings.model_dump(exclude={"output"}), metadata.version("fineduck"))
    wanted = {
        language: storage.fingerprint(built.get(language), shape)
        for language in languages.choose(names, present)
    }
    destination = Destination(location(workspace))
    changed = [
        language for language, stamp in wanted.items() if not destination.has(language, stamp)
    ]

    staged = workspace.scratch / uuid.uuid4().hex
    staged.mkdir()
    new: dict[str, dict[str, Any]] = {
        language: {"stamp": wanted[language], "files": [], "columns": {}} for language in changed
    }
    if changed:
        note(f"Exporting {counted(len(changed), 'language')}.")
        for name, columns in _write(shards, changed, staged, jobs):
            subset = name.split("/")[1]
            new[subset[:8]]["files"].append(name)
            new[subset[:8]]["columns"][subset] = columns
        for name in write_configs(shards, changed, staged) if settings.configs else []:
            new[Path(name).stem]["files"].append(name)

    dropped = destination.parts.keys() - {CARD, *present}
    parts = {part: value for part, value in (destination.parts | new).items() if part in present}
    text = card(shards, parts)
    if not destination.has(CARD, storage.fingerprint(text)):
        (staged / CARD).write_text(text, encoding="utf-8")
        new[CARD] = {"stamp": storage.fingerprint(text), "files": [CARD]}
    destination.replace(staged, new, dropped)
    if settings.rehydrate:
        _note_flat_weights(workspace, changed)
    return changed


def _note_flat_weights(workspace: Workspace, chosen: list[str]) -> None:
    with query.connect(workspace) as connection:
        repeated = connection.execute("select language from rehydration_weights where weight > 1")
        flat = sorted(set(chosen) - {language for (language,) in repeated.fetchall()})
    if flat:
        note(f"--rehydrate repeats nothing in {some(flat)}, where every weight is 1.")


def _parts(shards: Shards, chosen: Collection[str], slots: int) -> Iterator[Part]:
    """A large language's parts depend on its shards alone, so any cluster writes the same files."""
    sizes = shards.sizes(chosen)
    small = {language: size for language, size in sizes.items() if size <= PART_DOCUMENTS}
    for language in sorted(sizes.keys() - small.keys()):
        hands = shards.dealt([language], -(-sizes[language] // PART_DOCUMENTS))
        yield from (Part([language], hand, number) for number, hand in enumerate(hands))
    yield from (Part(group, shards.holding(group)) for group in balanced(small, slots))


def _write(
    shards: Shards, chosen: Collection[str], staged: Path, jobs: Jobs
) -> list[tuple[str, list[str]]]:
    """Write the data files below `staged`, and return the path and columns of each."""
    parts = _parts(shards, chosen, jobs.slots("core"))
    found: dict[str, list[str]] = {}
    for folder, written in jobs.map(write_part, shards, [("core", part) for part in parts]):
        for name in written:
            (staged / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).rename(staged / name)
        found |= written
    return sorted(found.items())
