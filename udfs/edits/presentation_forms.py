"""Characters that stand for a letter's shape or for a ligature, and the plain letters for them."""

import re
import unicodedata
from collections import defaultdict

# Latin, Armenian, Hebrew and Arabic. The signs for whole words from U+FDF0 on are in ordinary use.
_RANGES = (0xFB00, 0xFDEF), (0xFE70, 0xFEFC)
FORMS = "".join(f"{chr(first)}-{chr(last)}" for first, last in _RANGES)
_ALL = [chr(point) for first, last in _RANGES for point in range(first, last + 1)]
# A vowel mark's form has a space or a tatweel to carry it, which would part its word.
_PLAIN = {form: unicodedata.normalize("NFKC", form).lstrip(" \u0640") for form in _ALL}
# Unicode does not decompose the ornate parentheses, nor a letter's detached tail.
_PLAIN |= {"\ufd3f": "(", "\ufd3e": ")", "\ufe73": ""}
_FORM = re.compile(f"[{FORMS}]")


def _half_space() -> re.Pattern[str]:
    """Match where a letter could join the next, and both their shapes show that it does not."""
    shapes: dict[str, dict[str, str]] = defaultdict(dict)
    for form in _ALL:
        shapes[_PLAIN[form]][unicodedata.decomposition(form).partition(" ")[0]] = form
    letters = [each for plain, each in shapes.items() if len(plain) == 1 and "<final>" in each]
    ends = "".join(each["<final>"] for each in letters if "<initial>" in each)
    starts = "".join(each.get("<initial>", each["<isolated>"]) for each in letters)
    return re.compile(f"(?<=[{ends}])(?=[{starts}])")


_HALF_SPACE = _half_space()


def plain(text: str) -> str:
    """A gap that only the shapes showed, as in Persian prefixes, becomes U+200C."""
    return _FORM.sub(lambda found: _PLAIN[found[0]], _HALF_SPACE.sub("\u200c", text))
