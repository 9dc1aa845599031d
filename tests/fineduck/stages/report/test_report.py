"""The report's data and its command. `acceptance/browser/` looks at it in a browser."""

import math
import shutil
from collections import Counter

import pytest

from fineduck import Corpus
from fineduck.stages.report import data
from fineduck.store.workspace import Workspace
from tests import pages
from tests.support import cli, error_of, rows, warc_record


@pytest.fixture(scope="module")
def awkward(once):
    return Corpus(once("awkward", pages.fill_awkward))


@pytest.fixture(scope="module")
def shown(built, tmp_path_factory):
    return pages.sections(built.report(tmp_path_factory.mktemp("report") / "demo.html"))


@pytest.fixture(scope="module")
def shown_awkward(awkward):
    return pages.sections(awkward.folder / "report.html")


def documents_of(corpus, language):
    query = "select * replace (doc_key::varchar as doc_key) from verdicts join signals using (doc_key, id, language)"
    return [row for row in corpus.arrow(query).to_pylist() if row["language"] == language]


def binned(histogram, values):
    scaled = [math.log10(1 + value) if histogram["is_log"] else value for value in values]
    places = [math.floor((value - histogram["origin"]) / histogram["width"]) for value in scaled]
    return Counter(str(min(max(place, 0), histogram["bins"] - 1)) for place in places)


def test_the_overview_accounts_for_every_document(built, shown):
    overview = shown["overview"]
    reasons = Counter(reason for (reason,) in rows(built, "select filter_reason from verdicts"))
    (totals,) = overview["totals"]
    assert (totals["extracted_documents"], totals["documents"]) == (
        reasons.total(),
        reasons.pop(None),
    )
    assert totals["skipped_records"] == 10
    assert {row["step"]: row["removed"] for row in overview["reasons"] if row["removed"]} == reasons
    english = [
        (row["stage"], row["documents"])
        for row in overview["funnels"]
        if row["recipe"] == "fineweb"
    ]
    assert english == rows(
        built,
        "select stage, documents from funnel where language = 'eng_Latn' order by stage_order",
    )


@pytest.mark.parametrize("language", ["eng_Latn", "tha_Thai"])
def test_histograms_count_each_document_once_on_its_side(built, shown, language):
    documents, own = documents_of(built, language), shown[language]
    assert {row["metric"] for row in own["histograms"]} == {
        rule["metric"]
        for rule in own["steps"]
        if any(row[rule["metric"]] is not None for row in documents)
    }
    for histogram in own["histograms"]:
        metric = histogram["metric"]
        left_out = (
            {"blocked_url"}
            if metric == "language_score"
            else {"blocked_url", "language_score", "duplicate"}
        )
        values = [
            row[metric]
            for row in documents
            if row["filter_reason"] not in left_out and row[metric] is not None
        ]
        cuts = [
            rule
            for rule in own["steps"]
            if rule["metric"] == metric and rule["threshold"] is not None
        ]
        failing = [
            value
            for value in values
            if any(
                value < cut["threshold"]
                if cut["direction"] == "below"
                else value > cut["threshold"]
                for cut in cuts
            )
        ]
        assert (histogram["failing"] or {}) == binned(histogram, failing), metric
        assert (histogram["passing"] or {}) == binned(histogram, values) - binned(
            histogram, failing
        ), metric
        assert histogram["bins"] <= 25


def test_a_reference_is_binned_beside_the_crawl(awkward, shown_awkward):
    lengths = [
        count for (count,) in rows(awkward, "select content_words from workspace.reference_signals")
    ]
    (histogram,) = [
        row for row in shown_awkward["swh_Latn"]["histograms"] if row["metric"] == "content_words"
    ]
    assert len(lengths) == 4
    assert histogram["reference"] == binned(histogram, lengths)
    assert not any(row["reference"] for row in shown_awkward["arb_Arab"]["histograms"])


@pytest.mark.parametrize("language", ["fra_Latn", "swh_Latn", "eng_Latn"])
def test_examples_are_the_nearest_on_their_side(built, shown, language):
    documents = {row["doc_key"]: row for row in documents_of(built, language)}
    rules = {rule["step"]: rule for rule in shown[language]["steps"]}
    examples = [row for row in shown[language]["examples"] if row["kind"] != "cluster"]
    assert {row["step"] for row in examples} == {
        name for name, rule in rules.items() if rule["removed"]
    }
    for example in examples:
        rule = rules[example["step"]]
        side = {
            key: row[rule["metric"]]
            for key, row in documents.items()
            if row["filter_reason"] not in {"blocked_url", "duplicate"}
            and (row["kept"] if example["kind"] == "kept" else rule["step"] in row["failed_rules"])
        }
        assert example["value"] == side[example["doc_key"]]
        assert example["value"] == min(side.values(), key=lambda at: abs(at - rule["threshold"]))


def test_the_failing_bars_are_accounted_for(shown):
    tolls = Counter()
    for language in set(shown) - {"overview"}:
        own = shown[language]
        for histogram in own.get("histograms", []):
            rules = [rule for rule in own["steps"] if rule["metric"] == histogram["metric"]]
            toll = Counter()
            for rule in rules:
                toll.update({key: rule[key] for key in ("removed", "removed_otherwise", "spared")})
            assert sum((histogram["failing"] or {}).values()) == toll.total()
            tolls += toll
        removed = sum(row["removed"] for row in own["removals"])
        assert removed == own["funnel"][0]["documents"] - own["funnel"][-2]["documents"]
    assert set(tolls) == {"removed", "removed_otherwise"}


@pytest.mark.parametrize(
    ("language", "rule"),
    [
        ("swh_Latn", "gopher_short_doc"),
        ("swh_Latn", "promotion"),
        ("arb_Arab", "top_2_gram"),
        ("fra_Latn", "edu_top_share"),
    ],
)
def test_estimates_agree_with_what_if(awkward, shown_awkward, language, rule):
    (row,) = [row for row in shown_awkward[language]["estimates"] if row["step"] == rule]
    # One value for each outcome.
    values = {row["gain_when_off"]: "off"} | dict(
        zip(row["gains"] or [], row["stops"] or [], strict=True)
    )
    assert set(values) != {0}
    for gain in {min(values), sorted(values)[len(values) // 2], max(values)}:
        (totals,) = awkward.what_if(
            {rule: values[gain]}, languages=[language], examples=0
        ).languages
        assert totals.documents_after - totals.documents_before == gain, values[gain]


def test_clusters_and_weights_are_those_of_the_verdicts(built, shown):
    own = shown["swh_Latn"]
    clusters = [
        (row["value"], row["weight"], row["url"].split("/")[2])
        for row in own["examples"]
        if row["kind"] == "cluster"
    ]
    weights = dict(
        rows(
            built,
            "select minhash_cluster_size, weight from verdicts where language = 'swh_Latn' and kept",
        )
    )
    assert clusters == [(3, weights[3], "journal.example"), (2, weights[2], "journal.example")]
    assert {row["min_cluster_size"]: row["weight"] for row in own["pools"]} == {1: 1, 2: weights[2]}


def test_no_address_and_no_blocked_page_is_in_the_file(awkward, shown_awkward):
    html = (awkward.folder / "report.html").read_text("utf-8")
    assert [
        each for each in [*pages.ADDRESSES, "amina.", pages.BLOCKED, "porn.example"] if each in html
    ] == []
    own = shown_awkward["swh_Latn"]
    assert "192.0.2.1" in [row["shown_host"] for row in own["domains"]]
    (cluster,) = [row for row in own["examples"] if row["kind"] == "cluster"]
    assert "Andika email@example.com au seva 192.0.2.1." in cluster["excerpt"]
    assert cluster["url"].endswith("?to=email@example.com&<script>")
    (short,) = [
        row
        for row in own["examples"]
        if (row["step"], row["kind"]) == ("gopher_short_doc", "removed")
    ]
    assert short["is_cut"]
    assert short["url"].endswith("…")
    assert " email@" in short["excerpt"]


def test_bible_and_wikipedia_shares_are_of_kept_pages_with_a_url(shown_awkward):
    (totals,) = shown_awkward["overview"]["totals"]
    assert (totals["bible_share"], totals["wikipedia_share"]) == pytest.approx((4 / 7, 1 / 7))


def test_an_own_rule_has_a_stage_and_an_example(shown_awkward):
    own = shown_awkward["swh_Latn"]
    assert "promotion" in [row["stage"] for row in own["funnel"]]
    assert [(row["kind"], row["url"]) for row in own["examples"] if row["step"] == "promotion"] == [
        ("removed", "https://a.example/promo")
    ]


def test_a_top_share_is_drawn_on_the_scores(shown_awkward):
    own = shown_awkward["fra_Latn"]
    (rule,) = [rule for rule in own["steps"] if rule["step"] == "edu_top_share"]
    assert (rule["metric"], rule["threshold"], rule["top_share"], rule["removed"]) == (
        "score",
        3.25,
        0.5,
        2,
    )
    (histogram,) = [row for row in own["histograms"] if row["metric"] == "score"]
    assert histogram["failing"] == binned(histogram, [1.25, 2.25])
    assert {row["kind"]: row["value"] for row in own["examples"]} == {"kept": 3.25, "removed": 2.25}
    (whole,) = [row for row in own["estimates"] if row["step"] == "edu_int_score"]
    assert set(whole["stops"]) <= set(range(6))


def test_a_large_language_is_sampled_but_counted_whole(built, shown, tmp_path, monkeypatch):
    monkeypatch.setattr(data, "SAMPLE_SIZE", 3)
    sampled = pages.sections(built.report(tmp_path / "report.html"))
    (scores,) = [
        row for row in sampled["fra_Latn"]["histograms"] if row["metric"] == "language_score"
    ]
    assert sum(scores["passing"].values()) == 3
    assert sampled["overview"] == shown["overview"]
    assert sampled["fra_Latn"]["steps"] == shown["fra_Latn"]["steps"]
    estimates = [
        row for own in sampled.values() for row in own.get("estimates", []) if row["stops"]
    ]
    assert {row["sampled_documents"] for row in estimates} == {3}
    # Each sampled document stands for a third of the ten that are not blocked.
    french = {gain for row in sampled["fra_Latn"]["estimates"] for gain in row["gains"] or []}
    assert {0} < french <= {0, -3, -7, -10}


def test_the_command_gives_the_same_file_while_a_writer_holds_the_lock(built_copy, tmp_path):
    first = built_copy.report(tmp_path / "first.html")
    with Workspace(built_copy.folder).lock():
        result = cli("report", "-w", built_copy.folder)
    path = built_copy.folder / "report.html"
    assert (result.stdout, result.stderr) == (f"Report: {path}\n", "")
    assert path.read_bytes() == first.read_bytes()


def test_outdated_tables_are_named_on_stderr_and_in_the_page(built_copy):
    with (built_copy.folder / "fineduck.toml").open("a") as file:
        file.write("[languages.swh_Latn.thresholds]\nlist_ratio = 0.01\n")
    assert "swh_Latn are missing or older" in cli("report", "-w", built_copy.folder).stderr
    assert '"outdated":["swh_Latn"]' in (built_copy.folder / "report.html").read_text("utf-8")


def test_bad_places_and_missing_tables_get_one_line(built_copy, tmp_path):
    folder = built_copy.folder
    assert "is no workspace" in error_of(cli("report", "-w", tmp_path / "nothing"))
    assert "is a directory" in error_of(cli("report", "-w", folder, "--output", tmp_path))
    assert "fineduck.toml" in error_of(
        cli("report", "-w", folder, "--output", folder / "fineduck.toml" / "r.html")
    )
    for command in ("report", "docs"):
        assert ".html" in error_of(cli(command, "-w", folder, "--output", folder / "fineduck.toml"))
    shutil.rmtree(folder / "tables")
    assert "Run `fineduck build`" in error_of(cli("report", "-w", folder))


def test_a_run_ends_with_the_report_even_of_an_empty_crawl(tmp_path):
    crawl = tmp_path / "crawl.warc.gz"
    crawl.write_bytes(warc_record("https://a.example/", "Gone", status="404 Not Found"))
    result = cli("run", crawl, "-w", tmp_path / "w", "--workers", 1)
    assert result.stdout.endswith(f"Report: {tmp_path / 'w' / 'report.html'}\n")
    with (
        pages.chromium() as browser,
        pages.visiting(browser, (tmp_path / "w" / "report.html").as_uri()) as page,
    ):
        assert pages.drawn(page, "overview") == []
        assert "0 documents in 0 languages. The inputs held 1 more record" in page.inner_text(
            "main"
        )
