"""Where things are in a workspace. This loads no library, for commands that must start at once."""

import os
import re
from pathlib import Path

from fineduck.base.errors import FineduckError

VARIABLE = "FINEDUCK_WORKSPACE"
_SIZE = re.compile(r"\d+(\.\d+)? ?[KMGT]i?B?", re.IGNORECASE)


class Layout:
    def __init__(
        self,
        folder: str | os.PathLike[str] | None = None,
        memory_limit: str | None = None,
        workers: int | None = None,
    ) -> None:
        self.folder = (
            Path(folder or os.environ.get(VARIABLE) or "workspace").expanduser().absolute()
        )
        if memory_limit and not _SIZE.fullmatch(memory_limit):
            raise FineduckError(
                f"--memory-limit {memory_limit} is no size. Write it like 4GB or 800MB."
            )
        self.memory_limit, self.workers = memory_limit, workers
        self.settings_file = self.folder / "fineduck.toml"
        self.documents = self.folder / "documents"
        self.signals = self.folder / "signals"
        self.tables = self.folder / "tables"
        self.models = self.folder / "models"
        self.warehouse = self.folder / "warehouse.duckdb"
        self.corpus = self.folder / "corpus"
        self.report = self.folder / "report.html"
        self.state = self.folder / ".state"
        self.scratch = self.state / "scratch"
        self.lock_file = self.state / "lock"
        self.is_locked = False
