"""Derived thresholds, stopwords and wordlists against FineWeb2's, and against labels."""

import shutil

import polars as pl
import pytest

from benchmarks.data import NINE
from fineduck import Corpus
from fineduck.sources import published as published_values
from tests.support import ROOT, rows

pytestmark = pytest.mark.figures

UNCUT = [
    "daniel",
    "fineweb_c_danish",
    "hplt1_chinese",
    "masakhanews",
    "tq_is",
    "turku_core",
    "turku_lines",
    "turku_paragraphs",
]
THIRTEEN = [*NINE, "deu_Latn", "fin_Latn", "ind_Latn", "spa_Latn"]
PASSES = """select doc_key, id, language, list_has_all(['precision'], failed_rules) as passes
    from verdicts"""
REPETITION = """select language, rule, threshold from thresholds
    where regexp_matches(rule, '^(top_|duplicated_|dup_line_frac)')"""


def show(*frames):
    with pl.Config(tbl_rows=50, tbl_formatting="ASCII_MARKDOWN", float_precision=3):
        print("", *frames, sep="\n")


@pytest.fixture(scope="module")
def web(shared, published, full_size, once):
    """The web documents, built with nothing given and with the published values."""

    def fill(folder):
        folder.mkdir()
        documents = pl.concat(
            pl.read_parquet(shared / "web" / f"{name}.parquet", columns=["id", "text", "language"])
            for name in UNCUT
        ).filter(pl.col("language") != "eng_Latn")
        if not full_size:
            place = pl.int_range(pl.len()).over("language")
            few = pl.col("language").is_in([*THIRTEEN, "pol_Latn"]) & (place < 60)
            documents = documents.filter(few | (pl.col("language") == "isl_Latn"))
        documents.write_parquet(folder / "web.parquet")
        derived = Corpus(folder / "derived", workers=1)
        derived.ingest(folder / "web.parquet", settings={"lid": "input"})
        derived.build()
        given = Corpus(shutil.copytree(derived.folder, folder / "given"), workers=1)
        given.build(settings={"published": str(published)})

    folder = once("adapted-web", fill)
    return Corpus(folder / "derived"), Corpus(folder / "given")


def test_derived_verdicts_agree_with_the_published(web):
    derived, given = web
    agreement = (
        derived.polars(PASSES)
        .join(given.polars(PASSES), on="doc_key")
        .group_by("language")
        .agg(pl.len(), agreement=(pl.col("passes") == pl.col("passes_right")).mean())
    )
    ratio = pl.col("threshold") / pl.col("threshold_right")
    both = (
        derived.polars(REPETITION)
        .join(given.polars(REPETITION), on=["language", "rule"])
        .join(pl.read_csv(ROOT / "seeds/rules.csv"), on="rule")
    )
    factors = both.group_by("language").agg(factor=pl.max_horizontal(ratio, 1 / ratio).max())
    table = agreement.join(factors, on="language").sort("language")
    show(table, table.select(pl.len(), pl.col("agreement").median()))

    assert len(table) >= 10
    assert table["agreement"].median() >= 0.85
    # A factor of 2 is missed where a published value is far from the English one, which a small
    # sample cannot suggest (docs/evaluation.md). No threshold strays that far from between the two.
    ends = ("threshold_right", "english_threshold")
    is_between = pl.col("threshold").is_between(
        pl.min_horizontal(ends) / 2, pl.max_horizontal(ends) * 2
    )
    assert both.filter(~is_between).is_empty() and len(both) == 10 * len(table)
    assert (table["factor"] <= 2).mean() >= 0.8


def test_derived_thresholds_tell_good_icelandic_from_bad(web, shared):
    labels = pl.read_parquet(shared / "web" / "tq_is.parquet", columns=["id", "high_quality"])
    is_right = pl.col("passes") == pl.col("high_quality").cast(pl.Boolean)
    derived, given = (
        corpus.polars(PASSES + " where language = 'isl_Latn'")
        .join(labels, on="id")
        .group_by("high_quality")
        .agg(recall=is_right.mean())["recall"]
        .mean()
        for corpus in web
    )
    print(f"\nbalanced accuracy: derived {derived:.3f}, published {given:.3f}")
    assert derived >= 0.85


def test_stopwords_resemble_the_published(shared, published, tmp_path):
    articles = pl.read_parquet(shared / "reference" / "wikipedia.parquet")
    articles.filter(pl.col("language").is_in(THIRTEEN)).write_parquet(tmp_path / "wiki.parquet")
    corpus = Corpus(tmp_path / "workspace", workers=1)
    corpus.ingest(references=[tmp_path / "wiki.parquet"], settings={"lid": "input"})
    corpus.build()

    ours = dict(rows(corpus, "select language, list(word) from stopwords group by 1"))
    jaccard = {
        language: len({*theirs} & {*ours[language]}) / len({*theirs, *ours[language]})
        for language, _, theirs in published_values.configs(published, THIRTEEN)
    }
    mean = sum(jaccard.values()) / len(THIRTEEN)
    print(f"\nmean Jaccard {mean:.3f}", {key: round(value, 2) for key, value in jaccard.items()})
    assert mean >= 0.7


def test_the_precision_filter_parts_close_relatives(shared, tmp_path):
    """Each small language's 100 documents are mixed with all of its large relative's."""
    pairs = {
        "glg_Latn": "por_Latn",
        "afr_Latn": "nld_Latn",
        "slk_Latn": "ces_Latn",
        "mkd_Cyrl": "bul_Cyrl",
        "nno_Latn": "nob_Latn",
    }
    web = pl.concat(
        pl.read_parquet(path, columns=["text", "language"])
        for path in sorted(shared.glob("web/hplt2_*"))
    ).unique("text", keep="first", maintain_order=True)
    sentences = pl.read_parquet(
        shared / "reference" / "sentences.parquet", columns=["text", "language"]
    )
    udhr = pl.read_parquet(shared / "reference" / "udhr.parquet", columns=["text", "language"])
    references = pl.concat([sentences, udhr])
    references.filter(pl.col("language").is_in([*pairs, *pairs.values()])).write_parquet(
        tmp_path / "clean.parquet"
    )
    pl.concat(
        web.filter(pl.col("language") == source)
        .head(100 if source == small else 300)
        .with_columns(language=pl.lit(small), id=pl.lit(str(source == small)))
        for small, large in pairs.items()
        for source in (small, large)
    ).write_parquet(tmp_path / "mixed.parquet")
    corpus = Corpus(tmp_path / "workspace", workers=1)
    corpus.ingest(
        tmp_path / "mixed.parquet",
        references=[tmp_path / "clean.parquet"],
        settings={"lid": "input"},
    )
    corpus.build()

    table = corpus.polars(
        """select language, avg(is_true) as before, avg(is_true) filter (passes) as after,
            avg(passes::int) filter (is_true = 1) as recall
        from (select language, (id = 'True')::int as is_true, 'precision' not in failed_rules as passes from verdicts)
        group by language order by language"""
    )
    show(table, corpus.polars("select * exclude (source) from contamination where sample_size > 0"))
    show(corpus.polars("select language, words, shared_top_words, status from reference_corpora"))
    assert len(table) == len(pairs)
    assert table["recall"].min() >= 0.9
    assert (table["after"] > table["before"]).all()
