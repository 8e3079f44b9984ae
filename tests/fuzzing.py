"""Feeds the reader garbled and tedious files. It fails on any error but a refusal, or when it passes its caps."""

import random
import resource
import sys
import traceback

import numpy as np
from samples import FORMS

from randomswap.datasets.readers import formats
from randomswap.datasets.tables import roles, selection
from randomswap.datasets.tables.choices import Choices
from randomswap.datasets.tables.table import Table
from randomswap.explorer.files import tables
from randomswap.explorer.runs.source import Source

PIECES = [*" \t\n\r,;|\"'\\#%{}[]()-$.0?=", "1e999", "inf", "\r\n", "Total", "@data", "@attribute", "2020", "é", "\0"]
ARFF = "@relation r\n@attribute a real\n@attribute b {c,d}\n@data\n"


def garbled(draw, content):
    """Replace up to four random stretches of the bytes with signs that mean something to a reader."""
    for _ in range(draw.randint(1, 4)):
        at = draw.randrange(len(content) + 1)
        span = draw.choice([0, 0, 1, 5, 40])
        piece = draw.choice(PIECES).encode()
        repeats = draw.choice([0, 1, 1, 1, 3, 200])
        content = content[:at] + piece * repeats + content[at + span :]
    return content


def tedious():
    """Yield files with long runs of one sign, which a careless pattern takes quadratic time over."""
    for piece in PIECES[:-1]:
        for before, after in ("", "x,y\n1,2\n"), ("x,y\n1,2\n3,", "!\n5,6\n"), (ARFF + "1,c\n'", "\n2,d\n"):
            yield (before + piece * 60_000 + after).encode(), Choices()


def cases(seed, count):
    """Yield garbled sample files, each with the choices to read it by."""
    draw = random.Random(seed)
    forms = [form.encode() for form in FORMS.values() if isinstance(form, str)]
    for _ in range(count):
        choices = Choices()
        if draw.random() < 0.2:
            choices = Choices(draw.randint(0, 4), draw.choice([None, *",; "]))
        yield garbled(draw, draw.choice(forms)), choices


def attempt(content, choices):
    """Read a file, and check that it is either refused by us or has every row accounted for."""
    try:
        table = formats.opened(formats.File("f", content), choices)
        assert isinstance(table, Table)
        data = selection.dataset(table, roles.suggested(table))
    except ValueError as error:
        assert type(error).__module__.startswith("randomswap") or raised_by_us(error), error
        return
    points = {*table.lines.tolist()} - {*data.set_aside}
    assert len(points) == len(data.points)
    assert table.header not in {*points, *data.set_aside} - {0}
    assert points <= {line for line, _ in table.rows()} <= {*points, *data.set_aside}
    tables.labels(Source(data), np.zeros(len(points), int))


def raised_by_us(error):
    """Tell whether the error began at a `raise` statement, and not in a call that failed."""
    while error.__context__ and str(error).endswith(str(error.__context__)):
        error = error.__context__
    return traceback.extract_tb(error.__traceback__)[-1].line.startswith("raise ")


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_CPU, (240, 240))  # some twenty times what it needs
    resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9, 2 * 10**9))
    seed = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    for content, choices in [*cases(seed, 3000), *tedious()]:
        try:
            attempt(content, choices)
        except Exception as error:
            error.add_note(f"{content[:600]!r} {choices}")
            raise
