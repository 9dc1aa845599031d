"""The kernels that stand in for a library or a pattern give what that would, on awkward text."""

import random
import re
import unicodedata

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from indicnlp.tokenize.indic_tokenize import trivial_tokenize

from fineduck.udfs import tokenizers
from fineduck.udfs.dedup.md5 import md5_lower
from fineduck.udfs.metrics.batch import Batch
from fineduck.udfs.runtime import characters, points
from fineduck.udfs.tokenizers.rules import LETTER, ChunkTokenizer
from fineduck.udfs.tokenizers.shapes import Shaper
from fineduck.udfs.tokenizers.words import Words

BITS = [
    *"al'’\n \t\r\x1c\x85\u00a0\u200b.…#-•(!«é\u0301\u0323\u212bकि़्।中。\u1100\u1161ÉX1\x00😀",
    *("qu", "maison", "\n\n", "...", "1,200", "ab" * 20),
]
_random = random.Random(0)
TEXTS = [
    "",
    *("".join(_random.choices(_random.sample(BITS, 6), k=size % 25)) for size in range(3000)),
]
ARRAY = pa.array(TEXTS, pa.large_string())


def test_code_points_come_back_as_the_same_strings():
    found = points.decoded(ARRAY[5:])
    assert points.encoded(found.values, found.offsets[:-1], found.offsets[1:]) == ARRAY[5:]


@pytest.mark.parametrize("data", [b"a\xe4", b"\xf7\xbf\xbf\xbf"])
def test_bytes_that_lead_outside_an_array_are_refused(data):
    with pytest.raises(UnicodeError):
        points.decoded(pa.array([data]).view(pa.string()))


def test_hashes_are_duckdbs():
    strings = pa.array([*TEXTS, *("x" * size for size in range(200))])
    table = duckdb.connect().from_arrow(pa.table({"string": strings}))
    expected = table.select("md5_number_lower(string)").fetchall()
    assert md5_lower(strings).tolist() == [row[0] for row in expected]


def test_chunks_are_arrows():
    expected = Words.from_lists(pc.utf8_split_whitespace(ARRAY))
    found = Words.between_blanks(ARRAY)
    assert (found.vocabulary, found.to_lists()) == (expected.vocabulary, expected.to_lists())


def test_no_text_that_nfc_changes_is_passed_over():
    found = characters.composed(ARRAY, characters.code_points(ARRAY))
    assert found.to_pylist() == [unicodedata.normalize("NFC", text) for text in TEXTS]


def test_a_core_is_a_chunks_one_word():
    chunks = Words.between_blanks(ARRAY).vocabulary
    places, _, cores = Shaper([])(chunks)
    signs = r"[\p{P}\p{S}]{0,4}"
    pattern = f"^{signs}(?:{LETTER}{{1,2}}['’])?({LETTER}{{2,}})(?:['’]{LETTER}{{1,3}})?{signs}$"
    series = pl.Series(chunks)
    assert places.tolist() == (~series.str.contains(f"^(?:{LETTER}+|[0-9]+)$")).arg_true().to_list()
    expected = series.gather(places).str.extract(pattern).str.replace("^X+$", "").fill_null("")
    assert cores.to_pylist() == expected.to_list()


def test_signs_lines_and_paragraphs_are_counted_as_patterns_would():
    batch = Batch(ARRAY, tokenizers.load("graphemes"))
    assert batch.signs["ellipses"].to_list() == [len(re.findall(r"\.\.\.|…", t)) for t in TEXTS]
    assert batch.lines["runs"].to_list() == [len(re.split("\n+", text)) for text in TEXTS]
    paragraphs = [re.split("\n{2,}", text) for text in batch.text.str.strip_chars()]
    assert batch.paragraphs["repeated_characters"].to_list() == [
        len("".join(own)) - len("".join(set(own))) for own in paragraphs
    ]


@pytest.mark.parametrize("language", ["hi", "ur"])
def test_marks_are_cut_as_indicnlp_cuts_each_chunk(language):
    texts = pa.array([*TEXTS, "1,2,3/4:5.6; 7. .8 a1,2b ۔،x", "!?" * 300, "ꯀ\uabed, \uabec"])
    by_chunk = ChunkTokenizer(lambda chunk: trivial_tokenize(f"a {chunk}", language)[1:])
    assert tokenizers.load(f"indicnlp:{language}")(texts).to_lists() == by_chunk(texts).to_lists()
