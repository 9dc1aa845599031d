import pyarrow as pa
import pytest

from fineduck.udfs import tokenizers
from fineduck.udfs.edits.c4 import edit_lines


def edited(text):
    return edit_lines(pa.array([text]), tokenizers.load("spacy:en")).row(0, named=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("  One two three.  \nToo short\r\nFour five six.", "One two three.\nFour five six."),
        (
            "Rivers run[12] downhill[] here[edit].[citation needed][Edit]",
            "Rivers run downhill here.[Edit]",
        ),
        ("Two words [1]", "Two words"),
        ("Enable JavaScript to { see.\nRead our Privacy Policy now.", ""),
        (f"a b {'c' * 1000}\na b {'c' * 1001}", f"a b {'c' * 1000}"),
        ("", ""),
    ],
)
def test_lines_are_edited(text, expected):
    assert edited(text)["edited_text"] == expected


@pytest.mark.parametrize(
    ("text", "lorem", "curly"),
    [
        ("Lorem Ipsum dolor with javascript", 1, 0),
        ("lorem ipsum\nif {", 0, 0),
        ("some javascript { code", 0, 0),
        ("our privacy policy { code", 0, 1),
    ],
)
def test_only_lines_that_are_read_can_fail_a_document(text, lorem, curly):
    found = edited(text)
    assert (found["lorem_ipsum_lines"], found["curly_bracket_lines"]) == (lorem, curly)


def test_sentences_are_counted_in_the_kept_lines():
    assert (
        edited('Mr. Smith came. "Did he?" Yes!\nNo full stop here\nDropped. Line.')["sentences"]
        == 4
    )
