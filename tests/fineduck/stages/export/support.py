"""Reading an export as its users do."""

import os
import pickle
import subprocess
import sys

from markdown_it import MarkdownIt
from tokenizers import Tokenizer, models, pre_tokenizers

LOAD = """
import pickle, sys, datasets
named = zip(sys.argv[1::2], sys.argv[2::2])
found = [datasets.load_dataset(folder, name or None, split="train").data.table for folder, name in named]
pickle.dump(found, sys.stdout.buffer)
"""


def loaded(cache, *configs):
    """Return a table for each (folder, config). `datasets` reads its offline switch on import."""
    offline = {"HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1", "HF_HOME": str(cache)}
    command = [sys.executable, "-c", LOAD, *(each for pair in configs for each in pair)]
    return pickle.loads(subprocess.check_output(command, env=os.environ | offline))


def card_of(corpus):
    return (corpus.folder / "corpus/README.md").read_text("utf-8")


def rendered(markdown):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown)


def section(corpus, title):
    return card_of(corpus).partition(f"\n## {title}\n")[2].partition("\n## ")[0]


def table(corpus, title):
    """Return the rows of a section's table by their first cells, with numbers as numbers."""
    lines = [line for line in section(corpus, title).splitlines() if line.startswith("| ")]
    cells = [line[2:-2].split(" | ") for line in lines[2:]]
    return {
        first: [int(each.replace(",", "")) if each[:1].isdigit() else each for each in rest]
        for first, *rest in cells
    }


def data_files(corpus):
    return {path: path.stat().st_mtime_ns for path in corpus.folder.glob("corpus/data/*/*/*")}


def save_tokenizer(path):
    """Its tokens are what `str.split` gives."""
    tokenizer = Tokenizer(models.WordLevel({"?": 0}, unk_token="?"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    path.parent.mkdir(parents=True, exist_ok=True)
    tokenizer.save(str(path))
    return path
