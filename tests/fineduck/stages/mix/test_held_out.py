"""A validation part that is given."""

import json

import pytest

from fineduck import FineduckError
from tests.fineduck.stages.mix.support import contents, documents, encoded, mix
from tests.support import articles, cli, write_jsonl

QUOTED = " ".join(articles("fra_Latn")[0].split()[10:40])
TEXTS = [
    f"Elle dit : {QUOTED}",
    "Habari za asubuhi, rafiki zangu wote wa Tanzania.",
    "Une phrase à part.",
]


def trained_on(folder):
    return {" ".join(row["text"].split()) for row in documents(folder)}


def test_mixes_share_the_given_validation_part_and_train_on_nothing_that_overlaps_it(
    built_copy, tmp_path, capsys
):
    first = write_jsonl(tmp_path / "a.jsonl", [{"text": TEXTS[0], "lang": "fr", "id": "one"}])
    (second := tmp_path / "b.txt").write_text("\n".join([*TEXTS[1:], TEXTS[2]]))
    choices = {"languages": ["fr"], "max_epochs": 20}
    plain = mix(built_copy, 9000, output=tmp_path / "plain", validation_tokens=0, **choices)
    assert any(QUOTED in text for text in trained_on(plain.location))

    choices["subword_tokenizer"] = tmp_path / "plain/tokenizer.json"
    held = mix(built_copy, 9000, output=tmp_path / "held", held_out=[first, second], **choices)
    rows = documents(held.location, "validation")
    assert [(row["text"], row["language"]) for row in rows][:2] == [
        (TEXTS[0], "fra_Latn"),
        (TEXTS[1], "swh_Latn"),
    ]
    assert [row["ids"] for row in rows] == encoded(held.location, TEXTS) and rows[0]["id"] == "one"
    assert not any(QUOTED in text for text in trained_on(held.location))
    assert sum(len(row["ids"]) for row in documents(held.location)) in {8999, 9000}
    assert json.loads((tmp_path / "held/mix.json").read_text())["held_out"] == {
        "names": ["a", "b"],
        "documents": 3,
        "tokens": sum(len(row["ids"]) for row in rows),
        "bytes": len("".join(TEXTS).encode()),
    }

    result = cli(
        *("mix", "-w", built_copy.folder, "--tokens", "2k", "--language", "ru", "--workers", 1),
        *("--held-out", second, "--held-out", first, "--output", tmp_path / "other"),
        *("--subword-tokenizer", choices["subword_tokenizer"]),
    )
    assert "overlap the held-out text" in capsys.readouterr().err
    assert "Validation: a, b, with 3 documents" in result.stdout
    shards = [contents(tmp_path / name / "megatron/validation") for name in ("held", "other")]
    assert shards[0] == shards[1]

    write_jsonl(first, [{"text": "Autre chose."}])
    again = mix(built_copy, 9000, output=tmp_path / "held", held_out=[first], **choices)
    assert [row["text"] for row in documents(again.location, "validation")] == ["Autre chose."]
    assert any(QUOTED in text for text in trained_on(again.location))


def test_a_tokenizer_that_is_trained_does_not_learn_the_held_out_text(built_copy, tmp_path):
    path = write_jsonl(tmp_path / "french.jsonl", [{"text": text} for text in articles("fra_Latn")])
    tokens = [
        sum(
            map(
                len,
                encoded(
                    mix(built_copy, 2000, output=tmp_path / str(at), held_out=given).location,
                    articles("fra_Latn"),
                ),
            )
        )
        for at, given in enumerate([[], [path]])
    ]
    assert tokens[1] > tokens[0]


def test_bad_held_out_options_are_named(built, tmp_path):
    with pytest.raises(FineduckError, match="leave out --validation-tokens"):
        mix(built, 2000, held_out=[tmp_path], validation_tokens=100)
    with pytest.raises(FineduckError, match=r"nowhere\.txt"):
        mix(built, 2000, held_out=[tmp_path / "nowhere.txt"])
