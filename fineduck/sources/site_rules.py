"""What sites' own files say of the documents."""

from collections.abc import Collection

from fineduck.config import project
from fineduck.sources.source import Source, attach_view
from fineduck.workspace import database
from fineduck.workspace.database import Connection


class SiteRules(Source):
    def attach(self, connection: Connection, languages: Collection[str]) -> None:
        query = database.files_query([], project.source_types("site_verdicts"))
        attach_view(connection, "site_verdicts", query)
