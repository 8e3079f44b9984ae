"""What a user says about how a file is laid out, in place of the reader's guesses."""

import codecs
from dataclasses import dataclass, field

from ...core import validation

TYPES = ("number", "text")
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "bar": "|"}
_CODECS_OF_NO_FILE = ("idna", "punycode", "unicode-escape", "raw-unicode-escape")
OUTLINE_LINES = 100  # that a header can be picked from
OUTLINE_WIDTH = 80  # characters that are kept of each


@dataclass(frozen=True)
class Choices:
    """The user's word on a table's layout. Whatever is None is guessed."""

    header: int | None = None  # its line; 0 for a table without one
    separator: str | None = None
    decimal: str | None = None
    sheet: str | None = None
    types: dict[str, str] = field(default_factory=dict)  # by a column's name, or its number from 1
    encoding: str | None = None
    # Set only to reopen a stored run on the numbers that it was made with: 12% is 12, "1,3" is 1.3, a flag spoils its
    # number, merged cells stay empty, a frame's text has no decimal commas, and JSON objects hold columns.
    earlier_rules: bool = False

    def __post_init__(self) -> None:
        if self.header is not None:
            validation.integer("header", self.header, 0)
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"decimal must be '.' or ',', not {self.decimal!r}")
        if self.separator is not None and not _can_separate(self.separator):
            raise ValueError(f"separator must be one sign, or one of {', '.join(SEPARATORS)}, not {self.separator!r}")
        if self.encoding is not None and not _is_text_encoding(self.encoding):
            raise ValueError(f"encoding must name one, such as 'utf-8' or 'windows-1251', not {self.encoding!r}")
        if not isinstance(self.types, dict) or any(kind not in TYPES for kind in self.types.values()):
            raise ValueError(f"types must give each column as 'number' or 'text', not {self.types!r}")

    def made(self) -> dict[str, object]:
        """Return the choices that the user has made, by name."""
        defaults = vars(Choices())
        return {name: value for name, value in vars(self).items() if value != defaults[name]}


def _is_text_encoding(name: object) -> bool:
    if not isinstance(name, str):
        return False
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        return False
    return codecs.lookup(name).name not in _CODECS_OF_NO_FILE


def _can_separate(sign: object) -> bool:
    if not isinstance(sign, str) or len(sign) != 1:
        return False
    return sign not in '"\r\n\0' and not sign.isalnum()


@dataclass(frozen=True)
class FileOutline:
    """How a text or a sheet was taken, and what else there is to choose."""

    lines: dict[int, str]  # the first ones that are not blank, by number
    separator: str = ""  # none in a sheet
    sheets: list[str] = field(default_factory=list)
    sheet: str | None = None
    encoding: str | None = None  # of a text that is not in UTF-8


class Misread(ValueError):
    """The file makes no table as it was taken, and might with other choices."""

    outline: FileOutline | None = None


class AmbiguousDecimal(Misread):
    """Only the user can tell whether the decimal mark is a point or a comma."""
