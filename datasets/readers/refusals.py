"""Formats that cannot be read. Each is refused by its name, with advice, before it can be mistaken for a table."""

import re

from ..browser import IN_BROWSER

SAVE_AS_TABLE = "save the table as CSV or xlsx"

_BY_SIGNATURE = {
    rb"%PDF": "a PDF",
    rb"\{\\rtf": "a Rich Text document",
    rb"\x89HDF": "an HDF5 file",
    rb"MATLAB \d": "a MATLAB file",
    rb"ARROW1\0": "a Feather file",
    rb"\x80[\x02-\x05]": "a pickle, which could run code",
    rb"VQ (CODEBOOK|TRAINING SET)": "a binary .cb or .ts file",
}
_OF_STATISTICS_PROGRAMS = {  # each with the way to make a CSV file of it
    rb"\$FL[23]@": "an SPSS file; in SPSS, choose File, Export, CSV Data",
    rb"(?s).{0,60}ASCII SPSS PORT FILE": "a portable SPSS file; in SPSS, choose File, Export, CSV Data",
    rb"<stata_dta>|[\x69-\x73][\x01\x02]\x01": "a Stata file; in Stata, run “export delimited table.csv”",
    rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB": "a SAS file; in SAS, export it as CSV",
    rb"RD[XAB][23]\n|X\n\0\0\0[\x02\x03]": "a file of R; in R, save the table with write.csv",
}
_MARKUP = re.compile(rb"(?i)\s*+<(\?xml|!doctype|!--|html|svg|table|head|body|meta|div)")
_CONTROL_CHARACTER = re.compile(rb"[\x01-\x08\x0e-\x19]")
_PICTURES = ("png", "jpg", "gif", "webp", "tif", "bmp", "heic", "avif", "apng")
_ARCHIVES = ("7z", "rar", "tar", "bz2", "xz", "zst")


def refuse_by_signature(content: bytes) -> None:
    """Raise a ValueError if a file begins like one of the formats that people often try."""
    for signature, kind in _BY_SIGNATURE.items():
        if re.match(signature, content):
            raise ValueError(f"this is {kind}; {SAVE_AS_TABLE}")
    for signature, advice in _OF_STATISTICS_PROGRAMS.items():
        if re.match(signature, content):
            raise ValueError(f"this is {advice}")


def refuse_old_office_document(content: bytes) -> None:
    """Raise a ValueError for the files of Word and PowerPoint that have the same container as xls."""
    import filetype

    extension = filetype.guess_extension(content)
    if extension in ("doc", "ppt"):
        raise ValueError(f"this is a .{extension} document; {SAVE_AS_TABLE}")


def refuse_binary(content: bytes, text: bytes) -> None:
    """Raise a ValueError if a file is no text. `text` is its `content` in UTF-8."""
    beginning = text[:10_000]
    control_characters = len(_CONTROL_CHARACTER.findall(beginning))
    if b"\0" in beginning or control_characters > len(beginning) / 100:
        raise ValueError(_describe_binary(content))


def _describe_binary(content: bytes) -> str:
    import filetype

    kind = filetype.guess(content)
    if not kind:
        return "this is no table or picture; save the table as “CSV UTF-8”"
    if kind.extension in _PICTURES:  # whose reader has given up on it
        if IN_BROWSER:
            return f"this browser cannot read this .{kind.extension} file; save it as PNG"
        return f"this picture is damaged (a .{kind.extension} file that is cut off or garbled)"
    if kind.mime.startswith("image"):
        advice = "save it as PNG"
    elif kind.extension in _ARCHIVES:
        advice = "unpack it"
    else:
        advice = SAVE_AS_TABLE
    return f"this is a .{kind.extension} file, which cannot be read; {advice}"


def refuse_markup(text: bytes) -> None:
    """Raise a ValueError for HTML, SVG and other XML. A web page is often saved in place of the file that it shows."""
    if not _MARKUP.match(text):
        return
    beginning = text[:5000].lower()
    if b"<svg" in beginning and b"<html" not in beginning:
        raise ValueError("this is an SVG drawing, which has no pixels; save it as PNG")
    kind = "a web page" if b"<html" in beginning or b"<table" in beginning else "XML"
    raise ValueError(f"this is {kind}; {SAVE_AS_TABLE}")
