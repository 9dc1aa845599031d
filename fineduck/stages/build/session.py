"""One dbt invocation: what it sees, and where it writes."""

import json
import shutil
import threading
import uuid
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar, cast

from fineduck.base.errors import FineduckError
from fineduck.config import languages
from fineduck.dbt import project
from fineduck.dbt.project import Node
from fineduck.sources import all as sources
from fineduck.sources import stamps
from fineduck.stages.build import band_parts, own_run
from fineduck.store import database, own_models, tables
from fineduck.store.database import Connection
from fineduck.store.executor import InTurn, Jobs
from fineduck.store.queries import functions, rule_columns, warehouse
from fineduck.store.shards.listing import Shards

# A table's file without rows, by the query that gave it.
_EMPTY_FILES: dict[str, bytes] = {}


class Session:
    """Models write to scratch folders, which `staged` lists for the caller to publish."""

    # The one that dbt's plugin opens.
    current: ClassVar["Session | None"] = None

    def __init__(self, shards: Shards, selected: Collection[str], jobs: Jobs | None = None) -> None:
        self.shards, self.workspace = shards, shards.workspace
        self.languages = sorted(selected)
        self.folder = self.workspace.scratch / uuid.uuid4().hex
        self.folder.mkdir()
        self.staged: dict[str, Path] = {}
        self.faults: list[FineduckError] = []
        self.checks_contracts = True
        # False once the verdicts are built, and only the user's later models run.
        self.decides = True
        self._jobs = jobs or InTurn()

    def open(self, connection: Connection) -> None:
        self._database, self._cursors = connection.cursor(), threading.local()
        database.configure(connection, self.workspace)
        connection.execute("set preserve_insertion_order = false")
        functions.register(connection, self.workspace)
        self._attach_sources(self.languages)
        # The macros under `macros/build/` call these.
        steps = (
            self.select_languages,
            self.begin_model,
            self.end_model,
            self.run_own_model,
            self.succeeded,
        )
        for step in steps:
            connection.create_function(f"fineduck_{step.__name__}", step, side_effects=True)

    @property
    def _connection(self) -> Connection:
        """dbt may run several models at once, and a cursor serves one thread."""
        if not hasattr(self._cursors, "own"):
            self._cursors.own = self._database.cursor()
        return cast(Connection, self._cursors.own)

    def select_languages(self, names: str) -> bool:
        """`names` is the JSON of dbt's `language` variable: a name or a list of them."""
        value = json.loads(names)
        listed = value if isinstance(value, list) else str(value).split(",")
        self.languages = languages.choose(
            [str(name).strip() for name in listed], self.shards.languages()
        )
        self._attach_sources(self.languages)
        return True

    def _attach_sources(self, seen: Collection[str], views: Mapping[str, str] = {}) -> None:
        """A model that feeds a rule must not see the passages that the last verdicts restored."""
        sources.attach(self._connection, self.shards, seen)
        if self.decides and own_models.read_by_rules(self.workspace):
            views = {**views, **warehouse.passage_keepers([])}
        database.create_views(self._connection, views)

    def begin_model(self, model: str) -> str:
        """Return the JSON of what a materialization needs to know. An idle model gets no `folder`."""
        node = project.models()[model]
        # In dbt's shape, with the columns of the registries.
        columns = {name: {"name": name, "data_type": kind} for name, kind in node.types.items()}
        plan: dict[str, object] = {"columns": columns, "checks_contract": self.checks_contracts}
        if not node.is_view and self.is_idle(model):
            self.end_model(model)
        elif not node.is_view:
            plan["folder"] = str(self.raw_folder(model))
            plan["in_parts"] = "band_join" in node.tags and self.run_in_parts(model)
        return json.dumps(plan)

    def is_idle(self, model: str) -> bool:
        """Whether it is sure to have no rows, since all that could give it some is empty."""
        needed = project.models()[model].empty_without
        found = (self._connection.execute(f"select 1 from {each} limit 1") for each in needed)
        return bool(needed) and not any(each.fetchall() for each in found)

    def run_in_parts(self, model: str) -> str:
        """Return a query for the rows of a band join that has run in parts, or '' if it has one."""
        parts = band_parts.count(self.shards, self.languages)
        if parts == 1:
            return ""
        folder = self.folder / f"{model}.parts"
        split = band_parts.Split(model, self.languages, dict(self.staged), parts, folder)
        return split.edges(self.shards, self._jobs)

    def raw_folder(self, model: str) -> Path:
        """Return the folder that DuckDB is to fill with the model's partitions."""
        return self.folder / f"{model}.raw"

    def end_model(self, model: str) -> bool:
        """Leave one file per language, and a view of them for the models that follow."""
        query = self._gather(model, project.models()[model].types)
        database.create_views(self._connection, {model: query})
        return True

    def _gather(self, model: str, types: Mapping[str, str]) -> str:
        raw, folder = self.raw_folder(model), self.folder / "tables" / model
        folder.mkdir(parents=True)
        if raw.is_file():
            raw.rename(folder / tables.WHOLE_FILE)
        for partition in raw.glob("*=*"):
            target = folder / f"{partition.name.partition('=')[2]}.parquet"
            first, *others = parts = sorted(partition.iterdir())
            if others:
                self._copy(database.files_query(parts, {}), target)
            else:
                first.rename(target)
        for spent in (raw, raw.with_suffix(".parts")):
            shutil.rmtree(spent, ignore_errors=True)
        empty, schema = database.empty_query(types), folder / tables.SCHEMA_FILE
        if empty in _EMPTY_FILES:
            schema.write_bytes(_EMPTY_FILES[empty])
        else:
            self._copy(empty, schema)
            _EMPTY_FILES[empty] = schema.read_bytes()
        self.staged[model] = folder
        return database.files_query(tables.partitions(folder), {})

    def _copy(self, query: str, target: Path) -> None:
        self._connection.execute(f"copy ({query}) to {database.literal(target)} (format parquet)")

    def run_own_model(self, given: str) -> str:
        """Build one of the user's models, and return what is wrong with it, or ''."""
        try:
            self._build_own(own_run.described(self._connection, self.workspace, given))
            self._check_conditions()
        except FineduckError as fault:
            self.faults.append(fault)
            return str(fault)
        return ""

    def _build_own(self, model: Node) -> None:
        if not model.is_view:
            with self._reading_all("language" not in model.types):
                raw = self.raw_folder(model.name)
                own_run.write(self._connection, self.workspace, model, self.languages, raw)
        self._gather(model.name, model.types)
        folder = self.staged[model.name]
        for path in set(tables.partitions(folder)) - set(tables.partitions(folder, self.languages)):
            path.unlink()
        own_run.store(model, folder)
        query = model.code if model.is_view else database.files_query(tables.partitions(folder), {})
        database.create_views(self._connection, {model.name: query})

    @contextmanager
    def _reading_all(self, is_wanted: bool) -> Iterator[None]:
        """A model without a language is one table, which must not depend on those selected."""
        present = self.shards.languages()
        if not is_wanted or self.languages == present:
            yield
            return
        self._attach(present)
        try:
            yield
        finally:
            self._attach(self.languages)

    def _attach(self, seen: Collection[str]) -> None:
        views = warehouse.table_views(self.workspace, seen, self.staged, self.languages)
        self._attach_sources(seen, views)

    def _check_conditions(self) -> None:
        """A condition that queries a model can be checked in full once that is built."""
        known = own_models.columns(self.workspace, self.staged)
        for name, condition in self.workspace.settings.remove_where.items():
            if (read := own_models.read_by(condition)) and self.staged.keys() >= set(read):
                rule_columns.require_condition(self.workspace, name, known)

    def succeeded(self) -> bool:
        """Called once every model and test has passed."""
        return True


class BareSession(Session):
    """The user picks what dbt runs, so `fineduck build` cannot count on it later."""

    def succeeded(self) -> bool:
        workspace = self.workspace
        if self.staged:
            stamps.distrust(workspace, self.languages, self.staged.keys())
            tables.publish(workspace, self.staged, self.languages)
            warehouse.refresh(workspace)
        return True
