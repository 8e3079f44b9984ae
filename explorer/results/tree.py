"""A document as a tree. Its strings are always text: `html` escapes them, and the page makes text nodes of them."""

from collections.abc import Iterable
from html import escape
from typing import Any

from msgspec import Struct


class Node(Struct):
    """An element of HTML or SVG."""

    tag: str
    attributes: dict[str, str]
    children: list["Node | str"]


def h(selector: str, /, *children: Any, **attributes: Any) -> Node:
    """Make an element.

    Args:
        selector: A tag with classes, as in `p.note`. Without a tag, as in `.note`, it makes a `div`.
        children: Nodes and text, in lists or other iterables of any depth. None and empty text are left out.
        attributes: An underscore in a name becomes a hyphen. One whose value is None is left out.
    """
    tag, *classes = selector.split(".")
    texts = {name.replace("_", "-"): str(value) for name, value in attributes.items() if value is not None}
    if classes:
        texts["class"] = " ".join(classes)
    return Node(tag or "div", texts, _flatten(children))


def _flatten(children: Iterable[Any]) -> list[Node | str]:
    flat = []
    for child in children:
        if isinstance(child, Node | str):
            if child != "":
                flat.append(child)
        elif isinstance(child, Iterable):
            flat += _flatten(child)
    return flat


def section(title: str, *content: Any) -> Node:
    """Make a card with a heading."""
    return h("section.card", h("h2", title), content)


def folded(title: Any, content: Node, live: bool) -> Node:
    """Fold content away under a title on the `live` page. A report leaves it open, since paper cannot be unfolded."""
    if live:
        return h("details", h("summary", title), content)
    return h(".unfolded", h("h3", title), content)


def table(head: Iterable[Any], rows: Iterable[Any], kind: str = "") -> Node:
    """Make a table of the CSS class `kind`. Whatever is not a cell already is put in one."""
    body = h("tbody", [_row("td", row) for row in rows])
    selector = f"table.{kind}" if kind else "table"
    whole = h(selector, h("thead", _row("th", head)), body)
    return h(".wide", whole, tabindex=0)  # so that the keyboard can scroll it


def _row(cell_tag: str, contents: Iterable[Any]) -> Node:
    cells = []
    for content in contents:
        is_cell = isinstance(content, Node) and content.tag in ("td", "th")
        cells.append(content if is_cell else h(cell_tag, content))
    return h("tr", cells)


def path_through(xs: Iterable[float], ys: Iterable[float], *, joint: str = "L", end: str = "") -> str:
    """Write the data of an SVG path. `joint` is the command that goes to the next point, and `end` follows each."""
    return "M" + joint.join(f"{x:.1f} {y:.1f}{end}" for x, y in zip(xs, ys))


def html(node: Node | str) -> str:
    """Write a tree as HTML, with all its text escaped."""
    if isinstance(node, str):
        return escape(node)
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in node.attributes.items())
    opening = f"<{node.tag}{attributes}>"
    if node.tag in ("img", "input"):  # which have no end tag
        return opening
    content = "".join(map(html, node.children))
    return f"{opening}{content}</{node.tag}>"
