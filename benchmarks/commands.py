"""Whole commands, input to corpus, beside datatrove on the same input, identifier and cores."""

import json
import os
import tempfile
from collections.abc import Sequence
from itertools import islice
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
        return timing.median(
            timing.timed(
                data.peer_command("pipeline.py", source, self.folder(), *rest), PEER_STAGES
            )
            for _ in range(self.runs)
        )

    def ours(self, source: Path, *options: str, workspace: Path | None = None) -> Run:
        rest = ("--lid", "py3langid", "--published", self.published, "--workers", WORKERS, *options)
        folders = [workspace or self.folder(), *(self.folder() for _ in range(self.runs - 1))]
        return timing.median(timing.fineduck("run", source, "-w", each, *rest) for each in folders)

    def parquet(self, documents: pl.DataFrame) -> Path:
        """datatrove gives each task whole files, so there is one per core."""
        folder = self.folder()
        for part in range(WORKERS):
            documents.drop("language").gather_every(WORKERS, part).write_parquet(
                folder / f"{part}.parquet"
            )
        return folder

    def warc(self, urls: set[str] | None = None, most: int | None = None) -> Path:
        folder = self.folder()
        files = [(folder / f"{part}.warc.gz").open("wb") for part in range(WORKERS)]
        written = 0
        for path in data.archives():
            with path.open("rb") as archive:
                for record in islice(ArchiveIterator(archive), most):
                    url = record.rec_headers.get_header("WARC-Target-URI")
                    if record.rec_type == "response" and (urls is None or url in urls):
                        WARCWriter(files[written % WORKERS]).write_record(record)
                        written += 1
        for file in files:
            file.close()
        return folder


def compare(title: str, theirs: Sequence[Run], ours: Sequence[Run]) -> None:
    """Each tool has a run on the whole input, and one on a document per language: its start-up."""
    rows = []
    for tool, (whole, start_up) in {"datatrove": theirs, "fineduck": ours}.items():
        rows += [(tool, stage, *cost.cells()) for stage, cost in whole.stages.items()]
        rows += [
            (tool, "**whole command**", *whole.total.cells()),
            (tool, "of which start-up", *start_up.total.cells()),
        ]
    print_table(title, ["tool", "stage", "wall, s", "CPU, s", "peak MB"], rows)
    apart = [whole.total.wall - start_up.total.wall for whole, start_up in (theirs, ours)]
    print(
        f"\nBy wall time: {theirs[0].total.wall / ours[0].total.wall:.1f}× with start-up, "
        f"{apart[0] / apart[1]:.1f}× without."
    )


def text(bench: Bench, most: int | None = None) -> None:
    documents = data.web_documents(data.FIFTEEN, most)
    sources = [bench.parquet(documents), bench.parquet(data.web_documents(data.FIFTEEN, 1))]
    title = f"Text to corpus: {len(documents):,} documents in 15 languages"
    compare(title, [bench.theirs(each) for each in sources], [bench.ours(each) for each in sources])


def pages(bench: Bench, most: int | None = None) -> None:
    whole, workspace = bench.warc(most=most), bench.folder()
    first = bench.ours(whole, workspace=workspace)
    found = Corpus(workspace).polars(
        "select url, language from documents order by language_score desc, url"
    )
    start_up = bench.warc(set(found.unique("language", keep="first")["url"]))
    theirs = [bench.theirs(whole), bench.theirs(start_up)]
    compare("WARC to corpus with trafilatura", theirs, [first, bench.ours(start_up)])
    timing.print_disk(workspace, len(found), "document", "documents", "signals", "corpus")
    fast = [bench.ours(each, "--extractor", "resiliparse") for each in (whole, start_up)]
    compare("WARC to corpus with resiliparse, against datatrove with trafilatura", theirs, fast)

    rare_language(bench, whole, found)


def rare_language(bench: Bench, whole: Path, found: pl.DataFrame) -> None:
    wanted, only = found.filter(language=RARE_LANGUAGE)["url"], ("--only-language", RARE_LANGUAGE)
    start_up, workspace = bench.warc(set(wanted[:WORKERS])), bench.folder()
    compare(
        f"WARC to corpus for {RARE_LANGUAGE}, on {len(wanted) / len(found):.1%} of the pages",
        [bench.theirs(each, RARE_LANGUAGE) for each in (whole, start_up)],
        [bench.ours(whole, *only, workspace=workspace), bench.ours(start_up, *only)],
    )
    kept = Corpus(workspace).polars("select url from documents")["url"]
    print(f"It stored {len(set(kept) & set(wanted))} of the language's {len(wanted)} documents.")
