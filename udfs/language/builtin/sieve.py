"""Rules languages out quickly: by a text's script, or by a duel with a common language on words alone.

Most of the web is in a few dozen languages, and the words of such a text clearly show which.
A text that the sieve leaves in doubt goes to the whole model.
"""

import numpy as np

from fineduck.udfs.language.builtin.alphabet import HAN
from fineduck.udfs.language.builtin.duels import table_of
from fineduck.udfs.language.builtin.evidence import Languages, levels_in
from fineduck.udfs.language.builtin.features import MOST_LETTERS, Reading, read_words
from fineduck.udfs.language.builtin.profiles import SIZE
from fineduck.udfs.runtime.kernels import kernel

# A rival's evidence must exceed TIMES that of the sought language, plus MORE.
TIMES, MORE = 4.0, 10.0
# Nor may the sought language lead by this much in any span, as a short text between menus does.
LEAD = 6.0


@kernel
def sift(
    data: np.ndarray, offsets: np.ndarray, known: Languages, sought: np.ndarray, rivals: np.ndarray,
    reading: Reading,
) -> tuple[np.ndarray, np.ndarray]:  # fmt: skip
    """Return whether each text has letters, and whether it may be in a sought language."""
    texts = len(offsets) - 1
    has_letters, is_open = np.zeros(texts, np.bool_), np.zeros(texts, np.bool_)
    ours, theirs = np.empty(MOST_LETTERS, np.uint8), np.empty(MOST_LETTERS, np.uint8)
    winner = 0
    for text in range(texts):
        size, script, share = read_words(
            data[offsets[text] : offsets[text + 1]], known.alphabet, reading
        )
        words, has_letters[text] = reading.features[:size], share > 0
        for language in sought:
            if is_open[text] or known.scripts[language] != script:
                continue
            is_open[text] = True
            levels_in(words, language, known, ours)
            # The last winner goes first, which saves time and changes no result.
            for turn in range(len(rivals) if script != HAN else 0):
                at = (winner + turn) % len(rivals)
                if known.scripts[rivals[at]] != script:
                    continue
                levels_in(words, rivals[at], known, theirs)
                ratio = known.traits[language, SIZE] / known.traits[rivals[at], SIZE]
                if _is_beaten(ours[:size], theirs[:size], known.duels[table_of(ratio)]):
                    is_open[text], winner = False, at
                    break
    return has_letters, is_open


@kernel
def _is_beaten(ours: np.ndarray, theirs: np.ndarray, table: np.ndarray) -> bool:
    """Given the levels of a text's words in two languages, whether the first has clearly lost."""
    signs = against = lead = 0.0
    for at in range(len(ours)):
        pro, contra = table[ours[at], theirs[at], 2], table[ours[at], theirs[at], 3]
        signs, against, lead = signs + pro, against + contra, max(lead + pro - contra, 0.0)
        if lead > LEAD:
            return False
    return against > TIMES * signs + MORE
