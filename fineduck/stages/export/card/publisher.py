"""The `[card]` settings, checked: what the corpus's publisher says of it."""

import re
from dataclasses import dataclass
from pathlib import Path

from fineduck.base.errors import FineduckError
from fineduck.stages.export.card import markdown
from fineduck.stages.export.card.licences import Licence, licence_of
from fineduck.store.workspace import Workspace

TEXT_BYTES = 1_000_000
NO_TEXT = re.compile(r"[\x00-\x08\x0e-\x1f\ufffd]")
_MAIL = r"[\w.!#$%&'*+/=?^{|}~-]+@[^\W_][\w-]*(?:\.[\w-]+)+"
_NAMED_MAIL = re.compile(rf"(?:mailto:)?({_MAIL})|[^<>@]*<({_MAIL})>", re.IGNORECASE)
_URL = re.compile(r"https?://[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:[/?#][^\s<>\\]*)?", re.IGNORECASE)
_HEADER = re.compile(r"---[ \t]*\n[\w-]+:")


@dataclass(frozen=True)
class Publisher:
    title: str
    licence: Licence | None
    authors: list[str]
    contact: str | None
    text: str | None


def read(workspace: Workspace) -> Publisher:
    card = workspace.settings.card
    return Publisher(
        markdown.one_line(card.title),
        licence_of(card.licence) if card.licence else None,
        list(filter(None, map(markdown.one_line, card.authors))),
        _contact(markdown.one_line(card.contact)) if card.contact else None,
        _text(card.text.path) if card.text else None,
    )


def _contact(given: str) -> str:
    if _URL.fullmatch(given):
        return given
    if mail := _NAMED_MAIL.fullmatch(given):
        return mail[1] or mail[2]
    raise FineduckError(
        f"the contact '{given}' is no address. Give --contact one like takedown@example.org "
        "or https://example.org/takedown."
    )


def _text(path: Path) -> str:
    if not path.is_file():
        raise FineduckError(
            f"the card's text {path} is no file. Give --card-text a Markdown file, or `none`."
        )
    if path.stat().st_size > TEXT_BYTES:
        raise FineduckError(f"the card's text {path} is over 1 MB. Shorten it.")
    text = path.read_text("utf-8-sig", errors="replace").rstrip().lstrip("\n")
    if NO_TEXT.search(text):
        raise FineduckError(f"the card's text {path} is not UTF-8 text. Save it as UTF-8.")
    if _HEADER.match(text):
        raise FineduckError(
            f"the card's text {path} starts with a YAML header, and the card has its own. "
            "Take it out, and use --title and --licence."
        )
    return text
