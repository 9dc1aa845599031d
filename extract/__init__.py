"""From sources to documents: archives, text data sets, Common Crawl, and the main text of pages."""


class InputError(Exception):
    """An input cannot be read at all; the message names it, the cause and the remedy."""
