"""Markdown as pieces of text. HTML is not parsed, and so stays text."""

import re
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import unquote

from ..messages.replies import Text
from . import facts
from .folder import Folder

PLACEHOLDER = re.compile(r"\{([\w.]+)\}")
VERBATIM = ("math", "formula", "src")  # the pieces in which braces name no fact


def blocks(source: str) -> Iterator[tuple[list[str], Any]]:
    """Each with the tags around it. A table comes as its marks, with the text of each cell after its own."""
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser, tags = MarkdownIt("commonmark", {"html": False}).enable("table"), []
    parser.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False)  # "$5 or $6" is no formula
    for token in parser.parse(source):
        tags = [*tags, token.tag] if token.nesting > 0 else tags[:-1] if token.nesting else tags
        if token.type in (
            "inline",
            "fence",
            "math_block",
            "table_open",
            "table_close",
            "tr_open",
            "th_open",
            "td_open",
        ):
            yield tags, token


def text(token: Any, folder: Folder, complain: Callable[[str], object]) -> Text:
    """A picture that cannot be had leaves its description, and a complaint."""
    if token.type != "inline":
        mark = "formula" if token.type == "math_block" else "/" * (token.nesting < 0) + token.tag
        return [(token.content.strip(), mark)]
    pieces, tag = Text(), ""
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
