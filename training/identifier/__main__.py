"""`make identifier`: train the model, test it, and write it into the package."""

from pathlib import Path
from statistics import mean

import click

from fineduck.base.messages import note
from fineduck.udfs.language import builtin
from fineduck.udfs.language.builtin.model import Model
from training.identifier import assembling, corpus, quality, training


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--output", type=click.Path(file_okay=False, path_type=Path), default=builtin.WEIGHTS)
@click.option("--seed", default=0, show_default=True)
def main(data: Path, output: Path, seed: int) -> None:
    """Rebuild the built-in identifier from the files in DATA that docs/extending.md lists."""
    note("Training.")
    text = corpus.read(data)
    model, parts = training.trained(text, seed)
    note("Training again without the UDHR, to test on it.")
    without, _ = training.trained(corpus.read(data, without=["udhr"]), seed)
    declarations = quality.declarations(text)
    tests = {
        "web_f1": quality.measured(quality.held_out_web(data), model),
        "flores_f1": quality.measured(quality.flores(data), model),
        "udhr_f1": quality.measured(declarations, without),
    }
    assembling.save(model, output)
    quality.write_table(output / builtin.LANGUAGES, model, text, parts, tests)
    click.echo(f"Wrote {len(model.labels):,} languages to {output}.")
    _print_long_tail(declarations, without, tests["udhr_f1"].keys() - tests["web_f1"].keys())


def _print_long_tail(test: quality.Test, model: Model, tail: set[str]) -> None:
    pairs, known = list(zip(test.labels, test.guesses(model), strict=True)), set(model.labels)
    own = [(label, guess) for label, guess in pairs if label in tail]
    unknown = [(label, guess) for label, guess in pairs if label not in known]
    click.echo(
        f"Passages of the UDHR in {len(tail)} languages with no web test: "
        f"{mean(label == guess for label, guess in own):.1%} right, "
        f"{mean(guess == 'und' for _, guess in own):.1%} und. "
        f"In {len(dict(unknown))} that are then unknown: "
        f"{mean(guess == 'und' for _, guess in unknown):.1%} und."
    )


if __name__ == "__main__":
    main()
