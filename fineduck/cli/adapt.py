"""Commands that adapt the pipeline to a language."""

from dataclasses import astuple, fields
from pathlib import Path
from typing import Any

import click

from fineduck.base.lists import cells
from fineduck.base.messages import note
from fineduck.cli import options, printing


@click.group()
def reference() -> None:
    """Fetch clean text to derive a language's thresholds from."""


@reference.command()
@click.argument("names", nargs=-1, required=True, metavar="LANGUAGE...")
@options.number("--articles", 10_000, "Articles to fetch for each language.")
@click.option("--edition", metavar="CODE", help="The Wikipedia to use, such as zh-yue.")
@options.machine
def wikipedia(**given: Any) -> None:
    """Add a sample of each language's Wikipedia to the workspace as a reference.

    It comes from wikimedia/wikipedia on the Hugging Face hub, and replaces an earlier sample.
    """
    from fineduck.stages.adapt.wikipedia import fetch

    corpus = options.corpus(given)
    folder = corpus.folder / "references" / "wikipedia"
    paths = fetch(given["names"], folder, given["articles"], given["edition"])
    corpus.ingest(references=paths)
    click.echo("\n".join(map(str, paths)))


@click.command("known-languages")
@click.argument("names", nargs=-1, metavar="[LANGUAGE]...")
@options.together(options.output_format, options.workspace)
def known_languages(**given: Any) -> None:
    """List the built-in identifier's languages: training text, test results and likely confusions.

    A blank F1 means that the language has no such test. The workspace's learned languages are included.
    """
    found = options.corpus(given).known_languages(given["names"])
    columns, rows = cells(found)
    is_json = given["output_format"] == "json"
    printing.print_rows(columns, map(astuple, found) if is_json else rows, given["output_format"])


@click.command("train-lid")
@click.argument("inputs", nargs=-1, required=True, metavar="[LANGUAGE=]PATH...")
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    default="lid.bin",
    show_default=True,
    metavar="FILE",
    help="The model to write; give it to --lid.",
)
@click.option("--text-column", metavar="NAME", help="The column of a table that holds the text.")
@click.option("--language-column", metavar="NAME", help="The column that holds the language.")
@options.output_format
def train_lid(**given: Any) -> None:
    """Train a fastText language identifier, and print its held-out precision and recall.

    A PATH is anything that ingest reads. The model gives every text one of its own labels, so
    train it on each language that the crawl holds.
    """
    from fineduck.stages.adapt.train_lid import train
    from fineduck.stages.ingest.labelled import labelled_texts

    names = ("text", "language")
    columns = {name: given[f"{name}_column"] for name in names if given[f"{name}_column"]}
    scores = train(labelled_texts(given["inputs"], {"columns": columns}), given["output"])
    printing.print_batches(scores.to_reader(), given["output_format"])
    note(f"Wrote {given['output']}. Give it to --lid.")


@click.command()
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--diff", is_flag=True, help="Write nothing; show how a fresh derivation differs.")
@options.together(options.language, options.output_format, options.workspace, options.memory_limit)
def freeze(**given: Any) -> None:
    """Write the thresholds, stopwords, weights and test share to a FILE, for --frozen.

    FILE is the one that --frozen applies by default, or else frozen.toml in the workspace.
    """
    from fineduck.stages.adapt.freeze import Difference

    corpus = options.corpus(given)
    if not given["diff"]:
        path = corpus.freeze(given["file"], languages=given["languages"])
        click.echo(f"Frozen: {path}")
        note("Apply it to this or any later crawl with --frozen.")
        return
    found = corpus.freeze_diff(given["file"], languages=given["languages"])
    if not found:
        note(str(found))
    if found or given["output_format"] != "table":
        columns = [field.name for field in fields(Difference)]
        printing.print_rows(columns, map(astuple, found), given["output_format"])


COMMANDS: list[click.Command] = [reference, known_languages, train_lid, freeze]
