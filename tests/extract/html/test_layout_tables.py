import pytest

from fineduck.extract.html import extractors
from fineduck.extract.html.layout_tables import without_layout
from tests.support import articles


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("|  |  | \n|---|---|\n\t\t\n| Habari za leo. |  | \nMwisho.", "Habari za leo.\nMwisho."),
        (f"| Menu | {'neno ' * 50}mwisho. |", f"Menu\n{'neno ' * 50}mwisho."),
        ("| Mwaka | Watu |\n| 2020 | 61 |", "| Mwaka | Watu |\n| 2020 | 61 |"),
        ("    ls | wc\n---\na | b", "    ls | wc\n---\na | b"),
    ],
)
def test_frames_go_and_data_tables_stay(text, expected):
    assert without_layout(text) == expected


def test_an_article_laid_out_in_a_table_comes_out_as_its_paragraphs():
    text = articles("rus_Cyrl")[1]
    rows = "".join(f"<tr><td></td><td>{line}</td></tr>" for line in text.split("\n"))
    html = f"<html><body><table>{rows}</table></body></html>"
    assert extractors.load("trafilatura")(html).text == text
