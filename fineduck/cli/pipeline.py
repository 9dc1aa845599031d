"""Commands that write to a workspace."""

from typing import Any

import click

from fineduck.cli import options
from fineduck.cli.options import Options


def _ingest(given: Options) -> None:
    options.corpus(given).ingest(
        *given["inputs"],
        references=given["references"],
        settings=options.settings(given),
        dump=given["dump"],
        max_files=given["max_files"],
        use_index=given["use_index"],
    )


def _finish(given: Options) -> None:
    from fineduck.cli import summary

    corpus = options.corpus(given)
    location = corpus.export(given.get("languages", ()), score_missing=True)
    summary.print_funnel(corpus.folder, given.get("languages", ()))
    click.echo(f"Corpus: {location}")
    click.echo(f"Report: {corpus.report()}")


@click.command()
@click.option(
    "-w",
    "--workspace",
    metavar="FOLDER",
    default="demo-workspace",
    show_default=True,
    help="The workspace.",
)
@options.workers
def demo(**given: Any) -> None:
    """Run the whole job on a small synthetic crawl in ten languages."""
    from fineduck import demo

    demo.ingest(options.corpus(given))
    _finish(given)
    click.echo(f'Next: fineduck sql -w {given["workspace"]} "from outcomes"')


@click.command()
@options.together(
    options.reading,
    options.deciding,
    options.exporting,
    options.language,
    options.machine,
    options.dedup_parts,
)
def run(**given: Any) -> None:
    """Ingest, build, export and report.

    An INPUT is a file, folder, glob or URL, or a Common Crawl dump such as CC-MAIN-2024-18.
    Options that change results are remembered in the workspace.
    """
    from fineduck import languages

    for name in given["languages"]:
        languages.check(name)
    _ingest(given)
    _finish(given)


@click.command()
@options.together(options.reading, options.deciding, options.machine)
def ingest(**given: Any) -> None:
    """Extract, identify and measure new or changed inputs.

    An INPUT is a file, folder, glob or URL, or a Common Crawl dump such as CC-MAIN-2024-18.
    Without one, redo what changed settings have outdated.
    """
    from fineduck.cli import summary

    _ingest(given)
    summary.print_intake(options.corpus(given).folder)


@click.command()
@options.together(options.deciding, options.language, options.machine, options.dedup_parts)
def build(**given: Any) -> None:
    """Derive thresholds, clusters, verdicts and weights with dbt."""
    from fineduck.cli import summary

    corpus = options.corpus(given)
    corpus.build(given["languages"], settings=options.settings(given))
    summary.print_funnel(corpus.folder, given["languages"])


@click.command()
@options.together(
    options.deciding, options.exporting, options.language, options.machine, options.dedup_parts
)
def export(**given: Any) -> None:
    """Write the corpus in FineWeb2's layout, building first what is outdated."""
    corpus = options.corpus(given)
    click.echo(f"Corpus: {corpus.export(given['languages'], settings=options.settings(given))}")
    # An older report may quote a page that has since been taken down.
    if (corpus.folder / "report.html").exists():
        click.echo(f"Report: {corpus.report()}")


@click.command()
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@options.workspace
def forget(**given: Any) -> None:
    """Drop the documents of an input, a folder of inputs or a dump."""
    from fineduck.messages import counted

    count = options.corpus(given).forget(*given["inputs"])
    click.echo(f"Forgot {counted(count, 'input')}. The next build or export leaves it out.")


@click.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
@options.workspace
def dbt(arguments: tuple[str, ...], workspace: str | None) -> None:
    """Run dbt itself on the workspace."""
    import os

    from fineduck.build.dbt import environment
    from fineduck.workspace import Workspace

    opened = Workspace(workspace)
    if arguments and not {"-h", "--help", "--version"} & set(arguments):
        opened.require()
    os.environ.update(environment(opened, opened.state / "target"))
    from dbt.cli.main import cli

    cli(list(arguments), prog_name="fineduck dbt")


COMMANDS = [demo, run, ingest, build, export, forget, dbt]
