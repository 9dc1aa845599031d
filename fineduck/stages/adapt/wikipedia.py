"""A sample of a language's Wikipedia from the Hugging Face hub, to serve as its reference."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import xxhash
from huggingface_hub import HfApi, hf_hub_url

from fineduck.base import hub, storage
from fineduck.base.errors import FineduckError
from fineduck.base.messages import counted, note
from fineduck.config import languages
from fineduck.extract.io import files

REPOSITORY = "wikimedia/wikipedia"
SNAPSHOT = "20231101"
_COLUMNS = ["id", "url", "text"]
_REMEDY = "Try again, or give clean text of your own to --reference."

# Editions whose code is no ISO code, or is another language's.
_IRREGULAR = {
    "als": "gsw",
    "bat-smg": "sgs",
    "bh": "bho",
    "cbk-zam": "cbk",
    "eml": "egl",
    "fiu-vro": "vro",
    "no": "nob",
    "nrm": "nrf",
    "roa-rup": "rup",
    "zh-classical": "lzh",
    "zh-min-nan": "nan",
    "zh-yue": "yue",
}


def fetch(names: Sequence[str], folder: Path, articles: int, edition: str | None) -> list[Path]:
    """Write one Parquet file of articles for each language, and return their paths."""
    labels = list(dict.fromkeys(languages.resolve(name) for name in names))
    if edition and len(labels) > 1:
        raise FineduckError("--edition names one Wikipedia. Give one language with it.")
    prefix = f"{SNAPSHOT}."
    known = [name.removeprefix(prefix) for name in _listing(None) if name.startswith(prefix)]
    if edition and edition not in known:
        raise FineduckError(f"{REPOSITORY} has no edition '{edition}'. Give a code such as sw.")
    editions = {label: edition or edition_of(label, known) for label in labels}

    for label, code in editions.items():
        sample = _sample(prefix + code, articles)
        with storage.replacing(folder / f"{label}.parquet") as temporary:
            labelled = sample.append_column("language", pa.repeat(label, len(sample)))
            pq.write_table(labelled, temporary, compression="zstd", row_group_size=1000)
        note(f"{label}: {counted(len(sample), 'article')} of {code}.wikipedia.org (CC BY-SA).")
    return [folder / f"{label}.parquet" for label in labels]


def edition_of(label: str, editions: Sequence[str]) -> str:
    for code in sorted(editions, key=lambda code: (len(code), code)):
        is_variant = "-" in code and code not in _IRREGULAR
        found = None if is_variant else languages.label_of(_IRREGULAR.get(code, code), label[4:])
        if found and found[:3] == label[:3]:
            return code
    raise FineduckError(
        f"{REPOSITORY} has no Wikipedia in {label}. Name one with --edition, "
        "or give clean text of your own to --reference."
    )


def _listing(folder: str | None) -> dict[str, int]:
    with hub.reaching(REPOSITORY, _REMEDY):
        entries = HfApi().list_repo_tree(REPOSITORY, folder, repo_type="dataset")
        return {entry.path: getattr(entry, "size", 0) for entry in entries}


def _sample(folder: str, articles: int) -> pa.Table:
    sizes = {path: size for path, size in _listing(folder).items() if path.endswith(".parquet")}
    parts: list[pa.Table] = []
    with hub.reaching(f"{REPOSITORY}/{folder}", _REMEDY):
        for place, path in enumerate(sorted(sizes, key=_scattered)):
            missing = articles - sum(map(len, parts))
            parts.extend(_rows(path, sizes[path], -(-missing // (len(sizes) - place))))
    if not sum(map(len, parts)):
        raise FineduckError(f"{REPOSITORY}/{folder} holds no articles. {_REMEDY}")
    return pa.concat_tables(parts).slice(0, articles)


def _rows(path: str, size: int, wanted: int) -> Iterator[pa.Table]:
    """Fetch row groups from all over a file: neighbouring articles are often stubs by one bot."""
    if wanted <= 0:
        return
    with files.open_file(hf_hub_url(REPOSITORY, path, repo_type="dataset"), size) as file:
        parquet = pq.ParquetFile(file)
        for group in sorted(range(parquet.num_row_groups), key=_scattered):
            rows = parquet.read_row_group(group, _COLUMNS).slice(0, wanted)
            yield rows
            wanted -= len(rows)
            if not wanted:
                return


def _scattered(value: object) -> int:
    return xxhash.xxh3_64_intdigest(str(value).encode())
