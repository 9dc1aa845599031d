import html
import re

import pytest
from huggingface_hub import DatasetCard, DatasetCardData
from tokenizers import Tokenizer, pre_tokenizers

from fineduck import FineduckError
from fineduck.base import code
from fineduck.cli import changes
from fineduck.stages.export.card.header import size_category
from fineduck.stages.export.card.licences import HUB_NAMES, licence_of
from tests.extract.support import exported, saved
from tests.fineduck.stages.export.support import (
    card_of,
    data_files,
    rendered,
    save_tokenizer,
    section,
    table,
)
from tests.support import cli, error_of, rows

TITLE = 'no: "1e3" <script>x</script> *é* _a_ [b](c) &amp; {{ d }} ~~e~~ #'
AUTHOR = "![x](y) `Lab`\n---\nlicense: mit"


def export(corpus, *options):
    return cli("export", "-w", corpus.folder, "--workers", 1, *options)


def test_the_settings_reach_the_hubs_reader_as_text_and_rewrite_no_data(built_copy):
    before = data_files(built_copy)
    saved(built_copy.folder / "about.md", "\ufeff## Purpose\r\n\r\nFor *{research}*.\r\n")
    built_copy.export(settings={"card": {"text": "about.md"}})
    result = export(
        built_copy,
        *("--title", TITLE, "--licence", "CC BY-SA 4.0", "--author", AUTHOR, "--author", "Zoë"),
        *("--contact", "Legal <take_down@example.org>"),
    )
    assert result.exit_code == 0 and "The card has no" not in result.stderr
    assert data_files(built_copy) == before and built_copy.check() == []

    card = DatasetCard.load(built_copy.folder / "corpus/README.md")
    assert isinstance(card.data, DatasetCardData)
    assert (card.data.pretty_name, card.data.license) == (TITLE, "cc-by-sa-4.0")
    assert card.data.size_categories == ["n<1K"] and "fra" in card.data.language
    assert all(re.fullmatch("[a-z]{3}", code) for code in card.data.language)
    page = rendered(card.text)
    title, authors = re.match(r"<h1>([^<]*)</h1>\n<p>Made by ([^<]*)\.</p>", page).groups()
    assert html.unescape(title) == TITLE
    assert html.unescape(authors) == f"{' '.join(AUTHOR.split())} and Zoë"
    assert '<a href="mailto:take_down@example.org">' in page
    assert "<h2>Purpose</h2>\n<p>For <em>{research}</em>.</p>" in page

    result = export(
        built_copy, "--licence", "Our Terms 1.0=https://example.org/t", "--contact", "none"
    )
    assert "The card has no takedown contact. To publish, export with --contact" in result.stderr
    data = DatasetCard(card_of(built_copy)).data
    assert (data.license, data.license_name, data.license_link) == (
        "other",
        "our-terms-1.0",
        "https://example.org/t",
    )


@pytest.mark.parametrize(
    ("spelled", "name"),
    [
        ("CC BY 4.0", "cc-by-4.0"),
        ("cc_by_nc_sa_3.0", "cc-by-nc-sa-3.0"),
        ("Creative Commons Attribution-ShareAlike 4.0 International", "cc-by-sa-4.0"),
        ("https://creativecommons.org/licenses/by-nc-nd/4.0/deed.fr", "cc-by-nc-nd-4.0"),
        ("https://creativecommons.org/publicdomain/zero/1.0/", "cc0-1.0"),
        ("CC0", "cc0-1.0"),
        ("ODC-By v1.0", "odc-by"),
        ("Open Data Commons Attribution License", "odc-by"),
        ("ODbL", "odbl"),
        ("Apache License, Version 2.0", "apache-2.0"),
        ("GPLv3", "gpl-3.0"),
        ("GPL-3.0-only", "gpl-3.0"),
        ("GNU LGPL v2.1", "lgpl-2.1"),
        ("Open Database License", "odbl"),
        (" MIT License", "mit"),
        ("European Union Public Licence v1.2", "eupl-1.2"),
        ("OpenMDW-1.0", "openmdw-1.0"),
        ("OpenRAIL++", "openrail++"),
    ],
)
def test_a_licence_is_known_by_its_usual_spellings(spelled, name):
    assert licence_of(spelled) == (name, None)


def test_no_licence_is_taken_for_another():
    assert [licence_of(name.upper()).name for name in HUB_NAMES] == HUB_NAMES
    for spelled in (
        *("cc-by-sa-2.5", "GPL-3.0-or-later", "other", "-=https://example.org", "x=~/a"),
        *("CC BY 4.0 or MIT", "Apache 2.0 with Commons Clause", "CC BY 3.0 DE", "GPL v3+"),
    ):
        with pytest.raises(FineduckError, match="give its name and address"):
            licence_of(spelled)


def test_sizes_are_the_hubs_categories():
    found = [size_category(rows) for rows in (0, 999, 1000, 10**6 - 1, 10**11, 10**12)]
    assert found == ["n<1K", "n<1K", "1K<n<10K", "100K<n<1M", "100B<n<1T", "n>1T"]


def test_a_bad_setting_is_refused_before_work_and_not_remembered(built_copy, tmp_path):
    settings, card = (built_copy.folder / "fineduck.toml").read_text(), card_of(built_copy)
    for option, value, message in [
        ("--licence", "CC BY", "Did you mean 'cc-by-4.0'?"),
        ("--licence", "apahce-2.0", "Did you mean 'apache-2.0'?"),
        ("--contact", "ask Kim", "is no address"),
        ("--contact", "https://me:secret@example.org/", "is no address"),
        ("--card-text", tmp_path / "none.md", "none.md is no file"),
        ("--card-text", saved(tmp_path / "a.md", "é".encode("utf-16")), "Save it as UTF-8"),
        ("--card-text", built_copy.folder / "corpus/README.md", "starts with a YAML header"),
        ("--keep-column", "page_titel", "Did you mean 'page_title'?"),
    ]:
        result = export(built_copy, "--rehydrate", option, value)
        assert message in error_of(result) and len(result.stderr.splitlines()) == 1
    assert (built_copy.folder / "fineduck.toml").read_text() == settings
    assert card_of(built_copy) == card


def test_a_licence_written_by_hand_is_not_given_twice(built_copy):
    edited = card_of(built_copy).replace("task_categories:", "license: mit\ntask_categories:")
    saved(built_copy.folder / "corpus/README.md", edited)
    assert "The card has no takedown contact." in export(built_copy, "--title", "A").stderr
    assert "edited to give `license`" in error_of(export(built_copy, "--licence", "odc-by"))
    assert DatasetCard(card_of(built_copy)).data.license == "mit"


def test_tokens_are_totalled_plain_and_rehydrated_and_outlast_a_partial_export(
    built_copy, tmp_path
):
    words = dict(rows(built_copy, "select language, words from languages where documents > 0"))
    assert {name: row[1] for name, row in table(built_copy, "Size").items()} == words | {
        "all": sum(words.values())
    }
    assert "These are words" in section(built_copy, "Size")

    tokenizer = save_tokenizer(tmp_path / "spaces.json")
    export(built_copy, "--subword-tokenizer", tokenizer, "--rehydrate", "--removed")
    files, expected = exported(built_copy.folder / "corpus"), {}
    for name in [*words, "all"]:
        copies = [
            row
            for path, found in files.items()
            for row in found
            if "_removed" not in path and (name == "all" or name in path)
        ]
        once = {row["id"]: row for row in copies}.values()
        tokens = (sum(len(row["text"].split()) for row in each) for each in (once, copies))
        expected[name] = [len(once), *tokens]
    assert table(built_copy, "Size") == expected and expected["all"][1] < expected["all"][2]

    next(built_copy.folder.glob("corpus/data/fra_Latn/train/*")).unlink()
    assert "Exporting 1 language." in export(built_copy, "--language", "fr").stderr
    assert table(built_copy, "Size") == expected


def test_languages_in_two_formats_get_no_common_config(built_copy):
    result = export(built_copy, "--language", "fr", "--file-format", "jsonl")
    assert "Run `fineduck export` without --language" in result.stderr
    assert "config_name: all" not in card_of(built_copy)


def test_a_replaced_tokenizer_or_card_text_or_new_code_renews_the_export(
    built_copy, tmp_path, monkeypatch
):
    def counts():
        files = exported(built_copy.folder / "corpus")
        return [(row["text"], row["token_count"]) for found in files.values() for row in found]

    path, about = save_tokenizer(tmp_path / "tokenizer.json"), saved(tmp_path / "a.md", "First.")
    export(built_copy, "--subword-tokenizer", path, "--card-text", about)
    before = counts()
    finer = Tokenizer.from_file(str(path))
    finer.pre_tokenizer = pre_tokenizers.Whitespace()
    finer.save(str(path))
    export(built_copy)
    assert counts() == [(text, len(finer.encode(text))) for text, _ in before] != before

    files = data_files(built_copy)
    saved(about, "Other.")
    export(built_copy)
    assert "\nOther.\n" in card_of(built_copy) and data_files(built_copy) == files
    monkeypatch.setattr(code, "everything", lambda: "a later release")
    export(built_copy)
    assert not files.items() & data_files(built_copy).items()


@pytest.mark.parametrize("name", ["tokenizer.json", "no/such/tokenizer.json", "./folder"])
def test_a_missing_tokenizer_file_is_not_sought_on_the_hub(built_copy, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    given = {"workspace": built_copy.folder, "subword_tokenizer": name}
    with pytest.raises(FineduckError, match=re.escape(f"{tmp_path / name} does not exist")):
        built_copy.export(settings=changes.settings(given))
