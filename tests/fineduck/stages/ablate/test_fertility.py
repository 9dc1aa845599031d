import json

import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from fineduck.udfs.tokenizers import subwords
from tests.fineduck.stages.ablate.support import HELD_OUT
from tests.support import cli, error_of, rows


def test_a_token_per_character_gives_the_words_lengths(referenced, tmp_path):
    letters = sorted(set(HELD_OUT) - {"e"})
    vocabulary = {token: at for at, token in enumerate(["<unk>", *letters])}
    tokenizer = Tokenizer(models.BPE(vocabulary, [], unk_token="<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    result = cli(
        "fertility", "-w", referenced.folder, "--subword-tokenizer", tmp_path, "--format", "json"
    )
    ((words,),) = rows(referenced, "select words(?, 'fra_Latn')", HELD_OUT)
    characters = sum(map(len, words))
    (found,) = json.loads(result.stdout)
    assert found == pytest.approx(
        {
            "language": "fra_Latn",
            "subword_tokenizer": str(tmp_path),
            "words": len(words),
            "fertility": characters / len(words),
            "continued_share": sum(len(word) > 1 for word in words) / len(words),
            "unknown_share": HELD_OUT.count("e") / characters,
        },
        abs=1e-4,
    )


def test_a_character_cut_into_bytes_is_a_continued_word():
    as_bytes, text = subwords.trained([], 257), "a 水 b"
    spans = subwords.word_spans(text, text.split())
    assert subwords.cuts(as_bytes, None, [text], [spans]) == subwords.Cuts(3, 7, 1, 0)


def test_a_language_without_a_reference_is_an_error(referenced):
    result = cli(
        "fertility", "-w", referenced.folder, "--subword-tokenizer", "x", "--language", "th"
    )
    assert "no reference in tha_Thai" in error_of(result)
