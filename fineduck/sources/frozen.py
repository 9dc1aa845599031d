"""The file of frozen values: what was derived from one crawl, to hold for later ones."""

from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal

import tomlkit
from pydantic import AfterValidator, Field

from fineduck.base import storage
from fineduck.base.errors import FineduckError, suggestion
from fineduck.base.messages import note, some
from fineduck.config import checks, languages, settings
from fineduck.config.settings import Section, Threshold
from fineduck.sources.source import Rows, Source
from fineduck.store import identity
from fineduck.store.queries import recipes
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace
from fineduck.udfs.language import BUILTIN, builtin

_HEADER = "# Written by `fineduck freeze`, and applied with --frozen. You may edit the values.\n"


def _steps(weights: dict[int, int]) -> dict[int, int]:
    if weights and 1 not in weights:
        raise ValueError("the weights must start at cluster size 1.")
    return dict(sorted(weights.items()))


Weights = Annotated[
    dict[Annotated[int, Field(ge=1)], Annotated[int, Field(ge=1, le=100)]], AfterValidator(_steps)
]


class Language(Section):
    """`recipe`, `tokenizer` and `lid` say what the values were derived under."""

    recipe: str | None = None
    tokenizer: str | None = None
    # With no version, `builtin` is from when py3langid was the built-in identifier.
    lid: (
        Annotated[str, AfterValidator(lambda name: "py3langid" if name == BUILTIN else name)] | None
    ) = None
    test_share: float | None = Field(None, ge=0, le=1)
    stopwords: list[str] = Field([])
    weights: Weights = Field({})
    thresholds: dict[str, Threshold] = Field({})


class _File(Section):
    format: Literal[1]
    languages: dict[str, Language]


Frozen = dict[str, Language]


def lid_name(workspace: Workspace) -> str:
    """Name the identifier without its folder, which may differ from one machine to the next."""
    lid = workspace.settings.lid
    return f"builtin {builtin.version()}" if lid == BUILTIN else Path(lid).name


def path_of(workspace: Workspace) -> Path | None:
    name = workspace.settings.frozen
    return name.path if name else None


def applied(workspace: Workspace) -> Frozen:
    path = path_of(workspace)
    return read(workspace, path) if path else {}


def read(workspace: Workspace, path: Path) -> Frozen:
    if not path.is_file():
        otherwise = ", or stop using it with --frozen none" if path == path_of(workspace) else ""
        raise FineduckError(
            f"there is no file of frozen values at {path}. "
            f"Name one that `fineduck freeze` wrote{otherwise}."
        )
    found = _parsed(path, identity.of(workspace, path))
    rules = {row["rule"] for row in workspace.seeds.rows("rules")}
    rules -= checks.score_rules(workspace.seeds).keys()
    for label, own in found.items():
        for rule in sorted(own.thresholds.keys() - rules):
            raise FineduckError(
                f"{path}: {label}: unknown rule '{rule}'. {suggestion(rule, rules)}"
            )
    return dict(found)


@lru_cache(2)
def _parsed(path: Path, checksum: str) -> Frozen:
    """`checksum` is only the cache's key."""
    values = settings.read_document(path).unwrap()
    if values.keys() != _File.model_fields.keys():
        raise FineduckError(f"{path} is not a file that `fineduck freeze` wrote. Name another.")
    found: Frozen = {}
    for name, own in settings.validated(_File, values, path).languages.items():
        try:
            label = name if languages.is_label(name) else languages.resolve(name)
        except FineduckError as error:
            raise FineduckError(f"{path}: {error}") from None
        if found.setdefault(label, own) is not own:
            raise FineduckError(f"{path} lists {label} twice. Join the two sections.")
    return found


class FrozenValues(Source):
    """The weights and test shares. `GivenValues` supplies the frozen thresholds and stopwords."""

    @staticmethod
    def check(workspace: Workspace) -> None:
        applied(workspace)

    def rows(self, languages: Collection[str]) -> dict[str, Rows]:
        held = applied(self.workspace)
        chosen = [(label, held[label]) for label in languages if label in held]
        return {
            "frozen_weights": [
                (label, *step) for label, own in chosen for step in own.weights.items()
            ],
            "frozen_test_shares": [
                (label, own.test_share) for label, own in chosen if own.test_share is not None
            ],
        }


def warn_of_misfits(shards: Shards, chosen: Collection[str]) -> None:
    workspace, treatments = shards.workspace, shards.treatments("crawl")
    held, crawled = applied(workspace), sorted(treatments.keys() & chosen)
    if held and (missing := [label for label in crawled if label not in held]):
        note(f"No values are frozen for {some(missing)}, so they are derived.")
    recipe_of = recipes.of(workspace)
    unlike: dict[str, list[str]] = {}
    for label in filter(held.__contains__, crawled):
        now = {
            "lid": lid_name(workspace),
            "recipe": recipe_of(label).name,
            "tokenizer": treatments[label]["tokenizer"],
        }
        for name, value in now.items():
            if (then := getattr(held[label], name)) not in {None, value}:
                unlike.setdefault(f"{name} {then}, not {value}", []).append(label)
    for change, labels in unlike.items():
        note(f"Warning: the values of {some(labels)} were frozen under {change}, and may not fit.")


def write(path: Path, frozen: Frozen) -> None:
    """One value a line, in a fixed order, so that two versions diff well."""
    sections = {}
    for label, own in sorted(frozen.items()):
        section = own.model_dump(exclude={"stopwords", "weights", "thresholds"}, exclude_none=True)
        section["stopwords"] = tomlkit.item(sorted(own.stopwords)).multiline(bool(own.stopwords))
        section["weights"] = {str(size): weight for size, weight in own.weights.items()}
        section["thresholds"] = {
            rule: "off" if value is None else int(value) if value.is_integer() else value
            for rule, value in sorted(own.thresholds.items())
        }
        sections[label] = section
    storage.write_text(path, _HEADER + tomlkit.dumps({"format": 1, "languages": sections}))
