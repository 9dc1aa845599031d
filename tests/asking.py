"""What the tests of sql, explain and what-if share."""

from collections import Counter

from tests.support import rows


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def fates(corpus):
    query = """select doc_key, language, filter_reason, host, coalesce(edited_words, measured.words)
        from verdicts join signals using (doc_key, language)
        join workspace.signals as measured using (doc_key, language)"""
    return {key: rest for key, *rest in rows(corpus, query)}


def assert_rebuild_matches(corpus, thresholds={}, **options):  # noqa: B006
    """Predict, save and build, compare with a count made here, and return the prediction."""
    before = fates(corpus)
    prediction = corpus.what_if(thresholds, **options, examples=len(before), save=True)
    corpus.build()
    after = fates(corpus)

    flipped = {key: (before[key][1], after[key][1]) for key in before if before[key] != after[key]}
    gained = {key for key, (_, then) in flipped.items() if then is None}
    lost = {key for key, (now, then) in flipped.items() if now is None and then != "not_scored"}
    assert {
        (each.reason_before, each.reason_after): each.documents for each in prediction.moves
    } == Counter(flipped.values())
    assert {each.doc_key for each in prediction.examples if each.change == "gained"} == gained
    assert {each.doc_key for each in prediction.examples if each.change == "lost"} == lost

    kept = {
        label: rest
        for label, *rest in rows(corpus, "select language, documents, words from languages")
    }
    for totals in prediction.languages:
        assert [totals.documents_after, totals.words_after] == kept[totals.language]
        for keys, documents, words in [
            (gained, totals.documents_gained, totals.words_gained),
            (lost, totals.documents_lost, totals.words_lost),
        ]:
            own = [before[key][3] for key in keys if before[key][0] == totals.language]
            assert (documents, words) == (len(own), sum(own))

    hosts = Counter(before[key][2] for key in gained | lost if before[key][2])
    most = sorted(hosts.items(), key=lambda item: (-item[1], item[0]))[:10]
    assert [
        (each.host, each.documents_gained + each.documents_lost) for each in prediction.domains
    ] == most
    built = {
        (label, rule): value
        for label, rule, value in rows(corpus, "select language, rule, threshold from thresholds")
    }
    assert all(built[each.language, each.rule] == each.after for each in prediction.thresholds)
    return prediction
