"""A workspace with every kind of file, ways to damage each, and what must hold afterwards."""

import gzip
import random
import shutil

from fineduck import Corpus
from fineduck.store.queries import warehouse
from fineduck.store.workspace import Workspace
from tests.extract.support import FRENCH, SWAHILI, exported, members, saved
from tests.fineduck.stages.edu.support import graded
from tests.support import cli, write_jsonl

KINDS = [
    "fineduck.toml",
    "documents/inputs/*",
    "documents/*.parquet",
    "documents/skipped/*",
    "documents/reference/*.parquet",
    "signals/*.parquet",
    "signals/reference/*.parquet",
    "signals/benchmarks/*",
    "signals/scores/*/*/*/*",
    ".state/identities.json",
    "tables/verdicts/*_Latn.parquet",
    "tables/*/*_Latn.parquet",
    "tables/*/_*.parquet",
    "tables/built.json",
    "ablations/*/scores.parquet",
    "warehouse.duckdb",
    "report.html",
    ".state/blocklist-*",
    ".state/benchmarks-*",
    ".state/site_kinds.json",
    ".state/exports.json",
    "ledger/documents/**/*.json",
    "ledger/signals/**/*.json",
    "ledger/tables/*.json",
    "corpus/data/*/*/*",
    "corpus/configs/*",
    "corpus/README.md",
    "corpus/.fineduck-export.json",
]
DAMAGES = ["delete", "truncate", "alter"]
COMMANDS = ["sql", "build", "export", "check"]
QUERY = """
select documents.language, text, filter_reason, weight, edu_scores.score,
    (select count(*) from skipped_records)
from documents join verdicts using (doc_key) left join edu_scores using (doc_key) order by all
"""
# To delete one of these is a way to be rid of it, and a page of the ledger is written again.
MAY_GO = (
    "tables/built",
    "ablations/",
    "report",
    ".state/blocklist",
    ".state/benchmarks",
    ".state/site_kinds",
    "ledger/",
)
# The real one, which most tests go without.
REFRESH = warehouse.refresh


def fill(folder):
    pages = b"".join(members(FRENCH + SWAHILI[:1]))
    inputs = [
        saved(folder / "inputs/a.warc.gz", pages + gzip.compress(b"noise")),
        write_jsonl(folder / "inputs/b.jsonl", [{"text": text} for text in [*SWAHILI, None]]),
    ]
    reference = write_jsonl(folder / "inputs/reference.jsonl", [{"text": text} for text in FRENCH])
    settings = {
        "blocklist": [str(saved(folder / "blocked.txt", "https://example.org/0"))],
        "decontaminate": [
            str(write_jsonl(folder / "quiz.jsonl", [{"question": SWAHILI[3][:300]}]))
        ],
        "export": {"configs": True},
    }
    corpus = Corpus(folder / "workspace", workers=1)
    corpus.ingest(*inputs, references=[reference], settings=settings)
    labels = write_jsonl(
        folder / "labels.jsonl", [{"text": text, "score": score} for text, score in graded()]
    )
    cli(
        "edu",
        "train",
        "-w",
        corpus.folder,
        "--labels",
        labels,
        "--kind",
        "ngrams",
        "--language",
        "fr",
    )
    assert corpus.edu_score(["fr"]) == 3
    scores = saved(
        folder / "scores.csv", "model,seed,step,task,score\na,1,10,arc,0.5\nb,1,10,arc,0.6"
    )
    corpus.load_scores(scores, language="fr")
    corpus.run()
    if not (corpus.folder / "warehouse.duckdb").exists():
        REFRESH(Workspace(corpus.folder))


def damage(folder, kind, how, generator):
    path = generator.choice(sorted(folder.glob(kind)))
    content = path.read_bytes()
    at = generator.randrange(len(content) - 1)
    if how == "delete":
        path.unlink()
    elif how == "truncate":
        # A text that ends between two lines counts as edited, so it is cut within one.
        is_editable = path.suffix in {".toml", ".md", ".yml"}
        while is_editable and at and b"\n" in content[at - 1 : at + 1]:
            at -= 1
        path.write_bytes(content[:at])
    else:
        path.write_bytes(content[:at] + bytes([content[at] ^ 0x80]) + content[at + 1 :])
    return path


def state(folder):
    texts = {
        path.name: path.read_text()
        for path in [*folder.glob("corpus/configs/*"), folder / "corpus/README.md"]
    }
    return exported(folder / "corpus"), texts


def answer(folder):
    return cli("sql", "-w", folder, "--format", "json", QUERY)


def try_case(project, scratch, kind, how, command):
    """Return whether the first command gave the clean result or a message. A traceback raises."""
    clean, folder = project / "workspace", shutil.copytree(project / "workspace", scratch)
    path = damage(folder, kind, how, random.Random(f"{kind} {how} {command}"))
    is_unseen = how == "delete" and kind.startswith(MAY_GO)

    def run(*arguments):
        return cli(*arguments, "-w", folder, "--workers", 1)

    result = answer(folder) if command == "sql" else run(command)
    if result.exit_code:
        error = result.stderr.splitlines()[-1]
        assert path.name in result.output and any(
            word in error for word in ("Run `", "Move it", "Save")
        ), error
    elif command == "check":
        assert is_unseen, result.output
    else:
        assert answer(folder).exit_code or answer(folder).stdout == answer(clean).stdout
        assert command != "export" or state(folder) == state(clean)

    # What may be the user's own work is left for the user to take away.
    if (repair := run("check", "--repair")).exit_code:
        assert path.name in repair.stderr
        assert kind.startswith("ablations") or (how == "alter" and kind.endswith(("toml", "md"))), (
            repair.stderr
        )
        path.unlink()
        assert run("check", "--repair").exit_code == 0
    assert run("check").exit_code == 0
    assert (answer(folder).stdout, state(folder)) == (answer(clean).stdout, state(clean))
    return "a message" if result.exit_code else "the clean result"
