"""Helpers that several test files share."""

import json
import os
import subprocess
import sys
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path

import duckdb
import pytest
from click.testing import CliRunner
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from fineduck import demo
from fineduck.cli import main
from fineduck.dbt import manifest, project
from fineduck.store import database
from fineduck.store.queries import warehouse

ROOT = Path(__file__).parent.parent
SHARED = Path(os.environ.get("FINEDUCK_TEST_DATA", ROOT.parent / "shared" / "data"))


def need(condition, reason):
    """Skip on a user's machine, and fail in CI."""
    if not condition:
        (pytest.fail if os.environ.get("FINEDUCK_TESTS_MAY_NOT_SKIP") else pytest.skip)(reason)


def need_extra(module, extra):
    need(find_spec(module), f"the '{extra}' extra is not installed")


def cli(*arguments, **options):
    """Run a command in this process; the result has exit_code, stdout and stderr."""
    return CliRunner().invoke(
        main, [str(each) for each in arguments], catch_exceptions=False, **options
    )


def cli_process(*arguments, **options):
    command = [sys.executable, "-m", "fineduck", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, **options)


def bare_dbt(corpus, tmp_path, *arguments, succeeds=True):
    environment = os.environ | {
        "FINEDUCK_WORKSPACE": str(corpus.folder),
        "DBT_TARGET_PATH": str(tmp_path / "target"),
        "DBT_LOG_PATH": str(tmp_path / "logs"),
    }
    # With our cached parse in its target folder, dbt parses only the files that differ.
    if not (tmp_path / "target").exists():
        manifest.prime(tmp_path / "target")
    command = [Path(sys.executable).with_name("dbt"), *arguments]
    result = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert (result.returncode == 0) == succeeds, result.stdout[-4000:]
    return result.stdout


def error_of(result):
    """Return the one line that a failed command ends with."""
    assert result.exit_code != 0
    (line,) = [line for line in result.stderr.splitlines() if line.startswith("Error:")]
    assert result.stderr.rstrip().endswith(line)
    return line


def rows(corpus, query, *parameters):
    return [tuple(row.values()) for row in corpus.arrow(query, parameters).to_pylist()]


def articles(language):
    """Four texts of the demo that pass every rule."""
    return [article["text"].strip() for article in demo.texts()[language]["articles"]]


def write_jsonl(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def page(text):
    paragraphs = "".join(f"<p>{line}</p>" for line in text.split("\n"))
    return f"<html><body><article>{paragraphs}</article></body></html>"


def warc_record(url, body, status="200 OK", headers=None, gzip=True):
    """Return the bytes of one response record, the same on every call."""
    buffer = BytesIO()
    writer = WARCWriter(buffer, gzip=gzip)
    http = StatusAndHeaders(
        status, list((headers or {"Content-Type": "text/html"}).items()), "HTTP/1.1"
    )
    fields = {"WARC-Date": "2024-05-01T00:00:00Z", "WARC-Record-ID": f"<{url}>"}
    payload = BytesIO(body.encode() if isinstance(body, str) else body)
    writer.write_record(
        writer.create_warc_record(
            url, "response", payload, http_headers=http, warc_headers_dict=fields
        )
    )
    return buffer.getvalue()


def run_models(models, inputs):
    """Run the models' own SQL in order, over tables given by name as queries or Arrow tables."""
    connection = duckdb.connect()
    connection.execute("create schema workspace")
    database.create_views(connection, warehouse.registered_views())
    for name, value in inputs.items():
        relation = connection.sql(value) if isinstance(value, str) else connection.from_arrow(value)
        relation.create(name)
    for name in models:
        sql = database.rendered(connection, project.models()[name])
        connection.execute(f"create table {name} as {sql}")
    return connection


def as_ingested(corpus, folder):
    """Return a file of the texts that our rules see, for a peer that repairs no encodings.

    Also return how many were skipped as garbled.
    """
    path = folder / "ingested.parquet"
    corpus.polars("select id, text, language from documents order by id").write_parquet(path)
    return path, len(rows(corpus, "from skipped_records where reason = 'garbled_text'"))
