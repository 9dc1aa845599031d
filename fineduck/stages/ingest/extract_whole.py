"""Completes a batch's outcomes with a book's metadata, and with a crawler's copy of a page's text."""

from contextlib import suppress
from dataclasses import replace

from fineduck.extract import main_text
from fineduck.extract.archives.responses import media_type
from fineduck.extract.html.extractors import Facts
from fineduck.extract.io import binary
from fineduck.extract.records import Record
from fineduck.stages.ingest.extract_batch import Outcome, Plan, extract_batch, is_page, outcome_of

# A page that needs scripts to show its text has less than this, such as "Please enable JavaScript".
STUB_CHARACTERS = 200
_TEXTLESS = ("no_main_text", "not_html", "scanned_pdf", "other_language")


def extract_whole(plan: Plan, records: list[Record]) -> list[Outcome]:
    outcomes = extract_batch(plan, records)
    for at, record in enumerate(records):
        if record.copy:
            outcomes[at] = _or_copy(plan, record, record.copy, outcomes[at])
        if outcomes[at].text is not None:
            outcomes[at] = _with_metadata(plan, record, outcomes[at])
    return outcomes


def _or_copy(plan: Plan, page: Record, copy: Record, own: Outcome) -> Outcome:
    """Where the page has no text of its own, return the copy's, with the page's rights."""
    is_stub = own.text is not None and len(own.text) < STUB_CHARACTERS
    if not (is_stub or (own.reason or "").startswith(_TEXTLESS)):
        return own
    (copied,) = extract_batch(plan, [replace(copy, language=page.language)])
    if not copied.text or (is_stub and len(copied.text) < STUB_CHARACTERS):
        return own
    # A PDF's metadata is read only if the file does not stall the parser.
    if own.reason == "not_html: application/pdf":
        tried = outcome_of(replace(plan, archived_pdfs=True), page)
        if tried.reason == "extractor_timeout":
            return tried
    with suppress(Exception):
        facts = (first or second for first, second in zip(_marks(page), copied.facts, strict=True))
        return copied._replace(facts=Facts._make(facts))
    return own


def _marks(page: Record) -> Facts:
    from fineduck.extract.rights import marks

    content = main_text.content_of(page)
    facts = marks.of_headers(Facts(), content.headers)
    if media_type(content.body, content.content_type) != "text/html":
        return facts
    return [facts, *marks.of_page(facts, *main_text.decoded(content))][-1]


def _with_metadata(plan: Plan, record: Record, outcome: Outcome) -> Outcome:
    body = record.payload
    if is_page(record) and (plan.archived_pdfs or record.copy):
        body = main_text.content_of(record).body
        is_book = binary.signed_type(body) == "application/pdf"
    else:
        is_book = record.kind in {"pdf", "epub"}
    if not is_book:
        return outcome
    from fineduck.extract.documents import epub, pdf

    reservation = (epub if record.kind == "epub" else pdf).reservation_of(body)
    return outcome._replace(facts=outcome.facts._replace(page_tdm_reservation=reservation))
