"""Texts with their languages, read as an ingest reads them but stored nowhere."""

from collections.abc import Iterator, Sequence
from typing import Any

from fineduck.base.messages import note
from fineduck.stages.ingest import extract_batch, inputs


def labelled_texts(
    arguments: Sequence[str], options: dict[str, Any]
) -> Iterator[tuple[str | None, str | None, str | None]]:
    """Yield each record's text, its language, and the reason if it has no text."""
    plan = extract_batch.Plan("trafilatura")
    for entry in inputs.file_entries(arguments, "reference", options):
        for record in inputs.records_of(entry, warn=note):
            text, reason, *_ = extract_batch.outcome_of(plan, record)
            yield text, record.language, reason
