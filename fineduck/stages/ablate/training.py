"""Trains and scores one model per sample, going on from what an earlier command finished."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from fineduck.base import storage, token_files
from fineduck.base.messages import counted, note, progress
from fineduck.stages.ablate.held_out import HeldOut
from fineduck.stages.ablate.models import Exam, Schedule
from fineduck.stages.ablate.presets import Preset
from fineduck.stages.ablate.results import Sample
from fineduck.stages.ablate.sampling import RECORD, TOKENS
from fineduck.store import ablations as store
from fineduck.store.ablations import Scores
from fineduck.udfs.tokenizers.subwords import Subwords

PROGRESS = "scores.json"


def train_all(
    samples: Sequence[Sample],
    preset: Preset,
    subwords: Subwords,
    exam: Exam,
    held_out: HeldOut,
    threads: int | None,
    keep_checkpoints: bool,
) -> Scores:
    steps = samples[0].tokens // preset.step_tokens
    schedule = Schedule(
        **preset.model_dump(
            include=set(Schedule.__dataclass_fields__) - {"micro_batch_size", "vocabulary"}
        ),
        vocabulary=max(preset.vocabulary, subwords.size),
        micro_batch_size=preset.micro_batch_size or preset.batch_size,
        scored_steps=sorted(
            {math.ceil(steps * (at + 1) / preset.checkpoints) for at in range(preset.checkpoints)}
        ),
    )
    # An option that is not in use stays out of the stamp, so that adding one discards no model.
    sets = [(name, len(texts)) for name, texts in held_out.sets.items() if len(held_out.sets) > 1]
    shape = {name: value for name, value in asdict(schedule).items() if value is not None}
    plan = storage.fingerprint(shape, asdict(exam), keep_checkpoints, *sets)
    states = [_state(sample, plan) for sample in samples]
    # Samples with the same tokens and seed share a stamp, and so one model.
    first: dict[str, dict[str, Any]] = {}
    scores: Scores = {}
    for number, (sample, state) in enumerate(zip(samples, states, strict=True), 1):
        if first.setdefault(state["stamp"], state) is state and not state["is_finished"]:
            note(
                f"Training {sample.variant}, seed {sample.seed}, for {counted(steps, 'step')} "
                f"({number} of {len(samples)})."
            )
            _train(sample, schedule, subwords, exam, held_out, state, threads, keep_checkpoints)
        for step, by_task in first[state["stamp"]]["scores"].items():
            for task, score in by_task.items():
                scores[sample.variant, sample.seed, int(step), task] = score
    return scores


def _state(sample: Sample, plan: str) -> dict[str, Any]:
    folder = Path(sample.folder)
    # The code is left out, since an upgrade must not discard a model that took days to train.
    tokens = {"stamp": storage.read_json(folder / RECORD)["stamp"]}
    stamp = storage.fingerprint(plan, sample.seed, tokens)
    state = storage.read_json(folder / PROGRESS)
    if state.get("stamp") == stamp:
        return state
    store.require_untrained(folder)
    return {"stamp": stamp, "scores": {}, "is_finished": False}


def _train(
    sample: Sample,
    schedule: Schedule,
    subwords: Subwords,
    exam: Exam,
    held_out: HeldOut,
    state: dict[str, Any],
    threads: int | None,
    keep_checkpoints: bool,
) -> None:
    from fineduck.stages.ablate.models import llama, scoring

    folder = Path(sample.folder)
    scorer = scoring.Scorer(subwords, schedule.sequence_length, exam)

    def score(step: int, model: Any) -> None:
        found = {task: scorer.accuracy(model, task) for task in exam.tasks}
        if exam.held_out:
            found |= held_out.per_byte(scorer.bits(model))
        state["scores"][str(step)] = {task: round(value, 6) for task, value in found.items()}
        storage.write_json(folder / PROGRESS, state)

    data, _ = token_files.paths(folder / TOKENS)
    tokens = np.memmap(data, token_files.type_for(subwords.size), "r")
    with progress("Training", schedule.scored_steps[-1]) as report:
        hooks = llama.Hooks(report, score)
        llama.train(
            tokens, schedule, subwords, sample.seed, folder, hooks, threads, keep_checkpoints
        )
    storage.write_json(folder / PROGRESS, state | {"is_finished": True})
