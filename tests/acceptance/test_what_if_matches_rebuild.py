"""What what-if predicts is what saving and rebuilding gives, document by document, on real pages."""

from fineduck import Corpus
from tests.asking import assert_rebuild_matches

# Each is tried on top of those before it.
CHANGES = {
    "after dedup": {
        "thresholds": {"line_punct_ratio": 0.5, "gopher_below_alpha_threshold": "off"},
        "languages": ["Polish"],
    },
    "before dedup": {
        "thresholds": {"gopher_short_doc": 300, "language_score": 0.9995},
        "languages": ["en", "pl"],
    },
}
MORE_CHANGES = {
    "a rule of the user's": {
        "remove_where": {"long_words": "mean_word_length > 6 or url like '%blog%'"}
    },
    "that rule off in one language": {"thresholds": {"long_words": "off"}, "languages": ["de"]},
    "overrides dropped": {
        "thresholds": {"gopher_short_doc": "default", "language_score": "default"},
        "languages": ["en", "pl"],
    },
    "every language": {"thresholds": {"top_2_gram": 0.05, "language_score": "off"}},
    "an Edu cut without scores": {"thresholds": {"edu_int_score": 3}, "languages": ["el"]},
}


def test_prediction_equals_rebuild(shared, full_size, tmp_path):
    corpus = Corpus(tmp_path / "workspace", workers=1)
    if full_size:
        corpus.ingest(shared / "warc" / "pages-*.warc.gz")
    else:
        corpus.ingest(shared / "web" / "daniel.parquet", settings={"only_language": ["en", "pl"]})
    corpus.build()

    for name, change in (CHANGES | MORE_CHANGES if full_size else CHANGES).items():
        prediction = assert_rebuild_matches(corpus, **change)
        moved = sum(move.documents for move in prediction.moves)
        gained = sum(totals.documents_gained for totals in prediction.languages)
        lost = sum(totals.documents_lost for totals in prediction.languages)
        print(f"{name}: {moved} outcomes change (+{gained}, -{lost} kept), all as predicted")
        assert moved > 0
