"""Commands that write to a workspace."""

import os
from typing import Any

import click

from fineduck.base.errors import FineduckError
from fineduck.base.lists import fault_lines, remedies
from fineduck.base.messages import counted, shown
from fineduck.cli import options
from fineduck.cli.options import Options

_HOW = ("dump", "max_files", "use_index", "encoding", "split_text", "quotes")


def _settings(given: Options) -> dict[str, Any]:
    from fineduck.cli import changes

    return changes.settings(given)


def _reading(given: Options) -> dict[str, Any]:
    passed = ("references", *_HOW)
    return {name: given[name] for name in passed} | {"settings": _settings(given)}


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
    """Run our recipe on a small synthetic crawl in eleven languages."""
    from fineduck import demo
    from fineduck.cli import summary

    corpus = options.corpus(given)
    crawls = demo.crawl(corpus.folder), demo.sites.crawl(corpus.folder)
    location = corpus.run(*crawls, settings=demo.SETTINGS | demo.sites.SETTINGS)
    summary.print_run(options.opened(given), (), location)
    summary.print_sights(demo.sites.SIGHTS, given["workspace"])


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
    from fineduck.cli import summary

    location = options.corpus(given).run(
        *given["inputs"],
        languages=given["languages"],
        take_over=given["take_over"],
        **_reading(given),
    )
    summary.print_run(options.opened(given), given["languages"], location)


@click.command()
@options.together(options.reading, options.deciding, options.machine)
def ingest(**given: Any) -> None:
    """Extract, identify and measure new or changed inputs.

    An INPUT is a file, folder, glob or URL, or a Common Crawl dump such as CC-MAIN-2024-18.
    Without one, redo what changed settings have outdated.
    """
    from fineduck.cli import summary

    options.corpus(given).ingest(*given["inputs"], **_reading(given))
    summary.print_intake(options.opened(given))


@click.command()
@options.together(options.deciding, options.language, options.machine, options.dedup_parts)
def build(**given: Any) -> None:
    """Derive thresholds, clusters, verdicts and weights with dbt."""
    from fineduck.cli import summary

    options.corpus(given).build(given["languages"], settings=_settings(given))
    summary.print_funnel(options.opened(given), given["languages"])


@click.command()
@options.together(
    options.deciding, options.exporting, options.language, options.machine, options.dedup_parts
)
def export(**given: Any) -> None:
    """Write the corpus in FineWeb2's layout, building first what is outdated."""
    corpus = options.corpus(given)
    location = corpus.export(
        given["languages"], settings=_settings(given), take_over=given["take_over"]
    )
    click.echo(shown(f"Corpus: {location}"))
    if (report := options.opened(given).report).exists():
        click.echo(shown(f"Report: {report}"))


@click.command()
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@options.workspace
def forget(**given: Any) -> None:
    """Drop the documents of an input, a folder of inputs or a dump."""
    count = options.corpus(given).forget(*given["inputs"])
    click.echo(f"Forgot {counted(count, 'input')}. The next build or export leaves it out.")


@click.command()
@click.argument("names", nargs=-1, metavar="[ID_OR_URL]...")
@click.option("--withdraw", is_flag=True, help="Take these off the list, so that the pages return.")
@options.machine
def takedown(names: tuple[str, ...], withdraw: bool, **given: Any) -> None:
    """Remove pages and their near-copies on any site, also from later crawls.

    Give an id or URL as the corpus shows it. The export and the report are renewed, and other
    files that still hold a text are named. Without one, print the list, which is private.
    """
    click.echo(str(options.corpus(given).takedown(*names, withdraw=withdraw)))


@click.command()
@click.option("--repair", is_flag=True, help="Make again what is missing or damaged.")
@options.machine
def check(repair: bool, **given: Any) -> None:
    """Verify every file of the workspace and its export, by size and checksum."""
    faults = options.corpus(given).check(repair=repair)
    if faults and not repair:
        click.echo("\n".join(fault_lines(faults)))
        raise FineduckError(
            f"found {counted(len(faults), 'fault')}, first in {faults[0].path}. {remedies(faults)}"
        )
    click.echo(str(faults))


@click.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
@options.workspace
def dbt(arguments: tuple[str, ...], workspace: str | None) -> None:
    """Run dbt itself on the workspace, with your own models."""
    from fineduck.workflows.dbt import environment
    from fineduck.workflows.pipeline import Pipeline

    needs_workspace = bool(arguments) and not {"-h", "--help", "--version"} & set(arguments)
    with environment(Pipeline(workspace), needs_workspace) as variables:
        os.environ.update(variables)
        from dbt.cli.main import cli

        cli(list(arguments), prog_name="fineduck dbt")


COMMANDS = [demo, run, ingest, build, export, takedown, forget, check, dbt]
