import pyarrow as pa

from fineduck.workspace import identification
from tests.support import articles
from udfs.scripts import scripts_of

_CIPHER = str.maketrans("aeiouklmnstw", "oaueivrztkpl")


def identified(texts, lessons=()):
    array = pa.array(list(texts), pa.large_string())
    return identification.identify(identification.Model(lessons=lessons), array, scripts_of(array))


def labels(texts, lessons=()):
    return [identity.language for identity in identified(texts, lessons)]


def invented():
    """Four articles in a language that nobody knows: Swahili with its letters changed."""
    return [text.lower().translate(_CIPHER) for text in articles("swh_Latn")]
