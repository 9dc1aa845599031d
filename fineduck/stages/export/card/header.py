"""The card's YAML, which lets `datasets.load_dataset(folder, "fra_Latn")` find the files."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from typing import Any

import yaml

from fineduck.dbt import registered
from fineduck.stages.export.card.publisher import Publisher
from fineduck.store.outputs.folder import Parts

ALL = "all"
# This leaves out the `_removed` subsets.
_ANY_LANGUAGE = "???_????"
_TYPES = {
    "language_score": "float64",
    **dict.fromkeys(["minhash_cluster_size", "weight", "token_count"], "int64"),
    **{
        name: "float64" if kind == "double" else "int64"
        for name, kind, _ in registered.columns("scores")
    },
}
_SIZES = ("1K", "10K", "100K", "1M", "10M", "100M", "1B", "10B", "100B", "1T")


class _Text(str):
    """Always quoted, since YAML's versions differ on what `1e3` is."""


class _Features(list[dict[str, Any]]):
    """Configs that have the same ones share them by a YAML alias."""


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return not isinstance(data, _Features)


_Dumper.add_representer(
    _Text, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, '"')
)
_Dumper.add_representer(_Features, yaml.SafeDumper.represent_list)


def header(parts: Parts, publisher: Publisher) -> str:
    """The hub refuses a large card, so this repeats as little as it can for each language."""
    subsets = _subsets(parts)
    values: dict[str, Any] = {"pretty_name": _Text(publisher.title)} if publisher.title else {}
    values |= publisher.licence.header() if publisher.licence else {}
    rows = sum(part.get("counts", {}).get("kept", {}).get("rows", 0) for part in parts.values())
    values |= {
        "language": sorted({subset[:3] for subset in subsets}),
        "task_categories": ["text-generation"],
        "size_categories": [size_category(rows)],
        "configs": list(_configs(parts, subsets)),
    }
    return yaml.dump(values, None, _Dumper, sort_keys=False, allow_unicode=True, width=sys.maxsize)


def size_category(rows: int) -> str:
    step = len(str(rows)) - 3
    if step >= len(_SIZES):
        return f"n>{_SIZES[-1]}"
    return f"{_SIZES[step - 1]}<n<{_SIZES[step]}" if step > 0 else f"n<{_SIZES[0]}"


def has_all(parts: Parts) -> bool:
    """Whether one config can hold all languages, which may have been exported in different formats."""
    kept = [each for name, each in _subsets(parts).items() if name in parts]
    formats = {name.partition(".")[2] for names, _ in kept for name in names}
    typed = {(name, str(kind)) for _, types in kept for name, kind in types.items()}
    return len(formats) == 1 and len(typed) == len(dict(typed))


def repeated_key(card: str) -> str | None:
    """Return a key that a card's header has twice, which `datasets` would refuse."""
    return next((key for key, count in Counter(keys(card)).items() if count > 1), None)


def unlisted(card: str, files: Iterable[str]) -> list[str]:
    """Return the data files that no config of an edited card matches."""
    named = set(re.findall(r"""data/[^\s'",}]+\w""", card))

    def spellings(file: str) -> set[str]:
        subset = file.split("/")[1]
        folders = [subset, _ANY_LANGUAGE] if fnmatch(subset, _ANY_LANGUAGE) else [subset]
        return {file, *(_pattern(file, folder) for folder in folders)}

    data = (file for file in files if file.startswith("data/"))
    return sorted(file for file in data if named.isdisjoint(spellings(file)))


def keys(card: str) -> list[str]:
    lines = card.partition("\n---\n")[0].splitlines()
    return [line.partition(":")[0] for line in lines if line[:1].isalpha() and ":" in line]


_Subset = tuple[list[str], dict[str, Any]]


def _subsets(parts: Parts) -> dict[str, _Subset]:
    """Return each subset's files, and the type of each of its columns."""
    found = {}
    for part in parts.values():
        types = _TYPES | part.get("types", {})
        for subset, columns in part["columns"].items():
            names = [name for name in part["files"] if name.startswith(f"data/{subset}/")]
            found[subset] = names, {name: types.get(name, "string") for name in columns}
    return dict(sorted(found.items()))


def _configs(parts: Parts, subsets: dict[str, _Subset]) -> Iterator[dict[str, Any]]:
    shared: dict[str, _Features] = {}

    def features(types: dict[str, Any]) -> _Features:
        return shared.setdefault(str(types), _Features(_features(list(types.items()))))

    if has_all(parts):
        kept = [subsets[language] for language in sorted(parts) if language in subsets]
        yield {
            "config_name": ALL,
            "default": True,
            "data_files": _data_files(_ANY_LANGUAGE, [name for names, _ in kept for name in names]),
            # A language may lack a column.
            "features": features({name: kind for _, own in kept for name, kind in own.items()}),
        }
    for name, (files, types) in subsets.items():
        config = {"config_name": name, "data_files": _data_files(name, files)}
        # JSONL has no types of its own, and a column may start out null.
        is_typed = all(file.endswith(".parquet") for file in files)
        yield config if is_typed else config | {"features": features(types)}


def _data_files(folder: str, files: list[str]) -> str | list[dict[str, str]]:
    patterns = {file.split("/")[2]: _pattern(file, folder) for file in files}
    if list(patterns) == ["train"]:
        return patterns["train"]
    splits = sorted(patterns, key=lambda name: (name != "train", name))
    return [{"split": split, "path": patterns[split]} for split in splits]


def _pattern(file: str, folder: str) -> str:
    """Return a glob that matches no file of the user's, unless that is numbered as ours are."""
    return f"data/{folder}/{file.split('/')[2]}/[0-9]*_?????.{file.partition('.')[2]}"


def _features(fields: list[Any]) -> list[dict[str, Any]]:
    return [{"name": name, **_feature(kind)} for name, kind in fields]


def _feature(kind: Any) -> dict[str, Any]:
    if isinstance(kind, str):
        return {"dtype": kind}
    if "struct" in kind:
        return {"struct": _features(kind["struct"])}
    return {"list": _feature(kind["list"])}
