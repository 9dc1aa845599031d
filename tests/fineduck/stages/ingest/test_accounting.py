"""Every record has exactly one outcome, whatever it holds and however the input is cut up."""

import json

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from fineduck.stages.ingest import batches
from tests.extract.support import FRENCH, members, records, saved
from tests.support import page, rows, warc_record, write_jsonl


def seeded(examples):
    checks = [HealthCheck.function_scoped_fixture, HealthCheck.too_slow]
    return settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=checks,
    )


TEXT = st.text(st.characters(), max_size=60) | st.sampled_from(FRENCH)
VALUES = st.none() | st.integers() | st.floats() | TEXT | st.lists(TEXT, max_size=2)
ROWS = st.fixed_dictionaries(
    {"text": VALUES}, optional=dict.fromkeys(["id", "url", "date", "lang"], VALUES)
)
NOISE = st.binary(max_size=40).map(lambda noise: b"?" + noise.replace(b"\n", b""))
LINES = ROWS.map(lambda row: json.dumps(row).encode()) | NOISE
RESPONSES = st.tuples(
    st.binary(max_size=60) | TEXT.map(lambda text: page(text).encode(errors="replace")),
    st.sampled_from(["200 OK", "200 OK", "404 Not Found", "302 Found", "nonsense"]),
    st.sampled_from([None, {"Content-Type": "image/png"}, {"Content-Encoding": "gzip"}]),
)
OUTCOMES = """
select parse_filename(source), position from workspace.documents join workspace.signals using (doc_key)
union all
select parse_filename(source), position from skipped_records
order by all
"""


@seeded(12)
@given(
    st.lists(LINES, max_size=30),
    st.lists(RESPONSES, max_size=15),
    st.integers(3, 30),
    st.integers(1, 9),
)
def test_every_line_and_response_has_one_outcome(
    corpus, tmp_path, monkeypatch, lines, responses, shard, batch
):
    monkeypatch.setattr(batches, "SHARD_RECORDS", shard)
    monkeypatch.setattr(batches, "BATCH_RECORDS", batch)
    lines = [b'{"text": "first"}', *lines]
    archive = b"".join(warc_record("https://example.org/", *response) for response in responses)
    paths = saved(tmp_path / "a.jsonl", b"\n".join(lines)), saved(tmp_path / "b.warc.gz", archive)
    corpus.ingest(*paths, settings={"date_order": "dmy"})
    counts = {"a.jsonl": len(lines), "b.warc.gz": len(responses)}
    assert rows(corpus, OUTCOMES) == [
        (name, at + 1) for name in counts for at in range(counts[name])
    ]


@seeded(200)
@given(st.data())
def test_damage_to_a_gzip_record_is_counted_and_spares_the_others(tmp_path, data):
    parts = members(FRENCH)
    whole = [record.payload for record in records(saved(tmp_path / "a.warc.gz", b"".join(parts)))]
    victim = data.draw(st.integers(1, 3))
    start = data.draw(st.integers(3, len(parts[victim]) - 1))
    end = data.draw(st.integers(start, len(parts[victim])))
    parts[victim] = parts[victim][:start] + data.draw(st.binary(max_size=20)) + parts[victim][end:]
    found = records(saved(tmp_path / "a.warc.gz", b"".join(parts)))
    passed = [record.payload for record in found if not record.skip_reason]
    assert passed in (whole, whole[:victim] + whole[victim + 1 :])
    assert len(found) >= len(whole)


def test_odd_records_go_all_the_way_to_the_export(corpus, tmp_path):
    hostile = "https://example.org/<script>'\"{{ 1 }}"
    odd = [{"text": text, "id": "=1+1", "url": hostile} for text in ["", "\0", " \n ", FRENCH[1]]]
    nine = saved(tmp_path / "nine.warc.gz", b"".join(members([FRENCH[0]] * 9)))
    nothing = saved(
        tmp_path / "nothing.warc.gz", warc_record("https://example.org/", b"", "404 Gone")
    )
    corpus.run(
        nine, nothing, write_jsonl(tmp_path / "odd.jsonl", odd), saved(tmp_path / "empty.jsonl", "")
    )
    assert rows(corpus, "select count(*), count(distinct doc_key) from verdicts") == [(13, 13)]
    query = "select count(*), max(minhash_cluster_size) from verdicts join documents using (doc_key) where text = ?"
    assert rows(corpus, query, FRENCH[0]) == [(9, 9)]

    ((survivor,),) = rows(
        corpus, "select distinct duplicate_of from verdicts where duplicate_of is not null"
    )
    later = {"text": FRENCH[0], "id": "later", "date": "2025-01-01", "dump": "next"}
    corpus.run(write_jsonl(tmp_path / "later.jsonl", [later]))
    assert rows(corpus, "select duplicate_of from verdicts where id = 'later'") == [(survivor,)]
    exported = rows(
        corpus, "select id, url from read_parquet(?)", str(corpus.folder / "corpus/data/*/*/*")
    )
    assert ("=1+1", hostile) in exported and len(exported) == 2
