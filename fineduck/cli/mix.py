"""The command that writes what a trainer reads."""

from typing import Any

import click

from fineduck.cli import options


@click.command()
@click.option(
    "--tokens", required=True, metavar="N", help="The training budget, such as 10B, 1.5M or 50000."
)
@click.option(
    "--share",
    "shares",
    multiple=True,
    metavar="LANGUAGE=SHARE",
    help="Mix by shares, such as fra=30%, which add up to 100%; repeatable.",
)
@click.option(
    "--temperature",
    type=float,
    metavar="T",
    help="Mix by each language's size to the power 1/T.  [default: 1, as the corpus is]",
)
@click.option("--unimax", is_flag=True, help="Mix by UniMax: as evenly as the cap allows.")
@click.option(
    "--max-epochs",
    type=float,
    default=4,
    metavar="N",
    help="The cap: how often a language may be read through.  [default: 4]",
)
@click.option(
    "--rehydrate/--no-rehydrate",
    default=True,
    help="Let an epoch hold each document `weight` times.  [default: on]",
)
@click.option(
    "--validation-tokens",
    metavar="N",
    help="Held out, beside the budget; 0 for none.  [default: 1% of it, at most 10M]",
)
@click.option(
    "--held-out",
    multiple=True,
    metavar="PATH",
    help="Make this text the validation part, and leave out what overlaps it; repeatable.",
)
@click.option(
    "--seed",
    type=int,
    default=1,
    show_default=True,
    metavar="N",
    help="For the draw and the order.",
)
@click.option(
    "--subword-tokenizer",
    metavar="NAME",
    help="A hub model or tokenizer.json.  [default: the export's, or one trained on the corpus]",
)
@click.option(
    "--end-token",
    metavar="TOKEN",
    help="What ends a document.  [default: the tokenizer's usual one]",
)
@click.option(
    "--shard-tokens", default="100M", show_default=True, metavar="N", help="A shard's size."
)
@click.option(
    "--output", metavar="FOLDER", help="Where to write.  [default: mix/ in the workspace]"
)
@click.option("--plan-only", "--dry-run", is_flag=True, help="Print the plan, and write no mix.")
@options.together(
    options.language,
    options.answer_format,
    options.workspace,
    options.workers,
    options.memory_limit,
)
def mix(
    workspace: str | None,
    memory_limit: str | None,
    workers: int | None,
    output_format: str,
    **given: Any,
) -> None:
    """Write a token budget across languages, shuffled, as Parquet and as Megatron shards.

    The plan is printed first. A stopped run goes on, and an outdated mix is written anew.
    """
    from fineduck.cli.printing import print_object
    from fineduck.workflows import mix as mixing
    from fineduck.workflows.pipeline import Pipeline

    def show_plan(planned: object) -> None:
        if output_format == "text":
            click.echo(planned)

    found = mixing.mix(Pipeline(workspace, memory_limit, workers), **given, on_plan=show_plan)
    if output_format == "json":
        print_object(found)
    elif found.location:
        click.echo(found.location_text())


COMMANDS = [mix]
