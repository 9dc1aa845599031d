"""Word tokenizers by name, such as `spacy:fr` or `jieba`. Nothing heavy loads until one is used."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module, metadata
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from fineduck.udfs import ModelError

if TYPE_CHECKING:
    import pyarrow as pa

    from fineduck.udfs.tokenizers.words import Words

Tokenizer = Callable[["pa.Array"], "Words"]


class TokenizerError(Exception):
    """A tokenizer raised on one of a batch's texts."""


@dataclass(frozen=True)
class Backend:
    module: str
    package: str
    extra: str | None = None
    takes_language: bool = False


BACKENDS = {
    "spacy": Backend("spacy_rules", "spacy", takes_language=True),
    "indicnlp": Backend("indic", "indic-nlp-library", takes_language=True),
    "jieba": Backend("segmenters", "rjieba"),
    "pythainlp": Backend("segmenters", "pythainlp"),
    "icu": Backend("segmenters", "icu4py"),
    "graphemes": Backend("segmenters", "icu4py"),
    "stanza": Backend("segmenters", "stanza", "stanza", takes_language=True),
    "sudachi": Backend("segmenters", "sudachipy", "japanese"),
    "kiwi": Backend("segmenters", "kiwipiepy", "korean"),
    "pyvi": Backend("segmenters", "pyvi", "vietnamese"),
    "khmernltk": Backend("segmenters", "khmer-nltk", "khmer"),
    "laonlp": Backend("segmenters", "laonlp", "lao"),
    "botok": Backend("segmenters", "botok", "tibetan"),
    "pyidaungsu": Backend("segmenters", "pyidaungsu", "burmese"),
}


def backend_of(name: str) -> Backend:
    family, _, language = name.partition(":")
    backend = BACKENDS.get(family)
    if (
        backend is None
        or backend.takes_language != bool(language)
        or (family == "spacy" and not _spacy_has(language))
    ):
        known = (f"{key}:CODE" if each.takes_language else key for key, each in BACKENDS.items())
        raise ModelError(f"unknown tokenizer '{name}'. Choose from {', '.join(known)}.")
    return backend


def _spacy_has(language: str) -> bool:
    spec = find_spec("spacy")
    return bool(spec and spec.origin and (Path(spec.origin).parent / "lang" / language).is_dir())


@cache
def installed_version(name: str) -> str | None:
    try:
        return metadata.version(backend_of(name).package)
    except metadata.PackageNotFoundError:
        return None


@cache
def load(name: str) -> Tokenizer:
    backend = backend_of(name)
    family, _, language = name.partition(":")
    build = getattr(import_module(f"{__name__}.{backend.module}"), family)
    try:
        tokenizer: Tokenizer = build(language) if language else build()
    except Exception as error:
        remedy = f"Install the '{backend.extra}' extra" if backend.extra else "Mend the install"
        raise ModelError(
            f"tokenizer '{name}' cannot be loaded ({error}). "
            f"{remedy}, or set another tokenizer for the language in fineduck.toml."
        ) from error

    def guarded(texts: "pa.Array") -> "Words":
        try:
            return tokenizer(texts)
        except (MemoryError, OSError, KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # A panic in Rust code is not an Exception.
            raise TokenizerError(f"{type(error).__name__}: {error!s:.200}") from error

    return guarded
