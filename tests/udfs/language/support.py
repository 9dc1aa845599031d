import pyarrow as pa

from fineduck.store.shards import identification
from fineduck.udfs.language.scripts import scripts_of
from tests.support import articles

_CIPHER = str.maketrans("aeiouklmnstw", "oaueivrztkpl")


def identified(texts, lessons=()):
    array = pa.array(list(texts), pa.large_string())
    return identification.identify(identification.Model(lessons=lessons), array, scripts_of(array))


def labels(texts, lessons=()):
    return [identity.language for identity in identified(texts, lessons)]


def invented():
    """Four articles in a language that nobody knows: Swahili with its letters changed."""
    return [text.lower().translate(_CIPHER) for text in articles("swh_Latn")]
