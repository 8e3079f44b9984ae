"""Turning a file's bytes into UTF-8."""

import codecs
import io
import re
from itertools import islice

_WORD_BEYOND_ASCII = re.compile(rb"(?<![@-\xff])[@-~]*+[\x80-\xff][@-\xff]*")
# What spreadsheets save in, around the world. With all that chardet knows, a few words would fit too many.
_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32"]
_ALPHABETS = [*(f"cp{page}" for page in range(1250, 1258)), "cp874", "mac-roman", "koi8-r", "iso8859-2"]
_IN_USE = [*_UNICODE, *_ALPHABETS, "cp932", "cp949", "gb18030", "big5", "euc-jp"]
_MOST_WORDS = 2000
_PIECE_BYTES = 2**16


def as_utf8(content: bytes, encoding: str | None) -> tuple[bytes, str | None]:
    """Return a text in UTF-8, and the name of its encoding if it had another.

    Args:
        content: The text as its file has it.
        encoding: The one that the user gave, or None to have chardet find it.

    Raises:
        ValueError: If the text is not in the encoding that was given.
    """
    if content.isascii() and not encoding:
        return content, None
    name = encoding or _detect(content)
    try:
        text = content.decode(name, "strict" if encoding else "replace")
    except UnicodeError:
        raise ValueError(f"it is not written in the encoding {name}") from None
    is_utf8 = codecs.lookup(name).name.startswith("utf-8")
    return text.removeprefix("\ufeff").encode(), None if is_utf8 else name


def _detect(content: bytes) -> str:
    """Ask chardet, which judges prose. A table's digits mislead it, so it gets only the words that tell."""
    import chardet

    stream = io.BytesIO(content)
    pieces = iter(lambda: stream.read(_PIECE_BYTES) + stream.readline(), b"")
    words = (word[0] for piece in pieces if not piece.isascii() for word in _WORD_BEYOND_ASCII.finditer(piece))
    prose = b" ".join(dict.fromkeys(islice(words, _MOST_WORDS)))
    found = chardet.detect(prose, include_encodings=_IN_USE, prefer_superset=True)
    return found["encoding"] or "utf-8"
