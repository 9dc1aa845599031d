"""Markdown in which users' values are escaped."""

import html
import re
from collections.abc import Iterable, Sequence

from fineduck.base.messages import shown

# An underscore within a word marks nothing.
_MARKUP = re.compile(r"[\\|\[\]*`#~$]|(?<![^\W_])_|_(?![^\W_])")


def one_line(value: object) -> str:
    return shown(" ".join(str(value or "").split()))


def text(value: object) -> str:
    return _MARKUP.sub(r"\\\g<0>", html.escape(one_line(value), quote=False))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = ([f"{each:,}" if isinstance(each, int) else text(each) for each in row] for row in rows)
    return "\n".join(f"| {' | '.join(line)} |" for line in (header, ["---"] * len(header), *cells))


def paragraphs(*blocks: str | None) -> str:
    return "\n\n".join(filter(None, blocks))


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
