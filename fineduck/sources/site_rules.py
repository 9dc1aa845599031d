"""What sites' own files say of the documents: `signals/sites/`, with a file per shard.

`files/` has the robots.txt and tdmrep.json files, and `scan.json` what the verdicts were made from.
"""

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from fineduck.base import storage
from fineduck.base.errors import FineduckError
from fineduck.config.places import Place
from fineduck.dbt import project
from fineduck.extract.io import files
from fineduck.sources.source import Fingerprint, Source, attach_view, selector
from fineduck.store import database
from fineduck.store.database import Connection
from fineduck.store.workspace import Workspace

if TYPE_CHECKING:
    from fineduck.extract.rights.site_sources import Part

# Raise it when a change to the parsers changes what a file says of a page.
RULES_VERSION = 2
SEED, TABLE = "ai_crawlers", "site_verdicts"
_CRAWLER = re.compile(r"\*|[\w-][\w. -]*(?:/[\w.]+)?", re.ASCII)
_ON_THE_WAY = re.compile("robots|tdmrep", re.IGNORECASE)


def folder(workspace: Workspace) -> Path:
    return workspace.signals / "sites"


def scan_file(workspace: Workspace) -> Path:
    return folder(workspace) / "scan.json"


def are_known(workspace: Workspace) -> bool:
    """Whether any site file has been read."""
    return scan_file(workspace).exists()


def given_file(workspace: Workspace) -> Path:
    """It names the stored files of each path in the settings that has been read."""
    return folder(workspace) / "files" / "given.json"


def shard_file(workspace: Workspace, shard: str) -> Path:
    return folder(workspace) / f"{shard}.parquet"


def crawlers(workspace: Workspace) -> list[str]:
    names = [row["crawler"] for row in workspace.seeds.rows(SEED) if any(row.values())]
    path = workspace.seeds.path(SEED)
    for name in (name for name in names if not _CRAWLER.fullmatch(name or "")):
        raise FineduckError(
            f"{path}: '{name or ''}' is no crawler's name. Give one in each row, as robots.txt "
            "spells it, such as GPTBot."
        )
    return names


def settings_version(workspace: Workspace) -> str:
    listed = storage.checksum(workspace.seeds.path(SEED))
    return storage.fingerprint(RULES_VERSION, listed, workspace.settings.robots)


def parts_of(name: Place) -> list["Part"]:
    from fineduck.extract.rights import site_sources

    return site_sources.parts(name.location)


def _require_site_file(name: Place) -> None:
    from fineduck.extract.rights.site_sources import LAYOUTS

    passed: list[str] = []

    def pass_over(reason: str, place: str) -> None:
        passed[:] = passed or [f" ({place}: {reason})"]

    if not any(
        not file.is_redirect or _ON_THE_WAY.search(address + file.text)
        for part in parts_of(name)
        for address, _, file in part.read(pass_over)
    ):
        raise FineduckError(
            f"{files.printable(name)} holds no robots.txt or tdmrep.json{''.join(passed)}. {LAYOUTS}"
        )


class SiteRules(Source):
    @staticmethod
    def check(workspace: Workspace) -> None:
        crawlers(workspace)
        known = storage.read_json(given_file(workspace))
        for name in (name for name in workspace.settings.robots if name not in known):
            _require_site_file(name)

    def attach(self, connection: Connection, languages: Collection[str]) -> None:
        hashes = storage.read_json(scan_file(self.workspace)).get("shards", {})
        names = (shard.name for shard in self.shards.holding(languages))
        paths = [shard_file(self.workspace, name) for name in names if hashes.get(name)]
        types = project.source_types(TABLE)
        stored = database.files_query(paths, types)
        query = f"select {', '.join(types)} from ({stored}) where cause is not null"
        attach_view(connection, TABLE, query)

    def fingerprints(self, languages: Collection[str]) -> Iterator[Fingerprint]:
        """The given files are not looked at here, but by the next scan."""
        scan = storage.read_json(scan_file(self.workspace))
        hashes, shards = scan.get("shards", {}), self.shards.holding(None)
        is_due = bool(scan or self.workspace.settings.robots) and (
            scan.get("settings") != settings_version(self.workspace)
            or not set(scan["holders"]) <= {shard.name for shard in shards} <= hashes.keys()
        )
        of: dict[str, list[str]] = {}
        for shard in (shard for shard in shards if hashes.get(shard.name)):
            for language in self.shards.measured[shard]["languages"]:
                of.setdefault(language, []).append(hashes[shard.name])
        for language in languages:
            yield language, selector(TABLE), storage.fingerprint(is_due, of.get(language))
