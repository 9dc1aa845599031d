"""Settings as they may be shown to others. A rule often names the very address that it removes."""

import re
from collections.abc import Collection, Sequence

import pyarrow as pa

# Other lines are not masked, which saves loading the masking for most settings.
_MAY_HOLD_DATA = re.compile(r"""["'].*(?:@|%40|(?:\d\D{0,3}){4}|::)""")
_URL = re.compile(r"""\b[a-zA-Z][\w+.-]{0,20}://[^\s'"]+""")
_WILDCARD = re.compile("(?<=')%")
# The backslashes with which a regular expression escapes the characters of an address.
_ESCAPE = re.compile(r"\\+(?=[.+@()-])")


def masked(text: str, languages: Collection[str]) -> str:
    """Mask as the corpus is with the wider masking, by the numbering plans of all these languages."""
    labels = sorted(languages) or ["und_Latn"]
    return "\n".join(
        _masked_line(line, labels) if _MAY_HOLD_DATA.search(line) else line
        for line in text.split("\n")
    )


def _masked_line(line: str, labels: Sequence[str]) -> str:
    plain = _ESCAPE.sub("", line)
    done = _URL.sub(lambda url: _in_any(url[0], "url", labels), plain)
    # An address may start with a percent sign, which here is a wildcard of LIKE.
    done = "%".join(_in_any(part, "text", labels) for part in _WILDCARD.split(done))
    return line if done == plain else done


def _in_any(value: str, field: str, labels: Sequence[str]) -> str:
    """Apply the masking of each language that finds something."""
    while found := [
        (label, result)
        for label, result in zip(labels, _finished(value, field, labels), strict=True)
        if result != value
    ]:
        value, labels = found[0][1], [label for label, _ in found[1:]]
    return value


def _finished(value: str, field: str, labels: Sequence[str]) -> list[str]:
    from fineduck.udfs.edits.finishing import finish_documents

    if not labels:
        return []
    given, nothing = pa.repeat(value, len(labels)), pa.repeat("", len(labels))
    texts, urls = (given, nothing) if field == "text" else (nothing, given)
    found = finish_documents(texts, urls, pa.array(labels), pa.repeat(True, len(labels)))
    return list(found.field(field).to_pylist())
