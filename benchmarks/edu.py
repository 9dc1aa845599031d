"""Documents per CPU-second for both kinds of Edu model, on one thread: python -m benchmarks.edu"""

import time
from collections.abc import Sequence

from benchmarks.data import SHARED
from fineduck.scorers.edu.models import Pretrained
from fineduck.scorers.scorer import Score
from fineduck.stages.edu import labels, training
from fineduck.stages.edu.labels import Labelled

# A quarter of the default encoder's work per token.
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_LABELS = {"tq_is": ("high_quality", 5), "fineweb_c_danish": ("educational_votes", 4)}


def labelled(name: str) -> Labelled:
    return labels.of_file(str(SHARED / "web" / f"{name}.parquet"), "text", *_LABELS[name])


def rate(score: Score, texts: Sequence[str]) -> float:
    score(texts[:2])
    start = time.process_time()
    score(texts)
    return len(texts) / (time.process_time() - start)


def main() -> None:
    icelandic = labelled("tq_is")
    ngrams = training.train(icelandic, None)[0].scorer(1)
    encoder = Pretrained.find(ENCODER).encoder(512, 1)
    print("| model | documents per CPU-second |\n| --- | --- |")
    print(f"| character n-grams | {rate(ngrams, icelandic.texts * 5):,.0f} |", flush=True)
    print(f"| {ENCODER} | {rate(encoder, icelandic.texts[:64]):,.1f} |")


if __name__ == "__main__":
    main()
