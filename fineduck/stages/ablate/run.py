"""The steps of an ablation, in order."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from fineduck.base import hub, storage
from fineduck.base.errors import FineduckError
from fineduck.base.messages import counted, note
from fineduck.stages.ablate import evaluation, ranking, sampling, score_files, training, variants
from fineduck.stages.ablate.design import Design
from fineduck.stages.ablate.models import Exam
from fineduck.stages.ablate.queries import reference_texts
from fineduck.stages.ablate.results import Ablation, Sample
from fineduck.stages.ablate.sampling import Sampler
from fineduck.stages.ablate.variants import Variant
from fineduck.store import ablations as store
from fineduck.store import database
from fineduck.store.database import Connection
from fineduck.store.queries import warehouse
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace
from fineduck.udfs.dedup.overlap import Index
from fineduck.udfs.tokenizers import subwords as subword_tokenizers
from fineduck.udfs.tokenizers.subwords import Subwords

# Text to train a tokenizer on, for each entry of its vocabulary.
_TOKENIZER_BYTES = 1000
# Characters of each held-out document, per token of a sequence. Many openings vary more than a few whole texts.
_HELD_OUT_CHARACTERS = 8


@dataclass(frozen=True)
class Prepared:
    samples: list[Sample]
    subwords: Subwords
    held_out: list[str]


@contextmanager
def owning(workspace: Workspace, name: str) -> Iterator[None]:
    """Lock the ablation's folder alone, since training may take days."""
    folder = store.folder(workspace, variants.require_name(name, "an ablation"))
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(folder / ".lock", timeout=0).acquire()
    except Timeout:
        raise FineduckError(
            f"the ablation {name} is running. Wait, or give another --name."
        ) from None
    with held:
        for leftover in folder.rglob(f".*{storage.TEMPORARY}"):
            leftover.unlink()
        yield


def prepare(workspace: Workspace, design: Design) -> Prepared:
    """Write every variant's sample for every seed. The caller holds the lock, and has built."""
    shards, preset, language = Shards(workspace), design.preset, design.language
    folder = store.folder(workspace, design.name)
    with database.connect(workspace) as connection:
        warehouse.attach(connection, shards, [language])
        is_wider = workspace.settings.export.wider_masking
        characters = _HELD_OUT_CHARACTERS * preset.sequence_length
        held_out = reference_texts(connection, shards, language, preset.held_out_bytes, characters)
        if not held_out:
            problem = f"{language} has no reference to measure bits per byte on."
            remedy = "Add one with `fineduck ingest --reference PATH`"
            if design.train and not design.tasks:
                raise FineduckError(f"{problem} {remedy}, or give a --task.")
            note(f"Warning: {problem} {remedy}.")
        index = evaluation.overlap_index(held_out, design.tasks, workspace.settings.overlap_words)

        members = {
            variant.name: _members(workspace, design, variant) for variant in design.variants
        }
        subwords = _subwords(connection, workspace, design, index)
        sampler = Sampler(connection, folder, subwords, index, is_wider)
        budget = _budget(design, sampler, members)
        note(
            f"Sampling {counted(budget, 'token')} for each of {counted(len(members) * design.seeds, 'model')}."
        )
        samples = [
            sampler.write(name, path, seed, budget)
            for name, path in members.items()
            for seed in range(1, design.seeds + 1)
        ]
    storage.write_text(folder / sampling.TOKENIZER, subwords.tokenizer.to_str())
    return Prepared(samples, subwords, held_out)


def finish(workspace: Workspace, design: Design, prepared: Prepared) -> Ablation:
    """Train, score and rank, if the design says so. This needs no lock on the workspace."""
    if not design.train:
        return Ablation(design.name, design.language, prepared.samples, [], [])
    facts = _task_facts(design, prepared)
    questions = {task.name: task.questions for task in design.tasks}
    exam = Exam(prepared.held_out, questions, uses_pmi=design.normalization == "pmi")
    scores = training.train_all(
        prepared.samples,
        design.preset,
        prepared.subwords,
        exam,
        workspace.workers,
        design.keep_checkpoints,
    )
    return ranking.rank(workspace, design.name, design.language, scores, facts, prepared.samples)


def load_scores(
    workspace: Workspace, name: str, language: str, locations: Sequence[str], baselines: str | None
) -> Ablation:
    """Rank scores from elsewhere, in place of any that the ablation has."""
    scores = score_files.read_scores(locations)
    facts = score_files.with_baselines({}, baselines, {task for *_, task in scores})
    with owning(workspace, name):
        return ranking.rank(workspace, name, language, scores, facts)


def _members(workspace: Workspace, design: Design, variant: Variant) -> Path:
    path = workspace.scratch / f"members-{variant.name}.parquet"
    if not path.exists():
        variants.write_members(workspace, design.language, variant, path)
    return path


def _subwords(
    connection: Connection, workspace: Workspace, design: Design, index: Index
) -> Subwords:
    """One tokenizer serves all variants. Unless one is named, it is trained on the variant `language`."""
    if name := design.subword_tokenizer or design.preset.subword_tokenizer:
        tokenizer = hub.subword_tokenizer(name)
    else:
        members = _members(workspace, design, Variant("language", "language"))
        size, is_wider = design.preset.vocabulary, workspace.settings.export.wider_masking
        texts = list(
            sampling.clean_texts(connection, members, index, _TOKENIZER_BYTES * size, is_wider)
        )
        tokenizer = subword_tokenizers.trained(texts, size)
    return Subwords(tokenizer)


def _budget(design: Design, sampler: Sampler, members: Mapping[str, Path]) -> int:
    """Return whole steps' worth of tokens that every variant has, so that none is read twice."""
    step, asked = design.preset.step_tokens, design.tokens or design.preset.tokens
    wanted = asked // step * step
    least, name = min((sampler.available(path, wanted), name) for name, path in members.items())
    if least < wanted:
        problem = f"the variant {name} has only {counted(least, 'token')}"
        if least < step:
            raise FineduckError(f"{problem}, and one step takes {step:,}. Add text, or widen it.")
        if design.tokens:
            raise FineduckError(f"{problem}. Lower --tokens, or leave it out.")
        note(f"The budget is below the preset's {wanted:,}, since {problem}.")
    return least // step * step


def _task_facts(design: Design, prepared: Prepared) -> dict[str, store.TaskFacts]:
    facts = {task.name: task.facts for task in design.tasks}
    if texts := prepared.held_out:
        tokens = sum(map(len, prepared.subwords.encode(texts)))
        bits = tokens * math.log2(max(design.preset.vocabulary, prepared.subwords.size))
        facts[store.BITS_PER_BYTE] = store.TaskFacts(
            bits / sum(len(text.encode()) for text in texts)
        )
    return score_files.with_baselines(facts, design.baselines, set(facts))
