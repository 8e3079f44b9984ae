"""What a user says about how a file is laid out, in place of the reader's guesses."""

from dataclasses import dataclass, field

from ...core import validation

TYPES = ("number", "text")
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "bar": "|"}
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

    def __post_init__(self) -> None:
        if self.header is not None:
            validation.integer("header", self.header, 0)
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"decimal must be '.' or ',', not {self.decimal!r}")
        if self.separator is not None and not _can_separate(self.separator):
            raise ValueError(f"separator must be one sign, or one of {', '.join(SEPARATORS)}, not {self.separator!r}")
        if not isinstance(self.types, dict) or any(kind not in TYPES for kind in self.types.values()):
            raise ValueError(f"types must give each column as 'number' or 'text', not {self.types!r}")

    def made(self) -> dict[str, object]:
        """Return the choices that the user has made, by name."""
        return {name: value for name, value in vars(self).items() if value not in (None, {})}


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


class Misread(ValueError):
    """The file makes no table as it was taken, and might with other choices."""

    outline: FileOutline | None = None


class AmbiguousDecimal(Misread):
    """Only the user can tell whether the decimal mark is a point or a comma."""
