"""Scores documents, and saves the scores in batches, so that a stopped run can be resumed."""

import time
import uuid
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import loky
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from fineduck import scorers
from fineduck.base.errors import FineduckError, user_errors
from fineduck.base.messages import counted, note, progress, some
from fineduck.base.sql_files import SqlFiles
from fineduck.config import languages
from fineduck.config.places import Place
from fineduck.scorers.scorer import Model, Score, Scorer
from fineduck.store import database
from fineduck.store.database import Connection
from fineduck.store.executor import Jobs, Share
from fineduck.store.queries import warehouse
from fineduck.store.shards import score_files
from fineduck.store.shards.catalog import Shard
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace

SQL = SqlFiles(__file__)
BATCH_ROWS = 512
# A crash loses at most this much work, and the batch that is being scored.
SAVE_SECONDS = 60.0


def _located(model: Place) -> Model:
    return model.path if model.is_local else model.location


def prove_settings(workspace: Workspace, scorer: Scorer) -> None:
    """Fail on an unusable model before the settings are saved."""
    for model in workspace.settings.named_models(scorer):
        scorer.check(_located(model))


@dataclass(frozen=True)
class _Job:
    """One model's work on some shards; `name` is stored with each score, and `folders` says where."""

    scorer: Scorer
    model: Place
    name: str
    folders: dict[str, Path]
    shards: list[Shard]


def score(
    workspace: Workspace, scorer: Scorer, names: Collection[str], jobs: Jobs, only_cut: bool = False
) -> int:
    """Return how many documents got a score. The caller holds the lock, and has built the tables.

    With `only_cut`, only the languages whose rules are waiting for scores are scored.
    """
    shards = Shards(workspace)
    chosen = languages.choose(names, shards.languages("crawl"))
    with database.connect(workspace) as connection:
        query = f"select language from outcomes where filter_reason = '{scorer.unscored_reason}'"
        warehouse.attach(connection, shards, chosen, only_for=query)
        waiting = sorted(language for (language,) in connection.execute(query).fetchall())
        if only_cut and not waiting:
            return 0
        if not only_cut:
            _drop_outdated(workspace, scorer, chosen)
        warehouse.attach(connection, shards, chosen)
        pending = _find_pending(connection, shards, scorer, waiting if only_cut else chosen)
    models = _models(
        workspace, scorer, pending, needed=chosen if names and not only_cut else waiting
    )
    return _score(shards, scorer, pending, models, jobs)


def score_early(workspace: Workspace, names: Collection[str], jobs: Jobs) -> None:
    """Update the scores that a build needs before it starts."""
    settings = workspace.settings
    early = [each for each in scorers.every().values() if each.is_early]
    for scorer in (each for each in early if settings.named_models(each)):
        shards = Shards(workspace)
        chosen = set(languages.choose(names, shards.languages())) & set(shards.languages("crawl"))
        models = {
            each: model
            for each in filter(scorer.knows, sorted(chosen))
            if (model := settings.model_of(scorer, each))
        }
        _drop_outdated(workspace, scorer, models)
        with database.connect(workspace) as connection:
            warehouse.attach(connection, shards, models)
            pending = _find_pending(connection, shards, scorer, models)
        _score(shards, scorer, pending, {each: models[each] for each in pending}, jobs)


def _drop_outdated(workspace: Workspace, scorer: Scorer, chosen: Collection[str]) -> None:
    """Remove the scores that other code of this scorer gave, but only if their model can be loaded.

    Scores from before the ledger recorded their code are kept.
    """
    outdated: dict[Place, list[Path]] = {}
    for language, path in score_files.batches(workspace, chosen):
        model = workspace.settings.model_of(scorer, language)
        is_own = path.is_relative_to(score_files.root(workspace) / scorer.name)
        if model and is_own and workspace.ledger.made_from(path) not in {None, scorer.code()}:
            outdated.setdefault(model, []).append(path)
    for model, paths in outdated.items():
        with suppress(FineduckError):
            with user_errors():
                scorer.load(_located(model), 1)
            workspace.ledger.remove(paths)


def _score(
    shards: Shards, scorer: Scorer, pending: dict[str, int], models: dict[str, Place], jobs: Jobs
) -> int:
    """Score the pending documents of the languages in `models`, and return their number."""
    if not models:
        return 0
    workspace, total = shards.workspace, sum(pending[language] for language in models)
    note(f"Scoring {counted(total, 'document')} in {counted(len(models), 'language')}.")
    ids = {model: score_files.model_id(workspace, model) for model in set(models.values())}
    folders: dict[Place, dict[str, Path]] = {}
    for language, model in models.items():
        folder = score_files.folder(workspace, scorer.name, language, ids[model])
        folders.setdefault(_pinned(workspace, scorer, model, folder), {})[language] = folder
    work: list[tuple[Share, _Job]] = []
    for model, own in folders.items():
        share: Share = "gpu" if scorer.uses_gpu(_located(model)) else "core"
        name = f"{model.path.name}@{ids[model]}" if model.is_local else str(model)
        partitions = shards.partitions(own, jobs.slots(share))
        work += [(share, _Job(scorer, model, name, own, each)) for each in partitions]
    jobs.map(_score_job, shards, work)
    return total


def _score_job(shards: Shards, job: _Job) -> None:
    """The job finds its pending documents itself, so that a retry skips those already saved."""
    workspace, own = shards.workspace, shards.only(job.shards)
    with database.connect(workspace) as connection:
        warehouse.attach(connection, own, job.folders.keys())
        if not (pending := _find_pending(connection, own, job.scorer, job.folders)):
            return
        loaded = job.scorer.load(_located(job.model), workspace.workers or loky.cpu_count())
        with progress("Scoring", sum(pending.values())) as report:
            done = 0
            for language in pending:
                # Only the shards that hold this language are read.
                own.attach(connection, [language])
                texts = connection.sql(SQL["texts"]).to_arrow_reader(BATCH_ROWS)
                save = partial(_save, workspace, job, language)
                score_texts = job.scorer.in_language(loaded, language)
                done = _score_batches(texts, job.scorer, score_texts, save, report, done)


def _find_pending(
    connection: Connection, shards: Shards, scorer: Scorer, chosen: Collection[str]
) -> dict[str, int]:
    """Fill the table `pending`, and return its size in each of these languages that has any."""
    connection.execute(f"create view stored as {score_files.query(shards.workspace, chosen)}")
    connection.execute(f"create view due as select doc_key, language from {scorer.due}")
    database.set_variables(connection, scorer=scorer.outputs[0])
    connection.sql(SQL["pending"]).create("pending")
    sizes = connection.execute("select language, count(*) from pending group by 1 order by 1")
    return {language: size for language, size in sizes.fetchall() if language in chosen}


def _models(
    workspace: Workspace, scorer: Scorer, pending: Iterable[str], needed: Collection[str]
) -> dict[str, Place]:
    """Return the model of each pending language that has one. Fail if a `needed` one has none."""
    found = {language: workspace.settings.model_of(scorer, language) for language in pending}
    models = {language: model for language, model in found.items() if model}
    without = [language for language in found if language not in models]
    if lacking := [language for language in without if language in needed]:
        raise FineduckError(
            f"there is no {scorer.title} model for {some(lacking)}. {scorer.model_remedy} "
            "Or set the cut for other languages only."
        )
    if without:
        note(f"No {scorer.title} model is set for {some(without)}. {scorer.model_remedy}")
    return models


def _pinned(workspace: Workspace, scorer: Scorer, model: Place, folder: Path) -> Place:
    """A hub's model may change under its name, so a language stays with the commit that it began with."""
    if model.is_local:
        return model
    first = next(folder.glob("*.parquet"), None)
    name = pq.read_table(first, columns=["model"])["model"][0] if first else scorer.pinned(model)
    return Place.of(str(name), workspace.home, is_name=True)


def _score_batches(
    batches: Iterable[pa.RecordBatch],
    scorer: Scorer,
    score_texts: Score,
    save: Callable[[list[pa.Table]], None],
    report: Callable[[int], None],
    done: int,
) -> int:
    """Return `done`, the count that is reported, with these batches' rows added."""
    unsaved: list[pa.Table] = []
    saved_at = time.monotonic()
    try:
        for batch in batches:
            scores = np.asarray(score_texts(batch["text"].to_pylist()), np.float64)
            if not np.isfinite(scores).all():
                raise FineduckError(
                    f"the {scorer.title} model gave a score that is no number. Use another."
                )
            # Rounded, since the last digits vary with the device, and with what else is in the batch.
            columns, keys = scores.round(4).reshape(len(batch), -1).T, batch.drop_columns("text")
            for name, values in zip(scorer.outputs, columns, strict=True):
                named = keys.append_column("scorer", pa.repeat(name, len(keys)))
                unsaved.append(pa.table(named.append_column("value", pa.array(values))))
            report(done := done + len(batch))
            if time.monotonic() - saved_at >= SAVE_SECONDS:
                full, unsaved, saved_at = unsaved, [], time.monotonic()
                save(full)
    finally:
        if unsaved:
            save(unsaved)
    return done


def _save(workspace: Workspace, job: _Job, language: str, parts: list[pa.Table]) -> None:
    about = {"language": language, "model": job.name}
    scores = pa.concat_tables(parts)
    keys = [uuid.UUID(key).bytes for key in scores["doc_key"].to_pylist()]
    columns = {name: pa.repeat(value, len(keys)) for name, value in about.items()}
    columns |= {name: scores[name] for name in ("scorer", "text_hash", "value")}
    columns["doc_key"] = pa.array(keys, pa.uuid())
    score_files.write(workspace, job.scorer, job.folders[language], pa.table(columns))
