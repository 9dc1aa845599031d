"""One dbt invocation: what it sees, and where it writes."""

import json
import shutil
import uuid
from collections.abc import Collection
from pathlib import Path

from fineduck import languages
from fineduck.build import band_parts, database, sources, tables
from fineduck.build.database import Connection
from fineduck.build.shards import Shards
from fineduck.executor import InTurn, Jobs


class Session:
    """Models write to scratch folders, which `staged` lists for the caller to publish."""

    def __init__(self, shards: Shards, selected: Collection[str], jobs: Jobs | None = None) -> None:
        self.shards, self.workspace = shards, shards.workspace
        self.languages = sorted(selected)
        self.folder = self.workspace.scratch / uuid.uuid4().hex
        self.folder.mkdir()
        self.staged: dict[str, Path] = {}
        self._jobs = jobs or InTurn()

    def open(self, connection: Connection) -> None:
        self._connection = connection.cursor()
        database.configure(connection, self.workspace)
        connection.execute("set preserve_insertion_order = false")
        database.register_functions(connection, self.workspace)
        self._attach()
        # The macros under `macros/build/` call these.
        steps = (
            self.select_languages,
            self.run_in_parts,
            self.begin_model,
            self.end_model,
            self.succeeded,
        )
        for step in steps:
            connection.create_function(f"fineduck_{step.__name__}", step, side_effects=True)

    def _attach(self) -> None:
        sources.attach(self._connection, self.shards, self.languages)
        tables.attach(self._connection, self.workspace, self.languages)

    def select_languages(self, names: str) -> bool:
        """`names` is the JSON of dbt's `language` variable: a name or a list of them."""
        value = json.loads(names)
        listed = value if isinstance(value, list) else str(value).split(",")
        self.languages = languages.choose(
            [str(name).strip() for name in listed], self.shards.languages()
        )
        self._attach()
        return True

    def run_in_parts(self, model: str) -> str:
        """Return a query for the rows of a band join that has run in parts, or '' if it has one."""
        parts = band_parts.count(self.shards, self.languages)
        if parts == 1:
            return ""
        folder = self.folder / f"{model}.parts"
        split = band_parts.Split(model, self.languages, dict(self.staged), parts, folder)
        return split.edges(self.shards, self._jobs)

    def begin_model(self, model: str) -> str:
        """Return the folder that DuckDB is to fill with the model's partitions."""
        return str(self.folder / f"{model}.raw")

    def end_model(self, model: str) -> str:
        """Leave one file per language, and return a query for their rows."""
        raw, folder = Path(self.begin_model(model)), self.folder / model
        folder.mkdir()
        if raw.is_file():
            raw.rename(folder / tables.WHOLE_FILE)
        for partition in raw.glob("language=*"):
            target = folder / f"{partition.name.removeprefix('language=')}.parquet"
            first, *others = parts = sorted(partition.iterdir())
            if others:
                self._copy(database.files_query(parts, {}), target)
            else:
                first.rename(target)
        for spent in (raw, raw.with_suffix(".parts")):
            shutil.rmtree(spent, ignore_errors=True)
        self._copy(database.empty_query(tables.column_types(model)), folder / tables.SCHEMA_FILE)
        self.staged[model] = folder
        return database.files_query(tables.partitions(folder), {})

    def _copy(self, query: str, target: Path) -> None:
        self._connection.execute(f"copy ({query}) to {database.literal(target)} (format parquet)")

    def succeeded(self) -> bool:
        """Called once every model and test has passed."""
        return True
