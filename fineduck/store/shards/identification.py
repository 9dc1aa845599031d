"""Which language a text is in, by the identifier that the settings name."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import pyarrow as pa

from fineduck.base import hub, storage
from fineduck.base.errors import FineduckError
from fineduck.config import languages
from fineduck.config.places import Place
from fineduck.config.settings import NAMED_IDENTIFIERS
from fineduck.store import identity
from fineduck.store.shards import lessons
from fineduck.udfs import language as identifiers
from fineduck.udfs.language import BUILTIN, Lessons, builtin
from fineduck.udfs.language.fasttext_header import read_header

if TYPE_CHECKING:
    from fineduck.store.workspace import Workspace

GLOTLID = ("cis-lmu/glotlid", "model_v3.bin")


class Model(NamedTuple):
    """What a worker needs to identify texts. `name` is `builtin`, `input` or a file."""

    name: str = BUILTIN
    lessons: Lessons = ()

    def or_builtin(self) -> "Model":
        return self._replace(name=BUILTIN) if self.name == "input" else self


class Identity(NamedTuple):
    language: str
    language_score: float
    top_langs: str


def model_of(workspace: "Workspace") -> Model:
    return Model(_located(workspace.settings.lid), lessons.of(workspace))


def _located(lid: Place) -> str:
    """GlotLID is downloaded if need be."""
    if lid == "glotlid":
        return hub.download(*GLOTLID, remedy="Download it elsewhere and give its path to --lid.")
    if lid in NAMED_IDENTIFIERS or lid.path.is_file():
        return lid.location
    if lid.path.name == "py3langid":
        raise FineduckError(
            "the language identifier py3langid has been removed. Use --lid builtin, which knows "
            "over 1,200 languages."
        )
    raise FineduckError(
        f"--lid {lid} is no file. Give builtin, glotlid, input or a fastText model's path."
    )


def version_of(workspace: "Workspace") -> str:
    """Return the identifier's name and version. A model file's checksum outlives the file."""
    lid = workspace.settings.lid
    if lid == BUILTIN:
        taught = lessons.of(workspace), lessons.unread(workspace)
        suffix = f", taught {storage.fingerprint(taught)}" if any(taught) else ""
        return f"builtin {builtin.version()}{suffix}"
    if lid in NAMED_IDENTIFIERS:
        return lid
    if lid.path.exists():
        read_header(_located(lid))
    return f"fastText {identity.of(workspace, lid, outlives=True) or _located(lid)}"


def upgraded(version: str) -> str:
    """Return what an earlier `version_of` would be with today's built-in identifier."""
    name, comma, taught = version.partition(",")
    return f"builtin {builtin.version()}{comma}{taught}" if name.startswith("builtin ") else version


def labels_of(model: Model) -> set[str]:
    """Return the labels that a model gives. A language that it names with no script has its usual ones."""
    if model.name == BUILTIN:
        return builtin.languages().keys() | dict(model.lessons).keys()
    names = identifiers.load(model.name).labels
    return {label for name in names for label in languages.spellings(name)}


def identify(model: Model, texts: pa.Array, scripts: Sequence[str]) -> list[Identity]:
    """Label each text by the model's ranking, adding up labels that FineWeb2 files as one."""
    identities = []
    for ranking, script in zip(identifiers.load(*model)(texts), scripts, strict=True):
        scores: dict[str, float] = {}
        for name, score in ranking:
            label = languages.label_of(name, script) or f"und_{script}"
            scores[label] = min(1.0, round(scores.get(label, 0) + score, 4))
        identities.append(_identity(scores or {f"und_{script}": 0.0}))
    return identities


def declared(name: str | None, script: str) -> Identity:
    """Trust the input's own label."""
    label = languages.label_of(name, script) if name else None
    return _identity({label: 1.0} if label else {f"und_{script}": 0.0})


def _identity(scores: dict[str, float]) -> Identity:
    best = max(scores, key=scores.__getitem__)
    return Identity(
        best, scores[best], json.dumps({f"{label}_score": score for label, score in scores.items()})
    )


def identities(
    model: Model, texts: pa.Array, scripts: Sequence[str], names: Sequence[str | None]
) -> list[Identity]:
    if model.name == "input":
        return [declared(name, script) for name, script in zip(names, scripts, strict=True)]
    return identify(model, texts, scripts)
