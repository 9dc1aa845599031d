"""Draws each variant's documents to one token budget, and writes them for a trainer."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from fineduck.base import storage, token_files
from fineduck.stages.ablate.queries import SQL
from fineduck.store import ablations as store
from fineduck.store import database
from fineduck.store.database import Connection, set_variables
from fineduck.store.outputs import drawing, published
from fineduck.udfs.dedup.overlap import Index
from fineduck.udfs.tokenizers.subwords import Subwords

BATCH_ROWS = 256
DOCUMENTS, TOKENS, STAMP = "documents.parquet", "tokens", "sample.json"
_MEASURED = {
    "doc_key": "uuid",
    "is_edited": "boolean",
    "tokens": "bigint",
    "is_overlapping": "boolean",
}
_WRITTEN = pa.schema(
    dict.fromkeys(("text", "id", "url", "doc_key"), pa.string()) | {"token_count": pa.int64()}
)


@dataclass(frozen=True)
class Sample:
    """`overlapping_documents` were drawn, and passed over for holding evaluation text."""

    variant: str
    seed: int
    documents: int
    overlapping_documents: int
    tokens: int
    folder: str


def _draw(connection: Connection, members: Path, seed: int, reach: int) -> None:
    connection.execute(f"create or replace view members as {database.files_query([members], {})}")
    connection.execute(
        "create or replace table draws as select doc_key, is_edited, place "
        f"from ({drawing.draws(connection, seed)}) where bytes_before < {reach:d}"
    )


def _texts(connection: Connection, wanted: str, wider: bool) -> Iterator[pa.RecordBatch]:
    """Yield the documents as the export would write them."""
    connection.execute(f"create or replace table wanted as {wanted}")
    batches = connection.sql(SQL["texts"]).to_arrow_reader(BATCH_ROWS)
    return (published.finished(batch, wider) for batch in batches)


def _overlapping(index: Index, batch: pa.RecordBatch) -> list[bool]:
    rows = set(index.overlaps(batch["text"])["row"])
    return [row in rows for row in range(len(batch))]


def clean_texts(
    connection: Connection, members: Path, index: Index, reach: int, wider: bool
) -> Iterator[str]:
    """Yield about `reach` bytes of a variant, in an order that no model's seed has."""
    _draw(connection, members, 0, reach)
    for batch in _texts(connection, "from draws", wider):
        pairs = zip(batch["text"].to_pylist(), _overlapping(index, batch), strict=True)
        yield from (text for text, overlaps in pairs if not overlaps)


class Sampler:
    """Tokenizes only as far into each seed's order as the budget needs, and keeps the counts."""

    def __init__(
        self,
        connection: Connection,
        folder: Path,
        subwords: Subwords,
        index: Index,
        wider: bool,
        stamp: str,
    ) -> None:
        """`stamp` changes with the tokenizer, the evaluation text or the way that text is edited."""
        self._connection, self._folder, self._stamp = connection, folder, stamp
        self._subwords, self._index, self._wider = subwords, index, wider
        self._counts = drawing.Counts(connection, folder / ".counts", stamp, _MEASURED)

    def _measure(self) -> None:
        self._counts.add(
            batch.select(["doc_key", "is_edited"])
            .append_column("tokens", pa.array(map(len, self._subwords.documents(batch["text"]))))
            .append_column("is_overlapping", pa.array(_overlapping(self._index, batch)))
            for batch in _texts(self._connection, SQL["unmeasured"], self._wider)
        )

    def _select(self, members: Path, seed: int, budget: int) -> tuple[int, int, int, int]:
        """Fill the table `sample`, and return its size."""
        connection, reach = self._connection, drawing.BYTES_PER_TOKEN * budget
        while True:
            _draw(connection, members, seed, reach)
            self._measure()
            set_variables(connection, budget=budget)
            connection.execute(f"create or replace table sample as {SQL['sample']}")
            ((documents, overlapping, tokens, checksum),) = connection.execute(
                SQL["sample_size"]
            ).fetchall()
            ((total,),) = connection.execute("select sum(bytes * weight) from members").fetchall()
            if tokens == budget or reach >= (total or 0):
                return documents, overlapping, tokens, checksum
            reach = drawing.further(reach, tokens, budget)

    def available(self, members: Path, budget: int) -> int:
        """Return how many of these tokens the variant has."""
        return self._select(members, 1, budget)[2]

    def write(self, variant: str, members: Path, seed: int, budget: int) -> Sample:
        *size, checksum = self._select(members, seed, budget)
        folder = self._folder / variant / f"seed-{seed}"
        stamp = {"stamp": storage.fingerprint(self._stamp, checksum)}
        is_whole = all(
            path.exists() for path in (folder / DOCUMENTS, *token_files.paths(folder / TOKENS))
        )
        is_same = storage.read_json(folder / STAMP) == stamp
        if not is_same:
            store.require_untrained(folder)
            (folder / STAMP).unlink(missing_ok=True)
        if not (is_whole and is_same):
            self._write_files(folder)
            storage.write_json(folder / STAMP, stamp)
        return Sample(variant, seed, size[0], size[1], size[2], str(folder))

    def _write_files(self, folder: Path) -> None:
        batches = _texts(self._connection, "from sample where not is_overlapping", self._wider)
        with (
            storage.replacing(folder / DOCUMENTS) as temporary,
            pq.ParquetWriter(temporary, _WRITTEN, compression="zstd") as documents,
            token_files.writing(
                folder / TOKENS, token_files.type_for(self._subwords.size)
            ) as append,
        ):
            for batch in batches:
                documents.write_batch(batch.select(_WRITTEN.names))
                encoded = self._subwords.documents(batch["text"])
                for tokens, count in zip(encoded, batch["token_count"].to_pylist(), strict=True):
                    append(tokens[:count])
