"""The order of an ablation's steps."""

from functools import partial

from fineduck.stages.ablate import run as ablation
from fineduck.stages.ablate.design import Design
from fineduck.stages.ablate.results import Ablation
from fineduck.store.workspace import Workspace
from fineduck.workflows.build import build
from fineduck.workflows.pipeline import Pipeline
from fineduck.workflows.trial import tried


def ablate(pipeline: Pipeline, opened: Workspace, design: Design) -> Ablation:
    """Training a Llama may take days, so it comes after the lock is given up."""
    with ablation.owning(opened, design.name):
        with pipeline.writing({}) as (workspace, executor):
            build(workspace, executor, [design.language])
            finish = ablation.prepare(workspace, design, partial(tried, scored=True))
        return finish()
