"""Compares an export with its manifest, and tells damage from the user's own changes."""

import gzip
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress

from fineduck.base import storage
from fineduck.base.errors import FineduckError
from fineduck.stages.export.card import edits, header
from fineduck.stages.export.card.publisher import NO_TEXT
from fineduck.stages.export.destination import MANIFEST, Destination
from fineduck.store import ledger
from fineduck.store.audit import Fault
from fineduck.store.outputs.folder import CARD, INCOMPLETE, Manifest, Parts

EDITED = "is not the file that fineduck wrote, and may be your own work"
_CUT = "has been cut short"
_INTERRUPTED = "marks an export that was interrupted"
_MOVE = "Move it elsewhere or delete it, and run `fineduck export`."


def faults(
    destination: Destination, verify: Callable[[str], bool]
) -> Iterator[tuple[str | None, Fault]]:
    """Yield each fault with its language, if it has one. Only languages to `verify` are read whole."""

    def fault(name: str, problem: str) -> Fault:
        remedy = [_MOVE] if problem == EDITED else []
        return Fault(f"{destination.name}/{name}", "export", problem, *remedy)

    if destination.manifest_problem:
        yield None, fault(MANIFEST, destination.manifest_problem)
    for part, content in destination.manifest.parts.items():
        if content["stamp"] is None:
            yield part, fault(INCOMPLETE, _INTERRUPTED)
        elif part == CARD:
            if problem := _card_problem(destination):
                yield None, fault(CARD, problem)
        else:
            problems = (
                (name, _problem(destination, name, verify(part))) for name in content["files"]
            )
            yield from ((part, fault(name, problem)) for name, problem in problems if problem)
    if destination.manifest.pending:
        yield None, fault(INCOMPLETE, _INTERRUPTED)


def _problem(destination: Destination, name: str, verify: bool) -> str | None:
    is_data = name.startswith("data/")
    problem = destination.problem(name, verify or not is_data)
    if not problem:
        # A manifest of format 1 has no sizes to compare with.
        is_unrecorded = is_data and name not in destination.manifest.files
        return _CUT if is_unrecorded and not _is_whole(destination, name) else None
    # A data file that was written anew would hardly have the same size.
    is_damaged = problem == ledger.MISSING or (is_data and problem == ledger.ALTERED)
    return problem if is_damaged or not _is_whole(destination, name) else EDITED


def _is_whole(destination: Destination, name: str) -> bool:
    """Whether the file ends properly. If so, it was probably edited and not damaged."""
    with destination.open(name) as file, suppress(EOFError, zlib.error, gzip.BadGzipFile):
        if name.endswith(".parquet"):
            file.seek(max(4, destination.sizes[name] - 4))
            return file.read() == b"PAR1"
        if name.endswith(".gz"):
            return gzip.GzipFile(fileobj=file).seek(0, 2) > 0
        text = file.read().decode(errors="replace")
        return text.endswith("\n") and not NO_TEXT.search(text)
    return False


def _is_damaged(text: str, written: str) -> bool:
    """A user may delete the card's last sections, but would not cut it within a line or the header."""
    is_start = len(text.rstrip()) < len(written.rstrip()) and written.startswith(text)
    is_between_lines = text.endswith("\n") or written[len(text) :].startswith("\n")
    return (is_start and not (is_between_lines and "\n---\n" in text)) or "\0" in text


def _card_problem(destination: Destination) -> str | None:
    if CARD not in destination.sizes:
        return ledger.MISSING
    text, written = destination.card_text(), destination.card.get("written", "")
    if _is_damaged(text, written):
        return ledger.ALTERED if "\0" in text else _CUT
    is_same_size = destination.sizes[CARD] == len(written.encode())
    return ledger.ALTERED if is_same_size and text != written else None


def edited_card(destination: Destination, generated: str, parts: Parts) -> str:
    """Return the new card, with whatever the user has changed in the old one."""
    if CARD not in destination.sizes or CARD not in destination.manifest.parts:
        return generated
    text, known = destination.card_text(), destination.card
    if known and _is_damaged(text, known["written"]):
        text = known["written"]
    if text == generated or storage.fingerprint(text) == destination.manifest.parts[CARD]["stamp"]:
        return generated
    try:
        if NO_TEXT.search(text.replace("\ufffd", "", known.get("written", "").count("\ufffd"))):
            obstacle = "is no longer UTF-8 text"
        elif not known:
            obstacle = "has been edited, and this workspace does not know what it said before"
        else:
            card = edits.merged(known["generated"], text, generated)
            unlisted = header.unlisted(card, Manifest(parts).names())
            if repeated := header.repeated_key(card):
                raise FineduckError(
                    f"{destination.name}/{CARD} has been edited to give `{repeated}`, which the "
                    "export now gives too. Take that out of its header, and export again."
                )
            if not unlisted:
                return card
            obstacle = f"has been edited so that it does not list {unlisted[0]}"
    except edits.ConflictError as line:
        obstacle = f"has been edited where the export must change it, at {str(line)[:60]!r}"
    raise FineduckError(
        f"{destination.name}/{CARD} {obstacle}. Move it elsewhere and export again. Then copy your "
        "text into the new card, outside its tables, where later exports keep it."
    )
