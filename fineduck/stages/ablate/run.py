"""The steps of an ablation, in order."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from fineduck.base import hub, storage
from fineduck.base.errors import FineduckError
from fineduck.base.messages import counted, note
from fineduck.base.workers import Workers
from fineduck.sources.benchmarks.held_out import Screen
from fineduck.stages.ablate import evaluation, ranking, sampling, score_files, training, variants
from fineduck.stages.ablate.counting import Comparison
from fineduck.stages.ablate.design import Design
from fineduck.stages.ablate.held_out import HeldOut, describe, shortened
from fineduck.stages.ablate.members import Gatherer, Members, Trial
from fineduck.stages.ablate.models import Exam
from fineduck.stages.ablate.presets import CountModel, Preset
from fineduck.stages.ablate.queries import reference_texts
from fineduck.stages.ablate.results import Ablation, Sample
from fineduck.stages.ablate.sampling import Sampler
from fineduck.stages.ablate.variants import Variant
from fineduck.store import ablations as store
from fineduck.store import database
from fineduck.store.queries import warehouse
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace
from fineduck.udfs.tokenizers import subwords as subword_tokenizers
from fineduck.udfs.tokenizers.subwords import Subwords

# Text to train a tokenizer on, for each entry of its vocabulary.
_TOKENIZER_BYTES = 1000
_LEAST_HELD_OUT = 100

# What is left to do once the workspace's lock has been given up.
Rest = Callable[[], Ablation]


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


def prepare(workspace: Workspace, design: Design, trial: Trial) -> Rest:
    """Do all that reads the workspace's texts. The caller holds the lock, and has built."""
    held_out, whole = _held_out(workspace, design)
    words = workspace.settings.overlap_words
    screen = evaluation.screen(whole, design.tasks, words, workspace.scratch)
    with ExitStack() as copies:
        gatherer = Gatherer(workspace, design.language, trial, copies)
        members = {variant.name: gatherer.members(variant) for variant in design.variants}
        if isinstance(preset := design.preset, CountModel):
            return _count(workspace, design, members, held_out, screen)
        subwords = _subwords(gatherer, design, preset, screen)
        samples = _sample(
            store.folder(workspace, design.name), design, preset, members, subwords, screen
        )
    if not design.train:
        return partial(Ablation, design.name, design.language, samples, [], [])
    return partial(_train, workspace, design, preset, samples, subwords, held_out)


def load_scores(
    workspace: Workspace, name: str, language: str, locations: Sequence[str], baselines: str | None
) -> Ablation:
    """Rank scores from elsewhere, in place of any that the ablation has."""
    scores = score_files.read_scores(locations)
    facts = score_files.with_baselines({}, baselines, {task for *_, task in scores})
    with owning(workspace, name):
        return ranking.rank(workspace, name, language, scores, facts)


def _held_out(workspace: Workspace, design: Design) -> tuple[HeldOut, list[str]]:
    """Return the text to score, and all that must stay out of training."""
    language, sizes = (
        design.language,
        (design.preset.held_out_bytes, design.preset.opening_characters),
    )
    if given := {name: [each.text for each in rows] for name, rows in design.held_out.items()}:
        scored = {name: shortened(name, texts, *sizes) for name, texts in given.items()}
        for name, texts in given.items():
            describe(name, texts, language)
        return HeldOut(scored), HeldOut(given).texts
    shards = Shards(workspace)
    with database.connect(workspace) as connection:
        warehouse.attach(connection, shards, [language])
        texts = reference_texts(connection, shards, language, *sizes)
    if not texts:
        problem = f"{language} has no reference to measure bits per byte on."
        remedy = "Give --held-out PATH, or add one with `fineduck ingest --reference PATH`"
        if design.train and not design.tasks:
            is_llama = isinstance(design.preset, Preset)
            raise FineduckError(f"{problem} {remedy}{', or give a --task' if is_llama else ''}.")
        note(f"Warning: {problem} {remedy}.")
    return HeldOut({"reference": texts} if texts else {}), texts


def _count(
    workspace: Workspace,
    design: Design,
    members: Mapping[str, Members],
    held_out: HeldOut,
    screen: Screen,
) -> Rest:
    for sample in store.folder(workspace, design.name).glob("*/seed-*"):
        store.require_untrained(sample)
    for name, texts in held_out.sets.items():
        if sum(map(len, texts)) < _LEAST_HELD_OUT:
            raise FineduckError(
                f"the held-out text '{name}' has under {_LEAST_HELD_OUT} characters, too few for "
                "an interval. Give more."
            )
    # A model that has read nothing gives every byte 8 bits.
    facts = dict.fromkeys(held_out.tasks, store.TaskFacts(8))
    facts = score_files.with_baselines(facts, design.baselines, set(facts))
    with Workers(workspace.workers) as workers:
        found = Comparison(workspace, design, held_out, screen, workers).run(members)
    return partial(
        ranking.rank,
        workspace,
        design.name,
        design.language,
        found.scores,
        facts,
        found.samples,
        found.replicates,
    )


def _subwords(gatherer: Gatherer, design: Design, preset: Preset, screen: Screen) -> Subwords:
    """One tokenizer serves all variants. Unless one is named, it is trained on the variant `language`."""
    if name := design.subword_tokenizer or preset.subword_tokenizer:
        return Subwords(hub.subword_tokenizer(name))
    members, size = gatherer.members(Variant("language", "language")), preset.vocabulary
    texts = list(sampling.clean_texts(members, screen, _TOKENIZER_BYTES * size))
    return Subwords(subword_tokenizers.trained(texts, size))


def _sample(
    folder: Path,
    design: Design,
    preset: Preset,
    members: Mapping[str, Members],
    subwords: Subwords,
    screen: Screen,
) -> list[Sample]:
    """Write every variant's sample for every seed."""

    def samplers() -> Iterator[tuple[str, Sampler]]:
        for name, own in members.items():
            with own.opened() as connection:
                yield name, Sampler(connection, own, folder, subwords, screen)

    budget, seeds = _budget(design, preset, samplers()), range(1, design.seeds + 1)
    note(
        f"Sampling {counted(budget, 'token')} for each of {counted(len(members) * len(seeds), 'model')}."
    )
    samples = [sampler.write(name, seed, budget) for name, sampler in samplers() for seed in seeds]
    storage.write_text(folder / sampling.TOKENIZER, subwords.tokenizer.to_str())
    return samples


def _budget(design: Design, preset: Preset, samplers: Iterable[tuple[str, Sampler]]) -> int:
    """Return whole steps' worth of tokens that every variant has, so that none is read twice."""
    step, asked = preset.step_tokens, design.tokens or preset.tokens
    wanted = asked // step * step
    least, name = min((sampler.available(wanted), name) for name, sampler in samplers)
    if least < wanted:
        problem = f"the variant {name} has only {counted(least, 'token')}"
        if least < step:
            raise FineduckError(f"{problem}, and one step takes {step:,}. Add text, or widen it.")
        if design.tokens:
            raise FineduckError(f"{problem}. Lower --tokens, or leave it out.")
        note(f"The budget is below the preset's {wanted:,}, since {problem}.")
    return least // step * step


def _train(
    workspace: Workspace,
    design: Design,
    preset: Preset,
    samples: list[Sample],
    subwords: Subwords,
    held_out: HeldOut,
) -> Ablation:
    facts = {task.name: task.facts for task in design.tasks}
    if texts := held_out.texts:
        bits = math.log2(max(preset.vocabulary, subwords.size))
        uniform = held_out.per_byte([bits * len(ids) for ids in subwords.encode(texts)])
        facts |= {task: store.TaskFacts(baseline) for task, baseline in uniform.items()}
    facts = score_files.with_baselines(facts, design.baselines, set(facts))
    questions = {task.name: task.questions for task in design.tasks}
    exam = Exam(texts, questions, uses_pmi=design.normalization == "pmi")
    scores = training.train_all(
        samples, preset, subwords, exam, held_out, workspace.workers, design.keep_checkpoints
    )
    return ranking.rank(workspace, design.name, design.language, scores, facts, samples)
