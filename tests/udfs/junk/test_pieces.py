import pyarrow as pa
import regex
from hypothesis import given
from hypothesis import strategies as st

from fineduck.udfs.junk import pieces
from fineduck.udfs.runtime.characters import code_points

NAMES = [
    " a",
    " ab",
    " ab ",
    " abc",
    "a",
    "b",
    "c",
    "bc",
    "cab",
    "é",
    "0",
    ".",
    "中",
    "中文",
    "文文文",
]
TABLE, SLOTS = pieces.table_of(NAMES, 6)


def found_in(*texts):
    found = pieces.find(code_points(pa.array(texts, pa.large_string())), TABLE)
    names = [NAMES[list(SLOTS).index(slot)] for slot in found.slots]
    return [names[start:end] for start, end in zip(found.offsets, found.offsets[1:], strict=False)]


def plainly(text):
    """The same cut, by strings."""
    found = []
    for run in regex.findall(r"[a-zé]+|\p{Han}+|\S", regex.sub(r"\d", "0", text.lower())):
        is_word, at = run[0] in "abcdé", 0
        if is_word and f" {run} " in NAMES:
            found.append(f" {run} ")
            continue
        while at < len(run):
            start = " " if is_word and not at else ""
            end = next(
                (end for end in range(len(run), at, -1) if start + run[at:end] in NAMES), None
            )
            found += [start + run[at:end]] if end else []
            at = end or at + 1
    return list(dict.fromkeys(found))


@given(st.lists(st.text("abcdABÉé 7.\n中文", max_size=15), min_size=1, max_size=4))
def test_each_text_gives_its_distinct_longest_pieces(texts):
    assert found_in(*texts) == list(map(plainly, texts))


def test_a_whole_word_differs_from_the_start_of_one():
    assert found_in("ab", "abb", "cab") == [[" ab "], [" ab", "b"], ["a", "b"]]


def test_soft_hyphens_joiners_and_wide_letters_hide_no_word():
    assert found_in("a\u00adb", "a\u200db", "ＡＢ", "ab\u200e") == [[" ab "]] * 4
