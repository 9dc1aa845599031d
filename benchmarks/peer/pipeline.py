"""datatrove from input to corpus, with the steps and values of the FineWeb2 pipeline.

Usage: pipeline.py INPUT_FOLDER OUTPUT_FOLDER PUBLISHED LABELS.json WORKERS [ONLY_LANGUAGE]

Where this departs from the authors' script, it spares datatrove work: there is no URL filter, the
worker processes serve every step and language, and a language without a config or an installed
tokenizer is dropped after language ID.
"""

import json
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

from datatrove.pipeline import dedup, formatters
from datatrove.pipeline.extractors import Trafilatura
from datatrove.pipeline.filters import LambdaFilter
from datatrove.pipeline.readers import JsonlReader, ParquetReader, WarcReader
from datatrove.pipeline.writers import JsonlWriter
from datatrove.utils.word_tokenizers import load_word_tokenizer
from loguru import logger
from py3langid.langid import MODEL_FILE, LanguageIdentifier
from steps import MINHASH, config_of, quality_filters

SOURCE, OUTPUT, PUBLISHED, LABELS = map(Path, sys.argv[1:5])
WORKERS, ONLY = int(sys.argv[5]), sys.argv[6:]
LEAST_SCORE = 0.65


def run(steps: list, rank: int = 0, tasks: int = 1) -> None:
    """Chain the steps as one task of datatrove's executors does."""
    data = None
    for step in steps:
        data = step(data, rank, tasks)
    for _ in data or ():
        pass


def read(rank: int) -> None:
    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    labels = json.loads(LABELS.read_text())

    def identify(document) -> bool:
        code, score = identifier.classify(document.text)
        document.metadata.update(language=labels[code], language_score=score)
        return score >= LEAST_SCORE and (not ONLY or labels[code] in ONLY)

    is_text = any(SOURCE.glob("*.parquet"))
    first = (
        [ParquetReader(str(SOURCE))]
        if is_text
        else [WarcReader(str(SOURCE)), Trafilatura(favour_precision=True)]
    )
    writer = JsonlWriter(str(OUTPUT / "identified"), output_filename="${language}/${rank}.jsonl.gz")
    run([*first, LambdaFilter(identify), writer], rank, WORKERS)


@cache
def is_supported(language: str) -> bool:
    try:
        load_word_tokenizer(language).word_tokenize("a")
    except Exception:
        return False
    return language == "eng_Latn" or config_of(PUBLISHED, language) is not None


def reader(language: str) -> JsonlReader:
    return JsonlReader(str(OUTPUT / "identified" / language))


def deduplicate(language: str) -> None:
    if not is_supported(language):
        return
    signatures, buckets, removals = (
        str(OUTPUT / name / language) for name in ("signatures", "buckets", "removals")
    )
    run([reader(language), dedup.MinhashDedupSignature(signatures, MINHASH, language)])
    for band in range(MINHASH.num_buckets):
        run(
            [dedup.MinhashDedupBuckets(signatures, buckets, config=MINHASH)],
            band,
            MINHASH.num_buckets,
        )
    run([dedup.MinhashDedupCluster(buckets, removals, MINHASH, save_cluster_size=True)])


def filter_and_finish(language: str) -> None:
    if not is_supported(language):
        return
    finishing = [
        formatters.FTFYFormatter(),
        formatters.PIIFormatter(),
        formatters.SymbolLinesFormatter(["|"], "\n"),
    ]
    survivors = dedup.MinhashDedupFilter(str(OUTPUT / "removals" / language))
    writer = JsonlWriter(str(OUTPUT / "corpus" / language))
    run([reader(language), survivors, *quality_filters(PUBLISHED, language), *finishing, writer])


def size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.iterdir())


if __name__ == "__main__":
    logger.remove()
    with ProcessPoolExecutor(WORKERS) as pool:
        print("Reading", file=sys.stderr, flush=True)
        list(pool.map(read, range(WORKERS)))
        languages = [
            folder.name
            for folder in sorted((OUTPUT / "identified").glob("*"), key=size, reverse=True)
        ]
        print("Deduplicating", file=sys.stderr, flush=True)
        list(pool.map(deduplicate, languages))
        print("Filtering", file=sys.stderr, flush=True)
        list(pool.map(filter_and_finish, languages))
