"""A statement's HTML as plain text, with its maths kept as TeX."""

import re

from bs4 import Tag
from bs4.element import NavigableString, PageElement, PreformattedString

from engine.common.errors import Refusal
from engine.problems.parsed import FIGURE_MARK, Figure

_BLOCKS = {
    "p",
    "div",
    "ul",
    "ol",
    "center",
    "table",
    "section",
    "blockquote",
    "dt",
    "dd",
    *(f"h{n}" for n in range(1, 7)),
}
_KEPT_SPACE, _KEPT_BREAK = "\ue000", "\ue001"  # stand-ins that survive the tidying of white space
_HIDDEN = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|(?<![\w-])color\s*:\s*(?:transparent|white|#fff(?:fff)?)\b"
    r"|(?:left|top|text-indent)\s*:\s*-\d{4}"
    r"|(?<![\w-])(?:opacity|font-size)\s*:\s*0(?:\.0\d*)?[a-z%]*\s*(?:;|!|$)",
    re.IGNORECASE,
)
_MATHML = {
    "msup": "{}^{{{}}}",
    "mover": "{}^{{{}}}",
    "msub": "{}_{{{}}}",
    "munder": "{}_{{{}}}",
    "msubsup": "{}_{{{}}}^{{{}}}",
    "munderover": "{}_{{{}}}^{{{}}}",
    "mfrac": "\\frac{{{}}}{{{}}}",
    "mroot": "({})^{{1/{}}}",
}


def preformatted(element: Tag) -> str:
    """Return the lines of a `pre`, whether they end in line breaks, in `br`, or with an element each."""
    if lines := element.find_all("div", recursive=False) or element.select("ol.linenums > li"):
        return "\n".join(line.get_text().strip("\n") for line in lines)
    parts = []
    for node in element.descendants:
        if isinstance(node, NavigableString) and not isinstance(node, PreformattedString):
            after_break = isinstance(node.previous_element, Tag) and node.previous_element.name == "br"
            parts.append(node.removeprefix("\n") if after_break else str(node))
        elif isinstance(node, Tag) and node.name == "br":
            parts.append("\n")
    return "".join(parts)


def is_inside(node: PageElement, root: Tag) -> bool:
    return any(parent is root for parent in node.parents)


def simplify(root: Tag) -> None:
    """Turn formulas, in whatever way they were drawn, into TeX, and remove what a reader does not see."""
    for script in root.select('script[type^="math/tex"]'):
        # MathJax 2 leaves its drawings just before their source.
        for sibling in list(script.previous_siblings):
            if isinstance(sibling, Tag) and any(
                name.startswith("MathJax") for name in sibling.get_attribute_list("class")
            ):
                sibling.extract()
            elif isinstance(sibling, Tag) or str(sibling).strip():
                break
        _set_maths(script, script.string or "")
    for drawn in root.select(".katex, mjx-container, .MathJax, .MathJax_CHTML, .MathJax_SVG, math"):
        if is_inside(drawn, root):  # not inside one that has been replaced
            _set_maths(drawn, _source_of(drawn))
    for element in root.select("[style], [hidden], script, style, noscript, template, button, svg, .btn, .btn-copy"):
        if _is_unseen(element):
            element.extract()
    for element in reversed(root.select("sup, sub, var, span.math, span[style*=vertical-align]")):
        text, style = element.get_text().strip(), str(element.get("style", ""))
        if element.name == "sup" or re.search(r"vertical-align\s*:\s*super", style):
            element.replace_with(f"^{{{text}}}")
        elif element.name == "sub" or re.search(r"vertical-align\s*:\s*sub", style):
            element.replace_with(f"_{{{text}}}")
        elif not style and "$" not in text and not element.find("img"):
            _set_maths(element, text)

    root.smooth()


def _is_unseen(element: Tag) -> bool:
    is_control = element.name == "button" or bool({"btn", "btn-copy"} & set(element.get_attribute_list("class")))
    is_code = element.name in ("script", "style", "noscript", "template", "svg")
    return is_control or is_code or element.has_attr("hidden") or bool(_HIDDEN.search(str(element.get("style", ""))))


def _set_maths(element: Tag, tex: str) -> None:
    element.replace_with(f"${' '.join(tex.split())}$" if tex.strip() else "")


def _source_of(drawn: Tag) -> str:
    if annotation := drawn.select_one('annotation[encoding="application/x-tex"]'):
        return annotation.get_text()
    if math := drawn if drawn.name == "math" else drawn.select_one("math"):
        return _from_mathml(math)
    raise Refusal(
        "This page was saved without the source of its formulas, so 10^5 would read as 105. "
        'Save it again as "Webpage, HTML only", or send a PDF of it.'
    )


def _from_mathml(element: Tag) -> str:
    parts = [_from_mathml(child) for child in element.children if isinstance(child, Tag)]
    if element.name in _MATHML:
        return _MATHML[element.name].format(*parts, "", "", "")
    if element.name == "msqrt":
        return f"\\sqrt{{{' '.join(parts)}}}"
    return " ".join(parts) if parts else element.get_text().strip()


def plain_text(root: Tag) -> tuple[str, list[Figure]]:
    """Return the text of a simplified element, and the figures that its marks stand for."""
    figures: list[Figure] = []
    text = _render(root, figures).replace("$$$$$$", "$$").replace("$$$", "$")
    text = "\n".join(" ".join(line.split()) for line in text.split("\n"))
    text = re.sub(r"\n{3,}", "\n\n", text).strip()
    return text.replace(_KEPT_SPACE, " ").replace(_KEPT_BREAK, "\n"), figures


def _render(node: PageElement, figures: list[Figure]) -> str:
    if isinstance(node, PreformattedString):  # comments and the like
        return ""
    if not isinstance(node, Tag):
        return re.sub(r"\s+", " ", str(node))
    classes = node.get_attribute_list("class")
    if node.name == "pre":
        lines = preformatted(node).strip("\n").replace(" ", _KEPT_SPACE).replace("\n", _KEPT_BREAK)
        return f"\n\n{lines}\n\n"
    if node.name == "img":
        alt = str(node.get("alt") or "")
        if re.search(r"[\\^$]", alt):  # a formula, with its source
            return f"${alt.strip('$')}$"
        figures.append(Figure(str(node.get("src") or ""), "tex-formula" in classes))
        return FIGURE_MARK
    inner = "".join(_render(child, figures) for child in node.children)
    if node.name == "li":
        numbered = node.parent is not None and node.parent.name == "ol"
        return f"\n{f'{len(node.find_previous_siblings(node.name)) + 1}.' if numbered else '-'} {inner.strip()}"
    if node.name in ("td", "th"):
        return f"{inner} | "
    if node.name in ("br", "tr"):
        return f"{inner}\n"
    if node.name in ("s", "del") or "tex-font-style-striked" in classes:
        return f"~~{inner}~~"
    return f"\n\n{inner}\n\n" if node.name in _BLOCKS else inner
