"""`make extractor`: train the network and write it into the package."""

from pathlib import Path

import click

from fineduck.base.messages import note
from fineduck.extract.html.builtin import WEIGHTS
from training.extractor import examples, pages, training


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), default=WEIGHTS)
@click.option("--seed", default=0, show_default=True)
def main(data: Path, output: Path, seed: int) -> None:
    """Rebuild the built-in extractor from the pages in DATA that docs/extending.md lists."""
    note("Labelling the pages' lines.")
    labelled = examples.of(list(pages.read(data)), seed)
    note(f"Training on {len(labelled):,} pages.")
    training.trained(labelled, seed).save(output)
    click.echo(f"Wrote {output.stat().st_size:,} bytes to {output}.")


if __name__ == "__main__":
    main()
