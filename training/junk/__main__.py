"""`make junk`: train the junk scores, and write them into the package."""

from pathlib import Path

import click

from fineduck.base.messages import note
from fineduck.config.seeds import Seeds
from fineduck.scorers.junk import HEADS
from fineduck.udfs.junk import WEIGHTS
from training.junk import heads
from training.junk.training import KNOWN, Training


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--seed", default=0, show_default=True)
def main(data: Path, seed: int) -> None:
    """Rebuild the junk scores from the files in DATA that docs/extending.md lists."""
    note("Reading the texts and the teacher's vectors.")
    training = Training(data, seed)
    note(f"Training the small model on {len(training.texts):,} texts.")
    model = training.small.trained()
    model.save(WEIGHTS)
    training.reach(model).write_csv(Seeds().path("junk_reach"))
    note("Training the encoder's heads.")
    heads.trained(training.texts, model, KNOWN).save(HEADS)
    click.echo(f"Wrote {WEIGHTS}, {HEADS} and the seed junk_reach.")


if __name__ == "__main__":
    main()
