"""Settings, published values and seeds as the tables that the models read."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from extract import files
from fineduck import blocklist, checks, frozen, project, published, storage
from fineduck.build import database
from fineduck.build.database import Connection
from fineduck.build.shards import Shards
from fineduck.decontaminate import store as benchmarks
from fineduck.edu import store
from fineduck.workspace import Workspace

Rows = list[tuple[object, ...]]

# What a changed Edu cut outdates, as a selector to which a build appends `+`: the table that
# lists the cut, and everything from the one model that applies it.
EDU_CUT = "file:thresholds.sql int_documents_cut"


def settings_rows(shards: Shards, languages: Collection[str]) -> dict[str, Rows]:
    """Return the rows of each small source. A language, where there is one, comes first."""
    settings = shards.workspace.settings
    treatments, crawled = shards.treatments(), set(shards.languages("crawl"))
    rows: dict[str, Rows] = {
        "languages": [
            (
                label,
                settings.recipe_of(label),
                settings.of(label).dedup_scope,
                treatments[label]["tokenizer"],
                label in crawled,
            )
            for label in languages
        ],
        "methods": list(settings.methods.model_dump().items()),
        "user_rules": list(settings.remove_where.items()),
        "weight_settings": [(settings.rehydration.max_weight, settings.rehydration.min_documents)],
    }
    thresholds, stopwords, rows["published_url_terms"] = _given(shards.workspace, languages)
    held = frozen.applied(shards.workspace)
    held = {label: held[label] for label in languages if label in held}
    rows["frozen_weights"], rows["frozen_test_shares"] = [], []
    for label, own in held.items():
        thresholds += [(label, *each, "frozen") for each in sorted(own.thresholds.items())]
        stopwords += [(label, word, "frozen") for word in own.stopwords]
        rows["frozen_weights"] += [(label, *step) for step in own.weights.items()]
        rows["frozen_test_shares"] += [] if own.test_share is None else [(label, own.test_share)]
    # Apart, so that a changed quality threshold does not cluster again.
    rows["given_score_thresholds"] = [row for row in thresholds if row[1] == "language_score"]
    rows["given_thresholds"] = [row for row in thresholds if row[1] != "language_score"]
    rows["given_stopwords"] = stopwords
    return rows


def change_settings(
    shards: Shards, languages: Collection[str], changes: dict[str, Any]
) -> set[str]:
    """Change the settings, unsaved, and return the sources that differ for these languages."""
    before = settings_rows(shards, languages)
    shards.workspace.change(changes)
    after = settings_rows(shards, languages)
    return {f"workspace.{name}" for name in after if after[name] != before[name]}


def _given(workspace: Workspace, languages: Collection[str]) -> tuple[Rows, Rows, Rows]:
    settings = workspace.settings
    thresholds: Rows = []
    stopwords: Rows = []
    for label in languages:
        own = settings.of(label)
        overrides = settings.thresholds | own.thresholds
        thresholds += [(label, rule, value, "override") for rule, value in overrides.items()]
        stopwords += [(label, word, "override") for word in own.stopwords or []]
    if not settings.published:
        return thresholds, stopwords, []

    root = published.folder(settings.published)
    for label, values, words in published.configs(root, languages):
        if settings.lid != "glotlid":
            values.pop("language_score", None)
        thresholds += [(label, rule, value, "published") for rule, value in values.items()]
        stopwords += [(label, word, "published") for word in words]
    return thresholds, stopwords, list(published.url_terms(root, languages))


def attach(connection: Connection, shards: Shards, languages: Collection[str]) -> None:
    """Make every source and seed available, for these languages only."""
    workspace = shards.workspace
    shards.attach(connection, None if len(languages) == len(shards.languages()) else languages)
    for name, rows in settings_rows(shards, languages).items():
        database.create_table(connection, f"workspace.{name}", project.source_columns()[name], rows)
    attach_blocklist(connection, workspace)
    _attach_wordlists(connection, workspace, languages)
    _attach_scores(connection, shards, languages)
    benchmarks.attach(connection, shards, languages)
    for name in project.described("seeds"):
        attach_seed(connection, workspace, name)


def attach_seed(connection: Connection, workspace: Workspace, name: str) -> None:
    types = project.column_types(project.described("seeds")[name])
    if workspace.seeds.is_own(name):
        rows = [tuple(row.values()) for row in workspace.seeds.rows(name)]
        database.create_table(connection, name, types, rows)
    else:
        path = database.glob_literal(workspace.seeds.path(name))
        read = f"read_csv({path}, header = true, auto_detect = false, columns = {types!r})"
        connection.execute(f"create or replace table {name} as from {read}")


def attach_blocklist(connection: Connection, workspace: Workspace) -> None:
    path = blocklist.compiled(workspace)
    query = database.files_query([path] if path else [], project.source_columns()["blocklist"])
    connection.execute(f"create or replace view workspace.blocklist as {query}")


def _wordlists(workspace: Workspace, languages: Collection[str]) -> dict[str, Path]:
    setting = workspace.settings.published
    return published.wordlist_files(published.folder(setting), languages) if setting else {}


def _attach_wordlists(
    connection: Connection, workspace: Workspace, languages: Collection[str]
) -> None:
    query = database.empty_query(project.source_columns()["published_wordlists"])
    if paths := _wordlists(workspace, languages).values():
        query = (
            r"select parse_filename(filename, true) as language, unnest(regexp_extract_all(content, '\S+')) as word "
            f"from read_text([{', '.join(map(database.glob_literal, paths))}])"
        )
    connection.execute(f"create or replace view workspace.published_wordlists as {query}")


def _attach_scores(connection: Connection, shards: Shards, languages: Collection[str]) -> None:
    query = store.scores_query(shards, languages)
    connection.execute(f"create or replace view workspace.edu_scores as {query}")


def fingerprints(shards: Shards) -> dict[str, dict[str, str]]:
    """Return, for each language, a fingerprint of every seed and source by its dbt selector."""
    workspace, languages = shards.workspace, shards.languages()
    shared = {
        name: storage.checksum(workspace.seeds.path(name)) for name in project.described("seeds")
    }
    shared |= {"*": project.version(), selector("blocklist"): blocklist.version(workspace)}
    shared |= dict.fromkeys(
        map(selector, ["benchmarks", "benchmark_overlaps"]), benchmarks.fingerprint(shards)
    )
    found = {language: dict(shared) for language in languages}
    for language, source, value in (*shards.fingerprints(), *_settings_fingerprints(shards)):
        found[language][EDU_CUT if source == EDU_CUT else selector(source)] = value
    scored = store.files(shards)
    for language in languages:
        batches = [path.parts[-2:] for path in scored.get(language, [])]
        found[language][selector("edu_scores")] = storage.fingerprint(batches)
    return found


def selector(source: str) -> str:
    return f"source:workspace.{source}"


def _settings_fingerprints(shards: Shards) -> Iterator[tuple[str, str, str]]:
    languages = shards.languages()
    parts, cuts = settings_rows(shards, languages), checks.edu_rules(shards.workspace.seeds)
    parts[EDU_CUT] = [row for row in parts["given_thresholds"] if row[1] in cuts]
    parts["given_thresholds"] = [row for row in parts["given_thresholds"] if row[1] not in cuts]
    for name, rows in parts.items():
        of: dict[object, Rows] = {}
        for row in rows:
            of.setdefault(row[0], []).append(row)
        is_per_language = name == EDU_CUT or "language" in project.source_columns()[name]
        for language in languages:
            yield language, name, storage.fingerprint(of.get(language) if is_per_language else rows)
    paths = _wordlists(shards.workspace, languages)
    for language in languages:
        yield (
            language,
            "published_wordlists",
            files.describe(str(paths[language]))[1] if language in paths else "",
        )
