"""Commands by which a reviewer teaches the filter."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from fineduck.base.errors import FineduckError
from fineduck.base.messages import counted, note
from fineduck.cli import options, printing, show


@click.command()
@options.language
@click.option(
    "--reviewer", metavar="NAME", help="Whose labels these are.  [default: your login name]"
)
@show.port_option
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write one offline page to send to someone; serve nothing.",
)
@click.option(
    "--documents", type=int, metavar="N", help="How many that page holds.  [default: 300]"
)
@click.option(
    "--import",
    "files",
    multiple=True,
    metavar="FILE",
    help="Store the labels in this file; serve nothing. Repeatable.",
)
@options.together(options.workspace, options.memory_limit)
def review(**given: Any) -> None:
    """Label documents in your browser, one at a time: keep or drop."""
    corpus = options.corpus(given)
    languages, reviewer, count = given["languages"], given["reviewer"], given["documents"]
    if given["files"] and given["output"]:
        raise FineduckError("give --import or --output, one at a time.")
    if count is not None and not given["output"]:
        raise FineduckError("--documents goes with --output. A served review ends when you stop.")
    if given["files"]:
        stored = corpus.import_labels(given["files"], reviewer=reviewer)
        click.echo(f"Stored {counted(stored, 'label')}.")
        note("The next build applies them, and `fineduck tune` learns from them.")
    elif given["output"]:
        size = {} if count is None else {"documents": count}
        page = corpus.review_page(given["output"], languages=languages, reviewer=reviewer, **size)
        click.echo(f"Review page: {page}")
        note(
            "Send it to your reviewer. Give the file that comes back to `fineduck tune --labels FILE`."
        )
    else:
        _serve(given)


def _serve(given: options.Options) -> None:
    from fineduck.stages.teach.results import agreement_lines
    from fineduck.stages.teach.server import Server
    from fineduck.workflows import teach

    asked = teach.review(options.pipeline(given), given["languages"], given["reviewer"])
    with Server(asked, given["port"]) as server, suppress(KeyboardInterrupt):
        click.echo(f"Review: {server.url}")
        note(f"Labelling as {asked.reviewer}. Each label is saved at once. Stop with Ctrl-C.")
        server.serve_forever()
    note(
        f"{asked.reviewer} has {counted(asked.done, 'label')}. Learn a filter with `fineduck tune`."
    )
    printing.print_lines(agreement_lines(asked.agreement()))


@click.command()
@options.language
@click.option(
    "--labels",
    "files",
    multiple=True,
    metavar="FILE",
    help="Also learn from this table of `id`, `url` or `doc_key`, and `keep`; repeatable.",
)
@click.option(
    "--reviewer",
    metavar="NAME",
    help="Whose labels those are, where the file does not say.  [default: the file's name]",
)
@options.number("--examples", 3, "How many rescued and how many removed documents to show.", low=0)
@click.option("--save", is_flag=True, help="Have the next build apply it, if it beats the recipe.")
@options.together(options.answer_format, options.workspace, options.memory_limit)
def tune(**given: Any) -> None:
    """Learn a filter from the labels, and show whether it beats the recipe."""
    from fineduck.stages.teach.results import closing_notes

    found = options.corpus(given).tune(
        given["files"],
        languages=given["languages"],
        reviewer=given["reviewer"],
        examples=given["examples"],
        save=given["save"],
    )
    printing.print_answer(found, given["output_format"])
    for message in closing_notes(found, bool(given["files"])):
        note(message)


COMMANDS: list[click.Command] = [review, tune]
