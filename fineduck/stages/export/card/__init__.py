"""The dataset card: what the corpus holds, who answers for it, and how it was made."""

import re
from collections.abc import Collection, Iterator
from operator import itemgetter
from typing import Any

import pyarrow.parquet as pq

from fineduck.base.messages import some
from fineduck.config.settings import OUR_RECIPE
from fineduck.stages.export import counts, rights
from fineduck.stages.export.card import header, junk, markdown, provenance
from fineduck.stages.export.card.publisher import Publisher
from fineduck.store import tables
from fineduck.store.outputs import masked_settings
from fineduck.store.outputs.folder import Parts
from fineduck.store.queries import recipes
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace

# The hub refuses a large card, so its tables list at most so many languages.
LISTED_LANGUAGES = 100
_LANGUAGE_ROW = re.compile(r"^\| ([a-z]{3}_[A-Z][a-z]{3})(?:_removed)? \|.*\n?", re.MULTILINE)
_SIZES = ["language", "name", "recipe", "tokenizer", "documents", "words", "bytes"]
_FUNNEL = ["language", "stage", "documents", "words"]
_BUILT = (
    "Built with fineduck, by the methods of FineWeb and FineWeb2. The texts remain their authors'."
)
_SAFER = {
    "removes_opt_outs": "pages whose owners opted out of their use for AI are left out",
    "is_masked_widely": "phone, bank, card and identity numbers and passwords are masked too, also in `url`",
}
_BORROWED = "A language without a word tokenizer of its own borrows that of a related one."
_REHYDRATED = "Each training document is written `weight` times."
_WEIGHTED = "Each document is written once; repeat it `weight` times to rehydrate the corpus."
_CONFIGS = (
    f"The config `{header.ALL}`, which is the default, holds the kept documents of every language."
)
_OURS = """\
Languages with the recipe `fineduck` depart from those methods. Lines that a site repeats, menus and passages that
another document has may be cut from the texts. That recipe's rules were judged by people's labels, not by training."""
_TAUGHT = {
    "review": "Reviewers' labels decided some documents of {}: see the stage `review`.",
    "tuned": "A filter that was learned from reviewers' labels applies to {}. Its rule `tuned_filter` "
    "removes documents by their `keep_score`, and `tuned_rescue` lets some pass that fail a quality rule.",
}


def card(shards: Shards, parts: Parts, publisher: Publisher) -> str:
    workspace = shards.workspace
    stages = _rows(workspace, "funnel", parts)
    stages.sort(key=itemgetter("language", "stage_order"))
    funnel = markdown.table(_FUNNEL, list(map(itemgetter(*_FUNNEL), stages)))
    languages = _rows(workspace, "languages", parts)
    sizes = markdown.table(_SIZES, list(map(itemgetter(*_SIZES), languages)))
    languages.sort(key=lambda row: (-row["documents"], row["language"]))
    listed = {row["language"] for row in languages[:LISTED_LANGUAGES]}
    languages_of: dict[str, list[str]] = {}
    for row in stages:
        languages_of.setdefault(row["stage"], []).append(row["language"])
    opening = markdown.paragraphs(
        f"# {markdown.text(publisher.title or 'Web corpus')}",
        *_credits(publisher),
        publisher.text,
    )
    method = markdown.paragraphs(
        _BUILT,
        _safer(parts),
        _OURS if any(each.name == OUR_RECIPE for each in map(recipes.of(workspace), parts)) else "",
        *(
            text.format(some(languages_of[stage], 20))
            for stage, text in _TAUGHT.items()
            if stage in languages_of
        ),
        _REHYDRATED if workspace.settings.export.rehydrate else _WEIGHTED,
        _CONFIGS if header.has_all(parts) else "",
    )
    sections = {
        "About": method,
        "Size": counts.tokens_section(parts),
        "Languages": markdown.paragraphs(sizes, _BORROWED),
        "Opt-outs": rights.opt_outs_section(shards.workspace, parts),
        "Licences of the documents": rights.licences_section(parts),
        "Pornography and junk": junk.section(
            _rows(workspace, "thresholds", parts), _rows(workspace, "outcomes", parts)
        ),
        "Personal data": counts.masking_section(parts),
        "Known limits": "\n".join(f"- {line}" for line in _limits(parts, languages_of)),
        "Funnel": f"What remains after each stage.\n\n{funnel}",
        "Settings": masked_settings.masked(provenance.settings(workspace), parts),
        "Versions and models": provenance.versions(shards),
        "Inputs": f"Checksums are XXH3-128.\n\n{provenance.inputs(workspace)}",
    }
    if len(languages) > LISTED_LANGUAGES:
        for title in ("Size", "Languages", "Personal data", "Funnel"):
            sections[title] = _shortened(sections[title], listed, len(languages))
    body = (f"## {title}\n\n{text}" for title, text in sections.items())
    return f"---\n{header.header(parts, publisher)}---\n\n{markdown.paragraphs(opening, *body)}\n"


def _safer(parts: Parts) -> str:
    """Say only what holds of every language. The sections below name the exceptions."""
    written = [part for part in parts.values() if part["columns"]]
    held = [text for key, text in _SAFER.items() if all(part.get(key) for part in written)]
    return f"Beyond those methods, {', and '.join(held)}." if written and held else ""


def _shortened(section: str, listed: Collection[str], languages: int) -> str:
    rest = _LANGUAGE_ROW.sub(lambda row: row[0] if row[1] in listed else "", section).rstrip()
    said = f"Of {languages:,} languages, the {len(listed)} with the most documents are listed."
    return markdown.paragraphs(
        rest, f"{said} A total is of them all." if "\n| all " in rest else said
    )


def _rows(workspace: Workspace, table: str, parts: Parts) -> list[dict[str, Any]]:
    paths = tables.partitions(workspace.tables / table, parts)
    return [row for path in paths for row in pq.ParquetFile(path).read().to_pylist()]


def _credits(publisher: Publisher) -> Iterator[str]:
    if publisher.authors:
        yield f"Made by {markdown.listed([markdown.text(name) for name in publisher.authors])}."
    if licence := publisher.licence:
        name = f"[{licence.name}](<{licence.link}>)" if licence.link else f"`{licence.name}`"
        yield f"The collection is under the licence {name}."
    if contact := publisher.contact:
        # Markdown links no e-mail address beyond ASCII.
        link = f"<{contact}>" if contact.isascii() or "://" in contact else markdown.text(contact)
        yield f"To have a document taken down, send its URL to {link}."


def _limits(parts: Parts, languages_of: dict[str, list[str]]) -> Iterator[str]:
    written = {language: part for language, part in sorted(parts.items()) if part["columns"]}
    yield "Languages and quality were judged by programs. Some texts are mislabelled, false, offensive or machine-made."
    yield "Masking goes by patterns, and misses some. Names and postal addresses are not masked."
    if narrow := [name for name, part in written.items() if not part.get("is_masked_widely")]:
        yield (
            f"Phone, IBAN, card and identity numbers, passwords, and addresses within `url`, are not masked "
            f"in {some(narrow, 20)}: the wider masking was off for that export."
        )
    if kept := sorted({name for part in written.values() for name in part.get("types", {})}):
        yield f"These further columns are not masked: {', '.join(map(markdown.text, kept))}."
    yield "An opt-out is known only from the pages and the robots.txt files that were read, and as of their date."
    yield "A document's licence is what its page or its input declares. No one has checked that claim."
    if "decontamination" not in languages_of:
        yield "No benchmark was kept out, so the texts may hold test items."
    if older := [name for name, part in written.items() if "counts" not in part]:
        yield f"The figures on size, rights and masking leave out {some(older, 20)}, from an earlier export."
