"""Tokenizers that find words with a dictionary or a model, and so need the running text."""

import logging
import os
import re
import runpy
import sys
import warnings
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import regex

from fineduck.udfs.runtime.characters import ZERO_WIDTH_SPACE, code_points
from fineduck.udfs.tokenizers.words import Words

# Segmenters are slow on long runs, or refuse them. A passage ends at a blank where there is one.
_PASSAGE = re.compile(r".{1,2000}$|.{1,2000}\s|.{1,2000}", re.DOTALL)


@dataclass(frozen=True)
class Segmenter:
    split: Callable[[str], Iterable[str]]
    # Cuts the distinct words further, where a fast segmenter is coarser than the paper's.
    refine: Callable[[pl.Expr], pl.Expr] | None = None

    def __call__(self, texts: pa.Array) -> Words:
        points = code_points(pa.array(map(self._marked, texts.to_pylist()), pa.large_string()))
        starts, ends = points.offsets[:-1], points.offsets[1:]
        words = Words.between(ZERO_WIDTH_SPACE, points.values, starts, ends)
        trimmed = pc.utf8_trim_whitespace(words.vocabulary)
        if self.refine:
            frame = pl.DataFrame({"word": trimmed})
            parts = frame.select(self.refine(pl.col("word"))).to_series().to_arrow()
        else:
            parts = pa.LargeListArray.from_arrays(pa.arange(0, len(trimmed) + 1), trimmed)
        return words.replaced(Words.from_lists(parts))

    def _marked(self, text: str) -> str:
        """Return the tokens joined by zero-width spaces. Those in the text count as spaces."""
        passages = _PASSAGE.findall(text.replace("\u200b", " "))
        return "\u200b".join(["\u200b".join(self.split(passage)) for passage in passages])


def jieba() -> Segmenter:
    """jieba's dictionary and algorithm, through its Rust port."""
    import rjieba

    def refine(word: pl.Expr) -> pl.Expr:
        # The port keeps `www.a.cn` and `12-29` whole, where jieba cuts them.
        is_joined = word.str.contains(r"^[a-zA-Z0-9]+[._-][a-zA-Z0-9._%-]+$")
        parts = word.str.extract_all(r"[a-zA-Z0-9]+(?:\.\d+)?%?|[._%-]+")
        return pl.when(is_joined).then(parts).otherwise(pl.concat_list(word))

    return Segmenter(rjieba.cut, refine)


def pythainlp() -> Segmenter:
    """PyThaiNLP's dictionary and its `newmm` algorithm, for Thai runs."""
    newmm = _newmm()
    # Dictionary words may hold a full stop, a hyphen or a space; newmm's own classes take the rest.
    runs = re.compile(
        r"(?P<thai>[ก-๏๚๛](?:[ก-๏๚๛ ]+|[.-](?![^ก-๏๚๛\s]))*)"
        r"|[-a-zA-Z]+|\d+(?:[,.:]\d+)*|[^\u0e00-\u0e7f \t\r\n]+"
    )

    def split(text: str) -> list[str]:
        tokens = []
        for run in runs.finditer(text):
            if run.lastgroup:
                tokens.extend(newmm(run[0]))
            else:
                tokens.append(run[0])
        return tokens

    return Segmenter(split)


def _newmm() -> Callable[[str], list[str]]:
    """Use newmm's Rust port where it has a wheel, and PyThaiNLP itself elsewhere."""
    try:
        import nlpo3
    except ModuleNotFoundError:
        # Otherwise importing it makes a folder in the user's home.
        os.environ.setdefault("PYTHAINLP_READ_ONLY", "1")
        from pythainlp.tokenize.newmm import segment

        return segment
    nlpo3.load_dict(str(_folder_of("pythainlp") / "corpus" / "words_th.txt"), "thai")
    return partial(nlpo3.segment, dict_name="thai")


def _folder_of(package: str) -> Path:
    """Find a package without importing it."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ImportError(f"No module named '{package}'")
    return Path(spec.origin).parent


def icu() -> Segmenter:
    """ICU's word breaker, which has dictionaries for Khmer, Lao, Burmese, Thai and Japanese."""
    from icu4py.breakers import WordBreaker

    return Segmenter(lambda text: WordBreaker(text, "und"))


def graphemes() -> Segmenter:
    """One word per written syllable, for unspaced scripts that no dictionary covers."""
    return Segmenter(regex.compile(r"[\p{Latin}\d]+|\X").findall)


def stanza(language: str) -> Segmenter:
    import stanza

    pipeline = stanza.Pipeline(
        language,
        processors="tokenize",
        download_method="reuse_resources",
        use_gpu=False,
        logging_level="ERROR",
    )
    return Segmenter(lambda text: [token.text for token in pipeline(text).iter_tokens()])


def sudachi() -> Segmenter:
    from sudachipy import Dictionary, SplitMode

    tokenizer = Dictionary().tokenizer(SplitMode.A)
    return Segmenter(lambda text: [morpheme.surface() for morpheme in tokenizer.tokenize(text)])


def kiwi() -> Segmenter:
    from kiwipiepy import Kiwi

    model = Kiwi(num_workers=1)
    return Segmenter(lambda text: [token.form for token in model.tokenize(text)])


def pyvi() -> Segmenter:
    from pyvi import ViTokenizer

    def split(text: str) -> list[str]:
        # It joins a word's syllables with underscores, which the text may have too.
        words = ViTokenizer.tokenize(text).split()
        return [word if word in text else word.replace("_", " ") for word in words]

    return Segmenter(split)


def khmernltk() -> Segmenter:
    from khmernltk import word_tokenize

    logging.getLogger("khmer-nltk").setLevel(logging.ERROR)
    return Segmenter(_by_line(word_tokenize))


def laonlp() -> Segmenter:
    from laonlp.tokenize import word_tokenize

    return Segmenter(word_tokenize)


def botok() -> Segmenter:
    from fineduck.udfs.tokenizers.botok_files import word_tokenizer

    # It reports its first download on stdout, which is for results.
    with redirect_stdout(sys.stderr):
        tokenizer = word_tokenizer()
    return Segmenter(
        _by_line(lambda line: [word.text for word in tokenizer.tokenize(line, split_affixes=False)])
    )


def pyidaungsu() -> Segmenter:
    # The package's `__init__` loads a fastText model for a language detector, which is not needed.
    with warnings.catch_warnings(action="ignore"):
        module = runpy.run_path(str(_folder_of("pyidaungsu") / "tokenize.py"))
    tokenize = module["Tokenize"]().tokenize
    # It drops spaces first, and so would join neighbouring words of any other script.
    runs = regex.compile(r"(?P<burmese>\p{Myanmar}[\p{Myanmar} ]*)|[^\W\p{Myanmar}]+|\S")

    def split(text: str) -> list[str]:
        return [
            word
            for run in runs.finditer(text)
            for word in (tokenize(run[0], form="word") if run.lastgroup else [run[0]])
        ]

    return Segmenter(split)


def _by_line(split: Callable[[str], Iterable[str]]) -> Callable[[str], list[str]]:
    """For segmenters that would join the words on either side of a line break."""
    return lambda text: [word for line in text.splitlines() if line.strip() for word in split(line)]
