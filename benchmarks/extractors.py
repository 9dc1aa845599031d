"""How well each extractor finds the main text of real pages, and what it costs.

The built-in one is trained again for each quarter of the sites, on the other three.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

from loky import ProcessPoolExecutor

from benchmarks import data
from benchmarks.timing import print_table
from fineduck.extract.html import extractors
from fineduck.extract.html.builtin.network import Network
from fineduck.extract.html.builtin.page import Page
from training.extractor import examples, pages, quality, training
from training.extractor.pages import Known
from training.extractor.quality import Match

NAMES = ["builtin", "trafilatura", "resiliparse"]
# No choice of features, sizes or steps was made on these sites.
SET_ASIDE = {2, 3}
CONFIDENCES = [0.95, 0.9, 0.8, 0.6, 0]
TIMED_RUNS, TIMED_AT_ONCE = 3, 50


class Tried(NamedTuple):
    page: Known
    matches: dict[str, Match]
    confidence: float


def main(scratch: Path, every: int = 1, epochs: int = training.EPOCHS) -> dict[str, float]:
    """Return each extractor's mean F1 over the collections, from one page in `every`."""
    known = list(pages.read(data.SHARED))[::every]
    with ProcessPoolExecutor(2) as pool:
        folds = [pool.submit(_tried, known, fold, epochs, scratch) for fold in range(pages.FOLDS)]
        tried = [each for fold in folds for each in fold.result()]
    scores = _print_f1("all sites", tried, lambda page: page.collection)
    _print_f1(
        "the sites set aside",
        [each for each in tried if each.page.fold in SET_ASIDE],
        lambda page: page.collection,
    )
    for collection in ("wcxb", pages.DANIEL):
        _print_f1(
            collection,
            [each for each in tried if each.page.collection == collection],
            lambda page: page.kind,
        )
    _print_confidence(tried)
    print_times([html for _, html in pages.archived(data.SHARED)][::every])
    return scores


def _tried(known: Sequence[Known], fold: int, epochs: int, scratch: Path) -> list[Tried]:
    path = scratch / f"extractor-{fold}.safetensors"
    training.trained(examples.of([each for each in known if each.fold != fold], 0), 0, epochs).save(
        path
    )
    model, found = Network(path), []
    for page in known:
        if page.fold == fold and page.text is not None:
            texts = {name: extractors.load(name)(page.html).text for name in NAMES[1:]}
            texts["builtin"], confidence = Page(page.html).main_text(model)
            matches = {name: quality.match(text, page.text) for name, text in texts.items()}
            found.append(Tried(page._replace(html=""), matches, confidence))
    return found


def _print_f1(
    title: str, tried: Sequence[Tried], group_of: Callable[[Known], str]
) -> dict[str, float]:
    groups = defaultdict(list)
    for each in tried:
        groups[group_of(each.page)].append(each.matches)
    scores = {
        group: {name: quality.means(each[name] for each in matches)[2] for name in NAMES}
        for group, matches in sorted(groups.items())
    }
    means = {name: mean(each[name] for each in scores.values()) for name in NAMES}
    rows = [(group, f"{len(groups[group]):,}", *_cells(each)) for group, each in scores.items()]
    header = ["", "pages", *NAMES, "builtin less trafilatura"]
    print_table(f"F1 on {title}", header, [*rows, ("mean", "", *_cells(means))])
    return means


def _cells(scores: Mapping[str, float]) -> list[str]:
    return [
        *(f"{scores[name]:.3f}" for name in NAMES),
        f"{scores['builtin'] - scores['trafilatura']:+.3f}",
    ]


def _print_confidence(tried: Sequence[Tried]) -> None:
    groups = defaultdict(list)
    for each in tried:
        least = next(least for least in CONFIDENCES if each.confidence >= least)
        groups[least].append(quality.means([each.matches["builtin"]])[2])
    rows = [
        (least, f"{len(scores) / len(tried):.0%}", f"{mean(scores):.2f}")
        for least, scores in sorted(groups.items(), reverse=True)
    ]
    print_table("Confidence", ["from", "share of pages", "their mean F1"], rows)


def print_times(htmls: Sequence[str]) -> dict[str, float]:
    """Return each extractor's CPU seconds. They take turns, so a slow moment of the machine hits all."""
    loaded, runs = {name: extractors.load(name) for name in NAMES}, []
    for _ in range(TIMED_RUNS):
        runs.append(seconds := dict.fromkeys(NAMES, 0.0))
        for start in range(0, len(htmls), TIMED_AT_ONCE):
            for name, extractor in loaded.items():
                began = time.process_time()
                for html in htmls[start : start + TIMED_AT_ONCE]:
                    extractor(html)
                seconds[name] += time.process_time() - began
    medians = {name: median(run[name] for run in runs) for name in NAMES}
    rows = [
        (
            name,
            f"{1000 * medians[name] / len(htmls):.2f}",
            ", ".join(f"1/{run['trafilatura'] / run[name]:.1f}" for run in runs),
        )
        for name in NAMES
    ]
    print_table(
        f"CPU time on {len(htmls):,} pages", ["", "ms a page", "of trafilatura's, by run"], rows
    )
    return medians
