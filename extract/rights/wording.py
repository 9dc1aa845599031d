"""What the sentence around a licence's name says of it."""

import re
from typing import Literal, NamedTuple

from fineduck.extract.rights import vocabulary

Subject = Literal["text", "site", "media"]

_NEAR = 160
_OWN, _SELF, _MEDIA = (
    re.compile(vocabulary.OWN),
    re.compile(vocabulary.SELF),
    re.compile(vocabulary.MEDIA),
)
_EXCEPTION = re.compile(rf"(?:{vocabulary.EXCEPT})[^,;.()]{{0,80}}[,;.()]")
_SENTENCE_END = re.compile(r"(?<=\w{3}) ?[.!?] | [|•·] |。")
_AUTHOR = re.compile(r"(?<!cc[ -])\b(?:by|von|par|por) \w")


class Wording(NamedTuple):
    subject: Subject | None
    is_credit: bool  # it credits something borrowed
    is_grant: bool  # "licensed", "available"
    is_under: bool  # "under"
    is_statement: bool  # "this work is ... under"
    is_labelled: bool  # "Licence:"
    follows_media: bool  # the words before it are about a photo or the like
    names_author: bool  # "by Jo"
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
        is_credit=bool(subject == "media" or is_credit or re.search(vocabulary.BORROWED, lead)),
        is_grant=is_under or bool(re.search(vocabulary.GRANT, sentence)),
        is_under=is_under,
        is_statement=is_under and bool(_SELF.search(sentence)),
        is_labelled=bool(re.search(rf"\b(?:{vocabulary.LABEL}) ?: $", lead)),
        follows_media=subject_of(before) == "media",
        names_author=bool(_AUTHOR.search(lead)),
        opens_line=not before.strip(),
    )


def subject_of(sentence: str) -> Subject | None:
    """Say whether it is about the page's text, the site as a whole, or media such as a photo."""
    texts, media_words = list(_OWN.finditer(sentence)), list(_MEDIA.finditer(sentence))
    if not (texts and media_words):
        return (
            "text"
            if texts
            else "media"
            if media_words
            else "site"
            if _SELF.search(sentence)
            else None
        )
    text, part = texts[-1], media_words[-1]
    if text.start() < part.start():
        # "Texts and photos", but not "article photo".
        return (
            "text" if re.fullmatch(vocabulary.AND, sentence[text.end() : part.start()]) else "media"
        )
    # "Design by us; content", but not "photos in this article".
    return "media" if re.search(vocabulary.OF, sentence[part.end() : text.start()]) else "text"
