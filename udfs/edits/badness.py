"""What ftfy takes for a sign of a wrong encoding."""

import re

from fineduck.udfs.runtime.cache import cached


def _pattern() -> str:
    import ftfy

    return ftfy.badness.BADNESS_RE.pattern


# Importing ftfy takes longer than finishing a small corpus, which seldom needs it.
_VERBOSE = cached("ftfy-pattern", None, _pattern)
# Polars reads a verbose pattern differently inside brackets, and Arrow not at all, so its layout
# and comments are taken out.
SUSPECT = re.sub(r"(\[[^]]*\])|[ \n]|#.*", r"\1", _VERBOSE)
# To Arrow, \s and \w are ASCII. Spelled out they are slow to compile, so a first look takes any character.
MAY_BE_SUSPECT = re.sub(r"\\[sw]", "(?s:.)", SUSPECT)
