"""Sets validation aside, and tokenizes each language only as far into its order as is needed."""

from collections.abc import Iterator, Mapping
from typing import Any

import pyarrow as pa

from fineduck.base.messages import progress
from fineduck.base.workers import Workers
from fineduck.stages.mix import encoding, texts
from fineduck.stages.mix.encoding import Encoder
from fineduck.stages.mix.texts import SQL
from fineduck.store import database
from fineduck.store.database import Connection
from fineduck.store.outputs import drawing

# A larger language's size in tokens is scaled up from so many bytes.
SAMPLE_BYTES = 16_000_000
ALL_BYTES = 2**62
MEASURED = {
    "doc_key": "uuid",
    "final_hash": "ubigint",
    "tokens": "bigint",
    "finished_hash": "ubigint",
}
_KEYS = "doc_key, final_hash"

Sizes = dict[str, dict[str, Any]]


class Counter:
    """Stored counts only save time: what is returned depends on the `reaches` alone."""

    def __init__(
        self, connection: Connection, workers: Workers, encoder: Encoder, counts: drawing.Counts
    ) -> None:
        self._connection, self._workers = connection, workers
        self._encoder, self._counts = encoder, counts
        self._reaches: dict[str, int] = {}

    def _measure(self, table: str) -> None:
        wanted = f"select distinct {_KEYS}, language, bytes from {table} anti join measured using ({_KEYS})"
        ((total,),) = self._connection.execute(f"select sum(bytes) from ({wanted})").fetchall()
        if total:
            self._counts.add(self._counted(wanted, total))

    def _counted(self, wanted: str, total: int) -> Iterator[pa.RecordBatch]:
        with progress("Counting tokens", total) as report:
            jobs = (
                (rows["bytes"].to_numpy().sum(), rows)
                for rows in texts.bounded(texts.stored(self._connection, wanted))
            )
            done = 0
            for size, counts in encoding.mapped(self._workers, self._encoder.counts, jobs):
                yield from counts.to_batches()
                report(done := done + size)

    def hold_out(self, wanted: int) -> None:
        """Fill the table `validation` from `turns`."""
        run, reach = self._connection.execute, drawing.BYTES_PER_TOKEN * wanted
        ((spare,),) = run("select coalesce(sum(bytes), 0) from turns where is_spare").fetchall()
        database.set_variables(self._connection, wanted=wanted)
        while True:
            within = f"is_spare and {wanted} > 0 and (is_first or bytes_before < {reach})"
            run(f"create or replace view offered as from turns where {within}")
            self._measure("offered")
            run(f"create or replace table validation as {SQL['validation']}")
            ((tokens,),) = run("select coalesce(sum(tokens), 0) from validation").fetchall()
            if tokens >= wanted or reach >= spare:
                return
            reach = drawing.further(reach, tokens, wanted)

    def draw(self, seed: int) -> Sizes:
        """Order what validation has left, and count a sample of each language."""
        run = self._connection.execute
        run(f"create view members as {SQL['members']}")
        run(f"create table draws as {drawing.draws(self._connection, seed)}")
        present = run("select distinct language from members").fetchall()
        database.create_views(
            self._connection, {name: SQL[name] for name in ("reached", "counted")}
        )
        return self.reach({language: SAMPLE_BYTES for (language,) in present})

    def reach(self, reaches: Mapping[str, int]) -> Sizes:
        """Count these languages as far as so many bytes, and return the sizes of all."""
        self._reaches |= reaches
        types = {"language": "varchar", "reach": "bigint"}
        database.create_table(self._connection, "reaches", types, list(self._reaches.items()))
        self._measure("reached")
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
