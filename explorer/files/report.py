"""The results as one page that needs nothing else and has no script, and as a notebook's summary."""

import json
from html import escape
from importlib.resources import files

from ..results.document import Document
from ..results.tree import Node, h, html

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{styles}</style>
<body><main>{body}</main></body>
</html>
"""
_STYLE_SHEETS = ("frontend/common/base.css", "frontend/results/results.css", "frontend/results/report.css")

# Past its listed shades, `frontend/stage/palette.ts` makes more by this rule, in OKLCH.
_LIGHTNESSES = (0.62, 0.74, 0.51)
_CHROMA = 0.15
_GOLDEN_ANGLE = 137.508  # degrees from one hue to the next


def report(document: Document, method: str) -> bytes:
    """Write all the results as one HTML page.

    Args:
        document: The results. It should not be `live`, since the page has no script.
        method: A sentence on how the clusters were found.
    """
    source = document.source
    title = f"Clusters in {source.title}"
    notes = [h("p.note", note) for note in source.data.notes]
    header = h("header", h("h1", title), h("p", document.facts(), " ", method), notes, document.warning())
    body = _body(document, header, document.whole())
    return _PAGE.format(title=escape(title), styles=_styles(), body=body).encode()


def summary(document: Document) -> str:
    """Write the main results as HTML for a notebook. Its styles are nested, so that they leave the notebook's alone."""
    header = h("header", h("p", document.facts()), document.warning())
    side = h(".side", document.how_many(), document.where())
    findings = h(".findings", document.overview(), document.preparation())
    body = _body(document, header, h(".results", side, findings))
    return f'<div class="randomswap"><style>.randomswap {{ {_styles()} }}</style>{body}</div>'


def _body(document: Document, *content: Node) -> str:
    """Write the content as HTML, with a colour for each cluster and each known class."""
    colours = _colour_variables(document.clusters.k + len(document.source.classes))
    return html(h(".root.report", content, style=colours))


def _colour_variables(count: int) -> str:
    """Declare the CSS variables --c0, --c1 and so on, in the colours of the explorer's page."""
    shades = json.loads(_package_text("frontend/stage/shades.json"))
    variables = []
    for j in range(count):
        if j < len(shades):
            lightness, chroma, hue = shades[j]
        else:
            lightness = _LIGHTNESSES[j % len(_LIGHTNESSES)]
            chroma = _CHROMA
            hue = _GOLDEN_ANGLE * j
        variables.append(f"--c{j}:oklch({lightness} {chroma} {hue:.0f})")
    return ";".join(variables)


def _styles() -> str:
    return "".join(_package_text(path) for path in _STYLE_SHEETS)


def _package_text(path: str) -> str:
    return files("randomswap.explorer").joinpath(path).read_text("utf-8")
