"""`python -m benchmarks.identifiers`: the built-in identifier beside py3langid and heliport."""

import json
import subprocess
import time
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, cycle, pairwise, takewhile
from statistics import mean, median

import numpy as np
import polars as pl
import pyarrow as pa
import xxhash

from benchmarks import data
from benchmarks.plain_py3langid import Plain
from benchmarks.timing import print_table
from fineduck.config import languages
from fineduck.store.shards import identification
from fineduck.udfs.language import Identifier
from fineduck.udfs.language import load_builtin as model
from fineduck.udfs.language.scripts import scripts_of
from training.identifier import corpus, quality
from training.identifier.quality import Test, f1_scores

PEERS = ("builtin", "py3langid", "heliport")
SEED_WORDS, SEED_SOURCES = 3000, ("ntrex", "oldi_seed", "storybooks", "sentences")
SURE = 0.9
SMALL = ("itdi", "americasnlp")


def confirmed(name: str = "web/hplt2_labelled") -> Test:
    return quality.test_of(
        pl.read_parquet(data.SHARED / f"{name}.parquet").filter("language_correct")
    )


def small_languages(half: int) -> Test:
    """Documents of eight to ten consecutive lines, in the languages of `SMALL` that the model knows.

    A hash puts each in half 0, which guided the design, or half 1, which is held out.
    """
    lines: dict[str, list[str]] = {}
    for name in SMALL:
        test = quality.test_of(pl.read_parquet(data.SHARED / f"languages/{name}.parquet"))
        for label, line in zip(*test.only(model().labels.__contains__), strict=True):
            lines.setdefault(label, []).append(line)
    found = Test([], [])
    for label, own in lines.items():
        ends = takewhile(len(own).__ge__, accumulate(cycle((8, 9, 10)), initial=0))
        for text in ("\n".join(own[start:end]) for start, end in pairwise(ends)):
            if xxhash.xxh32_intdigest(text.encode()) % 2 == half:
                found.labels.append(label)
                found.texts.append(text)
    return found


def indonesian() -> Test:
    """Wikipedia's paragraphs in a big language that has many small relatives."""
    frame = pl.read_parquet(data.SHARED / "reference/wikipedia.parquet")
    return quality.test_of(frame).only("ind_Latn".__eq__)


def heliport(texts: list[str]) -> tuple[list[str], float]:
    command = data.peer_command("heliport_labels.py")
    result = subprocess.run(
        command, input=json.dumps(texts).encode(), capture_output=True, check=True
    )
    return tuple(json.loads(result.stdout))


def guesses(peer: str, test: Test) -> list[str]:
    texts = pa.array(test.texts, pa.large_string())
    scripts = scripts_of(texts)
    if peer == "builtin":
        found = identification.identify(identification.Model(), texts, scripts)
        return [each.language for each in found]
    names = heliport(test.texts)[0] if peer == "heliport" else [r[0][0] for r in Plain()(texts)]
    pairs = zip(names, scripts, strict=True)
    return [languages.label_of(name, script) or "und" for name, script in pairs]


def accuracy(test: Test, found: Sequence[str]) -> float:
    return mean(label == guess for label, guess in zip(test.labels, found, strict=True))


def unknown_share(found: Sequence[str]) -> float:
    return mean(guess.startswith("und") for guess in found)


def hidden(test: Test) -> list[str]:
    """Identify each document of the set-aside languages with its own language hidden."""
    labels, texts = test.only(corpus.is_set_aside)
    return [ranking[0][0] for ranking in model()(pa.array(texts), labels)]


def seeds(test: Test, most: int) -> dict[str, str]:
    """The first words of another source, for set-aside languages in the order of their hashes."""
    texts = corpus.read(data.SHARED, [corpus.WEB, corpus.WORD_LISTS]).texts
    found: dict[str, str] = {}
    for label in sorted(set(test.labels), key=lambda each: xxhash.xxh32_intdigest(each.encode())):
        own = (" ".join(texts.get(label, {}).get(source, [])).split() for source in SEED_SOURCES)
        words = next((each for each in own if len(each) >= SEED_WORDS), None)
        if words and corpus.is_set_aside(label) and len(found) < most:
            found[label] = " ".join(words[:SEED_WORDS])
    return found


def learned(test: Test, label: str, seed: str) -> tuple[float, float, float]:
    """Return its F1, that with its surest documents added, and the most that another one loses."""
    without = model().without(label)
    firsts = [ranking[0] for ranking in without.taught({label: seed})(pa.array(test.texts))]
    before = f1_scores(test.labels, test.guesses(without))
    after = f1_scores(test.labels, [name for name, _ in firsts])
    sure = [
        text
        for text, (name, score) in zip(test.texts, firsts, strict=True)
        if name == label and score >= SURE
    ]
    widened = test.guesses(without.taught({label: " ".join([seed, *sure])}))
    harm = max(before[each] - after[each] for each in before if each != label)
    return after[label], f1_scores(test.labels, widened)[label], max(harm, 0)


def microseconds(texts: list[str], runs: int = 5) -> dict[str, float]:
    """CPU time for each character: the least of some runs, which take turns."""
    array, least = pa.array(texts, pa.large_string()), dict.fromkeys(PEERS, float("inf"))
    timed: dict[str, Identifier] = {"builtin": model(), "py3langid": Plain()}
    for _ in range(runs):
        for peer, identify in timed.items():
            start = time.process_time()
            identify(array)
            least[peer] = min(least[peer], time.process_time() - start)
    least["heliport"] = heliport(texts)[1]
    return {peer: 1e6 * seconds / sum(map(len, texts)) for peer, seconds in least.items()}


def losses(
    test: Test, ours: Sequence[str], theirs: Sequence[str]
) -> list[tuple[str, str, str, str]]:
    """The languages whose F1 fell by over 0.03, with the labels that they lost to or took from."""
    new, old, rows = f1_scores(test.labels, ours), f1_scores(test.labels, theirs), []
    for label in sorted(each for each in new if old[each] - new[each] > 0.03):
        wrong = Counter(
            f"to {guess}" if right == label else f"from {right}"
            for right, guess in zip(test.labels, ours, strict=True)
            if right != guess and label in {right, guess}
        )
        listed = ", ".join(f"{count} {other}" for other, count in wrong.most_common(4))
        rows.append((label, f"{old[label]:.2f}", f"{new[label]:.2f}", listed))
    return rows


def outcomes(test: Test, found: Sequence[str]) -> list[tuple[str, int, str, str]]:
    """Each language's documents, the share that get its label, and the share that get `und`."""
    own: dict[str, list[str]] = {}
    for label, guess in zip(test.labels, found, strict=True):
        own.setdefault(label, []).append(guess)
    return [
        (label, len(each), f"{each.count(label) / len(each):.0%}", f"{unknown_share(each):.0%}")
        for label, each in sorted(own.items())
    ]


def calibration(test: Test) -> list[tuple[str, int, str]]:
    firsts = [ranking[0] for ranking in model()(pa.array(test.texts))]
    pairs = [
        (score, name == label)
        for label, (name, score) in zip(test.labels, firsts, strict=True)
        if name != "und"
    ]
    bands = [(0, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 0.99), (0.99, 1.01)]
    found = {
        band: [is_right for score, is_right in pairs if band[0] <= score < band[1]]
        for band in bands
    }
    return [
        (f"{low:g} to {min(high, 1):g}", len(own), f"{mean(own):.0%}")
        for (low, high), own in found.items()
        if own
    ]


def below_threshold(test: Test) -> float:
    """The share of rightly named documents that the paper's score threshold removes."""
    scores: dict[str, list[float]] = {}
    for label, ranking in zip(test.labels, model()(pa.array(test.texts)), strict=True):
        if ranking[0][0] == label:
            scores.setdefault(label, []).append(ranking[0][1])
    cuts = {label: np.clip(np.median(own) - np.std(own), 0.3, 0.9) for label, own in scores.items()}
    return mean(bool(score < cuts[label]) for label, own in scores.items() for score in own)


def main() -> None:
    tests = {
        "confirmed": confirmed(),
        "web": quality.held_out_web(data.SHARED),
        "flores": quality.flores(data.SHARED),
        "sentences": quality.test_of(
            pl.read_parquet(data.SHARED / "languages/web_sentences.parquet")
        ),
        "small": small_languages(half=1),
        "indonesian": indonesian(),
    }
    found = {name: {peer: guesses(peer, test) for peer in PEERS} for name, test in tests.items()}
    f1 = {
        name: [f1_scores(test.labels, found[name][peer]) for peer in PEERS]
        for name, test in tests.items()
    }
    web = tests["web"]
    taught = {label: learned(web, label, seed) for label, seed in seeds(web, 20).items()}
    pages = (
        data.web_documents(data.FIFTEEN)
        .filter(pl.col("text").str.len_chars() > 1012)["text"]
        .to_list()
    )
    rows = [
        *(
            (title, *(f"{accuracy(tests[name], each):.1%}" for each in found[name].values()))
            for name, title in {
                "confirmed": "accuracy on confirmed documents",
                "sentences": "accuracy on confirmed sentences",
                "small": "accuracy in small languages of Italy and the Americas",
                "indonesian": "accuracy on Indonesian Wikipedia",
            }.items()
        ),
        (
            f"of HPLT's {len(f1['web'][0])} languages, with F1 of 0.9",
            *(sum(score >= 0.9 for score in each.values()) for each in f1["web"]),
        ),
        ("macro F1 on FLORES", *(f"{mean(each.values()):.3f}" for each in f1["flores"])),
        (
            "HPLT's documents that get und",
            *(f"{unknown_share(each):.1%}" for each in found["web"].values()),
        ),
        ("those of a hidden language", f"{unknown_share(hidden(web)):.1%}", "", ""),
        (
            f"median F1 of {len(taught)} languages, learned",
            f"{median(each[0] for each in taught.values()):.3f}",
            "",
            "",
        ),
        (
            "with their surest documents added",
            f"{median(each[1] for each in taught.values()):.3f}",
            "",
            "",
        ),
        (
            "CPU µs a character, on excerpts",
            *(f"{each:.3f}" for each in microseconds(web.texts).values()),
        ),
        ("on longer documents", *(f"{each:.3f}" for each in microseconds(pages).values())),
    ]
    print_table("Language identifiers", ["measure", *PEERS], rows)
    print_table(
        "Small languages",
        ["language", "documents", "right", "und"],
        outcomes(tests["small"], found["small"]["builtin"]),
    )
    header = ["language", "F1", "with its surest documents", "most that another loses"]
    print_table(
        "Learned",
        header,
        [(label, *(f"{each:.2f}" for each in own)) for label, own in taught.items()],
    )
    for name in ("confirmed", "web", "flores"):
        worse = losses(tests[name], found[name]["builtin"], found[name]["py3langid"])
        print_table(
            f"Worse than py3langid on {name}", ["language", "its F1", "ours", "documents"], worse
        )
    for name in ("web", "flores"):
        print_table(
            f"Scores on {name}", ["score", "documents", "as labelled"], calibration(tests[name])
        )
    print(
        f"\nThe score threshold removes {below_threshold(tests['confirmed']):.1%} of the confirmed documents."
    )
    old = {label[:3] for name in Plain().labels for label in languages.spellings(name)}
    print("Known to py3langid alone:", *sorted(old - {label[:3] for label in model().labels}))


if __name__ == "__main__":
    main()
