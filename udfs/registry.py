"""Registers the text functions with DuckDB. Each imports its libraries on its first call."""

import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
from duckdb.func import FunctionNullHandling, PythonUDFType

from fineduck.udfs import tokenizers
from fineduck.udfs.dedup.banding import Banding
from fineduck.udfs.language import Lessons
from fineduck.udfs.masking import KINDS
from fineduck.udfs.metrics.definitions import METRICS

SIGNATURES = {
    "words": "words(text, language) -> the tokenizer's words",
    "metrics": "metrics(text, language) -> a struct of the text's metrics",
    "minhash_bands": "minhash_bands(text, language) -> band hashes; sharing one links two texts",
    "identify_language": "identify_language(text) -> a struct of language and language_score",
    "finish": "finish(text) -> the text as exported: repaired, with addresses masked",
    "finish_document": "finish_document(text, url, language, wider) -> a struct of text, url and masked",
}
# DuckDB calls from several threads, and tokenizers keep state.
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Choices:
    """The parts of the functions that depend on a workspace's settings."""

    tokenizer_of: Callable[[str], str]
    identify: Callable[[pa.Array], Sequence[tuple[str, float]]]
    banding: Callable[[], Banding] = Banding
    lessons: Callable[[], Lessons] = tuple
    label_of: Callable[[str], str] = str


def register(connection: duckdb.DuckDBPyConnection, choices: Choices) -> None:
    def tokenizer(language: str) -> tokenizers.Tokenizer:
        return tokenizers.load(choices.tokenizer_of(language))

    def words(texts: pa.Array, language: str) -> pa.Array:
        return tokenizer(language)(texts).to_lists()

    def metrics(texts: pa.Array, language: str) -> pa.Array:
        from fineduck.udfs.language.foreign import Language
        from fineduck.udfs.metrics.batch import Batch

        known = Language(choices.label_of(language), choices.lessons())
        return Batch(texts, tokenizer(language), language=known).metrics().to_struct().to_arrow()

    def bands(texts: pa.Array, language: str) -> pa.Array:
        from fineduck.udfs.dedup.minhash import minhash_bands

        return minhash_bands(tokenizer(language)(texts), choices.banding())

    def identify(texts: pa.ChunkedArray) -> pa.Array:
        with _ONE_AT_A_TIME:
            found = choices.identify(texts.combine_chunks())
        return pa.array([{"language": label, "language_score": score} for label, score in found])

    def finish(texts: pa.ChunkedArray) -> pa.Array:
        from fineduck.udfs.edits.finishing import finish

        return finish(texts.combine_chunks())

    def finish_document(
        texts: pa.ChunkedArray,
        urls: pa.ChunkedArray,
        languages: pa.ChunkedArray,
        wider: pa.ChunkedArray,
    ) -> pa.Array:
        from fineduck.udfs.edits.finishing import finish_documents

        columns = (texts, urls, languages, wider)
        return finish_documents(*(column.combine_chunks() for column in columns))

    metric_types = {metric.name: str(metric.kind) for metric in METRICS}
    identity = duckdb.struct_type({"language": "varchar", "language_score": "double"})
    functions: list[tuple[str, Callable[..., pa.Array], int, Any]] = [
        ("words", _by_language(words), 2, duckdb.list_type("varchar")),
        ("metrics", _by_language(metrics), 2, duckdb.struct_type(metric_types)),
        ("minhash_bands", _by_language(bands), 2, duckdb.list_type("ubigint")),
        ("identify_language", identify, 1, identity),
        ("finish", finish, 1, duckdb.sqltype("varchar")),
    ]
    for name, function, arguments, result in functions:
        connection.create_function(
            name, function, ["varchar"] * arguments, result, type=PythonUDFType.ARROW
        )
    counts = duckdb.struct_type(dict.fromkeys(KINDS, "bigint"))
    connection.create_function(
        "finish_document",
        finish_document,
        ["varchar", "varchar", "varchar", "boolean"],
        duckdb.struct_type({"text": "varchar", "url": "varchar", "masked": counts}),
        type=PythonUDFType.ARROW,
        # By default, a document without a URL would lose its text.
        null_handling=FunctionNullHandling.SPECIAL,
    )


def _by_language(
    function: Callable[[pa.Array, str], pa.Array],
) -> Callable[[pa.ChunkedArray, pa.ChunkedArray], pa.Array]:
    def apply(texts: pa.ChunkedArray, languages: pa.ChunkedArray) -> pa.Array:
        rows_of = defaultdict(list)
        for row, language in enumerate(languages.to_pylist()):
            rows_of[language].append(row)
        with _ONE_AT_A_TIME:
            parts = [
                function(texts.take(rows).combine_chunks(), language)
                for language, rows in rows_of.items()
            ]
        order = pa.array([row for rows in rows_of.values() for row in rows])
        return pa.concat_arrays(parts).take(pc.sort_indices(order))

    return apply
