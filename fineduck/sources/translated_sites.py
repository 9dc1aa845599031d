"""The sites that publish one page in dozens of languages. A model sees only the languages being built."""

from collections.abc import Collection

from fineduck.base import code, storage
from fineduck.base.sql_files import SqlFiles
from fineduck.dbt import runner
from fineduck.sources.packaged import attach_seed
from fineduck.sources.source import Rows, Source
from fineduck.store import database
from fineduck.udfs.runtime.cache import cached

LEAST_LANGUAGES = 20
_SQL = SqlFiles(__file__)


class TranslatedSites(Source):
    def rows(self, languages: Collection[str]) -> dict[str, Rows]:
        found: Rows = []
        if len(self.shards.languages("crawl")) >= LEAST_LANGUAGES:
            # Every query asks whether the tables are current, and must not read all addresses to learn it.
            shards = [
                (each.name, self.shards.measured[each]["method"])
                for each in self.shards.holding(None)
            ]
            made_from = storage.fingerprint(shards), runner.version(), code.of("sources")
            found = cached("translated-sites", made_from, self._find)
        wanted = set(languages)
        return {"translated_sites": [row for row in found if row[0] in wanted]}

    def _find(self) -> Rows:
        with database.connect(self.workspace) as connection:
            database.create_views(connection, {"pages": self.shards.views()["workspace.signals"]})
            database.create_macros(connection, "site_of", "page_address")
            database.set_variables(connection, least_languages=LEAST_LANGUAGES)
            attach_seed(connection, self.workspace, "language_codes")
            return list(connection.execute(_SQL["translated_sites"]).fetchall())
