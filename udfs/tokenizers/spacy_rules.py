"""spaCy's rules for a language. They are kept between runs, since importing spaCy takes seconds."""

import _sre
import re
from array import array
from typing import Any

from fineduck.udfs.runtime.cache import cached
from fineduck.udfs.runtime.hiding import hidden_in_workers
from fineduck.udfs.tokenizers import installed_version
from fineduck.udfs.tokenizers.affixes import Affixes, Cutter
from fineduck.udfs.tokenizers.rules import LETTER, ChunkTokenizer

# Raise this when `_read` changes.
_VERSION = 1
_MATCHERS = ("prefix_search", "suffix_search", "infix_finditer", "token_match", "url_match")
# Python's engine takes a pattern's program as a list of numbers.
_engine: Any = _sre


def spacy(language: str) -> ChunkTokenizer:
    return ChunkTokenizer(*cutter_of(language))


def cutter_of(language: str) -> tuple[Cutter, list[str]]:
    """Also return the runs of letters that the rules single out."""
    made_from = _VERSION, installed_version(f"spacy:{language}"), LETTER
    programs, special, phrases, runs = cached(
        f"spacy/{language}", made_from, lambda: _read(language)
    )
    return Cutter(Affixes(*map(_matcher, programs)), special, phrases), runs


def _matcher(program: tuple[Any, ...] | None) -> Any:
    if program is None:
        return None
    method, flags, code, *groups = program
    return getattr(_engine.compile(None, flags, array("I", code).tolist(), *groups), method)


def _read(language: str) -> tuple[Any, ...]:
    from unittest import mock

    import regex

    # French has a pattern that takes seconds to compile, so spaCy's own compilation is recorded.
    with mock.patch("_sre.compile", wraps=_engine.compile) as compiled:
        tokenizer = _tokenizer(language)
        matchers = [getattr(tokenizer, name) for name in _MATCHERS]
        programs = [matcher and _program(matcher, compiled) for matcher in matchers]
    compiled.reset_mock()

    # A token's attributes are keyed by name or number, and 65 is its text.
    special = {
        chunk: tuple(token.get(65) or token["ORTH"] for token in tokens)
        for chunk, tokens in tokenizer.rules.items()
    }
    affixes = Affixes(*matchers)
    patterns = (affixes.whole, affixes.prefix, affixes.suffix)
    texts = [*special, *(each.__self__.pattern for each in patterns if each)]  # type: ignore[attr-defined]
    runs = sorted({run for text in texts for run in regex.findall(f"{LETTER}+", text)})
    return programs, special, affixes.phrases(special), runs


def _tokenizer(language: str) -> Any:
    # spaCy would import PyTorch, which no worker needs for it.
    with hidden_in_workers("torch"):
        import spacy
        from spacy.vocab import Vocab

    # Named, since some languages default to outside segmenters, which have backends here.
    # Before 3.8.20, only `registry.get` fills the registry.
    rules = spacy.util.registry.get("tokenizers", "spacy.Tokenizer.v1")()
    return spacy.util.get_lang_class(language)(Vocab(), create_tokenizer=rules).tokenizer


def _program(matcher: Any, compiled: Any) -> tuple[Any, ...]:
    pattern = matcher.__self__

    def recorded() -> list[Any]:
        calls = (call.args for call in compiled.call_args_list)
        return [args for args in calls if args[:2] == (pattern.pattern, pattern.flags)]

    if not recorded():
        re.purge()
        re.compile(pattern.pattern, pattern.flags)
    _, flags, code, *groups = recorded()[0]
    return matcher.__name__, int(flags), array("I", code).tobytes(), *groups
