"""`python -m benchmarks.fallbacks`: what changes on a platform that lacks nlpo3."""

import sys
import time
from unittest.mock import patch

import polars as pl
import pyarrow as pa

from benchmarks import data
from benchmarks.segmentation import boundaries
from fineduck.udfs.tokenizers import segmenters


def thai() -> str:
    gold = pl.read_parquet(data.SHARED / "reference/wikipedia.parquet").filter(language="tha_Thai")
    texts = [*data.web_documents(["tha_Thai"])["text"], *gold["text"]]
    with patch.dict(sys.modules, nlpo3=None):
        in_python = segmenters.pythainlp()
    words, seconds = [], []
    for tokenizer in (segmenters.pythainlp(), in_python):
        tokenizer(pa.array(["ภาษาไทย"]))
        start = time.process_time()
        words.append(tokenizer(pa.array(texts)).to_lists().to_pylist())
        seconds.append(time.process_time() - start)
    same = sum(ours == theirs for ours, theirs in zip(*words, strict=True))
    ends = [
        [boundaries(each, text) for each in found]
        for text, *found in zip(texts, *words, strict=True)
    ]
    shared = sum(len(ours & theirs) for ours, theirs in ends)
    either = sum(len(ours | theirs) for ours, theirs in ends)
    return (
        f"Without nlpo3: the same words in {same:,} of {len(texts):,} Thai texts, and {shared / either:.3%} "
        f"of the boundaries, in {seconds[1] / seconds[0]:.1f} times the time."
    )


if __name__ == "__main__":
    print(thai())
