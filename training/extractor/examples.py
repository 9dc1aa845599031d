"""Pages as the network learns from them: features, and a label and a weight for each line."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fineduck.extract.html import extractors
from fineduck.extract.html.builtin.compiled import Array
from fineduck.extract.html.builtin.features import Description
from fineduck.extract.html.builtin.page import Page
from training.extractor import comments, labels
from training.extractor.pages import TEST_ONLY, Known

# The smaller collections count for more.
WEIGHTS = {"fundus": 3.0, "magic_html": 1.5, "forums": 2.0, comments.MADE_UP: 0.5}
# The weights of a page that is labelled by other extractors, and by known pieces of its text alone.
FROM_PEERS, FROM_PIECES = 0.5, 0.3
# A page whose HTML has less of its main text was labelled after its scripts ran, and is left out.
LEAST_SHOWN = 0.5
MOST_LINES = 4000
# A cue that fewer sites use would only teach the network to recognize those sites.
FEWEST_SITES = 12


class Example(NamedTuple):
    """An unlabelled line has no weight. `f1_weight` is 0 where too few are labelled for an F1."""

    site: str
    page: Description
    labels: Array
    weights: Array
    f1_weight: float


def of(pages: Sequence[Known], seed: int) -> list[Example]:
    pages = [*pages, *comments.made_up(pages, seed)]
    found = (_example(known) for known in pages if known.collection not in TEST_ONLY)
    return [each for each in found if each]


def _example(known: Known) -> Example | None:
    page = Page(known.html)
    lines = page.visible_lines()
    if not 0 < len(lines) < MOST_LINES:
        return None
    described, is_whole = page.described(), True
    # A long line counts for more, but less than its length, so that headings are learned too.
    weights = described.sizes**0.75
    if known.text is not None:
        shares, shown = labels.aligned(lines, known.text)
        weight = WEIGHTS.get(known.collection, 1.0)
        if shown < LEAST_SHOWN:
            return None
    else:
        shares, weight = labels.from_pieces(lines, known.wanted, known.unwanted), FROM_PEERS
        if (agreed := _from_peers(known.html, lines, shares)) is not None:
            shares = agreed
        else:
            weights, weight, is_whole = np.minimum(weights, 20), FROM_PIECES, False
    weights, shares = weights * ~np.isnan(shares), np.nan_to_num(shares)
    # Each page counts alike, whatever its length and its menus.
    weights *= weight / (0.7 * (weights * shares).sum() + 0.3 * weights.sum() + 10)
    return Example(known.site, described, shares, weights, weight if is_whole else 0.0)


def _from_peers(html: str, lines: list[str], known: Array) -> Array | None:
    """Where trafilatura gets every piece right, also label the lines on which resiliparse agrees."""
    first, second = (
        labels.aligned(lines, extractors.load(name)(html).text)[0]
        for name in ("trafilatura", "resiliparse")
    )
    is_known = ~np.isnan(known)
    if not (np.abs(first - known)[is_known] < 0.5).all():
        return None
    return np.where(is_known, known, np.where(np.abs(first - second) < 0.3, first, np.nan))


def common_cues(examples: Sequence[Example]) -> Array:
    by_site = defaultdict(list)
    for each in examples:
        by_site[each.site].append(each.page.outline.cues)
    distinct = [np.unique(np.concatenate(cues)) for cues in by_site.values()]
    cues, sites = np.unique(np.concatenate(distinct), return_counts=True)
    return np.asarray(cues[sites >= FEWEST_SITES])
