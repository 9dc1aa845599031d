"""Cuts the notes and references off an encyclopedia article, in any language."""

import re

# Wikipedia's dumps leave citations as lines that start with a return arrow or a caret.
_CITATION = re.compile(r"^\s*[↑^]|\bISBN[ :-]*\d|\bdoi:\s?10\.|^\W*https?://")
_SENTENCE_END = re.compile(r"[.!?…。！？।॥۔؟።។။།։]\W{0,2}$")
_HEADING_CHARACTERS = 40
_PARAGRAPH_CHARACTERS = 160


def cut_notes(text: str) -> str:
    """Drop citation lines, and all from the first heading that follows the last paragraph.

    The headings' names differ by language, but their place does not: "See also", "References"
    and the categories come after the prose.
    """
    lines = [line for line in text.split("\n") if not _CITATION.search(line)]
    paragraphs = [at for at, line in enumerate(lines) if len(line) >= _PARAGRAPH_CHARACTERS]
    for at in range(paragraphs[-1] + 1 if paragraphs else len(lines), len(lines)):
        line = lines[at].strip()
        if 0 < len(line) <= _HEADING_CHARACTERS and not _SENTENCE_END.search(line):
            return "\n".join(lines[:at]).strip()
    return "\n".join(lines).strip()
