"""A few lost letters cost their sentences, and many cost the text."""

import json

import pytest

from fineduck.stages.ingest.extract_batch import Plan, extract_batch
from fineduck.udfs.edits.garbled import without_garbled
from tests.extract import makers
from tests.extract.support import records, results, saved
from tests.support import articles, page, warc_record

GOOD = [
    f"Barge {number} left the quay at dawn. Its crew counted every sack twice."
    for number in range(30)
]
UTF8 = {"Content-Type": "text/html; charset=utf-8"}


def with_line(line, at=12):
    return "\n".join([*GOOD[:at], line, *GOOD[at:]])


DAMAGED = with_line("The tide was low. We don\ufffdt sail on such days. Nobody minded it.")
CLEAN = with_line("The tide was low. Nobody minded it.")
FILES = {
    "a.jsonl": json.dumps({"text": DAMAGED}),
    "a.csv": f'text\n"{DAMAGED}"\n',
    "a.txt": DAMAGED,
    "a.html": page(DAMAGED),
    "a.epub": makers.zipped(makers.epub_files([makers.chapter(DAMAGED)])),
}


@pytest.mark.parametrize("name", FILES)
def test_one_lost_letter_costs_its_sentence(tmp_path, name):
    assert results(saved(tmp_path / name, FILES[name])) == [CLEAN]


@pytest.mark.parametrize("extractor", ["trafilatura", "resiliparse", "builtin"])
def test_one_invalid_byte_in_a_page_costs_its_sentence(tmp_path, extractor):
    body = page(DAMAGED).encode().replace("\ufffd".encode(), b"\x92")
    path = saved(tmp_path / "a.warc.gz", warc_record("https://example.org/", body, headers=UTF8))
    (outcome,) = extract_batch(Plan(extractor), records(path))
    assert outcome.text.split() == CLEAN.split()


@pytest.mark.parametrize(
    ("language", "line", "rest"),
    [
        (
            "cmn_Hani",
            "今天很冷。我们不\ufffd出门，也不做饭。明天再说吧。",
            "今天很冷。明天再说吧。",
        ),
        ("tha_Thai", "วันนี้ฝนตก เราไม่ออก\ufffdปข้างนอก พรุ่งนี้ค่อยว่ากัน", "วันนี้ฝนตก พรุ่งนี้ค่อยว่ากัน"),
        ("hin_Deva", "आज ठंड है। हम बा\ufffdर नहीं जाते। कल देखेंगे।", "आज ठंड है। कल देखेंगे।"),
        ("fra_Latn", "Il pleut. Il va \ufffd Paris. Tant pis.", "Il pleut. Tant pis."),
        ("fra_Latn", "Il pleut. Ïðèâåò, dit-il. Tant pis.", "Il pleut. Tant pis."),
        ("fra_Latn", "\ufffd Du pain, et c'est tout ! \ufffd\ufffd", "Du pain, et c'est tout !"),
        ("fra_Latn", "C'est trèèèèès bon.", "C'est trèèèèès bon."),
    ],
)
def test_any_script_keeps_the_sentences_around(language, line, rest):
    before, after = articles(language)[:2]
    assert without_garbled(f"{before}\n{line}\n{after}") == f"{before}\n{rest}\n{after}"


def test_a_paragraph_that_goes_leaves_no_gap():
    assert without_garbled("\n\n".join(["A caf\ufffd.", *GOOD[:9], "Na\ufffdve.", *GOOD[9:]])) == (
        "\n\n".join(GOOD)
    )


def test_a_text_of_one_sentence_loses_the_word_alone():
    sentence = "We stopped at a small {}by the harbour, where the boats come in"
    assert without_garbled(sentence.format("caf\ufffd ")) == sentence.format("")


@pytest.mark.parametrize("language", ["fra_Latn", "tur_Latn", "rus_Cyrl", "cmn_Hani"])
def test_a_text_that_lost_all_its_accents_or_letters_is_skipped(tmp_path, language):
    for text in articles(language):
        lost = "".join(each if each.isascii() else "\ufffd" for each in text)
        assert results(saved(tmp_path / "a.txt", lost)) == ["<garbled_text>"]


def test_a_glyph_without_a_character_costs_its_sentence_in_a_pdf(tmp_path):
    content = makers.typeset(DAMAGED.replace("\ufffd", "~").split("\n"), pageCompression=0)
    assert content.count(b"don~t") == 1
    (text,) = results(saved(tmp_path / "a.pdf", content.replace(b"don~t", b"don\x01t")))
    assert text.split() == CLEAN.split()
