"""Subword tokenizers: training one, encoding documents, and how finely one cuts words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, trainers

END_TOKENS = ("<|endoftext|>", "<|end_of_text|>", "<eos>", "</s>", "[SEP]")
# Unlike GPT-2's pattern, this keeps the marks of Hindi and Thai with their letters, and limits the
# length of a run without spaces.
_PIECES = r" ?[\p{L}\p{M}]{1,24}| ?\p{N}{1,3}| ?[^\s\p{L}\p{M}\p{N}]{1,8}|\s{1,8}"
_CUT_CHARACTERS = 6


def trained(texts: Sequence[str], size: int) -> Tokenizer:
    """Return a byte-level BPE, which loses no character."""
    tokenizer = Tokenizer(models.BPE())
    as_bytes = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    split = pre_tokenizers.Split(Regex(_PIECES), "isolated")
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([split, as_bytes])
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=size,
        special_tokens=[END_TOKENS[0]],
        initial_alphabet=as_bytes.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(texts, trainer)
    return tokenizer


class Subwords:
    """A tokenizer with an end-of-document token, which a text that spells it out does not produce."""

    def __init__(self, tokenizer: Tokenizer, end_token: str | None = None) -> None:
        added = {token.content for token in tokenizer.get_added_tokens_decoder().values()}
        usual = next((token for token in END_TOKENS if token in added), END_TOKENS[0])
        self.end_token = end_token or usual
        self.is_end_new = tokenizer.token_to_id(self.end_token) is None
        tokenizer.add_special_tokens([self.end_token])
        tokenizer.encode_special_tokens = True
        self.tokenizer = tokenizer
        vocabulary = tokenizer.get_vocab()
        self.end: int = vocabulary[self.end_token]
        self.size: int = max(vocabulary.values()) + 1

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        return [
            each.ids for each in self.tokenizer.encode_batch_fast(texts, add_special_tokens=False)
        ]

    def documents(self, texts: pa.Array) -> list[list[int]]:
        return [[*ids, self.end] for ids in self.encode(texts.to_pylist())]

    def shortened(self, text: str, tokens: int) -> str:
        """Return a prefix with this many tokens, or as near to that as whole characters allow."""
        offsets = self.tokenizer.encode(text, add_special_tokens=False).offsets
        near = offsets[min(tokens, len(offsets) - 1)][0] if offsets else 0
        # A word that is cut off may be tokenized differently, so nearby ends are tried too.
        for distance in range(_CUT_CHARACTERS):
            for end in sorted({near - distance, near + distance}):
                if end > 0 and len(self.encode([text[:end]])[0]) == tokens:
                    return text[:end]
        return text[: max(near, 1)]


@dataclass(frozen=True)
class Cuts:
    words: int
    tokens: int
    continued_words: int
    unknown_tokens: int


def word_spans(text: str, words: Sequence[str]) -> np.ndarray:
    """Return the start and end of each word, except words that their tokenizer has rewritten."""
    spans, end = [], 0
    for word in words:
        # The search is limited, or a rewritten word could be found pages further on.
        if (start := text.find(word, end, end + len(word) + 200)) >= 0:
            end = start + len(word)
            spans.append((start, end))
    return np.array(spans, np.int64).reshape(-1, 2)


def cuts(
    tokenizer: Tokenizer, unknown: int | None, texts: Sequence[str], spans: Sequence[np.ndarray]
) -> Cuts:
    """Count in running text, since a word alone lacks the space that most tokens start with."""
    tokens = continued = unknowns = 0
    encodings = tokenizer.encode_batch(texts, add_special_tokens=False)
    for encoding, words in zip(encodings, spans, strict=True):
        starts, ends = np.sort(np.array(encoding.offsets, np.int64).reshape(-1, 2), axis=0).T
        # The tokens that start before a word ends, less those that have ended when it starts.
        pieces = np.searchsorted(starts, words[:, 1]) - np.searchsorted(ends, words[:, 0], "right")
        tokens += len(starts)
        continued += int((pieces > 1).sum())
        unknowns += 0 if unknown is None else encoding.ids.count(unknown)
    return Cuts(sum(map(len, spans)), tokens, continued, unknowns)
