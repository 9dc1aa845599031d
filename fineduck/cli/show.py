"""Commands that draw a workspace."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from fineduck.base.messages import note
from fineduck.cli import options

_FILE = click.Path(dir_okay=False, path_type=Path)
port_option = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="The port on 127.0.0.1.  [default: a free one]",
)


@click.command()
@click.option(
    "--output",
    type=_FILE,
    metavar="FILE",
    help="Where to write it.  [default: report.html in the workspace]",
)
@options.together(options.workspace, options.memory_limit)
def report(**given: Any) -> None:
    """Draw the built tables as one HTML file that works offline."""
    click.echo(f"Report: {options.corpus(given).report(given['output'])}")


@click.command()
@click.option("--output", type=_FILE, metavar="FILE", help="Write one HTML file; serve nothing.")
@port_option
@options.workspace
def docs(output: Path | None, port: int, **given: Any) -> None:
    """Serve dbt's site of the models, their columns and their lineage."""
    from fineduck.base import loopback, markup, storage
    from fineduck.workflows.dbt import lineage_site

    if output:
        markup.require_html_name(output)
    html = lineage_site(options.pipeline(given))
    if output:
        storage.write_text(output, html)
        click.echo(f"Docs: {output}")
        return
    with loopback.PageServer(html, port) as server, suppress(KeyboardInterrupt):
        click.echo(f"Docs: {server.url}")
        note("Stop with Ctrl-C.")
        server.serve_forever()


COMMANDS: list[click.Command] = [report, docs]
