"""The UT1 blocklist of Université Toulouse Capitole, for `--blocklist ut1`.

It changes daily and no earlier version can be fetched, so a workspace keeps the archive that it
first got. The user's cache holds the download, for further workspaces, and the unpacked files.
"""

import gzip
import io
import os
import tarfile
import zlib
from datetime import UTC, datetime
from pathlib import Path

import xxhash

from fineduck.base import storage
from fineduck.base.errors import FineduckError
from fineduck.base.messages import note
from fineduck.config.settings import UT1
from fineduck.extract import InputError
from fineduck.extract.io import files
from fineduck.store.workspace import Workspace
from fineduck.udfs.runtime.cache import cached, cached_folder

ADDRESS_VARIABLE = "FINEDUCK_UT1_URL"
ADDRESS = "https://dsi.ut-capitole.fr/blacklists/download/blacklists.tar.gz"
ARCHIVE = "ut1.tar.gz"
_ADULT = "**/adult/domains"
_OTHER_WAYS = f"{ADDRESS_VARIABLE} names a mirror, and --blocklist also takes an unpacked folder."


def is_named(workspace: Workspace) -> bool:
    return any(each.location == UT1 for each in workspace.settings.blocklist)


def folder(workspace: Workspace) -> Path:
    """Return the workspace's version of the list, unpacked."""
    saved = workspace.folder / ARCHIVE
    if saved.exists():
        return _unpacked(saved.read_bytes(), str(saved), "Restore it, or delete it for a new list.")
    archive = _downloaded(os.environ.get(ADDRESS_VARIABLE) or ADDRESS)
    root = _unpacked(archive, "the download", _OTHER_WAYS)
    if workspace.is_locked:
        with storage.replacing(saved) as temporary:
            temporary.write_bytes(archive)
        note(f"This workspace now uses the UT1 blocklist of {_date(root)}, saved as {saved}.")
    return root


def version(workspace: Workspace) -> tuple[str, str]:
    """Return what to call the list on a card, and its archive's checksum."""
    name = f"UT1 blocklist of {_date(folder(workspace))}, by Université Toulouse Capitole"
    return name, storage.checksum(workspace.folder / ARCHIVE)


def _date(root: Path) -> str:
    return f"{datetime.fromtimestamp(min(root.glob(_ADULT)).stat().st_mtime, UTC):%Y-%m-%d}"


def _downloaded(address: str) -> bytes:
    def download() -> bytes:
        note(f"Downloading the UT1 blocklist (CC BY-SA 4.0) from {files.printable(address)}.")
        try:
            size, _ = files.describe(address)
            with files.explained(address), files.open_file(address, size) as file:
                archive = file.read()
        except InputError as error:
            raise FineduckError(f"cannot get the UT1 blocklist: {error} {_OTHER_WAYS}") from None
        # Only an archive that unpacks is cached.
        _unpacked(archive, files.printable(address), f"Run again later. {_OTHER_WAYS}")
        return archive

    return cached("ut1", address, download)


def _unpacked(archive: bytes, name: str, remedy: str) -> Path:
    def unpack(target: Path) -> None:
        try:
            with gzip.open(io.BytesIO(archive)) as stream:
                with tarfile.open(fileobj=stream, mode="r|") as members:
                    members.extractall(target, filter="data")
                # gzip's checksum follows the end of the tar file.
                while stream.read(files.BUFFER):
                    pass
        except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError) as error:
            raise FineduckError(f"{name} is no sound UT1 archive ({error}). {remedy}") from None
        if not any(target.glob(_ADULT)):
            raise FineduckError(f"{name} is no UT1 archive: it lacks adult/domains. {remedy}")

    return cached_folder("unpacked-ut1", xxhash.xxh3_128_hexdigest(archive), unpack)
