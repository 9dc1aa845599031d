"""Which pages are opted out by their site's robots.txt or tdmrep.json. `stages/rights` works that out."""

import re
from pathlib import Path

from fineduck.base import code, storage
from fineduck.base.errors import FineduckError
from fineduck.config.places import Place
from fineduck.dbt import runner
from fineduck.extract.io import files
from fineduck.sources.source import SideFileSource
from fineduck.store.shards import catalog, side_files
from fineduck.store.workspace import Workspace

_CRAWLER = re.compile(r"\*|[\w-][\w. -]*(?:/[\w.]+)?", re.ASCII)
_NAMES_SITE_FILE = re.compile("robots|tdmrep", re.IGNORECASE)


def are_known(workspace: Workspace) -> bool:
    """Whether any site file has been read and applied."""
    return any(side_files.SITE_VERDICTS.folder(workspace).glob("*.parquet"))


def given_file(workspace: Workspace) -> Path:
    """It lists the stored files of each entry of the setting `robots`, which outlive their source."""
    return side_files.given_site_files(workspace) / "given.json"


def stored_files(workspace: Workspace) -> list[Path]:
    """Return the site files that apply: those of the inputs, and those read from `robots`."""
    record = given_file(workspace)
    given = storage.read_json(record)
    names = {name for place in workspace.settings.robots for name in given.get(place, ())}
    shards = catalog.live_shards(workspace, "crawl")
    ingested = side_files.INGESTED_SITE_FILES.stored(workspace, shards)
    return sorted([*map(record.with_name, names), *ingested])


def crawlers(workspace: Workspace) -> list[str]:
    names = [row["crawler"] for row in workspace.seeds.rows("ai_crawlers") if any(row.values())]
    for name in names:
        if not _CRAWLER.fullmatch(name or ""):
            raise FineduckError(
                f"{workspace.seeds.path('ai_crawlers')}: '{name or ''}' is no crawler's name. "
                "Give one in each row, as robots.txt spells it, such as GPTBot."
            )
    return names


def _require_site_file(place: Place) -> None:
    """A redirect counts only if it may lead to a site file, since every crawl has others."""
    # The readers of archives are slow to import, and a query needs none.
    from fineduck.extract.rights import site_sources

    first_problem = ""

    def pass_over(reason: str, where: str) -> None:
        nonlocal first_problem
        first_problem = first_problem or f" ({where}: {reason})"

    if not any(
        not file.is_redirect or _NAMES_SITE_FILE.search(address + file.text)
        for part in site_sources.parts(place.location)
        for address, _, file in part.read(pass_over)
    ):
        raise FineduckError(
            f"{files.printable(place)} holds no robots.txt or tdmrep.json{first_problem}. "
            f"{site_sources.LAYOUTS}"
        )


class SiteRules(SideFileSource):
    table, files = "site_verdicts", side_files.SITE_VERDICTS

    @staticmethod
    def check(workspace: Workspace) -> None:
        crawlers(workspace)
        given = storage.read_json(given_file(workspace))
        for place in workspace.settings.robots:
            if place not in given:
                _require_site_file(place)

    @staticmethod
    def version(workspace: Workspace) -> str | None:
        """Only a writer looks whether the sources in `robots` have changed, since they may be remote."""
        places, paths = workspace.settings.robots, stored_files(workspace)
        if not (places or paths):
            return None
        contents = [side_files.content_of(workspace.ledger, path) for path in paths]
        program = code.everything(), runner.version()
        return storage.fingerprint(places, contents, crawlers(workspace), program)
