"""An export's folder or bucket, whose manifest says which workspace it belongs to."""

from dataclasses import asdict, replace
from pathlib import Path

from fineduck.base.errors import FineduckError
from fineduck.base.messages import note
from fineduck.extract.io import files
from fineduck.extract.listing import is_hidden
from fineduck.stages.export.records import Records
from fineduck.store import ledger
from fineduck.store.migrations import exports
from fineduck.store.outputs.folder import CARD, INCOMPLETE, Manifest, OutputFolder, Parts
from fineduck.store.workspace import Workspace

MANIFEST = ".fineduck-export.json"


class Destination(OutputFolder):
    """If the manifest is lost or damaged, `manifest_problem` says so and the workspace's copy is used."""

    warning = (
        "An export to this folder is under way, or was interrupted, so files are missing.\n"
        "Do not use the corpus until `fineduck export` has ended and taken this file away.\n"
    )

    def __init__(self, workspace: Workspace, location: str) -> None:
        if files.is_http(location):
            raise FineduckError(
                f"{location} cannot be written to. Give a folder, or a URL such as s3://bucket/corpus."
            )
        super().__init__(workspace, location)
        self.records = Records(workspace, location)
        self.manifest_problem: str | None = None
        self._saved = self.read(MANIFEST) if MANIFEST in self.sizes else b""
        if stored := ledger.unsealed(self._saved) or exports.first_manifest(self._saved):
            self.manifest = Manifest(**stored)
        elif copy := self.records.manifest():
            self._recover(copy)
        elif MANIFEST in self.sizes:
            raise FineduckError(
                f"{self.name}/{MANIFEST} is damaged. Delete the old export, or use --output."
            )
        # The card as it was last `generated` and `written`, if this workspace knows that.
        self.card = self.records.card(self.manifest.parts.get(CARD, {}).get("stamp"))

    def _recover(self, copy: Manifest) -> None:
        """Another workspace may have written here since, so only parts that match count as ours."""

        def matches(name: str) -> bool:
            recorded = copy.files.get(name, {}).get("checksum")
            return name == CARD or name not in self.sizes or self.checksum(name) == recorded

        # An export that was deleted whole is not damaged.
        parts = copy.parts if copy.names() & self.sizes.keys() else {}
        if MANIFEST in self.sizes or parts:
            self.manifest_problem = ledger.ALTERED if MANIFEST in self.sizes else ledger.MISSING
        ours = {name: part for name, part in parts.items() if all(map(matches, part["files"]))}
        self.manifest = replace(copy, parts=ours, pending=[])

    def card_text(self) -> str:
        return self.read(CARD).decode("utf-8-sig", errors="replace") if CARD in self.sizes else ""

    def require_ours(self) -> None:
        theirs, ours = self.manifest.workspace, self.records.owner
        if not self.manifest.names():
            return
        if not theirs and (
            self.records.is_inside or exports.lists_our_inputs(self.workspace, self.card_text())
        ):
            return
        is_same = theirs.get("id") == ours["id"]
        if is_same and any(theirs[key] == ours[key] is not None for key in ("folder", "relative")):
            return
        folder = self.records.folder_of(theirs.get("folder"))
        if is_same:
            whose = f"{folder or 'a workspace elsewhere'}, and one of the two workspaces was moved or copied"
        elif theirs.get("folder") == ours["folder"]:
            whose = f"another workspace, which was also at {self.records.folder}"
        else:
            whose = f"another workspace, {folder}" if folder else "another workspace"
        raise FineduckError(
            f"{self.name} holds the export of {whose}. Export elsewhere with --output, or add "
            "--take-over to replace that export with this workspace's."
        )

    def warn_of_strays(self) -> None:
        """The card's file patterns may match a user's file that lies beside ours."""
        ours = self.manifest.names()
        folders = {name.rpartition("/")[0] for name in ours if name.startswith("data/")}
        for name in sorted(self.sizes.keys() - ours):
            if name == INCOMPLETE or (name.rpartition("/")[0] in folders and not is_hidden(name)):
                note(
                    f"Warning: fineduck did not write {self.name}/{name}, but a reader may "
                    "take it for part of the corpus."
                )

    def publish(self, kept: Parts, new: Parts, staged: Path, card: dict[str, str]) -> None:
        """Move the files of the `new` parts in from `staged`."""
        self.manifest.workspace, self.manifest.writer = self.records.owner, ledger.writer()
        with self.replacing(kept, new):
            # A subset's first file comes after its others, and the card last.
            for name in sorted(Manifest(new).names(), reverse=True):
                self.add(name, staged / name)
            self.card = card

    def save_manifest(self) -> None:
        self.records.save(self.manifest, self.card)
        text = ledger.sealed(asdict(self.manifest))
        if text.encode() != self._saved:
            self._put(self._staged(text), MANIFEST)
            self._saved = text.encode()
