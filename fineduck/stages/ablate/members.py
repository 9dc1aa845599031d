"""Which documents a variant holds, and where their texts are."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fineduck import scorers
from fineduck.base.errors import FineduckError
from fineduck.base.messages import note
from fineduck.config import improvements
from fineduck.sources import all as sources
from fineduck.sources import stamps
from fineduck.stages.ablate import outside
from fineduck.stages.ablate.queries import SQL
from fineduck.stages.ablate.variants import Variant
from fineduck.store import database
from fineduck.store.database import Connection, set_variables
from fineduck.store.queries import query, rerun, warehouse
from fineduck.store.shards import catalog
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace

# Given changed settings and languages, yields a copy of the workspace that is built with them.
Trial = Callable[[Workspace, Mapping[str, Any], Sequence[str]], AbstractContextManager[Workspace]]


@dataclass(frozen=True)
class Members:
    """`path` has the rows of `int_variant_members`. Their texts are `workspace`'s, or in `outside`."""

    path: Path
    workspace: Workspace
    language: str
    outside: Path | None = None

    @property
    def wider(self) -> bool | None:
        """Whether the texts get the wider masking, or None if they are taken as they are."""
        return None if self.outside else self.workspace.settings.export.wider_masking

    def checksum(self) -> list[object]:
        """It changes with anything that changes the variant's texts."""
        rows = "bit_xor(md5_number_lower(concat_ws(' ', doc_key, final_hash, weight)))"
        with database.connect(self.workspace) as connection:
            found = connection.execute(
                f"select {rows} from ({database.files_query([self.path], {})})"
            )
            return [*found.fetchall()[0], self.wider]

    @contextmanager
    def opened(self) -> Iterator[Connection]:
        with database.connect(self.workspace) as connection:
            warehouse.attach(connection, Shards(self.workspace), [self.language])
            views = {"int_variant_members": database.files_query([self.path], {})}
            if self.outside:
                views["outside_texts"] = database.files_query([self.outside], {})
                views["documents"] = SQL["outside_documents"]
            database.create_views(connection, views)
            yield connection


class Gatherer:
    """Writes variants' members. The copies of the workspace that some need last as long as `stack`."""

    def __init__(self, workspace: Workspace, language: str, trial: Trial, stack: ExitStack) -> None:
        self._workspace, self._language = workspace, language
        self._trial, self._stack = trial, stack
        self._found: dict[str, Members] = {}

    def members(self, variant: Variant) -> Members:
        if variant.name not in self._found:
            path = self._workspace.scratch / f"members-{variant.name}.parquet"
            gather = self._outside if variant.corpus else self._own
            self._found[variant.name] = gather(variant, path)
        return self._found[variant.name]

    def _own(self, variant: Variant, path: Path) -> Members:
        workspace, language = self._workspace, self._language
        with database.connect(workspace) as connection, query.explained_errors():
            warehouse.attach(connection, Shards(workspace), [language])
            if variant.settings:
                workspace = self._changed(connection, variant)
            for scorer in scorers.registered().values() if variant.stage != "language" else ():
                unscored = f"from verdicts where filter_reason = '{scorer.unscored_reason}' limit 1"
                if connection.execute(unscored).fetchall():
                    raise FineduckError(
                        f"the variant {variant.name} has {scorer.cut}, and documents without a "
                        f"score. Run `{scorer.command}`."
                    )
            set_variables(connection, stage=variant.stage, has_condition=bool(variant.condition))
            members = "from int_variant_members"
            if variant.condition:
                meeting = f"select doc_key from ({SQL['conditioned']}) where ({variant.condition})"
                members += f" where doc_key in ({meeting})"
            _copy(connection, members, path)
        return Members(path, workspace, language)

    def _changed(self, connection: Connection, variant: Variant) -> Workspace:
        """Point the views at what a build would give, as what-if does, and return whose texts they show."""
        own, language = self._workspace, self._language
        workspace = Workspace(own.folder, own.memory_limit, own.workers)
        shards = Shards(workspace)
        try:
            changes = variant.changes(workspace, language)
            changed = sources.change_settings(shards, [language], changes)
        except FineduckError as error:
            cause = str(error).removeprefix(f"{workspace.settings_file}: ")
            raise FineduckError(f"the variant {variant.name}: {cause}") from None
        pages = [entry for entry in catalog.entries(own).values() if entry.has_pages]
        is_reread = workspace.settings.extractor != own.settings.extractor
        if is_reread and "extractor" in variant.settings:
            _require_pages(variant, pages)
        if (is_reread and pages) or stamps.outdate_texts(shards, [language]):
            note(f"Building the variant {variant.name}.")
            workspace = self._stack.enter_context(self._trial(workspace, changes, [language]))
            warehouse.attach(connection, Shards(workspace), [language])
        else:
            sources.attach(connection, shards, [language])
            rerun.rerun(connection, workspace, changed, "verdicts")
            workspace = own
        steps = {step for (step,) in connection.execute("select step from recipe_steps").fetchall()}
        for rule in sorted(
            variant.thresholds.keys() - steps - improvements.known(own.seeds).keys()
        ):
            raise FineduckError(
                f"{rule} is no step in the recipe of {language}, so it would change nothing."
            )
        return workspace

    def _outside(self, variant: Variant, path: Path) -> Members:
        stored = path.with_suffix(".texts")
        outside.write(str(variant.corpus), self._language, stored)
        own = path.with_name("own-characters.parquet")
        with database.connect(self._workspace) as connection:
            warehouse.attach(connection, Shards(self._workspace), [self._language])
            if not own.exists():
                outside.write_own_hashes(connection, own)
            files = {"outside_texts": stored, "own_characters": own}
            database.create_views(
                connection, {name: database.files_query([each], {}) for name, each in files.items()}
            )
            database.create_macros(connection, "page_address")
            set_variables(connection, language=self._language)
            _copy(connection, SQL["outside_members"], path)
        return Members(path, self._workspace, self._language, stored)


def _copy(connection: Connection, rows: str, path: Path) -> None:
    connection.execute(f"copy ({rows}) to {database.literal(path)} (format parquet)")


def _require_pages(variant: Variant, pages: Sequence[catalog.Entry]) -> None:
    """Without its pages, another extractor would seem to make no difference."""
    if not pages:
        raise FineduckError(
            f"the variant {variant.name}: no input holds pages, so an extractor would change nothing."
        )
    for entry in pages:
        if not entry.is_on_disk:
            raise FineduckError(
                f"the variant {variant.name}: another extractor needs the pages of {entry.name}, "
                "which are not on this disk. Ingest a local copy in its place."
            )
