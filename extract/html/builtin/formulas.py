"""Replaces each formula by its TeX, or by plain text if the page has only MathML."""

import re

from turbohtml import Document, Element, Text

_FORMULAS = "math, script[type^='math/tex'], img.latex, img.tex, img[src*='/latex.']"
# What MathJax drew from the scripts, in a page that was saved from a browser.
_DRAWN = ".MathJax_Preview, .MathJax, .MathJax_Display, .MathJax_SVG, .MathJax_CHTML"
_SCRIPTS = {"msup": ("sup",), "msub": ("sub",), "msubsup": ("sub", "sup")}
_SCRIPTS |= {"mover": ("sup",), "munder": ("sub",), "munderover": ("sub", "sup")}
# What comes before an element's parts, between them and after them.
_SIGNS = {
    "msqrt": ("√(", "", ")"),
    "mroot": ("root(", ", ", ")"),
    "mfenced": ("(", ", ", ")"),
    "mtable": ("[", "; ", "]"),
    "mtr": ("", ", ", ""),
    "mfrac": ("", "/", ""),
}
_COMMENT = re.compile(r"(?<!\\)%.*\n")


def write_out(document: Document) -> None:
    found = document.select(_FORMULAS)
    if any(each.tag == "script" for each in found):
        document.remove(_DRAWN)
        found = document.select(_FORMULAS)
    inner: set[Element] = set()
    for element in found:
        if element in inner:
            continue
        inner.update(element.iter_elements("math"))
        if tex := " ".join(_COMMENT.sub(" ", _tex_of(element)).split()):
            script_type = element.attr("type") or ""
            is_display = element.attr("display") == "block" or "display" in script_type
            _with_wrapper(element).replace_with(Text(f"$${tex}$$" if is_display else f"${tex}$"))
        elif element.tag == "math":
            _flatten(element)


def _tex_of(element: Element) -> str:
    if element.tag != "math":
        return element.text if element.tag == "script" else element.attr("alt") or ""
    note = element.select_one("annotation[encoding*=tex i]")
    tex = (note.text if note else element.attr("alttext") or "").strip()
    is_wrapped = tex.startswith("{\\displaystyle") and tex.endswith("}")
    return tex.removeprefix("{\\displaystyle")[:-1] if is_wrapped else tex


def _with_wrapper(element: Element) -> Element:
    """Wikipedia hides its MathML in an element of its own, and shows a picture."""
    parent = element.parent
    if isinstance(parent, Element) and "mathml" in (parent.attr("class") or ""):
        return parent
    return element


def _flatten(math: Element) -> None:
    """Write MathML's powers, indices, fractions, roots and matrices with plain signs."""
    math.remove("annotation, annotation-xml")
    for node in list(math.descendants):
        if isinstance(node, Text) and node.data.isspace():
            node.decompose()
    for element in list(math.iter_elements([*_SCRIPTS, *_SIGNS])):
        parts = [each for each in element if isinstance(each, Element)]
        neighbours = element.previous_sibling, element.next_sibling
        for part, tag in zip(parts[1:], _SCRIPTS.get(element.tag, ()), strict=False):
            part.wrap(Element(tag))
        before, between, after = _SIGNS.get(element.tag, ("", "", ""))
        for part in parts[1:] if between else ():
            part.insert_before(Text(between))
        if element.tag == "mfrac":
            for part in (each for each in parts if each.tag not in {"mi", "mn"}):
                _enclose(part, "(", ")")
            if any(isinstance(each, Element) and each.tag != "mo" for each in neighbours):
                before, after = "(", ")"
        _enclose(element, before, after)


def _enclose(element: Element, before: str, after: str) -> None:
    if before:
        element.insert(0, Text(before))
        element.append(Text(after))
