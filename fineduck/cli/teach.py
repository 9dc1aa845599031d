"""Commands by which a reviewer teaches the filter."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fineduck.base.errors import FineduckError
from fineduck.base.messages import counted, note, some
from fineduck.cli import options, show

if TYPE_CHECKING:
    from fineduck.stages.teach.results import Tuning
    from fineduck.stages.teach.review import Review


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
    from fineduck.workflows import teach
    from fineduck.workflows.pipeline import Pipeline

    pipeline = Pipeline(given["workspace"], given["memory_limit"])
    languages, reviewer, count = given["languages"], given["reviewer"], given["documents"]
    if given["files"] and given["output"]:
        raise FineduckError("give --import or --output, one at a time.")
    if count is not None and not given["output"]:
        raise FineduckError("--documents goes with --output. A served review ends when you stop.")
    if given["files"]:
        stored = teach.import_labels(pipeline, given["files"], reviewer)
        click.echo(f"Stored {counted(stored, 'label')}.")
        note("The next build applies them, and `fineduck tune` learns from them.")
    elif given["output"]:
        count = teach.OFFLINE_DOCUMENTS if count is None else count
        click.echo(
            f"Review page: {teach.write_page(pipeline, given['output'], languages, reviewer, count)}"
        )
        note(
            "Send it to your reviewer. Give the file that comes back to `fineduck tune --labels FILE`."
        )
    else:
        _serve(teach.review(pipeline, languages, reviewer), given["port"])


def _serve(asked: "Review", port: int) -> None:
    from fineduck.cli import printing
    from fineduck.stages.teach.server import Server
    from fineduck.stages.teach.wording import agreement_lines

    with Server(asked, port) as server, suppress(KeyboardInterrupt):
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
@click.option(
    "--examples",
    type=click.IntRange(min=0),
    default=3,
    show_default=True,
    metavar="N",
    help="How many rescued and how many removed documents to show.",
)
@click.option("--save", is_flag=True, help="Have the next build apply it, if it beats the recipe.")
@options.together(options.answer_format, options.workspace, options.memory_limit)
def tune(**given: Any) -> None:
    """Learn a filter from the labels, and show whether it beats the recipe."""
    from fineduck.cli import printing

    found = options.corpus(given).tune(
        given["files"],
        languages=given["languages"],
        reviewer=given["reviewer"],
        examples=given["examples"],
        save=given["save"],
    )
    printing.print_answer(found, given["output_format"])
    tuned = [each.language for each in found.languages if found.is_better and not each.obstacle]
    lessons = any(each.filed_as for each in found.lessons)
    saved = " and ".join(
        [f"the filter for {some(tuned)}"] * bool(tuned) + ["the identifier's lesson"] * lessons
    )
    if found.is_saved:
        note(f"Saved {saved}. The next `fineduck build` or `export` applies that.")
    elif saved:
        note(f"Nothing was changed. Add --save to keep {saved}.")
    else:
        own = " To let the file's labels decide their own documents, run `fineduck review --import FILE`."
        note("Nothing was changed." + own * bool(given["files"]))
    _note_earlier_filters(found)


def _note_earlier_filters(found: "Tuning") -> None:
    judged = {each.language for each in found.languages if found.is_saved and found.is_better}
    if gone := [each for each in found.tuned_before if each in judged]:
        note(
            f"The earlier filter of {some(gone)} is gone, with any change that you made to its thresholds."
        )
    if left := [each for each in found.tuned_before if each not in judged]:
        note(
            f"The filter that was saved earlier still applies to {some(left)}. To be rid of it, "
            "take tuned_model and its two thresholds out of fineduck.toml."
        )


COMMANDS: list[click.Command] = [review, tune]
