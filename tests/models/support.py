import random
import uuid

import pyarrow as pa

from fineduck.store.shards import shard_files
from fineduck.udfs import tokenizers
from fineduck.udfs.dedup.banding import Banding
from fineduck.udfs.dedup.minhash import minhash_bands, sketches
from tests.support import run_models

DEFAULT = Banding()


def bands(texts, tokenizer="spacy:xx", banding=DEFAULT):
    return minhash_bands(tokenizers.load(tokenizer)(pa.array(texts)), banding).to_pylist()


def cluster(signatures, languages=None, dates=None, keys=None, sketches=None, priorities=None):
    """Return each document's (survivor, cluster size) by the models' own SQL. `sketches` turn on the check."""
    count = len(signatures)
    keys = keys or [uuid.UUID(int=random.Random(at).getrandbits(128)) for at in range(count)]
    documents = pa.table(
        {
            "doc_key": pa.array([key.bytes for key in keys], pa.uuid()),
            "language": languages or ["swh_Latn"] * count,
            "date": pa.array(dates or [None] * count, pa.timestamp("us")),
            "dump": pa.nulls(count, pa.string()),
            "priority": pa.array(priorities or [None] * count, pa.int64()),
            "reason": pa.nulls(count, pa.string()),
            "bands": pa.array(signatures, pa.list_(pa.uint64())),
            "sketch": pa.array(sketches or [None] * count, pa.string()),
            "uncut": pa.nulls(count, shard_files.schema("signals").field("uncut").type),
            "words": pa.nulls(count, pa.int64()),
            "edited_words": pa.nulls(count, pa.int64()),
        }
    )
    recipes = (
        "select distinct language, 'global' as dedup_scope, 'early' as dedup_timing, "
        f"{0.7 if sketches else 'null'}::double as least_similarity from workspace.signals"
    )
    inputs = {
        "workspace.signals": documents,
        "int_documents_screened": documents,
        "language_recipes": recipes,
    }
    connection = run_models(["int_early_buckets", "int_early_links", "int_early_clusters"], inputs)
    place = {key: at for at, key in enumerate(keys)}
    found = connection.execute(
        "select doc_key, survivor_key, cluster_size from int_early_clusters"
    ).fetchall()
    linked = {place[key]: (place[survivor], size) for key, survivor, size in found}
    assert len(linked) == len(found)
    return [linked.get(at, (at, 1)) for at in range(count)], keys


def planted_pair(generator, similarity, shingles=180):
    """Return two texts whose 5-gram sets have exactly this Jaccard similarity."""
    shared = round(shingles * similarity)
    words = ["".join(generator.choices("abcdefghijklmnop", k=9)) for _ in range(shingles + 4)]
    own = (shingles - shared) // 2
    return " ".join(words[: shared + own + 4]), " ".join(words[own:])


def sketched(texts):
    return sketches(tokenizers.load("spacy:xx")(pa.array(texts))).to_pylist()


def checked(texts, **more):
    return cluster(bands(texts), sketches=sketched(texts), **more)[0]
