"""A mix, from the verdicts to its files. The caller holds the lock, and has built."""

import shutil
from collections.abc import Callable
from dataclasses import replace

from fineduck.base import code, storage
from fineduck.base.messages import counted, note
from fineduck.base.workers import Workers
from fineduck.stages.mix import held_out, tokenizer, writing
from fineduck.stages.mix.counting import Counter
from fineduck.stages.mix.encoding import Encoder
from fineduck.stages.mix.folder import Folder
from fineduck.stages.mix.planning import Planner
from fineduck.stages.mix.request import Request
from fineduck.stages.mix.results import HeldOut, Mix, Planned
from fineduck.store import database
from fineduck.store.outputs import budgets, checks, mixes
from fineduck.store.queries import warehouse
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace
from fineduck.udfs.tokenizers.subwords import Subwords

PLAN_ONLY = "plan-only"


def mix(
    workspace: Workspace,
    request: Request,
    named: tuple[str, Subwords | None],
    folder: Folder | None,
    on_plan: Callable[[Mix], None],
) -> Mix:
    """Without a folder, stop at the plan."""
    shards, state = Shards(workspace), mixes.state(workspace)
    shares, name = request.chosen(shards.crawled([])), folder.path.name if folder else PLAN_ONLY
    with database.connect(workspace) as connection, Workers(workspace.workers) as workers:
        connection.execute("set preserve_insertion_order = false")
        warehouse.attach(connection, shards, shares)
        checks.require_scores(connection)
        checks.warn_of_opt_outs(connection)
        database.set_variables(
            connection,
            mix=name,
            rehydrate=request.rehydrate,
            seed=request.seed,
            shard_tokens=request.shard_tokens,
            batch_tokens=writing.BATCH_TOKENS,
        )
        for model in ("int_mix_pool", "int_mix_turns"):
            budgets.materialize(connection, model)

        wider = workspace.settings.export.wider_masking
        screen = (
            held_out.attach(connection, workspace, request.held_out) if request.held_out else None
        )
        words = named[1] or tokenizer.trained(
            connection, workers, state / "tokenizer", wider, screen
        )
        text = words.tokenizer.to_str()
        made_from = storage.fingerprint(
            text, words.end_token, wider, screen and screen.stamp, code.everything()
        )
        storage.write_text(path := workspace.scratch / f"{made_from}.json", text)
        encoder = Encoder(str(path), words.end_token, wider, screen)
        counts = budgets.Counts(connection, state / "counts", made_from)
        counter = Counter(connection, workers, encoder, counts)
        given = None
        if screen:
            given = HeldOut(list(request.held_out), *counter.hold_out_given())
        else:
            counter.hold_out(request.validation_tokens)
        sizes, planner = counter.draw(), Planner(connection, request, name, shares)
        if screen:
            held_out.note_overlaps(connection)
        while True:
            plan, sizes = planner.settled(counter, sizes)
            mixes.store(workspace, name, planner.source_rows(sizes))
            warehouse.refresh(workspace)
            on_plan(planned := _described(request, named[0], words, plan, given))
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
        # Opened again, since building and counting may have taken hours.
        folder = Folder(workspace, folder.path)
        try:
            writing.write(connection, workers, encoder, words, made_from, planned, folder)
        except writing.MiscountedError:
            shutil.rmtree(counts.folder)
            raise
    return replace(planned, location=str(folder.path))


def _described(
    request: Request, name: str, words: Subwords, plan: list[Planned], given: HeldOut | None
) -> Mix:
    validation = sum(each.validation_tokens for each in plan)
    if validation < request.validation_tokens:
        note(
            f"Warning: validation has {validation:,} of {counted(request.validation_tokens, 'token')}, "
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
        held_out=given,
    )
