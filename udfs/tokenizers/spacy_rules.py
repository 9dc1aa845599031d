"""spaCy's tokenizer rules for a language. They are cached, since importing spaCy takes seconds."""

import multiprocessing
import re
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import regex

from fineduck.udfs.runtime.cache import cached, source_of
from fineduck.udfs.tokenizers import affixes
from fineduck.udfs.tokenizers.affixes import Affixes, Cutter
from fineduck.udfs.tokenizers.rules import LETTER, ChunkTokenizer

_MATCHERS = ("prefix_search", "suffix_search", "infix_finditer", "token_match", "url_match")
# One alternative of French's `token_match`: perhaps any word, then the part that sets it apart
# from the others, and the rest from the next class of all letters on.
_ALL_LETTERS = r"\[[^]]{100,}\]"
_ALTERNATIVE = re.compile(
    rf"((?:{_ALL_LETTERS}\+)?)((?:[^()|[]|\[[^]]*\]|\([^()]*\))+?)({_ALL_LETTERS}[^|]*)"
)


def spacy(language: str) -> ChunkTokenizer:
    return ChunkTokenizer(*cutter_of(language))


def cutter_of(language: str) -> tuple[Cutter, list[str]]:
    """Also return the runs of letters that the rules name, such as `cannot` and `km`."""
    made_from = LETTER, source_of(Path(affixes.__file__))
    return cached(f"spacy/{language}", made_from, lambda: _read(language))


def _read(language: str) -> tuple[Cutter, list[str]]:
    _import_spacy_without_torch()
    from spacy.attrs import ORTH
    from spacy.util import get_lang_class, registry
    from spacy.vocab import Vocab

    # Some languages default to a third-party segmenter, so the rule-based one is asked for by name.
    # Before spaCy 3.8.20, only `registry.get` fills the registry.
    create = registry.get("tokenizers", "spacy.Tokenizer.v1")()
    tokenizer: Any = get_lang_class(language)(Vocab(), create_tokenizer=create).tokenizer

    # A token's attributes are keyed by number or by name.
    special = {
        chunk: tuple(token.get(ORTH) or token["ORTH"] for token in tokens)
        for chunk, tokens in tokenizer.rules.items()
    }
    matchers = (tokenizer.token_match, tokenizer.prefix_search, tokenizer.suffix_search)
    texts = [*special, *(each.__self__.pattern for each in matchers if each)]
    runs = sorted({run for text in texts for run in regex.findall(f"{LETTER}+", text)})
    rules = Affixes(*(getattr(tokenizer, name) for name in _MATCHERS))
    if language == "fr":
        rules = replace(rules, whole=factored(tokenizer.token_match.__self__).match)
    return Cutter(rules, special, rules.phrases(special)), runs


def factored(pattern: re.Pattern[str]) -> re.Pattern[str]:
    """Return a short pattern that matches the same strings as French's `token_match`.

    That one spells out the class of all letters in each of its hundreds of alternatives, and each
    worker would take seconds to compile it. This makes `(?:a|b)X` of `aX|bX`.
    """
    if not (whole := re.fullmatch(r"\(\?iu\)\(\?:\^(.*)\$\)", pattern.pattern)):
        return pattern
    middles, others = defaultdict(list), []
    for alternative in whole[1].split("$)|(?:^"):
        if parts := _ALTERNATIVE.fullmatch(alternative):
            middles[parts[1], parts[3]].append(parts[2])
        else:
            others.append(alternative)
    merged = [f"{start}(?:{'|'.join(own)}){end}" for (start, end), own in middles.items()]
    return re.compile("|".join(f"(?:^{each}$)" for each in merged + others), pattern.flags)


def _import_spacy_without_torch() -> None:
    """spaCy imports PyTorch if it is installed, which would cost a worker hundreds of megabytes.

    The main process may be a user's, who may want spaCy with PyTorch, so it is left alone.
    """
    if multiprocessing.parent_process() and "torch" not in sys.modules:
        # Python refuses to import a module whose entry is None.
        sys.modules["torch"] = None  # type: ignore[assignment]
        try:
            import spacy  # noqa: F401
        finally:
            del sys.modules["torch"]
