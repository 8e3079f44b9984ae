"""Markdown as pieces of text, each with a tag. HTML is not parsed, and so stays text."""

import re
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import unquote

from ..messages.replies import Text
from .facts import parse_term
from .folder import Folder

PLACEHOLDER = re.compile(r"\{([\w.]+)\}")
VERBATIM = ("math", "formula", "src", "pre")  # the tags of the pieces in which braces name no fact
_BLOCK_TYPES = ("inline", "fence", "math_block", "table_open", "table_close", "tr_open", "th_open", "td_open")
_BLOCK_TAGS = {"math_block": "formula", "fence": "pre"}
_INLINE_TAGS = {"code_inline": "code", "math_inline": "math"}
_BEGINS_WITH_A_SETTING = re.compile(r"(#.*\n|\s)*\w+: ")


def blocks(source: str) -> Iterator[tuple[list[str], Any]]:
    """Parse Markdown, and yield each block as the HTML tags around it and its markdown-it token.

    A table comes as its marks, with the text of each cell after that cell's mark. The first text of a list's item has
    the item's number or bullet as its `markup`.
    """
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False)  # "$5 or $6" is no formula
    tokens = parser.parse(source)
    for item, first_text in zip(tokens, tokens[2:]):  # a paragraph opens between the two
        if item.type == "list_item_open" and first_text.type == "inline":
            first_text.markup = f"{item.info}." if item.info else "•"

    open_tags = []
    for token in tokens:
        if token.nesting > 0:
            open_tags.append(token.tag)
        elif token.nesting < 0:
            open_tags.pop()
        if token.type in _BLOCK_TYPES:
            yield open_tags.copy(), token


def is_settings(token: Any) -> bool:
    """Tell whether a block holds settings. Any fenced block does, unless it says that it is Python and looks it."""
    if token.type != "fence":
        return False
    says_python = token.info.strip() in ("python", "py")
    return not says_python or bool(_BEGINS_WITH_A_SETTING.match(token.content))


def text(token: Any, folder: Folder, complain: Callable[[str], object]) -> Text:
    """Turn a block into pieces of text.

    Args:
        token: One of `blocks`.
        folder: Where its pictures are.
        complain: Is told of each picture that cannot be had. That picture's description takes its place.

    Raises:
        ValueError: If a placeholder names no fact.
    """
    if token.type != "inline":
        return [(token.content.strip(), _block_tag(token))]
    pieces = _inline_pieces(token, folder, complain)
    for words, tag in pieces:
        if tag not in VERBATIM:
            for term in PLACEHOLDER.findall(words):
                parse_term(term)  # only to check it
    return pieces


def _block_tag(token: Any) -> str:
    if token.type in _BLOCK_TAGS:
        return _BLOCK_TAGS[token.type]
    return f"/{token.tag}" if token.nesting < 0 else token.tag


def _inline_pieces(token: Any, folder: Folder, complain: Callable[[str], object]) -> Text:
    pieces = Text()
    emphasis = ""
    for child in token.children:
        if child.tag in ("strong", "em"):
            emphasis = child.tag if child.nesting > 0 else ""
            continue
        if child.type == "image":
            try:
                address = folder.picture(unquote(child.attrs["src"]))
            except ValueError as error:
                complain(str(error))
            else:
                pieces += [(address, "src"), (child.content, "img")]
                continue
        words = " " if child.tag == "br" else child.content
        if words:
            pieces.append((words, _INLINE_TAGS.get(child.type, emphasis)))
    return pieces
