"""The textbook's model, on dictionaries of every n-gram. It shares no code with the product."""

import math
from collections import Counter


def ngrams(text):
    padded = "\n" * 5 + text
    return [padded[at : at + 6] for at in range(len(text))]


class Oracle:
    def __init__(self, texts, discount=0.9):
        self.discount = discount
        level = Counter(ngram for text in texts for ngram in ngrams(text))
        self.counts, self.totals, self.followers = Counter(), Counter(), Counter()
        for _ in range(6):
            self.counts.update(level)
            for ngram, count in level.items():
                self.totals[ngram[:-1]] += count
                self.followers[ngram[:-1]] += 1
            level = Counter(ngram[1:] for ngram in level)

    def chance(self, ngram):
        found = 256.0 ** -len(ngram[-1].encode())
        for suffix in (ngram[-n:] for n in range(1, 7)):
            if total := self.totals[suffix[:-1]]:
                spared = self.discount * self.followers[suffix[:-1]]
                found = (max(self.counts[suffix] - self.discount, 0) + spared * found) / total
        return found

    def bits(self, texts):
        return -sum(math.log2(self.chance(ngram)) for text in texts for ngram in ngrams(text))

    def bits_per_byte(self, texts):
        return self.bits(texts) / len("".join(texts).encode())
