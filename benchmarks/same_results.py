"""Shows that a change leaves the results alone: `python -m benchmarks.same_results OTHER_CHECKOUT`.

Both checkouts run the shared pages and texts under each recipe. Every public table is then compared
row by row, and every file of the export and of a mix byte by byte. Their two manifests are compared
without the fields that identify the workspace and the code.
"""

import filecmp
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import duckdb
import polars as pl

from benchmarks import data

OUT = data.ROOT / "benchmarks" / "out" / "same_results"
RECIPES = ("fineweb2", "fineweb", "fineduck")
TABLES = (
    "documents", "signals", "verdicts", "skipped_records", "thresholds", "stopwords",
    "rehydration_weights", "funnel", "languages", "opt_outs",
)  # fmt: skip
MANIFESTS = (".fineduck-export.json", "mix.json")
IDENTIFYING = ("folder", "id", "seal", "stamp", "bars")
LANGUAGES = [*data.FIFTEEN, "eng_Latn"]


def inputs() -> list[object]:
    """Return the arguments that name the inputs."""
    texts, reference = OUT / "texts.parquet", OUT / "reference.parquet"
    if not reference.exists():
        OUT.mkdir(parents=True, exist_ok=True)
        data.web_documents(LANGUAGES).write_parquet(texts)
        articles = pl.read_parquet(data.SHARED / "reference/wikipedia.parquet")
        articles.filter(pl.col("language").is_in(LANGUAGES)).write_parquet(reference)
    robots = data.SHARED / "rights/robots_txt.parquet"
    return [*data.archives(), texts, "--reference", reference, "--robots", robots]


def results(checkout: Path, side: str, recipe: str) -> Path:
    """The other checkout's results are reused; delete `benchmarks/out/same_results` to renew them."""
    folder = OUT / side / recipe
    if side == "other" and (folder / "done").exists():
        return folder
    shutil.rmtree(folder, ignore_errors=True)
    commands = [
        ["run", *inputs(), "--recipe", recipe, "--removed", "--configs"],
        ["mix", "--tokens", "1M", "--unimax", "--shard-tokens", "300K"],
    ]
    for command in commands:
        subprocess.run(
            [sys.executable, "-P", "-m", "fineduck", *map(str, command), "-w", folder],
            env=os.environ | {"PYTHONPATH": str(checkout)},
            stdout=subprocess.DEVNULL,
            check=True,
        )
    (folder / "done").touch()
    return folder


def manifest(path: Path) -> object:
    return json.loads(
        path.read_bytes(),
        object_pairs_hook=lambda pairs: [each for each in pairs if each[0] not in IDENTIFYING],
    )


def differences(ours: Path, other: Path) -> Iterator[str]:
    with duckdb.connect() as connection:
        for name, folder in {"ours": ours, "other": other}.items():
            with duckdb.connect(folder / "warehouse.duckdb", read_only=True) as warehouse:
                for table in TABLES:
                    connection.register(f"{name}_{table}", warehouse.table(table).to_arrow_table())
        for table in TABLES:
            both = f"ours_{table}", f"other_{table}"
            for first, second in (both, both[::-1]):
                if rows := len(connection.sql(f"from {first} except all from {second}")):
                    yield f"{rows:,} rows of {first} are not in {second}"
    names = {
        path.relative_to(folder)
        for folder in (ours, other)
        for top in ("corpus", "mix")
        for path in (folder / top).rglob("*")
        if path.is_file()
    }
    _, changed, missing = filecmp.cmpfiles(ours, other, sorted(names), shallow=False)
    print(f"  {len(TABLES)} tables and {len(names):,} files compared")
    for name in changed:
        if name.name not in MANIFESTS or manifest(ours / name) != manifest(other / name):
            yield f"{name} differs"
    yield from (f"{name} is on one side only" for name in missing)


def main(other: Path) -> None:
    for recipe in RECIPES:
        print(recipe, flush=True)
        for line in differences(
            results(data.ROOT, "ours", recipe), results(other, "other", recipe)
        ):
            print(f"  {line}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
