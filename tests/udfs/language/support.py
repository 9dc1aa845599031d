import fasttext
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


def tiny_identifier(path, languages, **renamed):
    """Train a fastText model on the demo's articles, with some labels `renamed`."""
    lines = [
        f"__label__{renamed.get(language, language)} {line}"
        for language in languages
        for text in articles(language)
        for line in text.split("\n")
    ]
    path.with_suffix(".txt").write_text("\n".join(lines), encoding="utf-8")
    shape = {"dim": 16, "minn": 2, "maxn": 5, "bucket": 5000, "epoch": 40, "lr": 1}
    model = fasttext.train_supervised(str(path.with_suffix(".txt")), **shape, thread=1, verbose=0)
    model.save_model(str(path))
    return path


def invented():
    """Four articles in a language that nobody knows: Swahili with its letters changed."""
    return [text.lower().translate(_CIPHER) for text in articles("swh_Latn")]
