"""A crawl that the rules get wrong both ways: they keep its spam, and remove its short notes."""

import random

from fineduck import Corpus
from tests.models.recipe.support import WORDS, paragraphs, record, sentences
from tests.pages import ADDRESSES, BLOCKED, MARKUP
from tests.support import articles, rows, write_jsonl

SPAM = ["KASINO", "bonasi", "777", "ushindi", "Bofya", "jackpot", "50%", "BURE", "beti", "pesa"]
GOOD = ("good", "note")


def _spam(seed):
    chance = random.Random(seed)
    lines = (
        [chance.choice(chance.choice([SPAM, WORDS, WORDS])) for _ in range(30)] for _ in range(5)
    )
    return [" ".join(words) + "!" for words in lines]


def crawl(first, last):
    kinds = {
        "good": paragraphs,
        "note": lambda seed: [" ".join(sentences(seed, 3))],
        "spam": _spam,
        "menu": lambda seed: random.Random(seed).sample(WORDS, 60),
    }
    names = ((f"{kind}{at}", make) for at in range(first, last) for kind, make in kinds.items())
    return [record(name, make(name)) for name, make in names]


def oddities():
    english = articles("eng_Latn")[0].split("\n")[0][:200]
    return [
        record("blocked", [BLOCKED], site="porn"),
        record("markup", [f"{MARKUP} Andika {ADDRESSES[0]} au seva {ADDRESSES[2]}."]),
        record("first", paragraphs("twins", 20), date="2020-01-01"),
        record("second", [*paragraphs("twins", 20), "Mwisho wa habari."], date="2021-01-01"),
        record("english", [english], language="eng_Latn", date="2020-01-01"),
        record("english_copy", [english], language="eng_Latn", date="2021-01-01"),
        *(
            record(f"arabic{at}", [f"BBC {text}"], language="arb_Arab")
            for at, text in enumerate(articles("arb_Arab"))
        ),
    ]


def fill(folder):
    folder.mkdir()
    corpus = Corpus(folder, workers=1)
    records = write_jsonl(folder / "crawl.jsonl", crawl(0, 60) + oddities())
    corpus.ingest(records, settings={"lid": "input"})
    corpus.build()


def label_file(path, labels):
    path.write_text("id,keep\n" + "".join(f"{name},{keep}\n" for name, keep in labels.items()))
    return path


def truthful(first, last):
    return {each["id"]: each["id"].startswith(GOOD) for each in crawl(first, last)}


def fates(corpus):
    return {
        name: rest
        for name, *rest in rows(corpus, "select id, filter_reason, rescued_by from verdicts")
    }
