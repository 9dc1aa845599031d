"""From a text to its features: the words of its main script, and their runs of 1 to 4 letters."""

from typing import Any, NamedTuple

import numpy as np

from fineduck.udfs.language.builtin.alphabet import (
    ACCENT,
    APOSTROPHE,
    BREAK,
    CHARACTERS,
    FIRST_SCRIPT,
    HAN,
    IGNORED,
    LATIN,
    SHARED,
    Alphabet,
)
from fineduck.udfs.runtime.kernels import GOLDEN, kernel, mix

# A feature is a hash whose lowest bits are its kind: a word, or a run of that many letters.
WORD, LONGEST_RUN, KINDS = 0, 4, 5
KIND_BITS = np.uint64(7)
# A long text is sampled in windows from its start to its end.
WINDOWS, WINDOW_CHARACTERS = 8, 250
MOST_CHARACTERS = WINDOWS * WINDOW_CHARACTERS
MOST_LETTERS = 2 * MOST_CHARACTERS + 2 * WINDOWS + 2
MOST_FEATURES = KINDS * MOST_LETTERS
_SLOTS, _SLOT_SHIFT, _EMPTY = 1 << 15, np.uint64(64 - 15), 0xFFFF
# A text's features are grouped by kind, with a further group each for short and repeated words.
SHORT_WORD, REPEATED_WORD, GROUPS = KINDS, KINDS + 1, KINDS + 2
_SHORT = 3


class Reading(NamedTuple):
    """Buffers for one text at a time: its letters with their roles, and its distinct features."""

    codes: np.ndarray
    roles: np.ndarray
    places: np.ndarray
    slots: np.ndarray
    features: np.ndarray
    counts: np.ndarray
    lengths: np.ndarray

    @classmethod
    def new(cls) -> "Reading":
        return cls(
            np.zeros(MOST_LETTERS, np.uint32),
            np.zeros(MOST_LETTERS, np.uint8),
            np.full(_SLOTS + MOST_FEATURES, _EMPTY, np.uint16),
            np.zeros(MOST_FEATURES, np.uint16),
            np.zeros(MOST_FEATURES, np.uint64),
            np.zeros(MOST_FEATURES, np.uint16),
            np.zeros(MOST_FEATURES, np.uint16),
        )


class Grouped(NamedTuple):
    """A text's distinct features by group. A feature's weight is the root of its count."""

    features: np.ndarray
    counts: np.ndarray
    weights: np.ndarray
    starts: np.ndarray


@kernel
def read(text: np.ndarray, alphabet: Alphabet, reading: Reading) -> tuple[int, int, float]:
    """Read UTF-8 text. Return the number of its features, its main script and that script's share."""
    size = _read_letters(text, alphabet.roles, alphabet.letters, reading.codes, reading.roles)
    roles = reading.roles[:size]
    script, share = _main_script(roles, alphabet.weights)
    size = _find_features(roles, script, reading)
    for slot in reading.slots[:size]:
        reading.places[slot] = _EMPTY
    return size, script, share


@kernel
def read_words(text: np.ndarray, alphabet: Alphabet, reading: Reading) -> tuple[int, int, float]:
    """As `read`, but the features are only the words, each as often as it occurs."""
    size = _read_letters(text, alphabet.roles, alphabet.letters, reading.codes, reading.roles)
    roles, codes, words = reading.roles[:size], reading.codes, reading.features
    script, share = _main_script(roles, alphabet.weights)
    count, word, length = 0, GOLDEN, 0
    for at in range(1, size):
        if roles[at] > APOSTROPHE or (
            roles[at] == APOSTROPHE and length and roles[at + 1] > APOSTROPHE
        ):
            word, length = mix(word, np.uint64(codes[at])), length + 1
        elif length:
            words[count] = word * GOLDEN & ~KIND_BITS
            count, word, length = count + 1, GOLDEN, 0
    return count, script, share


@kernel
def _read_letters(
    text: np.ndarray, roles: np.ndarray, letters: np.ndarray, codes: np.ndarray, found: np.ndarray
) -> int:
    codes[0], found[0] = 0, BREAK
    size, at = 1, 0
    for window in range(WINDOWS):
        start = len(text) * window // WINDOWS
        if at < start:
            # Drop the word that the last window cut off, since it belongs to no language.
            size = _without_cut_word(found, size)
            codes[size], found[size] = 0, BREAK
            size += 1
            at = _next_word(text, start)
        for _ in range(WINDOW_CHARACTERS):
            if at >= len(text):
                break
            point: Any = np.int64(text[at])
            at += 1
            if point >= 0xC0:
                more = 1 + (point >= 0xE0) + (point >= 0xF0)
                point &= 0x3F >> more
                for _ in range(more):
                    point, at = point << 6 | text[at] & 0x3F, at + 1
                point = point if point < CHARACTERS else 0
            role = roles[point]
            if role == ACCENT:
                codes[size - 1] += letters[point, 0]
            elif role != IGNORED:
                codes[size], found[size] = letters[point, 0], role
                codes[size + 1], found[size + 1] = letters[point, 1], role
                size += 1 + (letters[point, 1] > 0)
    codes[size], found[size] = 0, BREAK
    return size + 1


@kernel
def _without_cut_word(found: np.ndarray, size: int) -> int:
    for end in range(size - 1, max(size - 20, 0), -1):
        if found[end] == BREAK:
            return end
    return size


@kernel
def _next_word(text: np.ndarray, start: int) -> int:
    for at in range(start, min(start + 40, len(text))):
        if text[at] <= 0x20:
            return at
    while start < len(text) and text[start] & 0xC0 == 0x80:
        start += 1
    return start


@kernel
def _main_script(roles: np.ndarray, weights: np.ndarray) -> tuple[int, float]:
    """Latin letters in a word of another script, such as the ă of Chuvash, do not count."""
    counts = np.zeros(len(weights), np.int32)
    latin, is_mixed = 0, False
    for role in roles:
        if role == LATIN:
            latin += 1
        elif role == BREAK:
            counts[LATIN] += 0 if is_mixed else latin
            latin, is_mixed = 0, False
        elif role >= FIRST_SCRIPT:
            counts[role] += 1
            is_mixed = True
    votes = counts * weights
    total = votes.sum()
    return (int(votes.argmax()), votes.max() / total) if total else (SHARED, 0.0)


@kernel
def _find_features(roles: np.ndarray, script: int, reading: Reading) -> int:
    codes, size, at = reading.codes, 0, 1
    while at < len(roles):
        start, word, is_ours = at, GOLDEN, False
        while _is_in_word(roles[at], script) or (
            roles[at] == APOSTROPHE and at > start and roles[at + 1] > APOSTROPHE
        ):
            word = mix(word, np.uint64(codes[at]))
            is_ours |= roles[at] == script
            at += 1
        if is_ours:
            # Han has no spaces, so its characters are its words.
            known = size
            if script != HAN:
                size = _add(word * GOLDEN & ~KIND_BITS, size, reading)
                reading.lengths[known] = at - start
            if size > known or script == HAN:
                codes[start - 1], codes[at] = 0, 0
                size = _add_runs(codes[start - 1 : at + 1], script == HAN, size, reading)
        at += 1
    return size


@kernel
def _is_in_word(role: int, script: int) -> bool:
    return role > APOSTROPHE and (script != HAN or role in (HAN, SHARED))


@kernel
def _add_runs(padded: np.ndarray, is_han: bool, size: int, reading: Reading) -> int:
    for first in range(len(padded) - 1):
        run = mix(np.uint64(0), np.uint64(padded[first]) + np.uint64(1))
        if first:
            reading.lengths[size] = 1
            size = _add(run * GOLDEN & ~KIND_BITS | np.uint64(WORD if is_han else 1), size, reading)
        for letters in range(2, min(LONGEST_RUN, len(padded) - first) + 1):
            run = mix(run, np.uint64(padded[first + letters - 1]))
            size = _add(run * GOLDEN & ~KIND_BITS | np.uint64(letters), size, reading)
    return size


@kernel
def _add(feature: np.uint64, size: int, reading: Reading) -> int:
    slot = feature >> _SLOT_SHIFT
    reading.features[size], reading.counts[size] = feature, 0
    # An empty slot points at the new feature, so that only a collision takes a branch.
    place = min(int(reading.places[slot]), size)
    while reading.features[place] != feature:
        slot = np.uint64(slot + np.uint64(1))
        place = min(int(reading.places[slot]), size)
    reading.places[slot], reading.slots[place] = place, slot
    reading.counts[place] += 1
    return int(size + (place == size))


@kernel
def grouped(reading: Reading, size: int) -> Grouped:
    groups, ends = np.empty(size, np.uint8), np.zeros(GROUPS + 2, np.int64)
    for at in range(size):
        group = np.int64(reading.features[at] & KIND_BITS)
        as_word = SHORT_WORD * (reading.lengths[at] <= _SHORT)
        as_word = REPEATED_WORD if reading.counts[at] > 1 else as_word
        groups[at] = group if group != WORD else as_word
        ends[groups[at] + 2] += 1
    ends = np.cumsum(ends)
    features, counts = np.empty(size, np.uint64), np.empty(size, np.uint16)
    for at in range(size):
        to = np.uint64(ends[groups[at] + 1])
        ends[groups[at] + 1] += 1
        features[to], counts[to] = reading.features[at], reading.counts[at]
    return Grouped(
        features, counts, np.sqrt(counts.astype(np.float32)), ends[:-1].astype(np.uint64)
    )


@kernel
def occurrences(
    data: np.ndarray, offsets: np.ndarray, script: int, alphabet: Alphabet, reading: Reading
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the features of the texts in a script, with their counts and their texts' numbers.

    A text's repeated words count once, so that its topic is not learned as a trait of the language.
    """
    room = KINDS * (len(data) + len(offsets))
    features, counts = np.empty(room, np.uint64), np.empty(room, np.uint16)
    texts, end = np.empty(room, np.int32), 0
    for text in range(len(offsets) - 1):
        size, found, _ = read(data[offsets[text] : offsets[text + 1]], alphabet, reading)
        for at in range(min(size, room - end) if found == script else 0):
            is_word = reading.features[at] & KIND_BITS == WORD
            features[end], texts[end] = reading.features[at], text
            counts[end] = 1 if is_word else reading.counts[at]
            end += 1
    return features[:end], counts[:end], texts[:end]
