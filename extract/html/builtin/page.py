"""Parses a page, and runs the extractor's steps on it."""

import re
from functools import cached_property

import numpy as np
import turbohtml

from fineduck.extract import SkippedError, limits
from fineduck.extract.html.builtin import (
    attributes,
    dialogs,
    features,
    formulas,
    lines,
    lists,
    metadata,
    network,
    regions,
    selection,
    streaming,
    tables,
    tags,
    tree,
    visibility,
    writing,
)
from fineduck.extract.html.builtin.compiled import Array

_XML = turbohtml.Html(xml=True)
_NEVER_SHOWN = "head, script, style, svg, template, title, noembed, noframes, datalist, option"
_RUBY_READINGS = "rt, rp, rtc"
# XHTML's `<iframe/>` stays open in HTML, and swallows the rest of the page.
_SELF_CLOSED = re.compile(
    r"(?i)<(iframe|textarea|select|script|style|title|i|span)((?:\s[^<>]*)?)/>"
)
# Past its depth limit the parser moves text out of its element, so scripts would become visible.
_SCRIPT = re.compile(r"(?is)<(script|style)\b.*?(?:</\1\s*>|\Z)")
# A page that shows fewer lines, or a smaller share of its text, may have such an unclosed tag.
_FEW_LINES, _MOST = 10, 0.8


class Page:
    def __init__(self, html: str) -> None:
        if len(html) > limits.PAGE_TAGS < html.count("<"):
            raise SkippedError("too_many_elements")
        self._read(html)
        is_much_hidden = self._lines["size"].sum() < _MOST * self._nodes[0]["size"]
        if len(self._lines) < _FEW_LINES or is_much_hidden:
            html, count = _SELF_CLOSED.subn(r"<\1\2></\1>", html)
            if count:
                self._read(html)
        if self._nodes[0]["roles"] & tags.TOO_DEEP:
            self._read(_SCRIPT.sub("", html))

    def _read(self, html: str) -> None:
        document = turbohtml.parse(html, positions=False, allow_declarative_shadow_roots=False)
        self.metadata = metadata.read(document)
        streaming.assemble(document)
        formulas.write_out(document)
        document.remove(f"{_NEVER_SHOWN}, {_RUBY_READINGS}")
        xml = np.frombuffer(document.encode("utf-8", _XML), np.uint8)
        self._nodes = tree.read(xml)
        self._cues = attributes.read(xml, self._nodes)
        title = (self.metadata.headline or self.metadata.title or "").encode()
        dialogs.leave_out(xml, self._nodes, np.frombuffer(title, np.uint8))
        visibility.show_unspoken_words(xml, self._nodes)
        visibility.settle(self._nodes)
        tables.mark_rows(self._nodes)
        self._lines, self._points = lines.find(xml, self._nodes)

    @cached_property
    def _text(self) -> str:
        return str(self._points.data, "utf-32-le")

    def visible_lines(self) -> list[str]:
        places = self._lines[["start", "end", "roles"]].tolist()
        return [writing.plain(self._text[start:end], roles) for start, end, roles in places]

    def described(self) -> features.Description:
        """Return the network's inputs. The page must have a visible line."""
        outline = regions.outline(self._nodes, self._lines, self._cues)
        title = _points_of(self.metadata.headline or self.metadata.title)
        summary = _points_of(self.metadata.summary)
        of_lines = features.of_lines(self._lines, self._points, outline, title, summary)
        of_regions = features.of_regions(self._lines, of_lines, outline)
        sizes = self._lines["size"].astype(np.float32)
        return features.Description(of_lines, of_regions, outline, sizes)

    def main_text(self, model: network.Network | None = None) -> tuple[str, float]:
        """Return the main text, and the model's confidence in it from 0 to 1."""
        if not len(self._lines):
            return "", 0.0
        described = self.described()
        chances = (model or network.load()).chances(described)
        is_kept = selection.chosen(chances, self._lines, self._points, described.outline)
        markers = lists.markers(self._nodes, self._lines)
        text = writing.written(self._text, self._lines[is_kept], markers[is_kept])
        return text, round(selection.confidence(chances, is_kept, described.sizes), 3)


def _points_of(text: str | None) -> Array:
    return np.frombuffer(bytearray((text or "").encode("utf-32-le")), np.uint32)
