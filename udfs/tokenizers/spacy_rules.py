"""spaCy's rules for a language."""

import re
from typing import Any

import regex

from udfs.tokenizers.rules import CACHED_CHUNKS, LETTER, ChunkTokenizer


class _SpacyRules:
    """spaCy keeps every string it has seen, so its tokenizer is made anew now and then."""

    def __init__(self, language: str) -> None:
        import spacy
        from spacy.vocab import Vocab

        # Named, since some languages default to outside segmenters, which have backends here.
        rules = spacy.util.registry.tokenizers.get("spacy.Tokenizer.v1")()
        pipeline = spacy.util.get_lang_class(language)
        # A bare vocabulary spares each new word its attributes, which no rule reads.
        self._make = lambda: pipeline(Vocab(), create_tokenizer=rules).tokenizer
        self.tokenizer: Any = self._make()
        self._calls = 0

    def __call__(self, chunk: str) -> list[str]:
        self._calls += 1
        if self._calls % CACHED_CHUNKS == 0:
            self.tokenizer = self._make()
        return [token.text for token in self.tokenizer(chunk)]


def spacy(language: str) -> ChunkTokenizer:
    rules = _SpacyRules(language)
    tokenizer = rules.tokenizer
    runs = regex.compile(f"{LETTER}+")
    special = {run for rule in tokenizer.rules for run in runs.findall(rule)}
    for matcher in (tokenizer.token_match, tokenizer.prefix_search, tokenizer.suffix_search):
        pattern = getattr(matcher, "__self__", None)
        if isinstance(pattern, re.Pattern):
            special.update(runs.findall(pattern.pattern))
    return ChunkTokenizer(rules, special)
