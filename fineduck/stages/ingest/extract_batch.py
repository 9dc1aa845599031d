"""What a worker does with a batch of records: find their text, or a reason to skip them.

The main process imports this module too, so what needs Numba is imported where it is used.
"""

import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import pyarrow as pa

from fineduck.extract import SkippedError, limits, main_text
from fineduck.extract.html import extractors
from fineduck.extract.html.extractors import Facts
from fineduck.extract.io import binary
from fineduck.extract.records import Record
from fineduck.store.shards import identification
from fineduck.store.shards.identification import Model
from fineduck.udfs import language
from fineduck.udfs.edits import mojibake, spelling
from fineduck.udfs.edits.garbled import without_garbled


class Outcome(NamedTuple):
    text: str | None = None
    reason: str | None = None
    truncated: bool = False
    facts: Facts = Facts()
    site_file: str | None = None


@dataclass(frozen=True)
class Plan:
    """How to extract. With `only_language`, texts that `model` finds in others are discarded.

    With `first_look`, a page that plainly has none of those languages is not even extracted.
    """

    extractor: str
    only_language: frozenset[str] = frozenset()
    model: Model = field(default_factory=Model)
    first_look: bool = False
    archived_pdfs: bool = False


class _OutOfTime(BaseException):
    """Not an Exception, which trafilatura's fallbacks would swallow."""


def extract_batch(plan: Plan, records: list[Record]) -> list[Outcome]:
    spared = spared_at_first_look(plan, records) if plan.first_look else [False] * len(records)
    found = iter(
        _outcomes(
            plan, [each for each, is_spared in zip(records, spared, strict=True) if not is_spared]
        )
    )
    outcomes = [
        Outcome(reason="other_language_at_first_look") if is_spared else next(found)
        for is_spared in spared
    ]
    return _without_other_languages(plan, records, outcomes) if plan.only_language else outcomes


def crashed(records: list[Record]) -> list[Outcome]:
    return [Outcome(reason="extractor_crashed") for _ in records]


def is_page(record: Record) -> bool:
    return record.kind in {"http", "html"}


def needs_parsing(record: Record) -> bool:
    return record.kind not in {"text", "file"}


def outcome_of(plan: Plan, record: Record) -> Outcome:
    return _outcomes(plan, [record])[0]


def spared_at_first_look(plan: Plan, records: list[Record]) -> list[bool]:
    """Whether each is a page whose visible text has no trace of a wanted language."""
    from fineduck.extract.html import first_look

    pages: list[list[str]] = [[] for _ in records]
    for at, record in enumerate(records):
        if is_page(record) and not record.skip_reason:
            # A page that fails here goes on to the extractor, which gives the reason.
            with suppress(Exception):
                pages[at] = first_look.pieces_of(record)
    if not any(pages):
        return [False] * len(records)
    return language.load_builtin(plan.model.lessons).rules_out(pages, plan.only_language)


def _outcomes(plan: Plan, records: list[Record]) -> list[Outcome]:
    """Extract each record, then mend garbled text and its spelling. One search of all texts is faster than many."""
    outcomes = [_outcome_of(plan, record) for record in records]
    places = mojibake.suspects([outcome.text or "" for outcome in outcomes])
    # The extractor drops characters that the repair needs, so a page's HTML is repaired first.
    if pages := [at for at in places if is_page(records[at])]:
        for at in pages:
            outcomes[at] = _outcome_of(plan, records[at], garbled=outcomes[at])
        places = [
            places[at] for at in mojibake.suspects([outcomes[at].text or "" for at in places])
        ]
    for at in places:
        outcomes[at] = outcomes[at]._replace(text=mojibake.repair(outcomes[at].text or ""))
    for at in mojibake.damaged([outcome.text or "" for outcome in outcomes]):
        rest = without_garbled(outcomes[at].text or "")
        outcomes[at] = outcomes[at]._replace(text=rest) if rest else Outcome(reason="garbled_text")
    for at, text in spelling.respelled([outcome.text or "" for outcome in outcomes]).items():
        is_lost = text is None
        outcomes[at] = (
            Outcome(reason="zawgyi_text") if is_lost else outcomes[at]._replace(text=text)
        )
    return outcomes


def _outcome_of(plan: Plan, record: Record, garbled: Outcome | None = None) -> Outcome:
    """`garbled` is a page's first outcome, which stands if its HTML cannot be repaired."""
    try:
        if record.skip_reason:
            return Outcome(reason=record.skip_reason)
        if needs_parsing(record):
            return _parsed(plan, record, garbled)
        return Outcome(main_text.plain_text(record), truncated=record.truncated)
    except SkippedError as reason:
        return Outcome(reason=str(reason))


def _parsed(plan: Plan, record: Record, garbled: Outcome | None) -> Outcome:
    from fineduck.extract.html import translation
    from fineduck.extract.rights import marks

    extractor = extractors.load(plan.extractor) if is_page(record) else None
    try:
        content = main_text.content_of(record)
        is_pdf = plan.archived_pdfs and binary.signed_type(content.body) == "application/pdf"
        if is_pdf or not extractor:
            with _time_limit(limits.BOOK_CPU_SECONDS):
                return garbled or Outcome(
                    main_text.book_text(record, content),
                    facts=marks.of_headers(Facts(), content.headers),
                )
        with _time_limit(limits.PAGE_CPU_SECONDS):
            html, encoded = main_text.decoded(content)
            if garbled and html == (html := mojibake.repair(html)):
                return garbled
            text, facts = main_text.main_text(extractor(html), content.is_cut and not garbled)
            facts = marks.of_headers(facts, content.headers)
            mark = translation.mark_of(html, encoded, record.url, text)
            facts = facts._replace(translation_mark=mark)
        return Outcome(text, truncated=content.is_cut, facts=_with_marks(facts, html, encoded))
    except _OutOfTime:
        raise SkippedError("extractor_timeout") from None
    except SkippedError:
        raise
    except Exception as error:
        raise SkippedError(f"extractor_error: {type(error).__name__}") from None


def _with_marks(facts: Facts, html: str, encoded: bytes) -> Facts:
    """Add the page's opt-outs and licence. After a failure it keeps those that were read by then."""
    from fineduck.extract.rights import marks

    marks.prepare()
    with suppress(Exception, _OutOfTime), _time_limit(limits.PAGE_CPU_SECONDS):
        for more in marks.of_page(facts, html, encoded):
            facts = more
    return facts


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Interrupt after this much CPU time. If native code ignores that, the process is killed later."""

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
    from fineduck.udfs.language.scripts import scripts_of

    places = [at for at, outcome in enumerate(outcomes) if outcome.text is not None]
    if not places:
        return outcomes
    texts = pa.array([outcomes[at].text for at in places], pa.large_string())
    names = [records[at].language for at in places]
    for at, identity in zip(
        places, identification.identities(plan.model, texts, scripts_of(texts), names), strict=True
    ):
        if identity.language not in plan.only_language:
            outcomes[at] = Outcome(reason=f"other_language: {identity.language}")
    return outcomes
