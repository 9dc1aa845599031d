"""Commands that write to a workspace."""

from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

import click

from fineduck.base import memory
from fineduck.base.errors import FineduckError
from fineduck.base.messages import counted, note, overheard, shown
from fineduck.cli import changes, options
from fineduck.cli.options import Options
from fineduck.store.layout import Layout

if TYPE_CHECKING:
    from fineduck.cli.rerun import Outcome
    from fineduck.workflows.pipeline import Watch

_HOW = ("dump", "max_files", "use_index", "encoding", "split_text", "quotes")


def _reading(given: Options) -> dict[str, Any]:
    passed = ("references", *_HOW)
    return {name: given[name] for name in passed} | {"settings": changes.settings(given)}


def _outcome(given: Options, location: str) -> "Outcome":
    from fineduck.cli import summary
    from fineduck.cli.rerun import Outcome

    folder = Layout(given["workspace"]).folder
    return Outcome(*summary.funnel(folder, given.get("languages", ())), location, [])


def _print_outcome(given: Options, outcome: "Outcome") -> None:
    from fineduck.cli.printing import print_summary

    for text in outcome.notes:
        note(text)
    print_summary(outcome.lines, outcome.warnings)
    click.echo(shown(f"Corpus: {outcome.location}"))
    click.echo(shown(f"Report: {Layout(given['workspace']).report}"))


def _keep_views(given: Options) -> None:
    """All is loaded now, so this costs little, and the first query is as quick as later ones."""
    from fineduck.stages.ask import kept_views

    if options.is_own_process() and not kept_views.kept(layout := Layout(given["workspace"])):
        kept_views.renew(layout)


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
    _print_outcome(given, _outcome(given, location))
    summary.print_sights(demo.sites.SIGHTS, given["workspace"])
    _keep_views(given)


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
    from fineduck.cli import rerun

    layout, is_alone = Layout(given["workspace"], given["memory_limit"]), options.is_own_process()
    if outcome := is_alone and rerun.unchanged(layout, given):
        _print_outcome(given, outcome)
        return
    if is_alone:
        memory.economise()
    witness = rerun.Witness(given)
    with overheard() as heard:
        location = _run(given, witness.watching if is_alone else nullcontext)
    _print_outcome(given, outcome := _outcome(given, location))
    if is_alone:
        witness.keep(layout, outcome, heard)
    _keep_views(given)


def _run(given: Options, watch: "Watch") -> str:
    from fineduck.api.arguments import request_of
    from fineduck.workflows.pipeline import Pipeline

    settings = changes.settings(given)
    how = (given[name] for name in _HOW)
    request = request_of(given["inputs"], given["references"], settings, *how)
    machine = {name: given[name] for name in ("memory_limit", "workers", "dedup_parts", "ray")}
    pipeline = Pipeline(given["workspace"], watch=watch, **machine)
    return pipeline.run(request, list(given["languages"]), settings, given["take_over"])


@click.command()
@options.together(options.reading, options.deciding, options.machine)
def ingest(**given: Any) -> None:
    """Extract, identify and measure new or changed inputs.

    An INPUT is a file, folder, glob or URL, or a Common Crawl dump such as CC-MAIN-2024-18.
    Without one, redo what changed settings have outdated.
    """
    if options.is_own_process():
        memory.economise()
    from fineduck.cli import summary

    options.corpus(given).ingest(*given["inputs"], **_reading(given))
    summary.print_intake(options.corpus(given).folder)


@click.command()
@options.together(options.deciding, options.language, options.machine, options.dedup_parts)
def build(**given: Any) -> None:
    """Derive thresholds, clusters, verdicts and weights with dbt."""
    from fineduck.cli import printing, summary

    corpus = options.corpus(given)
    corpus.build(given["languages"], settings=changes.settings(given))
    printing.print_summary(*summary.funnel(corpus.folder, given["languages"]))
    _keep_views(given)


@click.command()
@options.together(
    options.deciding, options.exporting, options.language, options.machine, options.dedup_parts
)
def export(**given: Any) -> None:
    """Write the corpus in FineWeb2's layout, building first what is outdated."""
    corpus = options.corpus(given)
    location = corpus.export(
        given["languages"], settings=changes.settings(given), take_over=given["take_over"]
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
    from fineduck.base.lists import fault_lines, remedies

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
    import os

    from fineduck.workflows.pipeline import Pipeline

    needs_workspace = bool(arguments) and not {"-h", "--help", "--version"} & set(arguments)
    with Pipeline(workspace).dbt_environment(needs_workspace) as variables:
        os.environ.update(variables)
        from dbt.cli.main import cli

        cli(list(arguments), prog_name="fineduck dbt")


COMMANDS = [demo, run, ingest, build, export, takedown, forget, check, dbt]
