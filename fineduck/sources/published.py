"""FineWeb2's published thresholds, stopwords and wordlists, from a copy of its repository."""

import os
import tarfile
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

from fineduck.base import storage
from fineduck.base.errors import FineduckError
from fineduck.base.messages import note
from fineduck.dbt import project
from fineduck.extract.io import files
from fineduck.sources.source import Fingerprint, Rows, Source, selector
from fineduck.store import database, identity
from fineduck.store.workspace import Workspace
from fineduck.udfs.runtime.cache import cached_folder

FETCH = "fetch"
COMMIT = "d0defb24f193bb9a5a11b8b14524a03c4858e1b6"
ADDRESS_VARIABLE = "FINEDUCK_PUBLISHED_URL"
ADDRESS = f"https://github.com/huggingface/fineweb-2/archive/{COMMIT}.tar.gz"
_URL_TERMS = "misc/precision_filtering/url_whitelist.json"

# Each rule's key in a config. `max_non_alpha_words_ratio` is really a minimum, despite its name.
KEYS = {
    "language_score": "language_score",
    "dup_line_frac": "dup_line_frac",
    "line_punct_ratio": "line_punct_thr",
    "list_ratio": "new_line_ratio",
    "gopher_below_avg_threshold": "min_avg_word_length",
    "gopher_above_avg_threshold": "max_avg_word_length",
    "gopher_below_alpha_threshold": "max_non_alpha_words_ratio",
}
N_GRAM_KEYS = {"top_n_grams": "top_{}_gram", "dup_n_grams": "duplicated_{}_n_grams"}
# For any other rule, a threshold of 0 means that it is off.
_ZERO_IS_A_VALUE = {"language_score", "line_punct_ratio", "list_ratio"}


def folder(setting: str) -> Path:
    """Return the repository's root, fetching or unpacking it into the user's cache if need be."""
    if setting == FETCH:
        root = _unpacked(os.environ.get(ADDRESS_VARIABLE, ADDRESS), "")
    elif Path(setting).is_file():
        root = _unpacked(setting, files.describe(setting)[1])
    else:
        root = Path(setting)
    for candidate in (root, *sorted(root.glob("fineweb*"))):
        if any(candidate.glob("configs/*.yml")):
            return candidate
    problem = "has no configs/*.yml" if root.exists() else "does not exist"
    raise FineduckError(
        f"--published {setting} {problem}. Give a copy of the fineweb-2 repository, "
        f"`{FETCH}` to download one, or `none`."
    )


def _unpacked(location: str, stamp: str) -> Path:
    def unpack(target: Path) -> None:
        note(f"Unpacking FineWeb2's published values from {location}.")
        try:
            with (
                files.explained(location),
                files.open_file(location, files.describe(location)[0]) as file,
                tarfile.open(fileobj=file, mode="r|*") as archive,
            ):
                archive.extractall(target, filter="data")
        except tarfile.TarError as error:
            raise FineduckError(
                f"--published {location} is no tar archive ({error}). Give the unpacked folder."
            ) from None

    return cached_folder("published", (location, stamp), unpack)


def configs(
    root: Path, languages: Iterable[str]
) -> Iterator[tuple[str, dict[str, float | None], list[str]]]:
    """Yield each language's thresholds, where None is off, and its stopwords."""
    import yaml

    for language in languages:
        path = root / "configs" / f"{language}.yml"
        if not path.exists():
            continue
        try:
            # The base loader leaves a stopword such as `no` a string.
            config = yaml.load(path.read_bytes(), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
            yield language, _thresholds(config), [str(word) for word in config.get("stopwords", [])]
        except (yaml.YAMLError, TypeError, ValueError, AttributeError) as error:
            problem = " ".join(str(error).split())
            raise FineduckError(
                f"{path} is no FineWeb2 config ({problem}). Restore the file."
            ) from None


def _thresholds(config: dict[str, Any]) -> dict[str, float | None]:
    values = {rule: float(config[key]) for rule, key in KEYS.items() if key in config}
    for key, rule in N_GRAM_KEYS.items():
        values |= {rule.format(n): float(value) for n, value in config.get(key, [])}
    return {
        rule: None if value < 0 or (value == 0 and rule not in _ZERO_IS_A_VALUE) else value
        for rule, value in values.items()
    }


def _root(workspace: Workspace) -> Path | None:
    setting = workspace.settings.published
    return folder(setting.location) if setting else None


class Published(Source):
    """The wordlists and URL terms. `GivenValues` supplies the published thresholds and stopwords."""

    def _wordlists(self, languages: Iterable[str]) -> dict[str, Path]:
        if not (root := _root(self.workspace)):
            return {}
        lists = root / "misc/precision_filtering/wordlists-0.85"
        return {each: path for each in languages if (path := lists / f"{each}.txt").exists()}

    @staticmethod
    def check(workspace: Workspace) -> None:
        _root(workspace)

    def rows(self, languages: Collection[str]) -> dict[str, Rows]:
        root = _root(self.workspace)
        terms = storage.read_json(root / _URL_TERMS) if root else {}
        rows: Rows = [(each, term) for each in languages for term in terms.get(each[:3], [])]
        return {"published_url_terms": rows}

    def views(self, languages: Collection[str]) -> dict[str, str]:
        query = database.empty_query(project.source_types("published_wordlists"))
        if paths := self._wordlists(languages).values():
            query = (
                "from (select parse_filename(filename, true) as language, "
                r"unnest(string_split(translate(content, e'\t\n\f\r', '    '), ' ')) as word "
                f"from read_text([{', '.join(map(database.glob_literal, paths))}])) where word <> ''"
            )
        return {"published_wordlists": query}

    def fingerprints(self, languages: Collection[str]) -> Iterator[Fingerprint]:
        yield from super().fingerprints(languages)
        paths = self._wordlists(languages)
        for each in languages:
            stamp = identity.of(self.workspace, paths[each]) if each in paths else ""
            yield each, selector("published_wordlists"), stamp
