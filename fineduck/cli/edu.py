"""Commands that score documents for educational value."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fineduck.base.errors import FineduckError
from fineduck.base.messages import counted, note, some
from fineduck.cli import options
from fineduck.cli.options import Command, Options

if TYPE_CHECKING:
    from fineduck.stages.edu.labels import Labelled
    from fineduck.stages.edu.training import Evaluation
    from fineduck.store.workspace import Workspace

# FineWeb2's hundreds of languages need an encoder that was trained on many.
ENCODER = "FacebookAI/xlm-roberta-base"


def _number(
    name: str, default: int, text: str, low: int = 1, high: int | None = None
) -> Callable[[Command], Command]:
    kind = click.IntRange(low, high)
    return click.option(name, type=kind, default=default, show_default=True, metavar="N", help=text)


_cut = _number("--cut", 3, "The lowest score that counts as kept.", high=5)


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
@_number("--sample", 1000, "Pages per language.")
@_number("--seed", 0, "Chooses the sample.", low=0, high=2**32)
@click.option(
    "--rubric",
    type=click.Path(exists=True, dir_okay=False),
    help="Your own prompt, with {text} for the page.",
)
@click.option(
    "--key-variable",
    default="FINEDUCK_JUDGE_KEY",
    show_default=True,
    metavar="NAME",
    help="The environment variable that holds the key.",
)
@_number("--concurrency", 8, "Requests at a time.", high=512)
@_number("--timeout", 300, "Seconds to wait for a reply.")
@click.option("--retry-unparsable", is_flag=True, help="Ask again where a reply held no score.")
@options.together(options.language, options.workspace, options.memory_limit)
def annotate(**given: Any) -> None:
    """Have a language model label a sample from 0 to 5.

    The sample is of the documents that pass all else. A judge is never asked about a page twice.
    """
    from fineduck.base.text_tables import one_line
    from fineduck.cli.printing import print_rows
    from fineduck.stages.edu import annotation
    from fineduck.stages.edu.judge import Judge

    judge = Judge(given["endpoint"], given["judge"], given["key_variable"], given["timeout"])
    rubric = annotation.read_rubric(given["rubric"])
    options.corpus(given).build(given["languages"])
    workspace = options.opened(given)
    pages = annotation.sample(workspace, given["languages"], given["sample"], given["seed"])
    outcome = annotation.annotate(
        workspace, pages, judge, rubric, given["concurrency"], given["retry_unparsable"]
    )
    counts = Counter((label.language, label.score) for label in outcome.labels)
    click.echo(f"Pages by score, model-labelled by {judge.name} ({outcome.asked:,} asked now):\n")
    print_rows(
        ["language", *"012345", "unparsable"],
        [
            [language, *(counts[language, score] for score in (*range(6), None))]
            for language in sorted({language for language, _ in counts})
        ],
    )
    click.echo(f"\nLabels: {outcome.path}")
    if outcome.failures:
        raise FineduckError(
            f"{counted(len(outcome.failures), 'page')} got no reply ({one_line(outcome.failures[-1], 200)}). "
            "Run the same command to ask again, or train on the others."
        )


@edu.command()
@click.option(
    "--labels",
    type=click.Path(exists=True, dir_okay=False),
    help="Parquet, JSONL or CSV with texts and labels.  [default: the judges' labels]",
)
@click.option(
    "--text-column", default="text", show_default=True, metavar="NAME", help="Its column of texts."
)
@click.option(
    "--label-column",
    default="score",
    show_default=True,
    metavar="NAME",
    help="Its column of numbers, booleans or lists of votes.",
)
@_number("--top-label", 5, "The top of its scale, which starts at 0.")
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
@click.option(
    "--encoder", default=ENCODER, show_default=True, metavar="MODEL", help="A hub name or folder."
)
@_number("--max-tokens", 512, "How much of a text the encoder reads.", low=16, high=512)
@_cut
@_number("--seed", 0, "Chooses the fifth that is held out.", low=0, high=2**32)
@click.option(
    "--output",
    type=click.Path(dir_okay=False),
    help="Write the model here, and leave the workspace as it is.",
)
@options.together(options.language, options.workspace, options.workers)
def train(**given: Any) -> None:
    """Train a model on labels, and measure it on a held-out part.

    It becomes the model of each --language, else of those that the judges labelled, or with
    --labels of all that have none of their own.
    """
    from fineduck.base import storage
    from fineduck.stages.edu import training

    workspace = None if given["output"] else options.opened(given)
    labelled = _labelled(given)
    chosen = _labels_of(workspace, given["languages"] or labelled.languages) if workspace else []
    head, evaluation = training.train(
        labelled,
        given["encoder"] if given["kind"] == "encoder" else None,
        most_tokens=given["max_tokens"],
        cut=given["cut"],
        seed=given["seed"],
        threads=given["workers"],
    )
    _print_evaluation(evaluation, labelled.origin)
    name = f"edu/models/{given['kind']}-{storage.fingerprint(head.to_bytes().hex())}.safetensors"
    path = workspace.folder / name if workspace else Path(given["output"])
    head.write(path)
    click.echo(f"\nModel: {path}")
    if workspace:
        # Opened anew, since the settings may have changed during a long training.
        with (workspace := options.opened(given)).lock():
            workspace.change(_model_setting(workspace, name, chosen))
            workspace.save_settings()
        note(
            f"It is now the Edu model of {some(chosen) or 'the workspace'}. Next: fineduck edu score"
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
    from fineduck.cli.printing import print_rows

    corpus, changes = options.corpus(given), {}
    if model := given["model"]:
        workspace = options.opened(given)
        is_path = (
            os.path.exists(model) or model.startswith((".", "~")) or model.endswith(".safetensors")
        )
        model = os.path.abspath(os.path.expanduser(model)) if is_path else model
        changes = _model_setting(workspace, model, _labels_of(workspace, given["languages"]))
    count = corpus.edu_score(given["languages"], settings=changes)
    found = corpus.arrow(
        "select language, int_score, count(*) as documents from edu_scores "
        "semi join (from int_documents_decided where filter_reason is null) using (doc_key, language) group by all"
    ).to_pylist()
    counts = Counter({(row["language"], row["int_score"]): row["documents"] for row in found})
    click.echo(f"Scored {counted(count, 'document')}.")
    if scored := sorted({language for language, _ in counts}):
        click.echo("Documents by int_score:\n")
        rows = [[language, *(counts[language, at] for at in range(6))] for language in scored]
        print_rows(["language", *"012345"], rows)


@edu.command()
@options.together(_cut, options.language, options.output_format, options.workspace)
def agreement(**given: Any) -> None:
    """Show how far judges agree, and what share of the corpus depends on the choice."""
    from fineduck.cli.printing import print_batches
    from fineduck.stages.edu import labels
    from fineduck.stages.edu.agreement import agreement

    table = agreement(labels.judged(options.opened(given), given["languages"]), given["cut"])
    print_batches(table.to_reader(), given["output_format"])


@edu.command()
def rubric() -> None:
    """Print the judge's prompt, as a start for your own."""
    from fineduck.stages.edu.annotation import read_rubric

    click.echo(read_rubric(None))


def _labelled(given: Options) -> "Labelled":
    from fineduck.stages.edu import labels

    def refuse(names: Sequence[str], reason: str) -> None:
        context = click.get_current_context()
        for option in context.command.params:
            source = context.get_parameter_source(str(option.name))
            if option.name in names and source == click.core.ParameterSource.COMMANDLINE:
                raise FineduckError(f"{option.opts[0]} {reason}. Leave it out.")

    if given["kind"] == "ngrams":
        refuse(["encoder", "max_tokens"], "does not apply to --kind ngrams")
    if not given["labels"]:
        refuse(["text_column", "label_column", "top_label"], "describes a file given with --labels")
        return labels.of_judges(options.opened(given), given["languages"], given["judges"])
    refuse(["judges"], "does not apply to --labels")
    return labels.of_file(
        given["labels"], given["text_column"], given["label_column"], given["top_label"]
    )


def _labels_of(workspace: "Workspace", names: Sequence[str]) -> list[str]:
    from fineduck.config import languages
    from fineduck.store.shards.listing import Shards

    present = Shards(workspace).languages()
    return sorted(
        {languages.resolve(name, present if not languages.is_label(name) else ()) for name in names}
    )


def _model_setting(workspace: "Workspace", model: str, chosen: Sequence[str]) -> dict[str, Any]:
    if chosen:
        return workspace.for_languages(chosen, {"edu_model": model})
    if own := [label for label, each in workspace.settings.languages.items() if each.edu_model]:
        note(f"The model under [languages] still holds for {some(own)}. Change it with --language.")
    return {"edu_model": model}


def _print_evaluation(evaluation: "Evaluation", origin: str) -> None:
    from fineduck.cli.printing import print_rows

    click.echo(
        f"Trained on {evaluation.trained_on:,} texts, {origin}. On {evaluation.held_out:,} held out:\n"
    )
    figures = {
        f"F1 at {evaluation.cut}": evaluation.f1,
        f"balanced accuracy at {evaluation.cut}": evaluation.balanced_accuracy,
        "rank correlation": evaluation.rank_correlation,
        "rank correlation of length alone": evaluation.length_correlation,
    }
    rows = [(name, "none" if value is None else f"{value:.3f}") for name, value in figures.items()]
    print_rows(["measure", "value"], rows)
    click.echo()
    print_rows(
        ["label \\ int_score", *"012345"],
        [[at, *row] for at, row in enumerate(evaluation.confusion)],
    )
    if evaluation.f1 is None:
        note(
            f"Warning: the held-out labels are all on one side of {evaluation.cut}. Try another --cut, "
            "or --top-label if their scale does not end at 5."
        )


COMMANDS: list[click.Command] = [edu]
