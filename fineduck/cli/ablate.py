"""Commands that test a recipe by training on it, and choose a subword tokenizer."""

from collections import defaultdict
from dataclasses import astuple, fields
from typing import Any

import click
from click.core import ParameterSource

from fineduck.base.errors import FineduckError
from fineduck.cli import options

_FOR_SCORES = {"languages", "name", "scores", "baselines", "output_format"}
_MACHINE = {"workspace", "workers", "memory_limit"}


@click.command()
@click.option(
    "--language",
    "languages",
    multiple=True,
    metavar="LANGUAGE",
    help="The language, if the workspace has several.",
)
@click.option(
    "--name", metavar="NAME", help="Its folder under ablations/.  [default: the language]"
)
@click.option(
    "--variant",
    "variants",
    multiple=True,
    metavar="STAGE",
    help="language, dedup, filters or rehydration; repeatable.  [default: all, or beside variants "
    "of your own the unweighted recipe]",
)
@click.option(
    "--set",
    "thresholds",
    multiple=True,
    metavar="NAME:RULE=VALUE",
    help="A variant of your own: the recipe with this threshold, repair, recipe or extractor; repeatable.",
)
@click.option(
    "--keep-where",
    multiple=True,
    metavar="NAME=CONDITION",
    help="A variant of your own, as a SQL condition on `verdicts`, `signals` and the inputs' columns; "
    "repeatable.",
)
@click.option(
    "--corpus",
    "corpora",
    multiple=True,
    metavar="NAME=PATH",
    help="A variant from outside, taken as it is; repeatable.",
)
@click.option(
    "--held-out",
    multiple=True,
    metavar="PATH",
    help="Text to measure bits per byte on; repeatable.  [default: the reference]",
)
@click.option(
    "--task", "tasks", multiple=True, metavar="FILE", help="A multiple-choice task; repeatable."
)
@click.option(
    "--normalization",
    type=click.Choice(["tokens", "pmi"], case_sensitive=False),
    default="tokens",
    show_default=True,
    help="How choices of unlike length are compared.",
)
@click.option(
    "--preset",
    metavar="NAME",
    help="The model: ngram, tiny, small, paper or a TOML file.  [default: tiny, or without PyTorch ngram]",
)
@click.option(
    "--seeds",
    type=click.IntRange(min=1),
    default=3,
    show_default=True,
    metavar="N",
    help="Models for each variant.",
)
@click.option(
    "--tokens",
    type=click.IntRange(min=1),
    metavar="N",
    help="Tokens for each model, or for ngram characters.  [default: the preset's, or all of the smallest variant]",
)
@click.option(
    "--subword-tokenizer",
    metavar="NAME",
    help="A hub model or tokenizer.json.  [default: the preset's, or one trained on the language]",
)
@click.option(
    "--keep-checkpoints", is_flag=True, help="Keep every scored model, not just the last."
)
@click.option(
    "--no-train", is_flag=True, help="Only write the variants, for a trainer of your own."
)
@click.option(
    "--scores",
    multiple=True,
    metavar="PATH",
    help="Rank these in place of training: a table, or a harness's results; repeatable.",
)
@click.option("--baselines", metavar="FILE", help="A table of task, baseline and category.")
@options.together(options.answer_format, options.workspace, options.workers, options.memory_limit)
def ablate(**given: Any) -> None:
    """Train identical models on variants of a language's corpus, and rank the variants.

    Each variant is sampled to the same number of tokens, with the evaluation text kept out. The
    preset ngram takes seconds, and also compares the variants with all that each has.
    """
    from fineduck.base.messages import note
    from fineduck.cli import printing

    corpus = options.corpus(given)
    language, *others = given["languages"] or [None]
    if others:
        raise FineduckError("an ablation is of one language. Give --language once.")
    shared = {"language": language, "name": given["name"], "baselines": given["baselines"]}
    if given["scores"]:
        context = click.get_current_context()
        for option in context.command.params:
            is_given = (
                context.get_parameter_source(option.name or "") == ParameterSource.COMMANDLINE
            )
            if is_given and option.name not in _FOR_SCORES | _MACHINE:
                raise FineduckError(f"--scores trains nothing, so leave out {option.opts[0]}.")
        found = corpus.load_scores(*given["scores"], **shared)
    else:
        passed = ("variants", "held_out", "tasks", "normalization", "preset", "seeds", "tokens")
        found = corpus.ablate(
            **shared,
            **{name: given[name] for name in (*passed, "subword_tokenizer", "keep_checkpoints")},
            thresholds=_thresholds(given["thresholds"]),
            keep_where=options.pairs(
                given["keep_where"], "--keep-where", '"long=kept and words > 200"'
            ),
            corpora=options.pairs(given["corpora"], "--corpus", "fineweb2=swh_Latn/train/", bool),
            train=not given["no_train"],
        )
    printing.print_answer(found, given["output_format"])
    if any(sample.folder for sample in found.samples):
        note(f"Variants: {corpus.folder / 'ablations' / found.name}")
    if found.tasks:
        note(f"Report: {corpus.report()}#{found.language}")


def _thresholds(values: tuple[str, ...]) -> dict[str, dict[str, str]]:
    example, grouped = "lenient:gopher_short_doc=10", defaultdict(list)
    for value in values:
        name, colon, change = value.partition(":")
        if not colon:
            raise FineduckError(f"--set {value} names no variant. Write it like {example}.")
        grouped[name.strip()].append(change)
    return {
        name: options.pairs(tuple(changes), "--set", example) for name, changes in grouped.items()
    }


@click.command()
@click.option(
    "--subword-tokenizer",
    "subword_tokenizers",
    multiple=True,
    required=True,
    metavar="NAME",
    help="A hub model or tokenizer.json; repeatable.",
)
@options.together(options.language, options.output_format, options.workspace, options.memory_limit)
def fertility(**given: Any) -> None:
    """Show how finely subword tokenizers cut each language's reference text.

    Fertility is tokens per word, and a continued word is cut in two or more.
    """
    from fineduck.cli.printing import print_rows
    from fineduck.stages.ablate.fertility import Fertility

    found = options.corpus(given).fertility(
        *given["subword_tokenizers"], languages=given["languages"]
    )
    print_rows(
        [each.name for each in fields(Fertility)], map(astuple, found), given["output_format"]
    )


COMMANDS = [ablate, fertility]
