"""Whole commands, input to corpus, beside datatrove on the same input and cores."""

import json
import os
import tempfile
from collections.abc import Sequence
from functools import cached_property
from itertools import islice, product
from pathlib import Path

import polars as pl
from py3langid.langid import MODEL_FILE, LanguageIdentifier
from warcio import ArchiveIterator, WARCWriter

from benchmarks import data, timing
from benchmarks.timing import Run, print_table
from fineduck import Corpus
from fineduck.config import languages
from fineduck.sources import published

RARE_LANGUAGE = "spa_Latn"
WORKERS = os.cpu_count() or 1
PEER_STAGES = {
    "Reading": "extract and identify",
    "Deduplicating": "deduplicate",
    "Filtering": "filter and finish",
}
OUR_RECIPE = ("--recipe", "fineduck")
# In each turn a tool runs on the whole input, and on a document per language: its start-up.
Turns = list[list[Run]]


class Bench:
    def __init__(self, scratch: Path, runs: int = 1) -> None:
        self.scratch, self.runs = scratch, runs
        self.published = published.folder(str(data.PUBLISHED))
        self.labels = scratch / "labels.json"
        codes = LanguageIdentifier.from_model_file(MODEL_FILE).labels
        self.labels.write_text(
            json.dumps({code: languages.label_of(code, "Zyyy") for code in codes})
        )

    def folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def theirs(self, source: Path, *only: str) -> Run:
        rest = (self.published, self.labels, WORKERS, *only)
        command = data.peer_command("pipeline.py", source, self.folder(), *rest)
        return timing.timed(command, PEER_STAGES)

    def ours(self, source: Path, *options: str, workspace: Path | None = None) -> Run:
        rest = ("--published", self.published, "--workers", WORKERS, *options)
        return timing.fineduck("run", source, "-w", workspace or self.folder(), *rest)

    def their_turns(self, sources: Sequence[Path], *only: str) -> Turns:
        """Its run takes minutes, against which a second of noise is nothing, so it runs once."""
        return [[self.theirs(each, *only) for each in sources]]

    def our_turns(self, sources: Sequence[Path], *options: str) -> Turns:
        return [[self.ours(each, *options) for each in sources] for _ in range(self.runs)]

    def parquet(self, documents: pl.DataFrame) -> Path:
        """datatrove gives each task whole files, so there is one per core."""
        folder = self.folder()
        for part in range(WORKERS):
            documents.drop("language").gather_every(WORKERS, part).write_parquet(
                folder / f"{part}.parquet"
            )
        return folder

    def warc(self, urls: set[str] | None = None, most: int | None = None) -> Path:
        """Deal out the pages of warc/ and of pages/, or `most` of each archive."""
        folder = self.folder()
        files = [(folder / f"{part}.warc.gz").open("wb") for part in range(WORKERS)]
        written = 0
        for path in [*data.archives(), self._more_pages]:
            with path.open("rb") as archive:
                for record in islice(ArchiveIterator(archive), most):
                    url = record.rec_headers.get_header("WARC-Target-URI")
                    if record.rec_type == "response" and (urls is None or url in urls):
                        WARCWriter(files[written % WORKERS]).write_record(record)
                        written += 1
        for file in files:
            file.close()
        return folder

    @cached_property
    def _more_pages(self) -> Path:
        files = sorted(data.SHARED.glob("pages/*.parquet"))
        frame = pl.read_parquet(files, columns=["url", "html"]).drop_nulls()
        return data.as_warc(frame.unique("url", maintain_order=True), self.scratch / "more.warc.gz")


def compare(title: str, theirs: Turns, ours: Turns) -> None:
    rows = []
    for tool, turns in {"datatrove": theirs, "fineduck": ours}.items():
        whole, start_up = (timing.median(runs) for runs in zip(*turns, strict=True))
        rows += [(tool, stage, *cost.cells()) for stage, cost in whole.stages.items()]
        rows += [
            (tool, "**whole command**", *whole.total.cells()),
            (tool, "of which start-up", *start_up.total.cells()),
        ]
    print_table(title, ["tool", "stage", "wall, s", "CPU, s", "peak MB"], rows)
    pairs = [[[run.total.wall for run in turn] for turn in pair] for pair in product(theirs, ours)]
    included = timing.spread([peer[0] / own[0] for peer, own in pairs])
    apart = timing.spread([(peer[0] - peer[1]) / (own[0] - own[1]) for peer, own in pairs])
    print(f"\nBy wall time: {included} with start-up, {apart} without.", flush=True)


def text(bench: Bench, most: int | None = None) -> None:
    documents = data.web_documents(data.FIFTEEN, most)
    sources = [bench.parquet(documents), bench.parquet(data.web_documents(data.FIFTEEN, 1))]
    title = f"Text to corpus: {len(documents):,} documents in 15 languages"
    compare(title, bench.their_turns(sources), bench.our_turns(sources))


def pages(bench: Bench, most: int | None = None) -> None:
    whole, workspace = bench.warc(most=most), bench.folder()
    bench.ours(whole, *OUR_RECIPE, workspace=workspace)
    found = Corpus(workspace).polars(
        "select url, language from documents order by language_score desc, url"
    )
    sources = [whole, bench.warc(set(found.unique("language", keep="first")["url"]))]
    theirs = bench.their_turns(sources)
    title = f"WARC to corpus: {len(found):,} pages, with"
    compare(f"{title} --recipe fineduck", theirs, bench.our_turns(sources, *OUR_RECIPE))
    papers = [[bench.ours(each) for each in sources]]
    compare(f"{title} the papers' recipe and trafilatura", theirs, papers)
    rare_language(bench, whole, found)


def rare_language(bench: Bench, whole: Path, found: pl.DataFrame) -> None:
    wanted = found.filter(language=RARE_LANGUAGE)["url"]
    options = (*OUR_RECIPE, "--only-language", RARE_LANGUAGE)
    sources, workspace = [whole, bench.warc(set(wanted[:WORKERS]))], bench.folder()
    bench.ours(whole, *options, workspace=workspace)
    compare(
        f"WARC to corpus for {RARE_LANGUAGE}, on {len(wanted) / len(found):.1%} of the pages",
        bench.their_turns(sources, RARE_LANGUAGE),
        bench.our_turns(sources, *options),
    )
    kept = Corpus(workspace).polars("select url from documents")["url"]
    print(f"It stored {len(set(kept) & set(wanted))} of the language's {len(set(wanted))} pages.")
