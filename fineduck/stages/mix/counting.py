"""Sets validation aside, and tokenizes each language only as far into its draws as is needed."""

from collections.abc import Iterator, Mapping
from typing import Any

import pyarrow as pa

from fineduck.base.messages import progress
from fineduck.base.sql_files import SqlFiles
from fineduck.base.workers import Workers
from fineduck.stages.mix import encoding
from fineduck.stages.mix.encoding import Encoder
from fineduck.store import database
from fineduck.store.database import Connection
from fineduck.store.outputs import budgets, texts

# A larger language's size in tokens is scaled up from so many bytes.
SAMPLE_BYTES = 16_000_000
ALL_BYTES = 2**62
SQL = SqlFiles(__file__)

Sizes = dict[str, dict[str, Any]]


class Counter:
    """Cached counts only save time: the sizes depend only on how far each language is to be counted."""

    def __init__(
        self, connection: Connection, workers: Workers, encoder: Encoder, counts: budgets.Counts
    ) -> None:
        self._connection, self._workers = connection, workers
        self._encoder, self._counts = encoder, counts
        self._reaches: dict[str, int] = {}

    def _count(self, rows: str) -> None:
        """Tokenize those of a query's documents whose counts are not cached."""
        wanted = (
            f"select distinct doc_key, final_hash, language, bytes, true as is_edited from ({rows}) "
            "anti join workspace.token_counts using (doc_key, final_hash)"
        )
        ((total,),) = self._connection.execute(f"select sum(bytes) from ({wanted})").fetchall()
        if total:
            self._counts.add(self._counted(wanted, total))

    def _counted(self, wanted: str, total: int) -> Iterator[pa.RecordBatch]:
        with progress("Counting tokens", total) as report:
            tables = texts.bounded(self._connection, wanted, encoding.JOB_BYTES)
            jobs = ((rows["bytes"].to_numpy().sum(), rows) for rows in tables)
            done = 0
            for size, counts in encoding.mapped(self._workers, self._encoder.counts, jobs):
                yield from counts.to_batches()
                report(done := done + size)

    def hold_out(self, wanted: int) -> None:
        """Count candidates until `int_mix_validation` has the wanted tokens, or none is left."""
        run, reach = self._connection.execute, budgets.BYTES_PER_TOKEN * wanted
        candidates = "from int_mix_turns where is_candidate"
        ((available,),) = run(f"select coalesce(sum(bytes), 0) {candidates}").fetchall()
        while True:
            database.set_variables(self._connection, wanted=wanted, reach=reach)
            if wanted:
                self._count(f"{candidates} and (is_first or bytes_before < {reach})")
            budgets.materialize(self._connection, "int_mix_validation")
            ((tokens,),) = run("select coalesce(sum(tokens), 0) from int_mix_validation").fetchall()
            if tokens >= wanted or reach >= available:
                return
            reach = budgets.further(reach, tokens, wanted)

    def hold_out_given(self) -> tuple[int, int, int]:
        """Make the view `held_out` the validation part, and return its documents, tokens and bytes."""
        self._count("from held_out")
        run = self._connection.execute
        run(f"create or replace view int_mix_validation as {SQL['held_out']}")
        budgets.materialize(self._connection, "int_mix_validation")
        sizes = "select count(*), sum(tokens), sum(bytes - 1) from int_mix_validation join held_out using (doc_key)"
        ((documents, tokens, size),) = run(sizes).fetchall()
        return documents, tokens, size

    def draw(self) -> Sizes:
        """Shuffle what validation has left, and count a sample of each language."""
        budgets.materialize(self._connection, "int_mix_draws")
        present = self._connection.execute("select distinct language from int_mix_draws").fetchall()
        return self.reach({language: SAMPLE_BYTES for (language,) in present})

    def reach(self, reaches: Mapping[str, int]) -> Sizes:
        """Count these languages as far as so many bytes, and return the sizes of all."""
        self._reaches |= reaches
        types = {"language": "varchar", "reach": "bigint"}
        query = database.rows_query(types, list(self._reaches.items()))
        database.create_views(self._connection, {"workspace.mix_reaches": query})
        self._count("from int_mix_counted")
        return {row["language"]: row for row in database.records(self._connection, SQL["sizes"])}

    def cover(self, sizes: Sizes, tokens: Mapping[str, int]) -> Sizes:
        """Count until each language has these tokens, or has been counted whole."""
        while short := {
            language: int(1.02 * row["counted_bytes"] * tokens[language] / row["counted_tokens"])
            + 1
            for language, row in sizes.items()
            if 0 < row["counted_tokens"] < tokens.get(language, 0)
            and row["counted_bytes"] < row["bytes"]
        }:
            sizes = self.reach(short)
        return sizes
