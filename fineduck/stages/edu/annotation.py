"""Asks a judge about each page of a sample that it has not been asked about before."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from threading import Lock

from fineduck.base import storage
from fineduck.base.errors import FineduckError
from fineduck.base.messages import counted, note, progress
from fineduck.base.sql_files import SqlFiles
from fineduck.config import languages
from fineduck.stages.edu import labels
from fineduck.stages.edu.judge import FlaggedError, Judge, NoReplyError, read_score
from fineduck.stages.edu.labels import Label
from fineduck.store import database
from fineduck.store.queries import query
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace

RUBRIC = Path(__file__).with_name("rubric.txt")
# The judge reads this much of a page, which in most languages is more than a trained model reads.
JUDGED_CHARACTERS = 4000
MOST_MISSES_IN_A_ROW = 20
FLAGGED = "HTTP 403: the endpoint refuses this page."

Page = tuple[str, str, str]


@dataclass(frozen=True)
class Outcome:
    """`labels` covers the whole sample, earlier runs included. `failures` says why a page got no reply."""

    labels: list[Label]
    asked: int
    failures: list[str]
    path: Path

    def counts(self) -> Counter[tuple[str, int | None]]:
        return Counter((label.language, label.score) for label in self.labels)


def read_rubric(path: str | None) -> str:
    try:
        text = Path(path or RUBRIC).read_text("utf-8-sig").strip()
    except UnicodeDecodeError:
        raise FineduckError(f"{path} is not UTF-8. Save it as UTF-8.") from None
    if "{text}" not in text:
        raise FineduckError(
            f"{path} has no {{text}}. Put that where the page goes, and ask for a last line 'Score: N'."
        )
    return text


def sample(workspace: Workspace, names: Collection[str], size: int, seed: int) -> list[Page]:
    """Return doc_key, language and text of up to `size` pages per language, each text once."""
    chosen = languages.choose(names, Shards(workspace).languages("crawl"))
    with query.connect(workspace) as connection:
        database.set_variables(
            connection, languages=chosen, size=size, seed=seed, characters=JUDGED_CHARACTERS
        )
        pages: list[Page] = connection.execute(SqlFiles(__file__)["sample"]).fetchall()
    if not pages:
        raise FineduckError(
            'no document passes the other rules. See why with: fineduck sql "from outcomes"'
        )
    return list({page[2]: page for page in pages}.values())


def annotate(
    workspace: Workspace,
    pages: Sequence[Page],
    judge: Judge,
    rubric: str,
    concurrency: int,
    retry_unparsable: bool = False,
) -> Outcome:
    version = storage.fingerprint(rubric)
    path = labels.log_file(workspace, judge.name, version)
    with labels.appending(path) as append:
        known = {
            label.text: label
            for label in labels.read_log(path)
            if label.score is not None or not retry_unparsable
        }
        new = [page for page in pages if page[2] not in known]

        def ask(page: Page) -> Label:
            key, language, text = page
            try:
                reply, is_whole = judge.ask(rubric.replace("{text}", text))
            except FlaggedError:
                # It is stored without a score, or every later run would ask again.
                reply, is_whole = FLAGGED, False
            score = read_score(reply) if is_whole else None
            known[text] = Label(key, language, judge.name, version, score, reply, text)
            append(known[text])
            return known[text]

        if new:
            note(f"Asking {judge.name} about {counted(len(new), 'page')}.")
        failures = _ask_all(ask, new, judge, concurrency)
    found = [known[text] for *_, text in pages if text in known]
    if flagged := sum(label.reply == FLAGGED for label in found):
        note(f"The endpoint refused {counted(flagged, 'page')} (HTTP 403), counted as unparsable.")
    return Outcome(found, len(new), failures, path)


def _ask_all(
    ask: Callable[[Page], Label], pages: Sequence[Page], judge: Judge, concurrency: int
) -> list[str]:
    failures: list[str] = []
    misses: list[str] = []
    lock = Lock()
    has_answered = False

    # Failures are counted in the workers, so that none starts a page after the run should have stopped.
    def attempt(page: Page) -> None:
        nonlocal has_answered
        try:
            label = ask(page)
            has_answered = True
            miss = None if label.score is not None else f"no score in {label.reply[-80:]!r}"
        except NoReplyError as error:
            if judge.stopped.is_set():
                return
            failures.append(miss := str(error))
            if error.is_transient and not has_answered:
                judge.stopped.set()
                raise FineduckError(
                    f"the endpoint gives no reply ({error}). Check --endpoint, and run the same command again."
                ) from None
        except BaseException:
            judge.stopped.set()
            raise
        with lock:
            misses[:] = [*misses, miss] if miss else []
            if len(misses) >= MOST_MISSES_IN_A_ROW:
                judge.stopped.set()
                raise FineduckError(
                    f"stopped after {len(misses)} pages in a row without a label (the last: {miss}). "
                    "Check the judge, and that the rubric asks for a last line 'Score: N'. Replies so far are kept."
                )

    pool = ThreadPoolExecutor(concurrency)
    try:
        with progress("Annotating", len(pages)) as report:
            futures = [pool.submit(attempt, page) for page in pages]
            for done, future in enumerate(as_completed(futures), 1):
                future.result()
                report(done)
    except BaseException:
        judge.stopped.set()
        raise
    finally:
        # Running requests cost money anyway, so wait for their replies and store them.
        pool.shutdown(cancel_futures=True)
    return failures
