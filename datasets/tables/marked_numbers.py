"""Numbers with a mark beside them: a percent sign, which changes the value, or a flag or a footnote, which does not."""

import re
from decimal import Decimal

import numpy as np

from ...core.arrays import Floats
from .numerals import FOOTNOTE, UNIT

# Eurostat's letters: a break in the series, confidential, a definition that differs, estimated, provisional, and so on.
_FLAG = re.compile(r"(?<=[\d%]) [bcdefinprsuvz]{1,3}$")
_FLAG_THAT_IS_NO_UNIT = re.compile(r" [bepu]+$")
_FOOTNOTE = re.compile(rf"(?<=[\d%]) ?{FOOTNOTE}$")
_SUPERSCRIPT = re.compile(r"(?<=[\d%])[⁰¹²³⁴-⁹]+\s*$")
_POWER_OF_TEN = re.compile(r"(?<![\d.,])10[⁰¹²³⁴-⁹]")
_ACCOUNTANTS_ZERO = re.compile(r"[$€£¥]\s*-|-\s*[$€£¥]")
_WHOLE_PART = re.compile(r"\d*")
_OTHER_SCALE = 10  # how many times larger than the percentages a bare number is, if it is not a fraction


def made_plain(cell: str) -> str:
    """Rewrite an accountant's "$ -" as "$0", and a raised footnote as an asterisk, lest 6.3¹ be tidied into 6.31."""
    if "-" in cell and _ACCOUNTANTS_ZERO.fullmatch(cell):
        return cell.replace("-", "0")
    if cell.isascii():
        return cell
    return _SUPERSCRIPT.sub("^" if _POWER_OF_TEN.search(cell) else "*", cell)


def have_flags(sample: list[str]) -> bool:
    """Tell whether the letters after a column's numbers are flags, as in "6.3 b", and not units, as in "5 s"."""
    flagged = [cell for cell in sample if _FLAG.search(cell)]
    others = [cell for cell in sample if cell[:1].isdigit() and not _FLAG.search(cell)]
    if any(cell[-1].isalpha() and UNIT.search(cell) for cell in others):  # beside "4 k", "1.2 b" is in billions
        return False
    if not others:
        return all(_FLAG_THAT_IS_NO_UNIT.search(cell) for cell in flagged)
    most_flagged_digits = max(map(_whole_digits, flagged), default=0)
    return most_flagged_digits + 3 > min(map(_whole_digits, others))  # and so it is beside 950000


def _whole_digits(cell: str) -> int:
    return len(next(_WHOLE_PART.finditer(cell.lstrip("-")))[0])


def without_remark(cell: str, has_flags: bool) -> str:
    """Take the footnote off a tidy cell, and also the flag if its column has flags."""
    if cell[-1:].isdigit():  # spares nearly every cell the patterns
        return cell
    cell = _FOOTNOTE.sub("", cell)
    return _FLAG.sub("", cell) if has_flags else cell


def percent_divisors(values: Floats, has_sign: np.ndarray) -> tuple[float, float]:
    """Work out what the numbers of a column that has percent signs are to be divided by.

    A bare number beside 11% is usually a fraction, as 0.12 is in a workbook. One like 12 has only lost its sign, if
    most cells have theirs. If they do not, the column is of amounts, and a percentage has no place in it.

    Args:
        values: The numbers as they are written, so 11 for 11%.
        has_sign: Which of them have a percent sign.

    Returns:
        The divisor of the numbers that have a sign, which is NaN among amounts, and that of the others.
    """
    sizes = np.abs(values)
    fractions = sizes[has_sign & (sizes > 0)] / 100
    bare = sizes[~has_sign & (sizes > 0)]
    if not len(fractions) or not len(bare) or np.median(bare) <= max(1, _OTHER_SCALE * np.median(fractions)):
        return 100, 1
    if len(fractions) > len(bare):
        return 100, 100
    return np.nan, 1


def divided(values: Floats, divisors: Floats) -> Floats:
    """Divide in decimal, so that 1.1% is the very float that 0.011 is."""
    pairs = zip(values.tolist(), divisors.tolist())
    return np.array([float(Decimal(repr(value)) / Decimal(divisor)) for value, divisor in pairs])
