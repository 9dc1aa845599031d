"""Commands that ask a workspace questions."""

from typing import Any

import click

from fineduck.base.messages import note
from fineduck.cli import options, printing


@click.command()
@click.argument("query", required=False)
@options.together(options.output_format, options.workspace, options.memory_limit)
def sql(query: str | None, output_format: str, **given: Any) -> None:
    """Query the tables. Without a QUERY, list them and the text functions."""
    from fineduck.sources import stamps
    from fineduck.store.queries.query import results, table_lines

    opened = options.opened(given)
    if query is None:
        printing.print_lines(table_lines(opened))
        return
    with results(opened, query) as batches:
        printing.print_batches(batches, output_format)
    stamps.warn_if_outdated(opened)


@click.command()
@options.together(options.output_format, options.workspace)
def inputs(output_format: str, **given: Any) -> None:
    """List what the workspace has read."""
    from fineduck.store import audit
    from fineduck.store.shards import catalog

    opened = options.opened(given)
    audit.require_sound(opened, ["documents/inputs", "documents/unfinished"])
    rows = [
        (entry.location, entry.corpus, entry.options.get("dump"), len(entry.shards), finished)
        for finished in (True, False)
        for entry in sorted(
            catalog.entries(opened, finished).values(), key=lambda entry: entry.location
        )
    ]
    printing.print_rows(["input", "corpus", "dump", "shards", "finished"], rows, output_format)


@click.command()
@click.argument("name", metavar="ID_OR_URL")
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    default=10,
    show_default=True,
    metavar="N",
    help="The most records to show, where several match.",
)
@options.together(options.answer_format, options.workspace)
def explain(**given: Any) -> None:
    """Show why a document was kept or removed, or a record skipped.

    Name it by its id, its URL, its doc_key, or FILE:POSITION in its input.
    """
    found = options.corpus(given).explain(given["name"], limit=given["limit"])
    printing.print_answer(found, given["output_format"])


@click.command("what-if")
@click.option(
    "--language",
    "languages",
    multiple=True,
    metavar="LANGUAGE",
    help="Change only this language; repeatable.  [default: all]",
)
@click.option(
    "--set",
    "thresholds",
    multiple=True,
    metavar="RULE=VALUE",
    help="For a rule or repair: a number, `off`, or `default` to drop an override; repeatable.",
)
@click.option(
    "--remove-where",
    multiple=True,
    metavar="NAME=CONDITION",
    help="A rule of your own, as a SQL condition on `signals`; repeatable.",
)
@click.option(
    "--recipe", metavar="NAME", type=options.recipe_name, help="Another recipe, such as `fineduck`."
)
@click.option(
    "--examples",
    type=click.IntRange(min=0),
    default=3,
    show_default=True,
    metavar="N",
    help="How many gained and how many lost documents to show.",
)
@click.option("--save", is_flag=True, help="Also write the change to fineduck.toml.")
@options.together(options.answer_format, options.workspace, options.memory_limit)
def what_if(**given: Any) -> None:
    """Show what a changed threshold, a new rule or another recipe would keep and remove."""
    prediction = options.corpus(given).what_if(
        options.pairs(given["thresholds"], "--set", "list_ratio=0.2"),
        languages=given["languages"],
        remove_where=options.pairs(given["remove_where"], "--remove-where", '"short=words < 100"'),
        examples=given["examples"],
        save=given["save"],
        recipe=given["recipe"],
    )
    printing.print_answer(prediction, given["output_format"])
    commands = "`fineduck run`" if given["recipe"] else "`fineduck build` or `export`"
    note(
        f"Saved in fineduck.toml. The next {commands} applies it."
        if given["save"]
        else "Nothing was changed. Add --save to keep this."
    )


@click.command()
@click.argument("good")
@click.argument("bad", required=False)
@options.together(options.language, options.answer_format, options.workspace, options.memory_limit)
def compare(**given: Any) -> None:
    """Rank the metrics by how well they tell two sets of documents apart.

    GOOD and BAD are SQL conditions on the columns of `signals` and `verdicts`. Without BAD,
    it is every other document. Each metric gets the cut that parts the two sets best.
    """
    found = options.corpus(given).compare(given["good"], given["bad"], languages=given["languages"])
    printing.print_answer(found, given["output_format"])


@click.command()
@click.argument("column", metavar="TABLE.COLUMN")
@click.option(
    "--with-conditions", is_flag=True, help="Also follow the columns that filter, join and group."
)
@options.together(options.answer_format, options.workspace)
def lineage(**given: Any) -> None:
    """Trace a column through the models to its sources and seeds."""
    found = options.corpus(given).lineage(given["column"], with_conditions=given["with_conditions"])
    printing.print_answer(found, given["output_format"])


COMMANDS = [sql, explain, what_if, compare, lineage, inputs]
