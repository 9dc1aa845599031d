"""Made-up pages that teach the difference between a forum's posts and an article's comments.

Few labelled articles have comments, and few labelled pages are plain. So real posts are put under
real articles, and both are also put into a bare page.
"""

import html
import random
from collections.abc import Iterator, Sequence

from training.extractor.pages import FOLDS, TEST_ONLY, Known

# The shares of articles that get comments in their own page, and that get a bare page.
IN_PLACE, BARE = 0.3, 0.15
MADE_UP = "made_up"


def made_up(pages: Sequence[Known], seed: int) -> Iterator[Known]:
    """Mix only pages of one fold, so that cross-validation can hold the result out with them."""
    draw = random.Random(seed)
    for fold in range(FOLDS):
        own = [
            each
            for each in pages
            if each.fold == fold and each.text and each.collection not in TEST_ONLY
        ]
        threads = [
            (each, posts)
            for each in own
            if each.kind == "forum" and len(posts := _paragraphs(each)) > 2
        ]
        for page in (each for each in own if each.kind == "article" and threads):
            if draw.random() < IN_PLACE and (end := _end_of_text(page, draw)):
                comments = _posts(draw.choice(threads)[1], _COMMENTS, draw)
                yield page._replace(
                    collection=MADE_UP, html=page.html[:end] + comments + page.html[end:]
                )
            if draw.random() < BARE and (paragraphs := _paragraphs(page)[: draw.randint(2, 12)]):
                body = "".join(f"<p>{each}</p>" for each in paragraphs)
                tag = draw.choice(["article", "main", "div"])
                comments = _posts(draw.choice(threads)[1], _COMMENTS, draw)
                if draw.random() >= 0.7:
                    comments = ""
                yield _bare(page, f"<{tag}>{{headline}}{body}</{tag}>{comments}", paragraphs, draw)
        for page, posts in draw.sample(threads, len(threads) // 2):
            yield _bare(page, "{headline}" + _posts(posts, _POSTS, draw), posts, draw)


# The classes of a list of posts and of one post. Empty ones stand for a language without known
# cues.
_COMMENTS = [("comments", "comment"), ("comment-list", "comment"), ("responses", "reply"), ("", "")]
_POSTS = [("thread", "post"), ("topic", "message"), ("posts", "reply"), ("", "")]


def _paragraphs(page: Known) -> list[str]:
    return [html.escape(line) for line in (page.text or "").split("\n") if len(line) > 40]


def _end_of_text(page: Known, draw: random.Random) -> int:
    """Return a place in the HTML a little after the main text, or 0."""
    body = max(page.html.find("<body"), 0)
    end = max((page.html.find(line[-15:], body) for line in _paragraphs(page)[-3:]), default=-1)
    for _ in range(draw.randint(2, 5) if end > 0 else 0):
        end = page.html.find("</div>", end) + len("</div>")
    return end if end > body + len("</div>") else 0


def _posts(texts: Sequence[str], names: Sequence[tuple[str, str]], draw: random.Random) -> str:
    outer, inner = draw.choice(names)
    group, item = draw.choice([("div", "div"), ("section", "div"), ("ol", "li")])
    author = draw.choice(
        ["<div><a href=/u>{}</a> {}</div>", "<b>{}</b> <time>{}</time>", "<h4>{}</h4><!--{}-->", ""]
    )
    text_tag, reply = draw.choice(["p", "div"]), draw.choice(["", "<a href=#r>Reply</a>"])
    items = "".join(
        f"<{item} class='{inner}'>"
        + author.format(
            f"user{draw.randint(1, 999)}",
            f"{draw.randint(1, 28)}.05.2024 10:{draw.randint(10, 59)}",
        )
        + f"<{text_tag}>{text}</{text_tag}>{reply}</{item}>"
        for text in texts[: draw.randint(2, 20)]
    )
    heading = draw.choice(["", "<h3>Comments</h3>", "<h2>12 replies</h2>"])
    if names is not _COMMENTS:
        heading = ""
    return f"<div class='{outer}'>{heading}<{group}>{items}</{group}></div>"


def _bare(page: Known, body: str, paragraphs: Sequence[str], draw: random.Random) -> Known:
    title = " ".join(paragraphs[-1].split()[::-2][:7])[:50]
    menu = " ".join(f"<a href=/{at}>Section {at}</a>" for at in range(draw.randint(0, 8)))
    markup = (
        f"<title>{title}</title><nav>{menu}</nav>{body.replace('{headline}', f'<h1>{title}</h1>', 1)}"
        + draw.choice(["", "<footer>© 2024 <a href=/p>Privacy</a></footer>"])
    )
    text = "\n".join(html.unescape(each) for each in paragraphs if each in body)
    return page._replace(collection=MADE_UP, html=markup, text=text)
