"""What a user says about how a file is laid out, in place of the reader's guesses."""

from dataclasses import dataclass, field

from ...core import validation

TYPES = ("number", "text")
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "bar": "|"}


@dataclass(frozen=True)
class Choices:
    """What is None is guessed."""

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
        mark = self.separator
        if mark is not None and (not isinstance(mark, str) or len(mark) != 1 or mark in '"\r\n\0' or mark.isalnum()):
            raise ValueError(f"separator must be one sign, or one of {', '.join(SEPARATORS)}, not {mark!r}")
        if not isinstance(self.types, dict) or any(kind not in TYPES for kind in self.types.values()):
            raise ValueError(f"types must give each column as 'number' or 'text', not {self.types!r}")

    def made(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if value not in (None, {})}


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
