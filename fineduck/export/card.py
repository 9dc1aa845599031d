"""The dataset card, whose header lets `datasets.load_dataset(folder, "fra_Latn")` find the files."""

import html
import re
import textwrap
from collections.abc import Iterable, Sequence
from importlib import metadata
from typing import Any

import tomlkit
import yaml

from extract import extractors
from extract.files import printable
from fineduck.base.messages import shown, some
from fineduck.config import registered
from fineduck.config.settings import OUR_RECIPE
from fineduck.workspace import catalog, database, warehouse
from fineduck.workspace.folder import Workspace
from fineduck.workspace.shards import Shards

LISTED_INPUTS = 1000
_PACKAGES = ("fineduck", "duckdb", "dbt-core", "ftfy")
_TYPES = {
    "language_score": "float64",
    **dict.fromkeys(["minhash_cluster_size", "weight", "token_count"], "int64"),
    **{
        name: "float64" if kind == "double" else "int64"
        for name, kind, _ in registered.columns("scores")
    },
}
_SIZES = (
    "select language, name, recipe, tokenizer, documents, words, bytes from languages order by 1"
)
_FUNNEL = "select language, stage, documents, words from funnel order by language, stage_order"
_REHYDRATED = "Each training document is written `weight` times."
_WEIGHTED = "Each document is written once; repeat it `weight` times to rehydrate the corpus."
_OURS = """
Languages with the recipe `fineduck` depart from those methods. Lines that a site repeats, menus and passages that
another document has may be cut from the texts. That recipe's rules were judged by people's labels, not by training.
"""
_TAUGHT = {
    "review": "Reviewers' labels decided some documents of {}: see the stage `review`.",
    "tuned": "A filter that was learned from reviewers' labels applies to {}. Its rule `tuned_filter` "
    "removes documents by their `keep_score`, and `tuned_rescue` lets some pass that fail a quality rule.",
}
_TEMPLATE = """\
---
{header}---

# Web corpus

Built with fineduck, by the methods of FineWeb and FineWeb2. The texts remain their authors'.
{ours}{taught}
{weights}

## Languages

{sizes}

## Funnel

What remains after each stage.

{funnel}

## Settings

{settings}

## Versions and models

{versions}

## Inputs

Checksums are XXH3-128.

{inputs}
"""


def card(shards: Shards, parts: dict[str, dict[str, Any]]) -> str:
    workspace = shards.workspace
    with database.connect(workspace) as connection:
        warehouse.attach(connection, shards, sorted(parts))
        sizes, funnel = (
            _table(result.columns, result.fetchall())
            for result in map(connection.sql, (_SIZES, _FUNNEL))
        )
        staged = connection.sql(
            "select stage, list(language order by language) from funnel group by 1"
        )
        languages_of = dict(staged.fetchall())
    settings = tomlkit.dumps(_plain(workspace.settings.model_dump(exclude={"export": {"output"}})))
    return _TEMPLATE.format(
        header=yaml.safe_dump(_header(parts), sort_keys=False),
        weights=_REHYDRATED if workspace.settings.export.rehydrate else _WEIGHTED,
        ours=_OURS * (OUR_RECIPE in map(workspace.settings.recipe_of, parts)),
        taught="".join(
            f"\n{text.format(some(languages_of[stage], 20))}\n"
            for stage, text in _TAUGHT.items()
            if stage in languages_of
        ),
        sizes=sizes,
        funnel=funnel,
        settings=textwrap.indent(shown(settings.rstrip()), "    "),
        versions=_table(["part", "version or checksum"], _versions(shards)),
        inputs=_inputs(workspace),
    )


def _versions(shards: Shards) -> list[tuple[str, str]]:
    versions = {(name, metadata.version(name)) for name in _PACKAGES}
    versions.add(extractors.version(shards.workspace.settings.extractor))
    for measurement in shards.measured.values():
        versions.add(("language identifier", measurement["method"]["identifier"]))
    for treatment in shards.treatments("crawl").values():
        versions.add((f"tokenizer {treatment['tokenizer']}", treatment["tokenizer_version"]))
    return sorted(versions)


def _inputs(workspace: Workspace) -> str:
    entries = sorted(catalog.entries(workspace).values(), key=lambda each: (each.corpus, each.name))
    table = _table(
        ["input", "corpus", "checksum of the file", "checksum of its records"],
        [
            (printable(entry.name), entry.corpus, entry.checksum, entry.records_checksum)
            for entry in entries[:LISTED_INPUTS]
        ],
    )
    unlisted = len(entries) - LISTED_INPUTS
    return f"{table}\n\n{unlisted:,} more are not listed." if unlisted > 0 else table


def _header(parts: dict[str, dict[str, Any]]) -> dict[str, Any]:
    splits: dict[str, dict[str, list[str]]] = {}
    columns: dict[str, list[str]] = {}
    for part in parts.values():
        for name in part["files"]:
            if name.startswith("data/"):
                _, subset, split, _ = name.split("/")
                splits.setdefault(subset, {}).setdefault(split, []).append(name)
                columns[subset] = part["columns"][subset]
    return {
        "language": sorted({subset[:3] for subset in splits}),
        "task_categories": ["text-generation"],
        "configs": [
            {
                "config_name": subset,
                "data_files": [
                    {"split": split, "path": names}
                    for split, names in sorted(found.items(), reverse=True)
                ],
                # JSONL has no types of its own, and a column may start out null.
                "features": [
                    {"name": name, "dtype": _TYPES.get(name, "string")} for name in columns[subset]
                ],
            }
            for subset, found in sorted(splits.items())
        ],
    }


def _plain(value: Any, key: str = "") -> Any:
    """TOML has no null: an unset setting is left out, and a rule without a threshold is off."""
    if not isinstance(value, dict):
        return value
    filled = {
        name: "off" if inner is None and key == "thresholds" else _plain(inner, name)
        for name, inner in value.items()
    }
    return {name: inner for name, inner in filled.items() if inner not in (None, {}, [])}


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *([_cell(value) for value in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(value: object) -> str:
    if isinstance(value, int):
        return f"{value:,}"
    text = html.escape(shown(" ".join(str(value or "").split())), quote=False)
    return re.sub(r"([\\|\[\]*`])", r"\\\1", text)
