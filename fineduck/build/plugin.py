"""The dbt-duckdb plugin, which opens the workspace for dbt, however dbt was started."""

import atexit
from contextlib import ExitStack

from dbt.adapters.duckdb.plugins import BasePlugin
from dbt_common.exceptions import DbtRuntimeError

from fineduck.build import stamps, tables, warehouse
from fineduck.build.database import Connection
from fineduck.build.session import Session
from fineduck.build.shards import Shards
from fineduck.errors import FineduckError, user_errors
from fineduck.workspace import Workspace


class BareSession(Session):
    """The user picks what dbt runs, so `fineduck build` cannot count on it later."""

    def succeeded(self) -> bool:
        if self.staged:
            stamps.record(self.workspace, {language: {} for language in self.languages})
            tables.publish(self.workspace, self.staged, self.languages)
            warehouse.refresh(self.workspace)
        return True


class Plugin(BasePlugin):
    # Set by fineduck's own commands, which hold the lock already.
    session: Session | None = None

    def configure_connection(self, conn: Connection) -> None:
        try:
            with user_errors():
                Plugin.session = Plugin.session or _bare_session()
                Plugin.session.open(conn)
        except FineduckError as error:
            raise DbtRuntimeError(str(error)) from None


def _bare_session() -> Session:
    workspace = Workspace().require()
    held = ExitStack()
    atexit.register(held.close)
    held.enter_context(workspace.lock())
    shards = Shards(workspace)
    if not shards.is_complete:
        raise FineduckError("an ingest was cut short. Run `fineduck ingest` to finish it.")
    return BareSession(shards, shards.languages())
