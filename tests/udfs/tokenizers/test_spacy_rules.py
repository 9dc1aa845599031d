"""The cached rules against spaCy itself."""

import random
import re
import subprocess
import sys

import pytest

from fineduck.udfs.tokenizers import spacy_rules
from tests.udfs.tokenizers.support import original


@pytest.mark.parametrize("language", ["en", "ru", "tr"])
def test_special_cases_among_affixes_are_cut_as_by_spacy(language):
    cut, _ = spacy_rules.cutter_of(language)
    cases = sorted("".join(case.split()) for case in cut.special)
    affixes = [*"().,-\"'/:…", "", "a-", "1", "km", "...", "http://a.org/"]
    draw = random.Random(0).choice
    chunks = [
        "".join(draw(each) for each in (affixes, cases, affixes, draw([cases, affixes]), affixes))
        for _ in range(1000)
    ]
    assert list(map(cut, chunks)) == list(map(original(f"spacy:{language}"), chunks))


def test_the_short_form_of_frenchs_pattern_matches_what_spacys_does():
    from spacy.lang.fr import French

    theirs, ours = French.Defaults.token_match, spacy_rules.cutter_of("fr")[0].affixes.whole
    assert len(ours.__self__.pattern) < len(theirs.__self__.pattern) / 20

    draw = random.Random(0).choice
    chunks = []
    for alternative in theirs.__self__.pattern.split("|(?:^")[1:]:
        for _ in range(30):
            # Spell the alternative out, with a random choice for each class and optional part.
            chunk = re.sub(
                r"\[[^]]{100,}\][+*]?", draw(["é", "mot", "Été", "l'a-b", "1"]), alternative
            )
            chunk = re.sub(r"\[([^]]+)\]", lambda found: draw(found[1]), chunk)
            chunk = re.sub(r"\(\?:([^()]*)\)\??", lambda found: draw(found[1].split("|")), chunk)
            chunk = re.sub(r"(.)\?", lambda found: draw([found[1], ""]), chunk).removesuffix("$)")
            chunks += [chunk, chunk.upper(), chunk[1:], f"{chunk}.", f"a-{chunk}"]
    expected = [bool(theirs(chunk)) for chunk in chunks]
    assert [bool(ours(chunk)) for chunk in chunks] == expected
    assert 0.1 < sum(expected) / len(expected) < 0.9


def test_a_worker_reads_the_rules_without_pytorch_and_can_import_it_afterwards():
    script = """
import multiprocessing, sys
multiprocessing.parent_process = lambda: "a parent"
from fineduck.udfs.tokenizers import spacy_rules
spacy_rules._read("en")
assert "spacy" in sys.modules and "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
