"""Seeds, labels and scores are read alike, however they were saved."""

import pytest

from fineduck.config.seeds import Seeds
from fineduck.stages.ablate.score_files import read_scores
from fineduck.stages.edu import labels

TABLES = {
    "seed": (
        [["domain", "kind"], ["a.org", "bible"]],
        lambda path: Seeds(path.parent).rows("domain_kinds"),
        [{"domain": "a.org", "kind": "bible"}],
    ),
    "labels": (
        [["text", "score"], ['"Oui, non; ou | pas"', "4"]],
        lambda path: (lambda found: (found.texts, found.labels))(
            labels.of_file(str(path), "text", "score")
        ),
        (["Oui, non; ou | pas"], [4]),
    ),
    "scores": (
        [["model", "seed", "step", "task", "score"], ["a", "1", "2", "arc", "0.5"]],
        lambda path: read_scores([path]),
        {("a", 1, 2, "arc"): 0.5},
    ),
}


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize(("cells", "read", "expected"), TABLES.values(), ids=TABLES)
def test_a_title_capitals_and_empty_rows_change_nothing(tmp_path, cells, read, expected, delimiter):
    header, row = (delimiter.join(line) for line in cells)
    path = tmp_path / "domain_kinds.csv"
    path.write_text(
        f"Mine, of May\r\n\r\n{header.upper()}{delimiter}\r\n{delimiter}\r\n{row}\r\n", "utf-8-sig"
    )
    assert read(path) == expected
