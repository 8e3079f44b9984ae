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


def _text(path: str) -> str:
    return files("randomswap.explorer").joinpath(path).read_text("utf-8")


def _styled(document: Document, *content: Node | None) -> tuple[str, str]:
    """The styles, and the content in the colours of `frontend/stage/palette.ts`."""
    shades = json.loads(_text("frontend/stage/shades.json"))
    count = document.clusters.k + len(document.source.classes)
    shades += [[(0.62, 0.74, 0.51)[j % 3], 0.15, 137.508 * j] for j in range(len(shades), count)]
    colours = ";".join("--c{}:oklch({} {} {:.0f})".format(j, *shade) for j, shade in enumerate(shades[:count]))
    sheets = "frontend/common/base.css", "frontend/results/results.css", "frontend/results/report.css"
    return "".join(map(_text, sheets)), html(h(".root.report", content, style=colours))


def report(document: Document, method: str) -> bytes:
    """`method` says how the clusters were found."""
    source = document.source
    title = f"Clusters in {source.title}"
    notes = [h("p.note", note) for note in source.data.notes]
    lead = h("header", h("h1", title), h("p", document.facts(), " ", method), notes, document.warning())
    styles, body = _styled(document, lead, document.whole())
    return _PAGE.format(title=escape(title), styles=styles, body=body).encode()


def summary(document: Document) -> str:
    """Its styles are nested, so that they leave the notebook's alone."""
    side = h(".side", document.how_many(), document.where())
    lead = h("p", document.facts())
    styles, body = _styled(
        document,
        h("header", lead, document.warning()),
        h(".results", side, h(".findings", document.overview(), document.preparation())),
    )
    return f'<div class="randomswap"><style>.randomswap {{ {styles} }}</style>{body}</div>'
