"""Pure functions on Arrow batches of text: language, words, metrics, signatures, repair."""


class ModelError(Exception):
    """A language model or tokenizer cannot be loaded; the message says what to do."""
