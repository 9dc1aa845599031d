"""A mix, from the verdicts to its files. The caller holds the lock, and has built."""

import shutil
from collections.abc import Callable, Collection
from dataclasses import asdict, dataclass, replace
from importlib import metadata
from pathlib import Path

import numpy as np

from fineduck.base import storage, token_files
from fineduck.base.messages import counted, note
from fineduck.base.workers import Workers
from fineduck.stages.mix import card, counting, tokenizer, writing
from fineduck.stages.mix.counting import Counter
from fineduck.stages.mix.encoding import Encoder
from fineduck.stages.mix.folder import Folder
from fineduck.stages.mix.planning import Planner
from fineduck.stages.mix.request import Request
from fineduck.stages.mix.results import Mix, Planned
from fineduck.stages.mix.texts import SQL
from fineduck.store import database
from fineduck.store.database import Connection
from fineduck.store.outputs import drawing, mixes, releasing
from fineduck.store.queries import warehouse
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace
from fineduck.udfs.tokenizers.subwords import Subwords

PLAN_ONLY = "plan-only"
# Another version of one of these may finish or cut a text otherwise.
_PACKAGES = ("fineduck", "ftfy", "phonenumbers", "python-stdnum", "tokenizers")


@dataclass(frozen=True)
class _Job:
    connection: Connection
    workers: Workers
    words: Subwords
    encoder: Encoder
    stamp: str
    scratch: Path


def mix(
    workspace: Workspace,
    request: Request,
    named: tuple[str, Subwords | None],
    folder: Folder | None,
    on_plan: Callable[[Mix], None],
) -> Mix:
    """Without a folder, stop at the plan."""
    shards, state = Shards(workspace), mixes.state(workspace)
    shares = request.chosen(shards.crawled([]))
    with database.connect(workspace) as connection, Workers(workspace.workers) as workers:
        _open(connection, shards, request, shares)
        releasing.warn_of_opt_outs(connection)
        wider = workspace.settings.export.wider_masking
        words = named[1] or tokenizer.trained(connection, workers, state / "tokenizer", wider)
        job = _job(connection, workers, workspace, words)
        counts = drawing.Counts(connection, state / "counts", job.stamp, counting.MEASURED)
        counter = Counter(connection, workers, job.encoder, counts)
        counter.hold_out(request.validation_tokens)
        sizes = counter.draw(request.seed)
        planner = Planner(connection, request, folder.path.name if folder else PLAN_ONLY, shares)
        while True:
            plan, sizes = planner.settled(counter, sizes)
            mixes.store(workspace, planner.name, planner.source_rows(sizes))
            warehouse.refresh(workspace)
            on_plan(planned := _described(request, named[0], words, plan))
            if not folder:
                return planned
            sizes = counter.cover(sizes, {each.language: each.tokens for each in plan})
            if all(
                each.tokens <= request.max_epochs * sizes[each.language]["counted_tokens"]
                for each in plan
                if each.is_estimate and each.tokens > sizes[each.language]["counted_tokens"]
            ):
                break
            note("A language has fewer tokens than its sample promised, so the plan changes.")
        try:
            _write(job, request, planned, folder)
        except writing.MiscountedError:
            shutil.rmtree(counts.folder)
            raise
    return replace(planned, location=str(folder.path))


def _open(
    connection: Connection, shards: Shards, request: Request, languages: Collection[str]
) -> None:
    """Make the tables `pool` and `turns`."""
    connection.execute("set preserve_insertion_order = false")
    warehouse.attach(connection, shards, languages)
    releasing.require_scores(connection)
    database.set_variables(connection, rehydrate=request.rehydrate)
    for name in ("pool", "turns"):
        connection.execute(f"create table {name} as {SQL[name]}")


def _job(connection: Connection, workers: Workers, workspace: Workspace, words: Subwords) -> _Job:
    text, wider = words.tokenizer.to_str(), workspace.settings.export.wider_masking
    stamp = storage.fingerprint(text, words.end_token, wider, *map(metadata.version, _PACKAGES))
    storage.write_text(path := workspace.scratch / f"{stamp}.json", text)
    return _Job(
        connection,
        workers,
        words,
        Encoder(str(path), words.end_token, wider),
        stamp,
        workspace.scratch,
    )


def _described(request: Request, name: str, words: Subwords, plan: list[Planned]) -> Mix:
    held_out = sum(each.validation_tokens for each in plan)
    if held_out < request.validation_tokens:
        note(
            f"Warning: validation has {held_out:,} of {counted(request.validation_tokens, 'token')}, "
            "since it takes at most a tenth of a language's documents."
        )
    return Mix(
        tokens=request.tokens,
        method=request.method,
        temperature=request.temperature,
        max_epochs=request.max_epochs,
        rehydrate=request.rehydrate,
        seed=request.seed,
        tokenizer=name,
        vocabulary=words.size,
        end_token=words.end_token,
        end_token_id=words.end,
        plan=plan,
    )


def _write(job: _Job, request: Request, planned: Mix, folder: Folder) -> None:
    connection, kind = job.connection, token_files.type_for(job.words.size)
    rows = [(each.language, each.tokens) for each in planned.plan]
    database.create_table(connection, "planned", {"language": "varchar", "tokens": "bigint"}, rows)
    database.set_variables(
        connection, shard_tokens=request.shard_tokens, batch_tokens=writing.BATCH_TOKENS
    )
    connection.execute(f"create table mix_rows as {SQL['rows']}")
    found = connection.execute(SQL["shards"]).fetchall()
    shards = {shard: tokens for shard, tokens, _ in found}
    about = asdict(planned) | {"token_type": np.dtype(kind).name}
    del about["location"]
    pending = folder.begin(storage.fingerprint(job.stamp, found), about, shards)
    if not pending:
        note("The mix is up to date.")
    else:
        others = f"; {len(shards) - len(pending):,} are there already" * (
            len(pending) < len(shards)
        )
        note(f"Writing {counted(len(pending), 'shard')}{others}.")
        wanted = {shard: shards[shard] for shard in pending}
        writing.write(connection, job.workers, job.encoder, kind, folder, wanted, job.scratch)
    folder.end(card.small_files(planned, job.words, kind, shards))
