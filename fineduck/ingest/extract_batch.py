"""What a worker does with a batch of records: find their text, or a reason to skip them."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import pyarrow as pa

from extract import SkippedError, binary, extractors, first_look, limits, main_text
from extract.extractors import Extracted, Extractor, Facts
from extract.records import Record
from extract.responses import Response
from fineduck.workspace import identification
from fineduck.workspace.identification import Model
from udfs import identifiers


class Outcome(NamedTuple):
    text: str | None = None
    reason: str | None = None
    truncated: bool = False
    facts: Facts = Facts()
    site_file: str | None = None


@dataclass(frozen=True)
class Plan:
    """`model` identifies languages if some are to be discarded, after a `first_look` at each page."""

    extractor: str
    only_language: frozenset[str] = frozenset()
    model: Model = field(default_factory=Model)
    first_look: bool = False
    archived_pdfs: bool = False


class _OutOfTime(BaseException):
    """Not an Exception, which trafilatura's fallbacks would swallow."""


def extract_batch(plan: Plan, records: list[Record]) -> list[Outcome]:
    if plan.first_look:
        # The first call may compile its kernels, which no page's time limit allows for.
        is_clearly_other(["a"], plan)
    outcomes = _ungarbled([_outcome_of(plan, record) for record in records])
    return _without_other_languages(plan, records, outcomes) if plan.only_language else outcomes


def crashed(records: list[Record]) -> list[Outcome]:
    return [Outcome(reason="extractor_crashed") for _ in records]


def is_page(record: Record) -> bool:
    return record.kind in {"http", "html"}


def needs_parsing(record: Record) -> bool:
    return record.kind not in {"text", "file"}


def outcome_of(plan: Plan, record: Record) -> Outcome:
    return _ungarbled([_outcome_of(plan, record)])[0]


def _outcome_of(plan: Plan, record: Record) -> Outcome:
    try:
        if record.skip_reason:
            return Outcome(reason=record.skip_reason)
        if needs_parsing(record):
            return _parsed(plan, record)
        return Outcome(main_text.plain_text(record), truncated=record.truncated)
    except SkippedError as reason:
        return Outcome(reason=str(reason))


def _parsed(plan: Plan, record: Record) -> Outcome:
    from extract.rights import marks

    extractor = extractors.load(plan.extractor) if is_page(record) else None
    try:
        content = main_text.content_of(record)
        is_pdf = plan.archived_pdfs and binary.signed_type(content.body) == "application/pdf"
        if is_pdf or not extractor:
            with _time_limit(limits.BOOK_CPU_SECONDS):
                text = main_text.book_text(record, content)
                return Outcome(text, facts=marks.of_headers(Facts(), content.headers))
        with _time_limit(limits.PAGE_CPU_SECONDS):
            html, encoded = main_text.decoded(content)
            (text, facts), html = _page_text(plan, content, html, extractor)
            facts = marks.of_headers(facts, content.headers)
        return Outcome(text, truncated=content.is_cut, facts=_with_marks(facts, html, encoded))
    except _OutOfTime:
        raise SkippedError("extractor_timeout") from None
    except SkippedError:
        raise
    except Exception as error:
        raise SkippedError(f"extractor_error: {type(error).__name__}") from None


def _with_marks(facts: Facts, html: str, encoded: bytes) -> Facts:
    """A failure here keeps the page, with the marks that were read before it."""
    from extract.rights import marks

    marks.prepare()
    with suppress(Exception, _OutOfTime), _time_limit(limits.PAGE_CPU_SECONDS):
        for more in marks.of_page(facts, html, encoded):
            facts = more
    return facts


def _page_text(
    plan: Plan, content: Response, html: str, extractor: Extractor
) -> tuple[Extracted, str]:
    """Also return the HTML that the text is from."""
    from udfs import mojibake

    page = extractor(html)
    if plan.first_look and is_clearly_other(first_look.pieces(page.visible_text()), plan):
        raise SkippedError("other_language_at_first_look")
    try:
        found = main_text.main_text(page)
    except SkippedError as reason:
        is_lost = content.is_cut and str(reason) == "no_main_text"
        raise SkippedError("truncated") if is_lost else reason from None
    # The extractor drops characters that the repair needs, so the page itself is repaired.
    if mojibake.is_suspect(found.text) and (repaired := mojibake.repair(html)) != html:
        return main_text.main_text(extractor(repaired)), repaired
    return found, html


def is_clearly_other(pieces: list[str], plan: Plan) -> bool:
    """Whether the built-in identifier finds no trace of a wanted language in a page's visible text."""
    model = identifiers.load_builtin(plan.model.lessons)
    return model.rules_out(pa.array(pieces, pa.large_string()), plan.only_language)


def _ungarbled(outcomes: list[Outcome]) -> list[Outcome]:
    from udfs import mojibake

    texts = mojibake.repaired([outcome.text or "" for outcome in outcomes])
    return [
        Outcome(reason="garbled_text")
        if text is None
        else outcome._replace(text=outcome.text and text)
        for outcome, text in zip(outcomes, texts, strict=True)
    ]


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Interrupt after so much CPU time; code that never returns to Python loses its process."""

    def interrupt(*_: object) -> None:
        raise _OutOfTime

    signal.signal(signal.SIGPROF, interrupt)
    # It repeats, since Python drops an exception that is raised inside a finalizer.
    signal.setitimer(signal.ITIMER_PROF, seconds, 0.1)
    signal.signal(signal.SIGVTALRM, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds + limits.FATAL_EXTRA_CPU_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _without_other_languages(
    plan: Plan, records: list[Record], outcomes: list[Outcome]
) -> list[Outcome]:
    from udfs.scripts import scripts_of

    places = [at for at, outcome in enumerate(outcomes) if outcome.text is not None]
    texts = pa.array([outcomes[at].text for at in places], pa.large_string())
    names = [records[at].language for at in places]
    for at, identity in zip(
        places, identification.identities(plan.model, texts, scripts_of(texts), names), strict=True
    ):
        if identity.language not in plan.only_language:
            outcomes[at] = Outcome(reason=f"other_language: {identity.language}")
    return outcomes
