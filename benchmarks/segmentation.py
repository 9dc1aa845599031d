"""`python -m benchmarks.segmentation`: the tokenizers of this install against treebanks' words."""

import polars as pl
import pyarrow as pa

from benchmarks import data
from fineduck.store.shards.tokenizer_choice import TokenizerChoice
from fineduck.store.workspace import Workspace
from fineduck.udfs import tokenizers

_FAMILIES = {
    "IndicNLPTokenizer": "indicnlp",
    "SpaCyTokenizer": "spacy",
    "StanzaTokenizer": "stanza",
}
# The published table names a wrapper where we name the library that does the work.
_LIBRARIES = {
    "spacy:zh": "jieba",
    "spacy:ja": "sudachi",
    "spacy:vi": "pyvi",
    "BurmeseTokenizer": "pyidaungsu",
    "KhmerTokenizer": "khmernltk",
    "KiwiTokenizer": "kiwi",
    "LaoTokenizer": "laonlp",
    "ThaiTokenizer": "pythainlp",
    "TibetanTokenizer": "botok",
}


def packaged_choice() -> TokenizerChoice:
    return TokenizerChoice.of(Workspace(data.ROOT / "benchmarks"))


def boundaries(words: list[str], text: str) -> set[int]:
    """Return where words end inside a text, blanks not counted. A respelled word marks none."""
    letters, ends, at = "".join(text.split()), set(), 0
    for word in ("".join(word.split()) for word in words):
        start = letters.find(word, at, at + len(word) + 8)
        if start >= 0:
            at = start + len(word)
            ends |= {start, at}
    return ends - {0, len(letters)}


def boundary_f1() -> pl.DataFrame:
    choice, rows = packaged_choice(), []
    gold = pl.read_parquet(data.SHARED / "segmentation" / "gold.parquet")
    for (language,), part in gold.sort("language").group_by("language", maintain_order=True):
        name, texts = choice(language), part["text"].to_list()
        # Stanza's models are a download, which a benchmark should not start.
        name = choice.assigned(language)[1] if name.startswith("stanza:") else name
        found = tokenizers.load(name)(pa.array(texts, pa.large_string())).to_lists().to_pylist()
        shared = total = 0
        for text, ours, theirs in zip(texts, found, part["words"].to_list(), strict=True):
            ends, true_ends = boundaries(ours, text), boundaries(theirs, text)
            shared += len(ends & true_ends)
            total += len(ends) + len(true_ends)
        rows.append((language, name, round(2 * shared / total, 3)))
    return pl.DataFrame(rows, ["language", "tokenizer", "f1"], orient="row")


def assignments(labels: list[str]) -> pl.DataFrame:
    """Return our tokenizer, with every extra, beside the published one."""
    choice, theirs = packaged_choice(), {}
    table = pl.read_csv(data.SHARED / "fineweb-2-tokenizer-assignment.csv", infer_schema=False)
    for row in table.iter_rows(named=True):
        family = _FAMILIES.get(row["type"])
        name = f"{family}:{row['tok_code']}" if family else row["type"]
        theirs[f"{row['code_3']}_{row['script']}"] = (
            _LIBRARIES.get(name, name),
            row["proxy"] == "TRUE",
        )
    rows = [(label, *choice.assigned(label), *theirs.get(label, (None, None))) for label in labels]
    return pl.DataFrame(rows, ["language", "ours", "base", "published", "is_proxy"], orient="row")


if __name__ == "__main__":
    print("| language | tokenizer | boundary F1 |\n| --- | --- | --- |")
    for row in boundary_f1().iter_rows():
        print("| {} | `{}` | {:.3f} |".format(*row))
