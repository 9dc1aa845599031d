"""The built-in extractor's text is good to train on."""

import pytest

from fineduck.extract.html.builtin.page import Page
from tests.extract.html.support import FIRST, LAST, article, between, shown, text_of
from tests.support import articles, page

TEX = '<annotation encoding="application/x-tex">x^2 &lt; y</annotation>'
POSTS = [
    "I waited at the landing stage for an hour in the rain, and nobody came to tell us that the boat would not sail.",
    "The same thing happened two winters ago, and back then the repairs took three weeks and not four days.",
    "Does anyone know whether the bus takes bicycles? I need mine on the other side to get to work on time.",
]


def test_an_article_comes_without_its_menu_and_footer():
    assert text_of(article()) == f"Ferry halted by storm\n{FIRST}\n{LAST}"


@pytest.mark.parametrize(
    "language", ["eng_Latn", "cmn_Hani", "tha_Thai", "arb_Arab", "hin_Deva", "rus_Cyrl"]
)
def test_an_article_in_any_script_is_whole(language):
    menu = (
        "<div>"
        + "".join(f"<a href=/{at}>{articles(language)[at][:8]}</a> " for at in range(4))
        + "</div>"
    )
    for text in articles(language):
        assert text_of(page(text).replace("<article>", menu + "<article>")) == text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<h2>Repairs</h2>", "Repairs"),
        ("<ol><li>Wait<li>Walk</ol>", "1. Wait\n2. Walk"),
        (
            "<ol start=3><li>Wait<li><li>Walk<li value=9>Swim<li>Row</ol>",
            "3. Wait\n5. Walk\n9. Swim\n10. Row",
        ),
        (
            "<ol reversed type=I><li>Wait<li hidden>No<li>Walk<li>Swim<li>Row</ol>",
            "IV. Wait\nIII. Walk\nII. Swim\nI. Row",
        ),
        (
            "<ol type=a><li>Wait<ul><li>an hour<li>or two</ul><li>Walk</ol>",
            "a. Wait\n  - an hour\n  - or two\nb. Walk",
        ),
        ("<ol><li>1. Wait<li>2. Walk</ol>", "1. Wait\n2. Walk"),
        ("<ol><li><p>Wait</p><p>Or not</p><li><p>Walk</p></ol>", "1. Wait\nOr not\n2. Walk"),
        ("<ul><li>-5 degrees<li>Dr. Lake</ul>", "- -5 degrees\n- Dr. Lake"),
        ("<ol start=7><li>1. FC Köln<li>2. Mai</ol>", "7. 1. FC Köln\n8. 2. Mai"),
        (
            "<ol><li>Wait<li><a href=/t>Buy a ticket</a><li>Board</ol>",
            "1. Wait\n2. Buy a ticket\n3. Board",
        ),
        ("<ol><li><pre>if x:\n  y</pre><li>Run</ol>", "1.\nif x:\n  y\n2. Run"),
        (
            "<pre><div><span class=linenos>1</span>x</div><div><br></div><div>y</div></pre>",
            "x\n\ny",
        ),
        ("<h2>Repairs<a class=headerlink href=#r>¶</a></h2>", "Repairs"),
        ("<p>__________</p>", ""),
        ("<blockquote>We were lucky.</blockquote>", "We were lucky."),
        (
            "<pre><code>\ndef f(x):  \n    if x:\n\n\treturn <b>1</b> &lt; 2\n</code></pre>",
            "def f(x):\n    if x:\n\n\treturn 1 < 2",
        ),
        ("<pre>  a<br>    b<div>| c</div><div>d</div>e</pre>", "  a\n    b\n| c\nd\ne"),
        (
            "<table><tr><th><th>Pier<th>Depth<tr><td>1<td>North<td><p>2.5 m</p>"
            "<tr><td>2<td> <td>1.0<br>m<tr><td><td></table>",
            "Pier | Depth\n1 | North | 2.5 m\n2 | 1.0 m",
        ),
        ("<div><script type='math/tex; mode=display'>E=mc^2</script></div>", "$$E=mc^2$$"),
    ],
)
def test_what_is_set_into_an_article_keeps_its_shape(html, text):
    assert between(html) == text


@pytest.mark.parametrize(
    ("html", "line"),
    [
        (
            "10<sup>8</sup> m<sup>2</sup> 10<sup>−3</sup> H<sub>2</sub>O <sup>14</sup>C",
            "10⁸ m² 10⁻³ H₂O ¹⁴C",
        ),
        (
            "2<sup>n</sup> e<sup>ix</sup> a<sup>n+1</sup> x<sub>i</sub> 10<sup>2.5</sup>",
            "2^n e^ix a^(n+1) x_i 10^(2.5)",
        ),
        (
            "2<sup>2<sup>n</sup></sup> x<sub>i</sub><sup>2</sup> e<sup>x<sub>1</sub></sup>",
            "2^(2^n) x_i² e^(x₁)",
        ),
        (
            "10<sup>6</sup><sup><a href=#n>[2]</a></sup><sup><a href=#m>iv</a></sup> x<sup>2</sup> <sup>14</sup>C",
            "10⁶ x² ¹⁴C",
        ),
        (
            "<a href=/w#a>E=mc<sup>2</sup></a> and <a href=/w>10<sup>6</sup> people</a>",
            "E=mc² and 10⁶ people",
        ),
        (
            "2<sup>p</sup>-1 A<sup>T</sup> a<sup>n</sup>b 1<sup>-й</sup> 2<sup>ièmes</sup>",
            "2^p-1 A^T a^(n)b 1-й 2ièmes",
        ),
        ("<math><mn>2</mn><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", "2(1/2)"),
        ("<math><munderover><mo>∑</mo><mi>i</mi><mn>10</mn></munderover></math>", "∑_i¹⁰"),
        ("<math><msup>\n<mi>e</mi>\n<mi>x</mi>\n</msup></math>", "e^x"),
        (
            "<math><mtable><mtr><mtd>1</mtd><mtd>2</mtd></mtr><mtr><mtd>3</mtd></mtr></mtable></math>",
            "[1, 2; 3]",
        ),
        (
            "<math><mi>f</mi><mfenced><mi>x</mi><mroot><mi>y</mi><mn>3</mn></mroot></mfenced></math>",
            "f(x, root(y, 3))",
        ),
        (
            "<script type=math/tex>a % why\n+5\\%</script><img src=/gloves-latex.jpg alt=Gloves>",
            "$a +5\\%$",
        ),
        (
            "Press <button>Save</button> now. <a href=/a>健康</a><a href=/b>中医</a>",
            "Press Save now. 健康 中医",
        ),
        ("10<span style='vertical-align: super'>8</span>", "10⁸"),
        (
            "1<sup>st</sup> XIX<sup>e</sup> M<sup>me</sup> 3<sup>a</sup> Acme<sup>®</sup>",
            "1st XIXe Mme 3a Acme®",
        ),
        (
            "so.<sup><a href=#n>[1]</a></sup> And<sup>[<a href=#n>2</a>]</sup> so<a href=#n><sup>3</sup></a>.",
            "so. And so.",
        ),
        (
            f"<span><math><semantics><mi>x</mi>{TEX}</semantics></math></span><span aria-hidden=true>x2</span>",
            "$x^2 < y$",
        ),
        (
            "a <span class=mathml-inline style='display:none'>"
            "<math alttext='{\\displaystyle k_1}'></math></span><img alt=k>",
            "a $k_1$",
        ),
        (
            "<span class=MathJax_Preview>ab</span><script type=math/tex>a_b</script> <img class=latex alt='\\pi'>",
            "$a_b$ $\\pi$",
        ),
        (
            "<math><mfrac><mn>1</mn><mrow><msup><mi>x</mi><mn>2</mn></msup><mo>+</mo><mn>1</mn></mrow></mfrac></math>",
            "1/(x²+1)",
        ),
        (
            "町の<ruby>図書館<rp>(</rp><rt>としょかん</rt><rp>)</rp></ruby>は\n来月",
            "町の図書館は来月",
        ),
        ("\u3000a&nbsp; <b> b </b>\n c&amp;d &lt;e&gt;&nbsp;", "a b c&d <e>"),
        ("Don&shy;au<b>dampf</b>er \x01می\u200cرود 😀", "Donaudampfer می\u200cرود 😀"),
        (
            "<span>Paris</span><span>Monday</span> <i>Mc</i><i>Coy</i> <b>T</b>he",
            "Paris Monday McCoy The",
        ),
    ],
)
def test_a_line_keeps_its_meaning(html, line):
    assert shown(f"<p>{html}</p>") == [line]


@pytest.mark.parametrize(
    "html",
    [
        "<p hidden>{}</p>",
        "<p style='color: red; DISPLAY : None !important'>{}</p>",
        "<div style=visibility:hidden><p>{}</p></div>",
        "<div aria-hidden=true>{}</div>",
        "<span class='note sr-only'>{}</span>",
        "<div class='d-none'>{}</div>",
        "<div class='hidden hover:underline'>{}</div>",
        "<div style='position:absolute; left: -9999px'>{}</div>",
        "<div style=display:none>" + "{0}" * 30 + "</div>",
        "<noscript>{0}{0}</noscript>",
        "<dialog>{}</dialog>",
        "<template><p>{0}</p></template><!-- {0} --><svg><text>{0}</text></svg>",
        "<noscript>{0}</noscript><iframe>{0}</iframe><textarea>{0}</textarea><select><option>{0}</select>",
    ],
)
def test_hidden_text_is_left_out(html):
    assert between(html.format(POSTS[0])) == ""


@pytest.mark.parametrize(
    "attributes",
    [
        "class='hidden md:block'",
        "class='d-none d-lg-flex'",
        "hidden=until-found",
        "class=hidden-xs",
    ],
)
def test_text_that_a_wide_screen_or_a_search_shows_is_not_hidden(attributes):
    assert shown(f"<p {attributes}>seen</p>") == ["seen"]


@pytest.mark.parametrize(
    "html",
    [
        "<body style=display:none>{}",
        "<div hidden>{}</div><p>Loading",
        "<noscript>{}</noscript>",
        "<iframe src='a'/>{}",
        "<script src='a'/>{}",
        "<p><a href=/>Home</a>" * 12 + "<p><i aria-hidden='true'/></p>{}",
    ],
)
def test_a_page_that_waits_for_a_script_or_is_xhtml_gives_its_text(html):
    text = "\n".join(articles("eng_Latn"))
    assert text_of(html.format("".join(f"<p>{line}</p>" for line in text.split("\n")))) == text


def test_an_article_behind_a_dialog_is_not_hidden():
    text = articles("eng_Latn")[0]
    html = f"<div aria-hidden=true>{page(text)}</div><div role=dialog><p>We use cookies.</p></div>"
    assert text in text_of(html)


def test_scripts_stay_out_where_the_parser_stops_nesting():
    assert shown("<div>" * 600 + "a<script>var x</script><style>p {}</style>") == ["a"]


def test_code_that_ends_in_a_colon_is_no_leftover():
    assert text_of(f"<p>{FIRST}<p>{LAST}<pre>Enter your password:</pre>").endswith("password:")


def test_a_layout_table_is_prose():
    menu = "<td><a href=/>Home</a><br><a href=/news>News</a>"
    assert text_of(f"<table><tr>{menu}<td>{FIRST}<br><br>{LAST}<td></table>") == f"{FIRST}\n{LAST}"
    assert shown(f"<table><tr><td>a<td>{FIRST} {LAST}<tr><td>b<td>{LAST} {FIRST}</table>")[:2] == [
        "a",
        f"{FIRST} {LAST}",
    ]


def test_a_menu_in_a_cell_is_no_data():
    rows = "<tr><td>a<td>b" * 2 + "<tr><td><a href=/>Home</a><br><a href=/>News</a><td>c"
    assert shown(f"<table>{rows}</table>") == ["a | b", "a | b", "Home", "News", "c"]


def posts(name):
    return "".join(
        f"<div class={name}><div class=by><a href=/u/{at}>rider{at}</a> 3 May 2024 9:1{at}</div>"
        f"<p>{text}</p><a href=#new>Answer</a></div>"
        for at, text in enumerate(POSTS)
    )


@pytest.mark.parametrize("name", ["comment", "maoni"])
def test_the_comments_under_an_article_are_not_main_text(name):
    comments = f"<section id={name}s><h3>3 readers wrote</h3>{posts(name)}</section>"
    assert text_of(article(after=comments)) == text_of(article())


def test_the_posts_of_a_forum_are():
    thread = (
        f"<title>Ferry? - Forum</title><nav><a href=/>Index</a></nav><h1>Ferry?</h1>{posts('post')}"
    )
    assert text_of(thread).removeprefix("Ferry?\n") == "\n".join(POSTS)


@pytest.mark.parametrize("html", ["", " <p> </p><img>", "<ul>" + "<li><a href=/>Home</a>" * 9])
def test_a_page_without_text_has_none(html):
    assert Page(html).main_text() == ("", 0)
