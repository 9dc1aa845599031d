"""The order of the steps to a training mix. The API and the command line share it."""

import os
from collections.abc import Callable
from typing import Any

from fineduck.base.errors import user_errors
from fineduck.stages.mix import request, run, tokenizer
from fineduck.stages.mix.folder import Folder
from fineduck.stages.mix.results import Mix
from fineduck.store.shards.listing import Shards
from fineduck.workflows.build import build
from fineduck.workflows.pipeline import Pipeline


def mix(
    pipeline: Pipeline,
    tokens: int | float | str,
    *,
    subword_tokenizer: str | os.PathLike[str] | None = None,
    end_token: str | None = None,
    output: str | os.PathLike[str] | None = None,
    plan_only: bool = False,
    on_plan: Callable[[Mix], None] = lambda _: None,
    **choices: Any,
) -> Mix:
    """`choices` are those of `fineduck.stages.mix.request.read`. `on_plan` is called before any writing."""
    with user_errors():
        asked = request.read(tokens, **choices)
    names = [*asked.languages, *(name for name, _ in asked.shares)]
    # Nothing goes to a trainer unverified.
    with pipeline.writing({}, verified=names) as (workspace, executor):
        folder = None if plan_only else Folder(workspace, output)
        chosen = list(asked.chosen(Shards(workspace).crawled([]))) if names else []
        exported = workspace.settings.export.subword_tokenizer
        name = subword_tokenizer or (exported and exported.location)
        named = tokenizer.named(os.fspath(name) if name else None, end_token)
        build(workspace, executor, chosen)
        return run.mix(workspace, asked, named, folder, on_plan)
