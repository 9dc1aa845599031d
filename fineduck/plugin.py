"""The dbt-duckdb plugin, which opens the workspace for dbt, however dbt was started."""

import atexit
from contextlib import ExitStack

from dbt.adapters.duckdb.plugins import BasePlugin
from dbt_common.exceptions import DbtRuntimeError

from fineduck.base.errors import FineduckError, user_errors
from fineduck.stages.build.session import Session
from fineduck.store.database import Connection
from fineduck.workflows.dbt import bare_session
from fineduck.workflows.pipeline import Pipeline


class Plugin(BasePlugin):
    def configure_connection(self, conn: Connection) -> None:
        try:
            with user_errors():
                # fineduck's own commands hold the lock already.
                if not Session.current:
                    held = ExitStack()
                    atexit.register(held.close)
                    Session.current = held.enter_context(bare_session(Pipeline()))
                Session.current.open(conn)
        except FineduckError as error:
            raise DbtRuntimeError(str(error)) from None
