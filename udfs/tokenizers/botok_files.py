"""botok's dictionary and trie, made once however many workers start together or are killed.

botok takes any existing folder for a complete download, and writes its trie in place. So it works
in a folder of the cache, which appears only when both are complete.
"""

import shutil
from pathlib import Path

from botok import Config, WordTokenizer
from botok.config import DEFAULT_BASE_PATH, DEFAULT_DIALECT_PACK

from fineduck.udfs.runtime.cache import cached_folder, root

# A download that lacks one of these was cut short.
_PARTS = ("adjustments", "dictionary/words/*.tsv", "dictionary/words_non_inflected/particles.tsv")


def word_tokenizer() -> WordTokenizer:
    return WordTokenizer(Config(base_path=cached_folder("botok", None, _fill)))


def _fill(folder: Path) -> None:
    # Reusing a dictionary that is already here keeps the words the same, and needs no network.
    cached = sorted(each for each in root().glob("botok-*") if each.suffix != ".unfinished")
    for base in (*cached, DEFAULT_BASE_PATH):
        earlier = base / DEFAULT_DIALECT_PACK
        if all(any(earlier.glob(part)) for part in _PARTS):
            shutil.copytree(earlier, folder / DEFAULT_DIALECT_PACK)
            break
    WordTokenizer(Config(base_path=folder))
