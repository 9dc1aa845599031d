import textwrap

import pyarrow as pa
import pytest

from fineduck.udfs.edits.cutting import without
from fineduck.udfs.edits.wrapping import wraps
from fineduck.udfs.metrics.pieces import pieces

PROSE = (
    "The ferry left the harbour before dawn, and the well-known captain steered it past the rocks "
    "without a lamp. Nobody on the quay believed that it would come back before the storm, since the "
    "wind had already turned to the north and the gulls had flown inland."
)
OTHER = (
    "By noon the whole village stood on the wall to watch for its sail. The baker shut his shop, and "
    "the teacher let the children out of school early so that they could carry blankets to the shore."
)
CHINESE = "渡船在天亮之前离开了港口，船长没有点灯就绕过了礁石。" * 6
VERSE = """The harbour wakes before the break of day,
And all the boats lie nodding at the wall;
The ferryman has rowed across the bay
To fetch the bread and letters for us all.
He never speaks of what the waters took
When he was young and winters were severe,
But sometimes turns to give the rocks a look
And rests his oars as if a friend were near."""
HEADLINES = "\n".join(
    f"Council {at} votes to mend the bridge over the old canal" for at in range(9)
)
CODE = "\n".join(
    f"    total_{at} = compute(first_value, second_value, {at}) + offset" for at in range(9)
)


def joined(text):
    texts = pa.array([text], pa.large_string())
    found = wraps(texts, pieces(texts)).get(0, [])
    cuts = [{**each._asdict(), "repair": "wrapped_lines"} for each in found]
    return without(text, cuts, ["wrapped_lines"])


@pytest.mark.parametrize("width", [45, 60, 72, 80])
@pytest.mark.parametrize(("newline", "indent"), [("\n", ""), ("\r\n", ""), (" \n", "  ")])
def test_wrapped_paragraphs_are_joined_and_verse_among_them_is_not(width, newline, indent):
    def wrapped(text):
        return newline.join(textwrap.wrap(text, width, subsequent_indent=indent))

    verse = VERSE if width > 50 else "The fog comes down\nand hides the town"
    parts = [PROSE, verse, OTHER, PROSE]
    text = "\n\n".join(each if each == verse else wrapped(each) for each in parts)
    assert joined(text) == "\n\n".join(parts)


@pytest.mark.parametrize("text", [VERSE, VERSE.lower(), HEADLINES, CODE, f"{PROSE}\n{OTHER}", ""])
def test_other_lines_stay(text):
    assert joined(text) == text


def test_a_script_without_spaces_gets_none():
    text = f"{CHINESE[:33]}2019年{CHINESE[33:]}"
    assert joined("\n".join(text[at : at + 35] for at in range(0, len(text), 35))) == text


def test_a_quoted_paragraph_keeps_one_mark():
    quoted = [
        textwrap.fill(each, 72, initial_indent="> ", subsequent_indent="> ")
        for each in (PROSE, OTHER)
    ]
    assert joined("\n>\n".join(quoted) + "\nTrue.") == f"> {PROSE}\n>\n> {OTHER}\nTrue."


def test_a_hyphen_goes_only_where_the_text_splits_its_words():
    book = (
        "The ferry left the harbour before dawn, and the old cap-\n"
        "tain steered it past the rocks. Nobody in the whole har-\n"
        "bour believed that the well-known boat would come back in\n"
        "time, since the wind had turned. But that was its well-\n"
        "known way."
    )
    assert joined(book) == (
        "The ferry left the harbour before dawn, and the old captain steered it past the rocks. "
        "Nobody in the whole harbour believed that the well-known boat would come back in time, "
        "since the wind had turned. But that was its well-known way."
    )
