"""A page's title, language and summary, from its head."""

from typing import NamedTuple

from turbohtml import Document, Element, Namespace

LONGEST = 1000
_TITLES = ("og:title", "twitter:title")
_SUMMARIES = ("description", "og:description")
_LANGUAGES = ("content-language", "dc.language", "og:locale")
_READ = {*_TITLES, *_SUMMARIES, *_LANGUAGES}


class Metadata(NamedTuple):
    """`headline` and `summary` are what the page supplies for previews of links to it."""

    title: str | None
    language: str | None
    headline: str | None
    summary: str | None


def read(document: Document) -> Metadata:
    metas: dict[str, list[str]] = {}
    for meta in document.iter_elements("meta"):
        name = meta.attr("name") or meta.attr("property") or meta.attr("http-equiv")
        if name and (name := name.lower()) in _READ and (content := meta.attr("content")):
            metas.setdefault(name, []).append(content)

    def first(names: tuple[str, ...]) -> str | None:
        return next((_tidy(metas[name][0]) for name in names if name in metas), None)

    title, root = next(filter(_is_html, document.iter_elements("title")), None), document.root
    declared = (root.attr("lang") or root.attr("xml:lang")) if root else None
    return Metadata(
        title=_tidy(title.text if title else None) or first(_TITLES),
        language=_tidy(declared) or first(_LANGUAGES),
        headline=first(_TITLES),
        summary=first(_SUMMARIES),
    )


def _is_html(element: Element) -> bool:
    return element.namespace is Namespace.HTML


def _tidy(text: str | None) -> str | None:
    if not text:
        return None
    words = text[: 10 * LONGEST].encode(errors="ignore").decode().split()
    return " ".join(words)[:LONGEST] or None
