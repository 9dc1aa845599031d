"""Scores the documents that pass all else, a batch at a time, so that a stopped run goes on."""

import time
import uuid
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import loky
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from fineduck import languages, storage
from fineduck.build import database, warehouse
from fineduck.build.database import Connection
from fineduck.build.shards import Shards
from fineduck.edu import scorers, store
from fineduck.edu.scorers import Head, Pretrained, Scorer
from fineduck.errors import FineduckError
from fineduck.executor import Jobs, Share
from fineduck.ingest.catalog import Shard
from fineduck.messages import counted, note, progress, some
from fineduck.workspace import Workspace

BATCH_ROWS = 512
# The most work that a crash can lose, but for the batch in hand.
SAVE_SECONDS = 60.0


def prove_settings(workspace: Workspace) -> None:
    """Fail on an unusable model before it is remembered."""
    settings = workspace.settings
    named = {settings.edu_model, *(own.edu_model for own in settings.languages.values())}
    for model in sorted(filter(None, named)):
        path = store.local_path(workspace, model)
        if _is_transformer(workspace, model):
            scorers.transformer()
        if not path or path.is_dir():
            module, found = scorers.transformer(), Pretrained.find(str(path or model))
            with found.loading():
                module.require_regression(found.name, found.commit)


@dataclass(frozen=True)
class _Job:
    """One model's work on some shards; `folders` says where each language's scores go."""

    model: str
    folders: dict[str, Path]
    shards: list[Shard]


def score(workspace: Workspace, names: Collection[str], jobs: Jobs, only_cut: bool = False) -> int:
    """Return how many documents got a score. The caller holds the lock, and has built the tables."""
    shards = Shards(workspace)
    chosen = languages.choose(names, shards.languages("crawl"))
    with database.connect(workspace) as connection:
        warehouse.attach(connection, shards, chosen)
        query = "select language from outcomes where filter_reason = 'not_scored'"
        waiting = sorted(language for (language,) in connection.execute(query).fetchall())
        if only_cut and not waiting:
            return 0
        pending = _find_pending(connection, shards, waiting if only_cut else chosen)
    models = _models(workspace, pending, needed=chosen if names and not only_cut else waiting)
    if not models:
        return 0

    total = sum(pending[language] for language in models)
    note(f"Scoring {counted(total, 'document')} in {counted(len(models), 'language')}.")
    folders: dict[str, dict[str, Path]] = {}
    treatments = shards.treatments("crawl")
    for language, model in models.items():
        store.remember(workspace, model)
        folder = store.folder(workspace, language, model, treatments[language]["is_edited"])
        folders.setdefault(_pinned(workspace, model, folder), {})[language] = folder
    work: list[tuple[Share, _Job]] = []
    for model, own in folders.items():
        share: Share = "gpu" if _is_transformer(workspace, model) else "core"
        work += [(share, _Job(model, own, hand)) for hand in shards.dealt(own, jobs.slots(share))]
    jobs.map(_score_job, shards, work)
    return total


def _score_job(shards: Shards, job: _Job) -> None:
    """What is pending is found anew, so that a retry skips what the lost attempt saved."""
    workspace, own = shards.workspace, shards.only(job.shards)
    with database.connect(workspace) as connection:
        warehouse.attach(connection, own, job.folders.keys())
        if not (pending := _find_pending(connection, own, job.folders)):
            return
        scorer, name = _load(workspace, workspace.workers or loky.cpu_count(), job.model)
        done = 0
        with progress("Scoring", sum(pending.values())) as report:

            def advance(rows: int) -> None:
                nonlocal done
                done += rows
                report(done)

            for language in pending:
                # Only the shards that hold this language are read.
                own.attach(connection, [language])
                texts = connection.sql(
                    "select doc_key::varchar as doc_key, coalesce(edited_text, text) as text "
                    "from documents semi join pending using (doc_key, language)"
                )
                save = partial(_save, job.folders[language], language, name)
                _score_batches(texts.to_arrow_reader(BATCH_ROWS), scorer, save, advance)


def _find_pending(
    connection: Connection, shards: Shards, chosen: Collection[str]
) -> dict[str, int]:
    """Fill the table `pending`, and return its size in each of these languages that has any."""
    connection.execute(f"create view stored as {store.scores_query(shards, chosen)}")
    connection.sql(Path(__file__).with_name("pending.sql").read_text("utf-8")).create("pending")
    sizes = connection.execute("select language, count(*) from pending group by 1 order by 1")
    return {language: size for language, size in sizes.fetchall() if language in chosen}


def _models(
    workspace: Workspace, pending: Iterable[str], needed: Collection[str]
) -> dict[str, str]:
    found = {language: workspace.settings.edu_model_of(language) for language in pending}
    models = {language: model for language, model in found.items() if model}
    without = [language for language in found if language not in models]
    if lacking := [language for language in without if language in needed]:
        raise FineduckError(
            f"there is no Edu model for {some(lacking)}. Make one with `fineduck edu train`, name "
            "one with `fineduck edu score --model`, or set the cut for other languages only."
        )
    if without:
        note(f"No Edu model is set for {some(without)}. Make one with `fineduck edu train`.")
    return models


def _pinned(workspace: Workspace, model: str, folder: Path) -> str:
    """A hub's model may change under its name, so a language stays with the commit that it began with."""
    if store.local_path(workspace, model):
        return model
    if first := next(folder.glob("*.parquet"), None):
        return str(pq.read_table(first, columns=["model"])["model"][0])
    scorers.transformer()
    return str(Pretrained.find(model))


def _is_transformer(workspace: Workspace, model: str) -> bool:
    path = store.local_path(workspace, model)
    return not path or path.is_dir() or Head.read(path).about["kind"] == "encoder"


def _load(workspace: Workspace, threads: int, model: str) -> tuple[Scorer, str]:
    """Return the scorer, and the name that its scores carry."""
    path = store.local_path(workspace, model)
    if path is None:
        scorers.transformer()
        found = Pretrained.find(model)
        return found.classifier(threads), str(found)
    name = f"{path.name}@{store.identity(workspace, model)}"
    if path.is_dir():
        return Pretrained.find(str(path)).classifier(threads), name
    return Head.read(path).scorer(threads), name


def _score_batches(
    batches: Iterable[pa.RecordBatch],
    scorer: Scorer,
    save: Callable[[list[pa.Table]], None],
    advance: Callable[[int], None],
) -> None:
    held: list[pa.Table] = []
    saved_at = time.monotonic()
    try:
        for batch in batches:
            scores = scorer(batch["text"].to_pylist()).astype(np.float64)
            if not np.isfinite(scores).all():
                raise FineduckError("the Edu model gave a score that is no number. Use another.")
            # The last digits differ with the device, and with what else is in the batch.
            held.append(pa.table({"doc_key": batch["doc_key"], "score": scores.round(4)}))
            advance(len(batch))
            if time.monotonic() - saved_at >= SAVE_SECONDS:
                full, held, saved_at = held, [], time.monotonic()
                save(full)
    finally:
        if held:
            save(held)


def _save(folder: Path, language: str, model: str, parts: list[pa.Table]) -> None:
    scores = pa.concat_tables(parts)
    keys = [uuid.UUID(key).bytes for key in scores["doc_key"].to_pylist()]
    table = pa.table(
        {
            "doc_key": pa.array(keys, pa.uuid()),
            "language": pa.repeat(language, len(keys)),
            "score": scores["score"],
            "model": pa.repeat(model, len(keys)),
        }
    )
    # No document is scored twice in a folder, so any key of a batch names it.
    with storage.replacing(folder / f"{min(keys).hex()}.parquet") as temporary:
        pq.write_table(table, temporary, compression="zstd")
