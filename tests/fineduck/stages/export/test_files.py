"""The export's rows are those of one plain query, and its bytes do not depend on how work is split."""

import shutil

import pytest

from fineduck import Corpus
from fineduck.stages.export import files, run
from fineduck.stages.export import rows as reading
from fineduck.stages.report import write as report
from tests.extract.support import exported
from tests.support import rows

LANGUAGES = ["fra_Latn", "swh_Latn", "tha_Thai"]
SETTINGS = {"removed": True, "rehydrate": True, "wider_masking": True, "file_megabytes": 0.01}
IN_ORDER = f"""
    with copies as (
        select
            doc_key,
            verdicts.language || if(kept, '/' || split, '_removed/train') as folder,
            finish_document(
                if(kept, coalesce(edited_text, text), text), documents.url, verdicts.language, true
            ) as document,
            unnest(range(coalesce(weight, 1))) as number
        from verdicts inner join documents using (doc_key)
        where verdicts.language in {LANGUAGES}
            and (kept or filter_reason not in ('blocked_url', 'opted_out', 'no_open_licence'))
    )
    select folder, document.text, document.url from copies
    order by folder, md5_number_lower(doc_key::varchar || number)
"""


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.glob("data/*/*/*")}


@pytest.mark.parametrize("file_format", ["parquet", "jsonl"])
def test_the_bytes_do_not_depend_on_workers_piles_or_groups(built_copy, file_format, monkeypatch):
    folder = built_copy.folder / "corpus"
    shutil.rmtree(folder)
    monkeypatch.setattr(files, "GROUP_ROWS", 3)
    built_copy.export(
        languages=LANGUAGES, settings={"export": SETTINGS | {"file_format": file_format}}
    )
    whole = contents(folder)
    if file_format == "parquet":
        assert rows(built_copy, IN_ORDER) == [
            ("/".join(name.split("/")[1:3]), row["text"], row["url"])
            for name, part in sorted(exported(folder).items())
            for row in part
        ]
        monkeypatch.setattr(run, "balanced", lambda sizes, _: [[*sizes][::2], [*sizes][1::2]])

    shutil.rmtree(folder)
    monkeypatch.setattr(files, "PILE_BYTES", (3000, 3000))
    monkeypatch.setattr(reading, "BATCH_ROWS", 16)
    monkeypatch.setattr(
        reading, "_partitions", lambda shards, _: [[each] for each in shards.measured]
    )
    Corpus(built_copy.folder, workers=3).export(languages=LANGUAGES)
    assert contents(folder) == whole


def test_the_report_is_drawn_again_only_if_it_would_differ(built_copy, monkeypatch):
    path, drawn = built_copy.report(), []
    alone = path.read_bytes()
    corpus = Corpus(built_copy.folder, workers=2)
    corpus.export()
    assert path.read_bytes() == alone

    monkeypatch.setattr(report, "_drawn", lambda *_: drawn.append(1) or f"<html>{drawn}</html>")
    corpus.export()
    assert not drawn
    path.write_bytes(alone[:1000])
    corpus.export()
    assert len(drawn) == 1
    corpus.export(settings={"languages": {"swh_Latn": {"thresholds": {"list_ratio": 0.01}}}})
    assert len(drawn) == 2
    monkeypatch.setattr(report.code, "everything", lambda: "another release")
    corpus.export()
    assert len(drawn) == 3
