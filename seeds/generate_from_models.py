"""Rewrites the seeds that hold a model's result.

python seeds/generate_from_models.py tokenizers
python seeds/generate_from_models.py anchors ENGLISH_ARTICLES.parquet CRAWL...
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import polars as pl

from fineduck import Corpus

FOLDER = Path(__file__).parent


def store(corpus: Corpus, model: str, seed: str, order: list[str]) -> None:
    command = [sys.executable, "-m", "fineduck", "dbt", "-w", str(corpus.folder)]
    subprocess.run([*command, "run", "--quiet", "--select", f"+{model}"], check=True)
    corpus.polars(f"from {model}").sort(order).write_csv(FOLDER / f"{seed}.csv")


def tokenizers(corpus: Corpus) -> None:
    (corpus.folder / "fineduck.toml").touch()
    store(corpus, "assigned_tokenizers", "tokenizer_assignment", ["script", "code"])


def anchors(corpus: Corpus, reference: str, *crawl: str) -> None:
    """The crawl may be in any languages. The reference is English articles, in Parquet."""
    articles = pl.read_parquet(reference)
    if "kind" in articles.columns:
        articles = articles.filter(kind="whole_article")
    with tempfile.NamedTemporaryFile(suffix=".parquet") as file:
        articles.select("text").write_parquet(file.name)
        # The other languages' recipe, so that English is measured as they are: without C4's edits.
        english = {"recipe": "fineweb2", "thresholds": {"language_score": 0.65}}
        settings = {"only_language": ["eng_Latn"], "languages": {"eng_Latn": english}}
        corpus.ingest(*crawl, references=[f"eng_Latn={file.name}"], settings=settings)
    store(corpus, "measured_anchors", "english_anchors", ["corpus", "rule"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        if sys.argv[1:] == ["tokenizers"]:
            tokenizers(Corpus(folder))
        elif sys.argv[1:2] == ["anchors"] and len(sys.argv) >= 4:
            anchors(Corpus(folder), *sys.argv[2:])
        else:
            sys.exit(__doc__)
