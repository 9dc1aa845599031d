"""The real documents and pages that benchmarks and acceptance tests run on."""

import json
import os
import subprocess
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

import polars as pl
from warcio import StatusAndHeaders, WARCWriter

ROOT = Path(__file__).parent.parent
SHARED = Path(os.environ.get("FINEDUCK_TEST_DATA", ROOT.parent / "shared" / "data"))
PUBLISHED = SHARED / "fineweb-2-published.tar.gz"
PEER = ROOT / ".venv-peer" / "bin" / "python"

NINE = [
    "arb_Arab",
    "cmn_Hani",
    "fra_Latn",
    "hin_Deva",
    "rus_Cyrl",
    "swh_Latn",
    "tel_Telu",
    "tha_Thai",
    "tur_Latn",
]
FIFTEEN = [*NINE, "deu_Latn", "ell_Grek", "fin_Latn", "pol_Latn", "spa_Latn", "swe_Latn"]
_FINEWEB2_LABELS = {"ara_Arab": "arb_Arab", "pes_Arab": "fas_Arab"} | dict.fromkeys(
    ["zho_Hans", "zho_Hant", "cmn_Hans"], "cmn_Hani"
)


def relabelled(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.with_columns(pl.col("language").replace(_FINEWEB2_LABELS))


def web_documents(languages: Sequence[str], most: int | None = None) -> pl.DataFrame:
    """Return each distinct text once, in an order that mixes the sources; `most` per language."""
    files = sorted(SHARED.glob("web/*.parquet"))
    frame = (
        pl.concat(pl.read_parquet(path, columns=["text", "url", "language"]) for path in files)
        .pipe(relabelled)
        .filter(pl.col("language").is_in(languages))
        .unique("text", keep="first", maintain_order=True)
        .sample(fraction=1, shuffle=True, seed=0)
        .with_columns(id=pl.int_range(pl.len()).cast(pl.String))
    )
    return frame.filter(pl.int_range(pl.len()).over("language") < most) if most else frame


def archives() -> list[Path]:
    return sorted(SHARED.glob("warc/pages-*.warc.gz"))


def as_warc(pages: pl.DataFrame, path: Path) -> Path:
    """Pack pages that have a `url` and `html`."""
    with path.open("wb") as file:
        writer = WARCWriter(file)
        for url, html in pages.select("url", "html").rows():
            http = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], "HTTP/1.1")
            fields = {"WARC-Date": "2020-01-01T00:00:00Z", "WARC-Record-ID": f"<{url}>"}
            writer.write_record(
                writer.create_warc_record(
                    url, "response", BytesIO(html), http_headers=http, warc_headers_dict=fields
                )
            )
    return path


def peer_command(script: str, *arguments: object) -> list[str]:
    return [str(PEER), str(ROOT / "benchmarks" / "peer" / script), *map(str, arguments)]


def peer_verdicts(documents: Path, published: Path, *flags: str) -> dict[str, Any]:
    command = peer_command("verdicts.py", documents, published, *flags)
    return dict(json.loads(subprocess.run(command, capture_output=True, check=True).stdout))
