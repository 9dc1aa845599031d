"""Draws each variant's documents to one token budget, and writes them for a trainer."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from fineduck.base import code, storage, token_files
from fineduck.sources.benchmarks.held_out import Screen
from fineduck.stages.ablate.members import Members
from fineduck.stages.ablate.queries import SQL
from fineduck.stages.ablate.results import Sample
from fineduck.store import ablations as store
from fineduck.store.database import Connection, set_variables
from fineduck.store.outputs import budgets, finishing, texts
from fineduck.udfs.tokenizers.subwords import Subwords

DOCUMENTS, TOKENS, TOKENIZER = "documents.parquet", "tokens", "tokenizer.json"
# What a sample was `made_from`, and the `stamp` of its tokens, by which a model knows its sample.
RECORD = "sample.json"
# A sample is written here first, and replaces the old one only if no model needs that.
_STAGED = ".staged"
_UNCOUNTED = (
    "select distinct doc_key, language, is_edited, final_hash from int_variant_draws "
    "anti join workspace.token_counts using (doc_key, final_hash)"
)
_WRITTEN = pa.schema(
    dict.fromkeys(("text", "id", "url", "doc_key"), pa.string()) | {"token_count": pa.int64()}
)


def draw(connection: Connection, seed: int, reach: int) -> None:
    set_variables(connection, seed=seed, reach=reach)
    budgets.materialize(connection, "int_variant_draws")


def _finished(rows: pa.RecordBatch, wider: bool | None) -> pa.RecordBatch:
    return rows if wider is None else finishing.finished(rows, wider)


def screened(rows: pa.RecordBatch, screen: Screen, wider: bool | None) -> pa.RecordBatch:
    """Return the documents as the export would write them, and whether each `is_overlapping`."""
    rows = _finished(rows, wider)
    return rows.append_column("is_overlapping", pa.array(screen.overlapping(rows["text"])))


def clean_texts(members: Members, screen: Screen, reach: int) -> Iterator[str]:
    """Yield about `reach` bytes of a variant, drawn with a seed that no model has."""
    with members.opened() as connection:
        draw(connection, 0, reach)
        for batch in texts.read(connection, "from int_variant_draws"):
            rows = screened(batch, screen, members.wider)
            yield from (row["text"] for row in rows.to_pylist() if not row["is_overlapping"])


class Sampler:
    """Tokenizes only as far into a variant's draws as the budget needs, and caches the counts."""

    def __init__(
        self,
        connection: Connection,
        members: Members,
        folder: Path,
        subwords: Subwords,
        screen: Screen,
    ) -> None:
        self._connection, self._folder = connection, folder
        self._subwords, self._screen, self._wider = subwords, screen, members.wider
        self._tokenizer = subwords.tokenizer.to_str()
        # All variants share the counts, so an outside corpus must not change their stamp.
        wider = members.workspace.settings.export.wider_masking
        self._made_from = storage.fingerprint(
            self._tokenizer, screen.stamp, wider, code.everything()
        )
        self._counts = budgets.Counts(connection, folder / ".counts", self._made_from)
        shutil.rmtree(folder / _STAGED, ignore_errors=True)

    def _count(self) -> None:
        batches = texts.read(self._connection, _UNCOUNTED)
        self._counts.add(
            rows.select(["doc_key", "final_hash", "is_overlapping"]).append_column(
                "tokens", pa.array(map(len, self._subwords.documents(rows["text"])))
            )
            for rows in (screened(batch, self._screen, self._wider) for batch in batches)
        )

    def _select(self, seed: int, budget: int) -> tuple[int, int, int, int]:
        """Count until `int_variant_sample` has the budget or all there is, and return its size."""
        run, reach = self._connection.execute, budgets.BYTES_PER_TOKEN * budget
        set_variables(self._connection, budget=budget)
        while True:
            draw(self._connection, seed, reach)
            self._count()
            ((documents, overlapping, tokens, checksum),) = run(SQL["sample_size"]).fetchall()
            ((total,),) = run("select sum(bytes * weight) from int_variant_members").fetchall()
            if tokens == budget or reach >= (total or 0):
                return documents, overlapping, tokens, checksum
            reach = budgets.further(reach, tokens, budget)

    def available(self, budget: int) -> int:
        """Return how many of these tokens the variant has."""
        return self._select(1, budget)[2]

    def write(self, variant: str, seed: int, budget: int) -> Sample:
        documents, overlapping, tokens, checksum = self._select(seed, budget)
        folder = self._folder / variant / f"seed-{seed}"
        files = [folder / DOCUMENTS, *token_files.paths(folder / TOKENS)]
        made_from = storage.fingerprint(self._made_from, checksum)
        record = storage.read_json(folder / RECORD)
        if record.get("made_from") != made_from or not all(map(Path.exists, files)):
            staged = self._folder / _STAGED
            try:
                self._write_files(staged, tokens)
                stamp = self._stamp(staged, folder, record.get("stamp"))
                folder.mkdir(parents=True, exist_ok=True)
                storage.move_all({staged / path.name: path for path in files})
            finally:
                shutil.rmtree(staged, ignore_errors=True)
            storage.write_json(folder / RECORD, {"made_from": made_from, "stamp": stamp})
        return Sample(variant, seed, documents, overlapping, tokens, str(folder))

    def _stamp(self, staged: Path, folder: Path, old: str | None) -> str:
        """Keep the old stamp if the tokens are the same, so that a model trained on them stays current."""
        new, last = _content(staged, self._tokenizer), self._folder / TOKENIZER
        present = _content(folder, last.read_text("utf-8")) if last.exists() else None
        if old and new in {old, present}:
            return old
        store.require_untrained(folder)
        (folder / RECORD).unlink(missing_ok=True)
        return new

    def _write_files(self, folder: Path, tokens: int) -> None:
        wanted = "from int_variant_sample where not is_overlapping"
        folder.mkdir()
        batches = texts.in_order(self._connection, wanted, budgets.BYTES_PER_TOKEN * tokens, folder)
        kind = token_files.type_for(self._subwords.size)
        with (
            pq.ParquetWriter(folder / DOCUMENTS, _WRITTEN, compression="zstd") as documents,
            token_files.writing(folder / TOKENS, kind) as append,
        ):
            for batch in batches:
                rows = _finished(batch, self._wider)
                documents.write_batch(rows.select(_WRITTEN.names).cast(_WRITTEN))
                encoded = self._subwords.documents(rows["text"])
                for ids, count in zip(encoded, rows["token_count"].to_pylist(), strict=True):
                    append(ids[:count])


def _content(sample: Path, tokenizer: str) -> str:
    data, _ = token_files.paths(sample / TOKENS)
    return storage.fingerprint(tokenizer, data.exists() and storage.checksum(data))
