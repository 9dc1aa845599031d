"""A program written against a release keeps working: things may be added, and none may change."""

import json

import pytest

from tests.promises.surface import FOLDER, surface
from tests.support import ROOT

# Each deliberate break: what holds now, and the upgrade step that the changelog must give.
BREAKS = {
    "setting.export.wider_masking: default": (True, "--no-wider-masking"),
    "setting.export.wider_masking: takes null": ("gone", "--no-wider-masking"),
    "setting.lid: takes py3langid": ("gone", "use `--lid py3langid`"),
    "recipe fineduck": (
        ["fineduck", "global", "true", "url language dedup prose junk_scores precision custom"],
        "want our recipe without the junk rules",
    ),
    "Corpus.ablate(preset)": (["KEYWORD_ONLY", None, "None"], "--preset tiny"),
    "fineduck ablate --preset": (
        {"type": "text", "default": None, "is_flag": False, "multiple": False, "nargs": 1},
        "--preset tiny",
    ),
}


@pytest.mark.parametrize("record", sorted(FOLDER.glob("*.jsonl")), ids=lambda path: path.stem)
def test_all_that_a_release_offered_is_still_there_and_means_the_same(built_copy, tmp_path, record):
    scores = tmp_path / "scores.csv"
    scores.write_text("model,seed,step,task,score\na,1,1,quiz,0.5\n")
    # The ablations' tables appear with the first scores.
    built_copy.load_scores(scores, language="fr")
    released = dict(map(json.loads, record.read_text("utf-8").splitlines()))
    today = surface(built_copy)
    assert len(released) > 1000
    for key, (now, step) in BREAKS.items():
        if key in released:
            released[key] = now
        assert step in (ROOT / "CHANGELOG.md").read_text()
    assert {key: today.get(key, "gone") for key in released} == released
