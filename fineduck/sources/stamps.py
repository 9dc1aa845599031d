"""What each language's tables were built from, and so what a build must redo."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

from fineduck.base import storage
from fineduck.base.errors import FineduckError
from fineduck.base.graphs import ancestors
from fineduck.base.messages import note, some
from fineduck.dbt import project
from fineduck.sources import all as sources
from fineduck.sources.packaged import EVERYTHING
from fineduck.store import own_models, tables
from fineduck.store.shards.listing import Shards
from fineduck.store.shards.method import Method
from fineduck.store.workspace import Workspace
from fineduck.udfs.edits.editors import MARKS

Stamps = dict[str, dict[str, str]]
# Our tables, with the user's models that feed rules; the user's other models; and the repairs' cuts.
OURS, OWN, CUTS = "built.json", "own.json", "cuts.json"


@dataclass(frozen=True)
class Outdated:
    """`wanted` holds the outdated languages; `changed` the selectors of what outdates them."""

    wanted: Stamps
    changed: set[str]


def read(workspace: Workspace, file: str = OURS) -> Stamps:
    return storage.read_json(workspace.tables / file)


def record(workspace: Workspace, stamps: Stamps, file: str = OURS) -> None:
    """An empty stamp stands for a language that must be built whole."""
    before = read(workspace, file)
    after = {key: each for key, each in (before | stamps).items() if each}
    if after != before:
        workspace.ledger.write_json(workspace.tables / file, after, keep_copy=False)


def forget(workspace: Workspace, languages: Collection[str] | None = None) -> None:
    """Have these languages, or all, built whole."""
    for file in (OURS, OWN, CUTS):
        if languages is None:
            workspace.ledger.remove([workspace.tables / file])
        elif read(workspace, file):
            record(workspace, {language: {} for language in languages}, file)


def are_stored(workspace: Workspace, models: Collection[str]) -> bool:
    return all((workspace.tables / name / tables.SCHEMA_FILE).exists() for name in models)


def outdated(shards: Shards, languages: Collection[str]) -> Outdated:
    workspace = shards.workspace
    feeders = own_models.read_by_rules(workspace)
    built = read(workspace) if are_stored(workspace, [*project.built_tables(), *feeders]) else {}
    wanted = sources.fingerprints(shards)
    if feeders:
        fed = {_selector(name): _feeder_fingerprint(workspace, name, wanted) for name in feeders}
        wanted = {language: stamp | fed for language, stamp in wanted.items()}
    changes = {
        language: {
            name
            for name, value in wanted[language].items()
            if built.get(language, {}).get(name) != value
        }
        for language in languages
    }
    return Outdated(
        {language: wanted[language] for language in languages if changes[language]},
        set().union(*changes.values()),
    )


def _selector(feeder: str) -> str:
    """The user's models that it reads, and with the `+` that a build appends, all that reads them."""
    return f"+{feeder},path:models/own {feeder}"


def feeding(workspace: Workspace, feeders: Collection[str]) -> set[str]:
    """Return these models and those of the user's that they read when they were last built."""
    graph = {name: model.parents for name, model in own_models.built(workspace).items()}
    return ancestors(graph, feeders) & workspace.own_models().keys()


def _feeder_fingerprint(workspace: Workspace, feeder: str, wanted: Stamps) -> str:
    names, files = feeding(workspace, [feeder]), workspace.own_models()
    others = {files[name] for name in files.keys() - names}
    texts = {name: text for name, text in workspace.model_files.items() if name not in others}
    spans = own_models.spans_languages(own_models.built(workspace), names)
    return storage.fingerprint(texts, wanted if spans else None)


def distrust(workspace: Workspace, languages: Collection[str], models: Collection[str]) -> None:
    """Mark as outdated all that may follow from these models, which were run by hand."""
    record(workspace, {language: {} for language in languages}, OWN)
    is_own = workspace.own_models().keys() >= set(models)
    fed = {
        _selector(name)
        for name in own_models.read_by_rules(workspace)
        if feeding(workspace, [name]).intersection(models)
    }
    built = read(workspace) if is_own else {}
    kept = {
        language: {
            name: value for name, value in built.get(language, {}).items() if name not in fed
        }
        for language in languages
    }
    record(workspace, kept)


def own_wanted(workspace: Workspace, languages: Collection[str]) -> Stamps:
    """Return the stamps that the user's other models have once they are built."""
    ours, own = read(workspace), own_models.built(workspace)
    everything = storage.fingerprint(ours) if own_models.spans_languages(own, own) else None
    files = storage.fingerprint(workspace.model_files, sorted(own), everything)
    return {
        each: {"files": files, "ours": storage.fingerprint(ours.get(each))} for each in languages
    }


def own_outdated(workspace: Workspace, languages: Collection[str]) -> list[str]:
    if not workspace.own_models():
        return []
    built = read(workspace, OWN)
    return [key for key, each in own_wanted(workspace, languages).items() if built.get(key) != each]


def cuts_wanted(shards: Shards, languages: Collection[str]) -> Stamps:
    """Return the part of each language's stamp that its repairs depend on."""
    read_by_repairs, found = {*project.repair_inputs(), EVERYTHING}, sources.fingerprints(shards)
    return {
        language: {
            name: value
            for name, value in found[language].items()
            if name.removeprefix("source:") in read_by_repairs
        }
        for language in languages
    }


def cuts_outdated(shards: Shards) -> list[str]:
    repaired = [
        language
        for language, treatment in shards.treatments("crawl").items()
        if MARKS in treatment.get("extras", ())
    ]
    if not repaired:
        return []
    made = read(shards.workspace, CUTS)
    return sorted(
        key for key, each in cuts_wanted(shards, repaired).items() if made.get(key) != each
    )


def _are_measured_as_set(shards: Shards, languages: Collection[str]) -> bool:
    method = Method.of(shards.workspace)
    return all(method.is_current(shards.measured[shard]) for shard in shards.holding(languages))


def outdate_texts(shards: Shards, languages: Collection[str]) -> bool:
    """Whether the settings ask for these languages' texts to be measured or repaired again."""
    is_measured = _are_measured_as_set(shards, languages)
    return not is_measured or not set(languages).isdisjoint(cuts_outdated(shards))


def stale(
    shards: Shards, languages: Collection[str], apart_from: Collection[str] = ()
) -> list[str]:
    """Return those of the languages that a build would decide anew, unless only these selectors changed."""
    if not shards.is_complete or not _are_measured_as_set(shards, languages):
        return list(languages)
    found = outdated(shards, languages)
    return list(found.wanted) if found.changed.difference(apart_from) else []


def stale_message(languages: Collection[str]) -> str:
    return (
        f"the tables of {some(languages)} are missing or older than the inputs and settings. "
        "Run `fineduck build`."
    )


def require_current(shards: Shards, languages: Collection[str]) -> None:
    if found := stale(shards, languages):
        raise FineduckError(stale_message(found))


def warning(shards: Shards) -> str | None:
    """Return what to tell someone who reads outdated tables."""
    workspace = shards.workspace
    # A moved workspace may lack its blocklist or published values, and can be queried all the same.
    with suppress(FineduckError):
        built = sorted(read(workspace).keys() & shards.languages())
        if built and (found := outdated(shards, built).wanted):
            return f"Warning: {stale_message(found)}"
        if own_outdated(workspace, built):
            return f"Warning: the models in {workspace.models} are outdated. Run `fineduck build`."
    return None


def warn_if_outdated(workspace: Workspace) -> None:
    with suppress(FineduckError):
        if message := warning(Shards(workspace)):
            note(message)
