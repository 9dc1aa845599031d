"""Commands that score documents for educational value."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from fineduck.base.errors import FineduckError
from fineduck.base.messages import counted, note
from fineduck.base.text_tables import one_line
from fineduck.cli import options, printing
from fineduck.cli.options import Command

# FineWeb2's hundreds of languages need an encoder that was trained on many.
ENCODER = "FacebookAI/xlm-roberta-base"
_FILE_OPTIONS = ("text_column", "label_column", "top_label")


def _text(name: str, default: str, metavar: str, text: str) -> Callable[[Command], Command]:
    return click.option(name, default=default, show_default=True, metavar=metavar, help=text)


_FILE = click.Path(exists=True, dir_okay=False)
_cut = options.number("--cut", 3, "The lowest score that counts as kept.", high=5)


@click.group()
def edu() -> None:
    """Score documents for educational value, as FineWeb-Edu does."""


@edu.command()
@click.option(
    "--endpoint",
    required=True,
    metavar="URL",
    help="An OpenAI-compatible API, such as http://localhost:8000/v1.",
)
@click.option("--judge", required=True, metavar="MODEL", help="The model's name there.")
@options.number("--sample", 1000, "Pages per language.")
@options.number("--seed", 0, "Chooses the sample.", low=0, high=2**32)
@click.option("--rubric", type=_FILE, help="Your own prompt, with {text} for the page.")
@_text(
    "--key-variable", "FINEDUCK_JUDGE_KEY", "NAME", "The environment variable that holds the key."
)
@options.number("--concurrency", 8, "Requests at a time.", high=512)
@options.number("--timeout", 300, "Seconds to wait for a reply.")
@click.option("--retry-unparsable", is_flag=True, help="Ask again where a reply held no score.")
@options.together(options.language, options.workspace, options.memory_limit)
def annotate(**given: Any) -> None:
    """Have a language model label a sample from 0 to 5.

    The sample is of the documents that pass all else. A judge is never asked about a page twice.
    """
    from fineduck.stages.edu import annotation, labels
    from fineduck.stages.edu.judge import Judge
    from fineduck.workflows.edu import sample

    judge = Judge(given["endpoint"], given["judge"], given["key_variable"], given["timeout"])
    rubric, pipeline = annotation.read_rubric(given["rubric"]), options.pipeline(given)
    pages = sample(pipeline, given["languages"], given["sample"], given["seed"])
    outcome = annotation.annotate(
        pipeline.open(), pages, judge, rubric, given["concurrency"], given["retry_unparsable"]
    )
    click.echo(f"Pages by score, model-labelled by {judge.name} ({outcome.asked:,} asked now):\n")
    printing.print_lines(labels.score_table(outcome.counts(), with_unparsable=True))
    click.echo(f"\nLabels: {outcome.path}")
    if outcome.failures:
        raise FineduckError(
            f"{counted(len(outcome.failures), 'page')} got no reply ({one_line(outcome.failures[-1], 200)}). "
            "Run the same command to ask again, or train on the others."
        )


@edu.command()
@click.option(
    "--labels",
    type=_FILE,
    help="Parquet, JSONL or CSV with texts and labels.  [default: the judges' labels]",
)
@_text("--text-column", "text", "NAME", "Its column of texts.")
@_text("--label-column", "score", "NAME", "Its column of numbers, booleans or lists of votes.")
@options.number("--top-label", 5, "The top of its scale, which starts at 0.")
@click.option(
    "--judge",
    "judges",
    multiple=True,
    metavar="MODEL",
    help="Only this judge's labels; repeatable.  [default: the mean of all]",
)
@click.option(
    "--kind",
    type=click.Choice(["encoder", "ngrams"]),
    default="encoder",
    show_default=True,
    help="A frozen encoder, or character n-grams, which are fast on a CPU and need no PyTorch.",
)
@_text("--encoder", ENCODER, "MODEL", "A hub name or folder.")
@options.number("--max-tokens", 512, "How much of a text the encoder reads.", low=16, high=512)
@_cut
@options.number("--seed", 0, "Chooses the fifth that is held out.", low=0, high=2**32)
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the model here, and leave the workspace as it is.",
)
@options.together(options.language, options.workspace, options.workers)
def train(**given: Any) -> None:
    """Train a model on labels, and measure it on a held-out part.

    It becomes the model of each --language, else of those that the judges labelled, or with
    --labels of all that have none of their own.
    """
    from fineduck.stages.edu import labels
    from fineduck.workflows import edu

    pipeline = options.pipeline(given)
    if given["kind"] == "ngrams":
        _refuse(["encoder", "max_tokens"], "does not apply to --kind ngrams")
    if given["labels"]:
        _refuse(["judges"], "does not apply to --labels")
        labelled = labels.of_file(given["labels"], *(given[name] for name in _FILE_OPTIONS))
    else:
        _refuse(_FILE_OPTIONS, "describes a file given with --labels")
        labelled = labels.of_judges(pipeline.open(), given["languages"], given["judges"])
    evaluation, path = edu.train(
        pipeline,
        labelled,
        given["languages"],
        given["output"],
        encoder=given["encoder"] if given["kind"] == "encoder" else None,
        most_tokens=given["max_tokens"],
        cut=given["cut"],
        seed=given["seed"],
        threads=given["workers"],
    )
    printing.print_lines(evaluation.lines(labelled.origin))
    click.echo(f"\nModel: {path}")
    if evaluation.f1 is None:
        note(
            f"Warning: the held-out labels are all on one side of {evaluation.cut}. Try another --cut, "
            "or --top-label if their scale does not end at 5."
        )


@edu.command()
@click.option(
    "--model",
    metavar="MODEL",
    help="A trained model's file, or a classifier's hub name or folder; remembered for each --language, or for all.",
)
@options.together(options.language, options.machine)
def score(**given: Any) -> None:
    """Score the documents that pass all else and have no score yet.

    To cut by the scores, set edu_int_score or edu_top_share like any other threshold.
    """
    from fineduck.stages.edu import labels
    from fineduck.workflows import edu

    scored, counts = edu.score(options.pipeline(given), given["languages"], given["model"])
    click.echo(f"Scored {counted(scored, 'document')}.")
    if counts:
        printing.print_lines(["Documents by int_score:\n", *labels.score_table(counts)])


@edu.command()
@options.together(_cut, options.language, options.output_format, options.workspace)
def agreement(**given: Any) -> None:
    """Show how far judges agree, and what share of the corpus depends on the choice."""
    from fineduck.stages.edu import labels
    from fineduck.stages.edu.agreement import agreement

    table = agreement(labels.judged(options.opened(given), given["languages"]), given["cut"])
    printing.print_batches(table.to_reader(), given["output_format"])


@edu.command()
def rubric() -> None:
    """Print the judge's prompt, as a start for your own."""
    from fineduck.stages.edu.annotation import read_rubric

    click.echo(read_rubric(None))


def _refuse(names: Sequence[str], reason: str) -> None:
    """Raise an error if one of these options was typed."""
    context = click.get_current_context()
    for option in context.command.params:
        source = context.get_parameter_source(str(option.name))
        if option.name in names and source == click.core.ParameterSource.COMMANDLINE:
            raise FineduckError(f"{option.opts[0]} {reason}. Leave it out.")


COMMANDS: list[click.Command] = [edu]
