"""A document as a tree. Its strings are always text: `html` escapes them, and the page makes text nodes of them."""

from collections.abc import Iterable
from html import escape
from typing import Any

from msgspec import Struct


class Node(Struct):
    tag: str
    attributes: dict[str, str]
    children: list["Node | str"]


def h(selector: str, /, *children: Any, **attributes: Any) -> Node:
    """`selector` is a tag with classes, as in `p.note`. Children may be nested, and false ones are left out."""
    tag, *classes = selector.split(".")
    given = {name.replace("_", "-"): str(value) for name, value in attributes.items() if value is not None}
    return Node(tag or "div", given | ({"class": " ".join(classes)} if classes else {}), _flat(children))


def _flat(children: Iterable[Any]) -> list[Node | str]:
    found = []
    for child in children:
        if isinstance(child, Node | str):
            found += [child] * (child != "")
        elif isinstance(child, Iterable):
            found += _flat(child)
    return found


def table(head: Iterable[Any], rows: Iterable[Any], kind: str = "") -> Node:
    """What is not a cell already becomes one."""

    def cells(tag: str, row: Iterable[Any]) -> Node:
        return h("tr", (c if isinstance(c, Node) and c.tag in ("td", "th") else h(tag, c) for c in row))

    body = h("tbody", (cells("td", row) for row in rows))
    return h(".wide", h(f"table.{kind}".rstrip("."), h("thead", cells("th", head)), body), tabindex=0)  # it may scroll


def html(node: Node | str) -> str:
    if isinstance(node, str):
        return escape(node)
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in node.attributes.items())
    ending = "" if node.tag in ("img", "input") else f"{''.join(map(html, node.children))}</{node.tag}>"
    return f"<{node.tag}{attributes}>{ending}"
