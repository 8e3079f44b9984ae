"""Markdown as pieces of text. HTML is not parsed, and so stays text."""

import re
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import unquote

from ..messages.replies import Text
from . import facts
from .folder import Folder

PLACEHOLDER = re.compile(r"\{([\w.]+)\}")
VERBATIM = ("math", "formula", "src", "pre")  # the pieces in which braces name no fact
_TOLD = ("inline", "fence", "math_block", "table_open", "table_close", "tr_open", "th_open", "td_open")


def blocks(source: str) -> Iterator[tuple[list[str], Any]]:
    """Each with the tags around it. A table comes as its marks, with the text of each cell after its own.

    The first text of a list's item has the item's number or bullet as its `markup`.
    """
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    tags = []
    parser.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False)  # "$5 or $6" is no formula
    tokens = parser.parse(source)
    for item, first in zip(tokens, tokens[2:]):
        if item.type == "list_item_open" and first.type == "inline":
            first.markup = f"{item.info}." if item.info else "•"
    for token in tokens:
        tags = [*tags, token.tag] if token.nesting > 0 else tags[:-1] if token.nesting else tags
        if token.type in _TOLD:
            yield tags, token


def is_settings(token: Any) -> bool:
    """Any fenced block, unless it says that it is Python and looks it."""
    is_code = token.info.strip() in ("python", "py") and not re.match(r"(#.*\n|\s)*\w+: ", token.content)
    return token.type == "fence" and not is_code


def text(token: Any, folder: Folder, complain: Callable[[str], object]) -> Text:
    """A picture that cannot be had leaves its description, and a complaint."""
    if token.type != "inline":
        mark = {"math_block": "formula", "fence": "pre"}.get(token.type) or "/" * (token.nesting < 0) + token.tag
        return [(token.content.strip(), mark)]
    pieces = Text()
    tag = ""
    for child in token.children:
        if child.tag in ("strong", "em"):
            tag = child.tag if child.nesting > 0 else ""
            continue
        if child.type == "image":
            try:
                pieces += [(folder.picture(unquote(child.attrs["src"])), "src"), (child.content, "img")]
                continue
            except ValueError as error:
                complain(str(error))
        if words := " " if child.tag == "br" else child.content:
            pieces.append((words, {"code_inline": "code", "math_inline": "math"}.get(child.type, tag)))
    for term in (term for words, tag in pieces if tag not in VERBATIM for term in PLACEHOLDER.findall(words)):
        facts.fact(term)
    return pieces
