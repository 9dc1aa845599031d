"""What the sentence around a licence's name says of it."""

import re
from typing import Literal, NamedTuple

from fineduck.extract.rights import vocabulary

Subject = Literal["text", "site", "part"]

_NEAR = 160
_OWN, _SELF, _PART = (
    re.compile(vocabulary.OWN),
    re.compile(vocabulary.SELF),
    re.compile(vocabulary.PART),
)
_EXCEPTION = re.compile(rf"(?:{vocabulary.EXCEPT})[^,;.()]{{0,80}}[,;.()]")
_SENTENCE_END = re.compile(r"(?<=\w{3}) ?[.!?] | [|•·] |。")
_AUTHOR = re.compile(r"(?<!cc[ -])\b(?:by|von|par|por) \w")


class Wording(NamedTuple):
    """A grant has a word such as "licensed"; a statement says "this work is ... under"."""

    subject: Subject | None
    is_credit: bool
    is_grant: bool
    is_under: bool
    is_statement: bool
    is_labelled: bool
    follows_part: bool
    names_author: bool
    opens_line: bool


def around(line: str, at: int) -> Wording:
    """`line` is in lower case, and names a licence at `at`."""
    before = line[max(at - _NEAR, 0) : at]
    whole_lead = _SENTENCE_END.split(before)[-1]
    lead = _EXCEPTION.sub(" ", whole_lead)
    rest = _SENTENCE_END.split(line[at : at + _NEAR])[0]
    subject = subject_of(lead) or subject_of(_EXCEPTION.sub(" ", rest + "."))
    sentence = whole_lead + rest
    is_under = bool(re.search(vocabulary.UNDER, lead[-60:] + rest[:60]))
    is_credit = subject != "text" and re.search(vocabulary.CREDIT, sentence)
    return Wording(
        subject=subject,
        is_credit=bool(subject == "part" or is_credit or re.search(vocabulary.BORROWED, lead)),
        is_grant=is_under or bool(re.search(vocabulary.GRANT, sentence)),
        is_under=is_under,
        is_statement=is_under and bool(_SELF.search(sentence)),
        is_labelled=bool(re.search(rf"\b(?:{vocabulary.LABEL}) ?: $", lead)),
        follows_part=subject_of(before) == "part",
        names_author=bool(_AUTHOR.search(lead)),
        opens_line=not before.strip(),
    )


def subject_of(sentence: str) -> Subject | None:
    """Say whether it is about the page's text, the site as a whole, or a part such as a photo."""
    texts, parts = list(_OWN.finditer(sentence)), list(_PART.finditer(sentence))
    if not (texts and parts):
        return "text" if texts else "part" if parts else "site" if _SELF.search(sentence) else None
    text, part = texts[-1], parts[-1]
    if text.start() < part.start():
        # "Texts and photos", but not "article photo".
        return (
            "text" if re.fullmatch(vocabulary.AND, sentence[text.end() : part.start()]) else "part"
        )
    # "Design by us; content", but not "photos in this article".
    return "part" if re.search(vocabulary.OF, sentence[part.end() : text.start()]) else "text"
