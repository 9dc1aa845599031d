import shutil

import pytest

from fineduck import Corpus, FineduckError
from fineduck.config import checks
from fineduck.config.conditions import normalized
from tests.support import cli, error_of, rows

RULES = {
    "journal": "host = 'journal.example' and language = 'fra_Latn'  -- not wanted",
    "odd_text": "url like '%{{ 1 / 0 }}''{% raw %}%' or regexp_matches(url, '\\d{9}') or null",
}


@pytest.fixture(scope="module")
def ruled(built, once):
    def fill(folder):
        shutil.copytree(built.folder, folder)
        Corpus(folder, workers=1).build(settings={"remove_where": RULES})

    return Corpus(once("user_rules", fill))


def test_a_rule_removes_just_what_its_condition_names(built, ruled):
    kept = "select url from verdicts join signals using (doc_key) where kept"
    before, after = ({url for (url,) in rows(each, kept)} for each in (built, ruled))
    gone = before - after
    assert [url.startswith("https://mirror.example/fra/") for url in after - before] == [True, True]
    assert len(gone) == 4
    assert all(url.startswith("https://journal.example/fra/") for url in gone)
    query = """select url, filter_reason, failed_rules from verdicts join signals using (doc_key)
        where 'journal' in failed_rules"""
    assert sorted(rows(ruled, query)) == [(url, "journal", ["journal"]) for url in sorted(gone)]


def test_each_rule_is_a_stage_of_the_funnel(ruled):
    query = "select stage, documents from funnel where language = 'fra_Latn' order by stage_order"
    stages = rows(ruled, query)
    at = stages.index(("precision", 6))
    assert stages[at + 1 : at + 3] == [("journal", 2), ("odd_text", 2)]


def test_explain_report_and_lineage_show_the_rule(ruled, tmp_path):
    ((key,),) = rows(
        ruled, "select min(doc_key)::varchar from verdicts where filter_reason = 'journal'"
    )
    lines = [
        " ".join(line.split())
        for line in cli("explain", "-w", ruled.folder, key).stdout.splitlines()
    ]
    condition = "host = 'journal.example' and language = 'fra_Latn'"
    assert lines[0] == f"Removed by journal: {condition}"
    assert f"journal REMOVED your rule: {condition}" in lines
    assert any(line.startswith("odd_text passes") for line in lines)
    assert "workspace.signals.url" in ruled.lineage("int_rule_failures.failed_rules")[0].inputs


def test_what_if_turns_a_rule_off_or_rewrites_it(ruled):
    (totals,) = ruled.what_if({"journal": "off"}, languages=["fr"]).languages
    assert (totals.documents_gained, totals.documents_lost) == (4, 2)
    moves = ruled.what_if(remove_where={"journal": "language = 'rus_Cyrl'"}).moves
    # Two French copies are duplicates again.
    assert [(move.change, move.documents) for move in moves] == [
        ("gained", 4),
        ("lost", 4),
        ("lost", 2),
    ]
    with pytest.raises(FineduckError, match="holds for every language"):
        ruled.what_if(remove_where={"journal": "words < 5"}, languages=["fr"])


def test_a_bad_rule_in_the_file_is_named_before_any_work(built_copy):
    with (built_copy.folder / "fineduck.toml").open("a") as file:
        file.write('\n[remove_where]\nshort = "wrds < 100"\n')
    result = cli("build", "-w", built_copy.folder)
    assert (
        "fineduck.toml: remove_where.short: unknown column wrds. Did you mean 'words'?"
        in error_of(result)
    )
    assert "Building" not in result.stderr


@pytest.mark.parametrize(
    "condition",
    [
        "words / lines < 3.5e0 or WORDS between 1 and 2",
        "regexp_matches(url, '/tag/\\d+;--') and id <> 'it''s'",
        "host in ('a.org', 'b.org') and not url.contains('?')",
        "dayofweek(date) = 1 and date < date '2020-01-01' - interval 3 days",
        "len(list_filter(string_split(url, '/'), lambda part: part = 'tag')) > 0",
    ],
)
def test_a_sound_condition_keeps_the_users_words(condition):
    written = f"/* why */ {condition};\n-- more"
    assert normalized(written, checks.signal_columns(), "rule") == condition


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("", "one condition"),
        ("words <", "not valid SQL"),
        ("words < 1) or (true", "not valid SQL"),
        ("words < 1; select 1", "one condition"),
        ("select true", "one condition"),
        ("url in (select url from 'list.csv')", "no query, file or aggregate"),
        ("words < avg(words) over ()", "no query, file or aggregate"),
        ("#1 is null", "no query, file or aggregate"),
        ("entropy(words) > 1", "aggregates"),
        ("length(read_text('list.csv')) > 0", "table function"),
        ("words", "not true or false"),
        ("text like '%casino%'", "not its text"),
        ('host = "a.org"', "single quotes"),
        ("random() < 0.5", "differ between runs"),
        ("date < now()", "differ between runs"),
        ("date < current_date", "differ between runs"),
        ("date < ago(interval 1 year)", "differ between runs"),
        ("getenv('HOME') = url", "differ between runs"),
        ("regexp_matches(url, '(')", "missing \\)"),
        ("date < '01/02/2020'", "timestamp"),
    ],
)
def test_an_unsound_condition_is_refused(condition, expected):
    with pytest.raises(FineduckError, match=expected):
        normalized(condition, checks.signal_columns(), "rule")
