import random
import re

from fineduck import Corpus
from tests.support import articles, rows, write_jsonl

WORDS = sorted(set(re.findall(r"[^\W\d]+", " ".join(articles("swh_Latn")).lower())))


def sentences(seed, count):
    chance = random.Random(seed)
    return [" ".join(chance.choices(WORDS, k=12)).capitalize() + "." for _ in range(count)]


def paragraphs(seed, count=6):
    return [" ".join(sentences(f"{seed} {at}", 3)) for at in range(count)]


def record(name, lines, site=None, **more):
    url = more.pop("url", f"https://{site or name}.example/{name}")
    return {"id": name, "text": "\n".join(lines), "url": url, "language": "swh_Latn", **more}


def two_files(folder, records):
    return [write_jsonl(folder / f"{at}.jsonl", records[at::2]) for at in range(2)]


def built(folder, records, **settings):
    corpus = Corpus(folder / "workspace", workers=1)
    settings = {"lid": "input", "recipe": "fineduck", **settings}
    corpus.ingest(two_files(folder, records), settings=settings)
    corpus.build()
    return corpus


def final_texts(corpus):
    return dict(rows(corpus, "select id, coalesce(edited_text, text) from documents"))
