"""Everything that the tables hold about one document or skipped record."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from fineduck.base.errors import FineduckError
from fineduck.base.messages import note
from fineduck.base.sql_files import SqlFiles
from fineduck.dbt import project
from fineduck.sources import stamps
from fineduck.stages.ask.explain_wording import explanation_lines
from fineduck.store import database
from fineduck.store.database import Connection
from fineduck.store.queries import query, warehouse
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace

SQL = SqlFiles(__file__)
# The queries that `_document` runs.
_PARTS = ("verdict", "document", "cluster", "steps", "labels")


@dataclass(frozen=True)
class Step:
    """`removed` is the document's `filter_reason`; `fails` would have removed it too.

    A rule is `overruled` where the document fails it, and a label or the rule that `rescues` lets it pass.
    """

    step: str
    stage: str
    result: Literal[
        "passes", "removed", "fails", "off", "not_measured", "not_reached", "overruled", "rescues"
    ]
    metric: str | None
    value: float | None
    direction: str | None
    threshold: float | None
    method: str | None
    source: str | None
    sample_size: int | None
    description: str


@dataclass(frozen=True)
class Edit:
    """`words` is what the editor left."""

    editor: str
    words: int
    description: str


@dataclass(frozen=True)
class Cut:
    """A stretch of the extracted text, counted from 1. `kept_in` names the document that keeps it."""

    repair: str
    first_character: int
    last_character: int
    text: str
    kept_in: str | None
    keeper_removed_by: str | None


@dataclass(frozen=True)
class Opinion:
    """A reviewer's label of the document's text."""

    reviewer: str
    label: str
    labelled_at: datetime


@dataclass(frozen=True)
class OptOut:
    """`cause` quotes what the site or the page says."""

    signal: str
    cause: str


@dataclass(frozen=True)
class Member:
    doc_key: str
    id: str
    url: str | None
    date: datetime | None
    is_survivor: bool
    filter_reason: str | None


@dataclass(frozen=True)
class Document:
    """`cluster` holds the survivor, this document and the earliest few others."""

    outcome: Literal["kept", "removed"]
    doc_key: str
    id: str
    url: str | None
    date: datetime | None
    dump: str | None
    file_path: str | None
    source: str
    position: int
    excerpt: str
    words: int
    language: str
    language_score: float
    language_scores: dict[str, float]
    filter_reason: str | None
    detail: str | None
    benchmark_items: list[str]
    minhash_cluster_size: int | None
    duplicate_of: str | None
    split: str | None
    weight: int | None
    steps: list[Step]
    cluster: list[Member]
    edits: list[Edit]
    page_title: str | None
    extractor_confidence: float | None
    similarity: float | None
    cuts: list[Cut]
    rescued_by: str | None
    labels: list[Opinion]
    opt_outs: list[OptOut]
    licence_name: str | None
    licence_place: str | None

    def __repr__(self) -> str:
        return "\n".join(explanation_lines([self]))


@dataclass(frozen=True)
class SkippedRecord:
    outcome: Literal["skipped"]
    id: str | None
    url: str | None
    file_path: str | None
    source: str
    position: int
    reason: str

    def __repr__(self) -> str:
        return "\n".join(explanation_lines([self]))


def explain(workspace: Workspace, wanted: str, limit: int) -> list[Document | SkippedRecord]:
    shards = Shards(workspace)
    with database.connect(workspace) as connection:
        shards.attach(connection)
        database.create_macros(connection, "bare_id", "site_of", "page_address")
        database.set_variables(connection, wanted=wanted.strip(), most=limit)
        matches = database.records(connection, SQL["explain_exact_matches"]) or database.records(
            connection, SQL["explain_loose_matches"]
        )
        if not matches:
            raise FineduckError(
                f"no document or skipped record has the id, URL, key or FILE:POSITION {wanted!r}. "
                "Search with `fineduck sql \"select id, url from documents where url like '%word%'\"`."
            )
        if (total := matches[0]["matches"]) > limit:
            note(f"{total:,} records match; these are the first {limit}. Raise --limit for more.")

        languages = sorted({match["language"] for match in matches if match["doc_key"]})
        if languages:
            read = " ".join(["benchmark_overlaps", *(SQL[f"explain_{each}"] for each in _PARTS)])
            warehouse.attach(connection, shards, languages, only_for=read)
            query.require_tables(connection, "verdicts", "benchmark_overlaps")
            # An earlier version's tables lack these, and nothing in them bears on those.
            for name in ("int_documents_labelled", "opt_outs", "taken_down_documents"):
                nothing = database.empty_query(project.models()[name].types)
                connection.execute(f"create view if not exists {name} as {nothing}")
        found = [
            _document(connection, match["doc_key"], match["language"])
            if match["doc_key"]
            else SkippedRecord("skipped", **match["skipped"])
            for match in matches
        ]
    if outdated := stamps.stale(shards, languages):
        note(f"Warning: {stamps.stale_message(outdated)}")
    return found


def _document(connection: Connection, key: str, language: str) -> Document:
    database.set_variables(connection, key=key)
    connection.execute(f"create or replace table verdict as {SQL['explain_verdict']}")
    rows = database.records(connection, SQL["explain_document"])
    if not rows:
        raise FineduckError(stamps.stale_message([language]))
    (row,) = rows
    edits, cuts, opt_outs = row.pop("edits"), row.pop("cuts"), row.pop("opt_outs")
    scores = json.loads(row.pop("top_langs") or "{}")
    database.set_variables(connection, survivor=row.pop("survivor_key"))
    is_clustered = (row["minhash_cluster_size"] or 1) > 1
    members = database.records(connection, SQL["explain_cluster"]) if is_clustered else []
    return Document(
        **row,
        language_scores={name.removesuffix("_score"): score for name, score in scores.items()},
        steps=[Step(**step) for step in database.records(connection, SQL["explain_steps"])],
        cluster=[Member(**member) for member in members],
        edits=[Edit(**edit) for edit in edits],
        cuts=[Cut(**cut) for cut in cuts],
        opt_outs=[OptOut(**each) for each in opt_outs],
        labels=[Opinion(**each) for each in database.records(connection, SQL["explain_labels"])],
    )
