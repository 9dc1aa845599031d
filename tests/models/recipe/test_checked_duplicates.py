"""A document goes only if it is like the one that stays, by the exact Jaccard similarity."""

import json
import random
import re
import uuid

import pytest

from tests.models.recipe.support import built, final_texts, sentences
from tests.models.support import bands, checked, cluster, planted_pair, sketched
from tests.support import rows


def jaccard(*texts):
    split = (re.findall(r"\w+", text.lower()) for text in texts)
    one, other = ({tuple(words[at : at + 5]) for at in range(len(words) - 4)} for words in split)
    return len(one & other) / len(one | other)


@pytest.mark.parametrize("shingles", [20, 180, 3000])
def test_sketches_estimate_the_similarity_of_short_and_long_texts(shingles):
    pairs = [planted_pair(random.Random(at), 0.7, shingles) for at in range(30)]
    errors = [sum(map(str.__eq__, *sketched(pair))) / 256 - jaccard(*pair) for pair in pairs]
    assert abs(sum(errors) / 30) < 0.015 and max(map(abs, errors)) < 0.1


@pytest.mark.parametrize("is_ordered", [False, True])
def test_a_long_chain_keeps_a_page_every_few_links(is_ordered):
    lines = sentences("chain", 624)
    texts = [" ".join(lines[at : at + 25]) for at in range(600)]
    found = checked(texts, keys=[uuid.UUID(int=at) for at in range(600)] if is_ordered else None)
    survivors = {survivor for survivor, _ in found}
    assert all(found[at][0] == at for at in survivors) and 70 < len(survivors) < 200
    assert min(jaccard(text, texts[at]) for text, (at, _) in zip(texts, found, strict=True)) > 0.6


def test_100000_copies_are_one_cluster_and_the_earliest_stays():
    text = [" ".join(sentences("copies", 20))]
    found, keys = cluster(bands(text) * 100_000, sketches=sketched(text) * 100_000)
    assert set(found) == {(keys.index(min(keys)), 100_000)}


def test_copies_are_found_behind_a_page_that_they_only_resemble():
    lines = sentences("behind", 40)
    texts = [" ".join(lines[at : at + 25]) for at in (0, 3, *[7] * 50)]
    found = checked(texts, keys=[uuid.UUID(int=at) for at in range(52)])
    assert found == [(0, 2)] * 2 + [(2, 50)] * 50


def test_the_real_chain_is_kept_and_the_verdicts_say_how_alike(shared, tmp_path):
    lines = (shared.parent / "cases/chain.jsonl").read_text().splitlines()
    corpus = built(tmp_path, [json.loads(line) | {"language": "sw"} for line in lines])
    texts, originals = final_texts(corpus), dict(rows(corpus, "select id, text from documents"))
    found = rows(corpus, "select id, duplicate_of, similarity from verdicts where not kept")
    assert (
        35 < len(found) < 53 and rows(corpus, "from warnings where kind = 'duplicate_chain'") == []
    )
    for name, survivor, similarity in found:
        alike = [jaccard(each[name], each[survivor]) for each in (texts, originals)]
        assert similarity >= 0.7 and min(abs(similarity - each) for each in alike) < 0.12
