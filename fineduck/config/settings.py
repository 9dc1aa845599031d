"""The settings in `fineduck.toml`, their defaults and their shape."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar, cast

import tomlkit
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    FiniteFloat,
    ValidationError,
    model_validator,
)
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from fineduck.base.errors import FineduckError, suggestion
from fineduck.base.hub import is_no_path
from fineduck.config.places import Place, Resolved, unless
from fineduck.scorers import edu
from fineduck.scorers.scorer import Scorer
from fineduck.udfs.dedup.banding import Banding

FORMAT = 3
OUR_RECIPE = "fineduck"
NAMED_IDENTIFIERS = ("builtin", "glotlid", "input")
UT1 = "ut1"

ModelType = TypeVar("ModelType", bound=BaseModel)


def _threshold(value: object) -> object:
    if value is False or (isinstance(value, str) and value.strip().lower() == "off"):
        return None
    if isinstance(value, bool) or not isinstance(value, int | float | None):
        raise ValueError('a threshold is a number without quotes, or "off"')
    return value


def _is_dump(written: str, _: Path) -> bool:
    from fineduck.extract.archives.commoncrawl import is_dump

    return is_dump(written)


def _is_ut1(written: str, home: Path) -> bool:
    """A folder of that name comes first, even as a link to a disk that is not mounted."""
    return written == UT1 and not os.path.lexists(home / written)


def _junk_model(value: object) -> object:
    """The built-in model is no scorer's, since texts get its scores as they are measured."""
    if value not in ("builtin", "encoder"):
        raise ValueError('the junk model is "builtin" or "encoder"')
    return None if value == "builtin" else value


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


Threshold = Annotated[FiniteFloat | None, BeforeValidator(_threshold)]
Names = Annotated[list[str], BeforeValidator(_listed)]
File = Annotated[Place, Resolved()]
Files = Annotated[list[File], BeforeValidator(_listed)]
FileOrName = Annotated[Place, Resolved(is_no_path)]
FileOrDump = Annotated[Place, Resolved(_is_dump)]
JunkModel = Annotated[Place, unless("encoder")]
Method = Literal["english", "mean_std", "quantile", "ten_tail", "median_ratio"]
Column = Literal["text", "id", "url", "date", "dump", "language"]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown(cls, values: Any) -> Any:
        for key in values if isinstance(values, dict) else ():
            if key in cls.model_fields:
                continue
            if key in Settings.model_fields:
                raise ValueError(f"'{key}' belongs at the top of the file, above every [section].")
            raise ValueError(f"unknown setting '{key}'. {suggestion(key, cls.model_fields)}")
        return values


class Dedup(Section):
    bands: int = Field(14, ge=1, le=64, description="MinHash bands.")
    hashes_per_band: int = Field(8, ge=1, le=32, description="Hashes in each band.")
    similarity: float | None = Field(
        None, ge=0.1, le=0.99, description="Choose both so that linking sets in at this similarity."
    )

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if self.similarity and self.model_fields_set & {"bands", "hashes_per_band"}:
            raise ValueError("give either similarity, or bands and hashes_per_band.")
        return self

    def banding(self) -> Banding:
        if self.similarity:
            return Banding.for_similarity(self.similarity)
        return Banding(self.bands, self.hashes_per_band)


class Methods(Section):
    repetition: Method = Field("mean_std", description="How repetition thresholds are derived.")
    fineweb: Method = Field("ten_tail", description="How FineWeb's thresholds are derived.")
    gopher: Method = Field("quantile", description="How Gopher's thresholds are derived.")


class Rehydration(Section):
    max_weight: int = Field(10, ge=1, le=100, description="The weight of the best cluster size.")
    min_documents: int = Field(
        100, ge=1, description="Cluster sizes are pooled until they have this many documents."
    )


class Export(Section):
    output: File | None = Field(None, description="A folder or URL, in place of `corpus/`.")
    file_format: Literal["parquet", "jsonl"] = Field("parquet", description="The files' format.")
    rehydrate: bool = Field(False, description="Write each training document `weight` times.")
    removed: bool = Field(False, description="Also write `<language>_removed` subsets.")
    configs: bool = Field(False, description="Also write the thresholds as FineWeb2's YAML.")
    file_megabytes: float = Field(512, gt=0, description="Most text in a file, before compression.")
    subword_tokenizer: FileOrName | None = Field(
        None, description="A hub name or `tokenizer.json`, for a `token_count` column."
    )
    keep_columns: Names = Field([], description="Columns of the inputs or of `signals` to export.")
    wider_masking: bool = Field(
        True, description="Also mask phone, bank, card and identity numbers, passwords, and URLs."
    )


class Card(Section):
    title: str | None = Field(None, description="The corpus's name.")
    licence: str | None = Field(
        None, description="Its licence as the hub names it, such as odc-by."
    )
    authors: Names = Field([], description="Who made it.")
    contact: str | None = Field(None, description="An e-mail address or URL for takedown requests.")
    text: File | None = Field(None, description="A Markdown file with your own part of the card.")


class LanguageSettings(Section):
    recipe: str | None = Field(None, description="A recipe for this language alone.")
    dedup_scope: Literal["global", "dump"] | None = Field(
        None, description="Deduplicate across all dumps or within each; the recipe's by default."
    )
    tokenizer: str | None = Field(None, description="A tokenizer in place of the assigned one.")
    stopwords: list[str] | None = Field(None, description="A list in place of the derived one.")
    edu_model: FileOrName | None = Field(None, description="An Edu model for this language alone.")
    tuned_model: FileOrName | None = Field(
        None, description="The filter that `fineduck tune` saved."
    )
    thresholds: dict[str, Threshold] = Field({}, description='A number or "off" for each rule.')


class Settings(Section):
    format: int = Field(
        1, description="The workspace's format, which fineduck writes. Do not edit it."
    )
    recipe: str = Field(
        "fineweb2",
        description="`fineweb2`, under which English gets `fineweb`; `fineduck`; or one of your own.",
    )
    lid: Annotated[Place, unless(*NAMED_IDENTIFIERS)] = Field(
        cast(Place, "builtin"),
        validate_default=True,
        description="`builtin`, `glotlid`, `input` or a fastText file.",
    )
    learn_language: dict[str, Files] = Field(
        {},
        max_length=1000,
        description="For each language, text that the built-in identifier learns it from.",
    )
    extractor: Literal["trafilatura", "resiliparse", "builtin"] = Field(
        "trafilatura",
        description="What finds the main text of a page; `builtin` by default with our recipe.",
    )
    archived_pdfs: bool = Field(False, description="Also read the PDFs in web archives.")
    only_language: Names = Field([], description="Discard all other languages at ingest.")
    published: Annotated[Place, unless("fetch")] | None = Field(
        None, description="FineWeb2's published values, if wanted."
    )
    frozen: File | None = Field(None, description="A file from `fineduck freeze`, to apply.")
    blocklist: Annotated[list[Annotated[Place, Resolved(_is_ut1)]], BeforeValidator(_listed)] = (
        Field(
            [],
            description="`ut1` to download that list, UT1 folders, and files of domains, URLs or words.",
        )
    )
    blocklist_categories: Names = Field(
        [], description="The categories to take from UT1, or `all`; `adult` by default."
    )
    store_blocked: bool = Field(True, description="If false, ingest does not store blocked pages.")
    robots: Annotated[list[FileOrDump], BeforeValidator(_listed)] = Field(
        [], description="Archives and folders of robots.txt files, for opt-outs."
    )
    prefer: Files = Field(
        [], max_length=200, description="Inputs and dumps whose duplicates survive, best first."
    )
    word_lists: dict[str, File] = Field(
        {}, description="Files of words, by the names that rules use."
    )
    decontaminate: Files = Field([], description="Benchmark files and folders to keep out.")
    overlap_words: int = Field(
        13, ge=1, le=100, description="A shared run of this many words overlaps a benchmark item."
    )
    date_order: Literal["dmy", "mdy"] | None = Field(None, description="How to read 01/02/2024.")
    columns: dict[Column, str] = Field({}, description="Column names to look for in tables.")
    thresholds: dict[str, Threshold] = Field({}, description="Overrides for every language.")
    remove_where: dict[str, str] = Field({}, description="Your own rules, as SQL conditions.")
    edu_model: FileOrName | None = Field(
        None,
        description="What gives Edu scores: a trained model's path, or a hub classifier. "
        f"For English, `{edu.ENGLISH_MODEL}` by default.",
    )
    junk_model: Annotated[JunkModel | None, BeforeValidator(_junk_model)] = Field(
        None,
        description="`builtin`, or `encoder` to score again the texts that the small model is unsure of.",
    )
    dedup: Dedup = Field(default_factory=Dedup)
    methods: Methods = Field(default_factory=Methods)
    rehydration: Rehydration = Field(default_factory=Rehydration)
    export: Export = Field(default_factory=Export)
    card: Card = Field(default_factory=Card)
    languages: dict[str, LanguageSettings] = Field({})

    def of(self, language: str) -> LanguageSettings:
        return self.languages.get(language) or LanguageSettings()

    def thresholds_of(self, language: str) -> dict[str, float | None]:
        return self.thresholds | self.of(language).thresholds

    def named_recipes(self) -> set[str]:
        return {self.recipe, *(own.recipe for own in self.languages.values() if own.recipe)}

    def model_of(self, scorer: Scorer, language: str) -> Place | None:
        sections = (self.of(language), self) if scorer.setting else ()
        named = (getattr(each, str(scorer.setting), None) for each in sections)
        default = scorer.default_model(language)
        return next(
            filter(None, named), Place.of(default, Path(), is_name=True) if default else None
        )

    def named_models(self, scorer: Scorer) -> list[Place]:
        sections = (self, *self.languages.values()) if scorer.setting else ()
        named = {getattr(each, str(scorer.setting), None) for each in sections}
        return sorted(filter(None, named))


def read_document(path: Path) -> tomlkit.TOMLDocument:
    """Read a TOML file in a form that keeps its comments when it is written back."""
    try:
        return tomlkit.parse(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise FineduckError(f"{path} is not UTF-8. Save it as UTF-8.") from None
    except TOMLKitError as error:
        raise FineduckError(f"{path} is not valid TOML: {error}. Mend that line.") from None


def parse(document: tomlkit.TOMLDocument, path: Path, home: Path) -> Settings:
    """Relative paths in the settings start at `home`."""
    values = document.unwrap()
    found = values.get("format", FORMAT)
    if isinstance(found, int) and found > FORMAT:
        raise FineduckError(
            f"{path.parent} has workspace format {found}, and this fineduck reads format {FORMAT}. "
            "Upgrade fineduck."
        )
    return validated(Settings, values, path, home)


def validated(
    model: type[ModelType], values: object, path: Path, home: Path | None = None
) -> ModelType:
    try:
        return model.model_validate(values, context=home)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(str(part) for part in first["loc"] if part != "[key]")
        problem = first["msg"].removeprefix("Value error, ")
        if len(first["loc"]) > 1 and first["loc"][
            -1
        ] in Settings.model_fields.keys() - Export.model_fields.keys() - {"thresholds", "recipe"}:
            problem = "this belongs at the top of the file, above every [section]."
        if not problem.endswith((".", "?")):
            problem += f", not {first['input']!r}."
        raise FineduckError(f"{path}: {place + ': ' if place else ''}{problem}") from None


def merge(table: Any, changes: Mapping[str, Any]) -> None:
    """Apply nested changes to a document; None takes a setting out."""
    for key, value in changes.items():
        if isinstance(value, Mapping):
            if value and not isinstance(table.get(key), Mapping):
                is_parent = all(isinstance(inner, Mapping) for inner in value.values())
                is_inline = isinstance(table, InlineTable)
                table[key] = tomlkit.inline_table() if is_inline else tomlkit.table(is_parent)
            merge(table.get(key), value)
        elif value is None:
            table.pop(key, None)
        else:
            table[key] = _storable(key, value)


def _storable(key: str, value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, str | int | float):
        return str(value) if isinstance(value, Place) else value
    if isinstance(value, Iterable) and not isinstance(value, bytes | Mapping):
        return [_storable(key, each) for each in value]
    raise FineduckError(f"the setting {key} cannot hold {value!r}. Give a text, number or list.")
