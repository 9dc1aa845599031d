"""What a worker does with a batch of documents: identify, tokenize and measure them."""

import json
from collections import defaultdict

import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

from fineduck.stages.ingest.measure.measure_plan import Plan
from fineduck.store.shards import identification
from fineduck.store.shards.identification import Identity
from fineduck.udfs import tokenizers
from fineduck.udfs.language.foreign import Language
from fineduck.udfs.language.scripts import scripts_of
from fineduck.udfs.metrics.definitions import METRICS
from fineduck.udfs.signals import measure, text_hashes

# Of a crawl's words only the common ones are ever needed as text: the stopwords are among them.
RAREST_STORED_SHARE = 1e-4
_VOCABULARY = pa.schema(
    {"language": pa.large_string(), "word": pa.large_string(), "word_hash": pa.uint64()}
)

# A reference is never repaired or deduplicated, so of the extras it needs only these.
_METRICS = {metric.name for metric in METRICS}


def measure_batch(
    plan: Plan, documents: pa.Table, has_crashed: bool = False
) -> tuple[pa.Table, pa.Table]:
    """Return the signals of `documents` (row, text, declared_language), and their vocabulary.

    `has_crashed` is for one text that has killed a worker: it is identified, and not measured.
    """
    texts = documents["text"].combine_chunks()
    scripts = scripts_of(texts)
    names = documents["declared_language"].to_pylist()
    if plan.is_reference:
        identities, english_scores = _identify_reference(plan, texts, scripts, names)
    else:
        identities = identification.identities(plan.model, texts, scripts, names)
        english_scores = [None] * len(texts)
    labelled = pl.DataFrame(identities, schema=Identity._fields, orient="row").with_columns(
        row=pl.Series(documents["row"]),
        script=pl.Series(scripts),
        english_score=pl.Series(english_scores, dtype=pl.Float64),
        text_hash=text_hashes(texts),
    )

    rows_of = defaultdict(list)
    for at, identity in enumerate(identities):
        rows_of[identity.language].append(at)
    frames, order, vocabularies = [], [], [_VOCABULARY.empty_table()]
    for language, rows in rows_of.items():
        for part, signals, words in _measure_apart(plan, language, documents, rows, has_crashed):
            frames.append(signals)
            order += part
            if words is not None:
                columns = [pa.repeat(language, len(words)), words["word"], words["word_hash"]]
                vocabularies.append(pa.table(columns, schema=_VOCABULARY))
    measured = labelled[order].hstack(pl.concat(frames, how="diagonal"))
    return measured.to_arrow(), pa.concat_tables(vocabularies).combine_chunks()


def measure_cut(plan: Plan, documents: pa.Table, has_crashed: bool = False) -> pa.Table:
    """Return the signals that follow from the `cuts` of documents whose `language` is known."""
    frames = []
    for language in documents["language"].unique():
        rows = pc.indices_nonzero(pc.equal(documents["language"], language)).to_pylist()
        for part, signals, _ in _measure_apart(plan, str(language), documents, rows, has_crashed):
            frames.append(signals.with_columns(row=pl.Series(documents["row"].take(part))))
    return pl.concat(frames, how="diagonal").to_arrow()


def _identify_reference(
    plan: Plan, texts: pa.Array, scripts: list[str], names: list[str | None]
) -> tuple[list[Identity], list[float | None]]:
    """A reference's own label stands; the identifier still looks for English in it."""
    guesses = identification.identify(plan.model.or_builtin(), texts, scripts)
    identities = [
        identification.declared(name, script) if name else guess
        for name, script, guess in zip(names, scripts, guesses, strict=True)
    ]
    return identities, [json.loads(guess.top_langs).get("eng_Latn_score", 0.0) for guess in guesses]


def _measure_apart(
    plan: Plan, language: str, documents: pa.Table, rows: list[int], has_crashed: bool
) -> list[tuple[list[int], pl.DataFrame, pa.Table | None]]:
    """Measure these rows together, halving them to find any text on which the tokenizer raises."""
    tokenizer = plan.tokenizer_of(language)
    try:
        if has_crashed:
            raise tokenizers.TokenizerError("the text killed its worker")
        editors, own = [] if plan.is_reference else plan.editors_of(language), documents.take(rows)
        measured = measure(
            own["text"].combine_chunks(),
            tokenizer,
            plan.banding,
            editors,
            extras=[
                name
                for name in plan.extras_of(language)
                if not plan.is_reference or name in _METRICS
            ],
            language=Language(language, plan.model.lessons),
            cuts=own["cuts"].to_pylist() if "cuts" in own.column_names else None,
        )
    except tokenizers.TokenizerError as error:
        if len(rows) == 1:
            return [(rows, pl.DataFrame({"tokenizer_error": [str(error)]}), None)]
        halves = (rows[: len(rows) // 2], rows[len(rows) // 2 :])
        return [
            part
            for half in halves
            for part in _measure_apart(plan, language, documents, half, False)
        ]

    if "member" in own.column_names and not plan.is_reference:
        common = _common_in_any(measured.signals, own["member"])
        is_common = pc.is_in(measured.vocabulary["word_hash"], common)
        return [(rows, measured.signals, measured.vocabulary.filter(is_common))]
    counts = measured.vocabulary["count"].to_numpy()
    rarest = 0 if plan.is_reference else RAREST_STORED_SHARE
    return [(rows, measured.signals, measured.vocabulary.filter(counts >= rarest * counts.sum()))]


def _common_in_any(signals: pl.DataFrame, members: pa.ChunkedArray) -> pa.Array:
    """Return the hashes of the words that are common in any one input of a pack."""
    count = pl.col("word_counts")
    words = signals.select("word_hashes", count, member=pl.Series(members))
    words = words.filter(count.list.len() > 0).explode("word_hashes", "word_counts")
    totals = words.group_by("member", "word_hashes").agg(count.sum())
    common = totals.filter(count >= RAREST_STORED_SHARE * count.sum().over("member"))
    return common["word_hashes"].unique().to_arrow()
