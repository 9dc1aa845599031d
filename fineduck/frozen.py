"""The file of frozen values: what was derived from one crawl, to hold for later ones."""

from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal

import tomlkit
from pydantic import AfterValidator, Field

from fineduck import checks, languages, settings, storage
from fineduck.errors import FineduckError, suggestion
from fineduck.settings import Section, Threshold
from fineduck.workspace import Workspace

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
    lid: str | None = None
    test_share: float | None = Field(None, ge=0, le=1)
    stopwords: list[str] = Field([])
    weights: Weights = Field({})
    thresholds: dict[str, Threshold] = Field({})


class _File(Section):
    format: Literal[1]
    languages: dict[str, Language]


Frozen = dict[str, Language]


def lid_name(workspace: Workspace) -> str:
    """A model's folder is no part of what it is."""
    return Path(workspace.settings.lid).name


def path_of(workspace: Workspace) -> Path | None:
    name = workspace.settings.frozen
    return workspace.folder / Path(name).expanduser() if name else None


def applied(workspace: Workspace) -> Frozen:
    path = path_of(workspace)
    return read(workspace, path) if path else {}


def read(workspace: Workspace, path: Path) -> Frozen:
    if not path.is_file():
        raise FineduckError(
            f"there is no file of frozen values at {path}. Name one that `fineduck freeze` wrote, "
            "or stop using it with --frozen none."
        )
    found = _parsed(path, storage.checksum(path))
    rules = {row["rule"] for row in workspace.seeds.rows("rules")}
    rules -= checks.edu_rules(workspace.seeds).keys()
    for label, own in found.items():
        for rule in sorted(own.thresholds.keys() - rules):
            raise FineduckError(
                f"{path}: {label}: unknown rule '{rule}'. {suggestion(rule, rules)}"
            )
    return dict(found)


@lru_cache(2)
def _parsed(path: Path, checksum: str) -> Frozen:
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
