"""Each line is the header, a point, or set aside with a reason; and the output has every row as it was."""

import csv
import io
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from randomswap.datasets.readers import long_text
from randomswap.explorer.files import tables
from randomswap.explorer.runs.source import Source

pytestmark = pytest.mark.filterwarnings("ignore:.* skipped")


def untidy(seed):
    """A text; its separator; and for each line that begins a row, its cells and its numbers if it is a point."""
    draw = random.Random(seed)
    separator, mark = draw.choice([",.", ";,", ";.", "\t.", "\t,", "|."])
    header = ["name", "x", "y", "kind"]
    labels = ["red", "green", "NA"]

    def point():
        numbers = [draw.gauss(0, 10.0 ** draw.randint(-3, 6)), float(draw.randint(-9, 9))]
        plain_names = [f"p{draw.randint(1, 999)}"] * 30
        name = draw.choice([*plain_names, "# 1", "% a", "Average", 'a "b", c; d', "two\n1, 2 lines"])
        return [name, repr(numbers[0]).replace(".", mark), f"{numbers[1]:.0f}", draw.choice(labels)], numbers

    def other():
        no_number = draw.choice(["", "NA", "#DIV/0!", "inf", "lost"])
        gap = ["p0", *draw.sample(["7", no_number], 2), "red"]
        return draw.choice([[], [""] * 4, ["# a remark"], header, ["p0", "1"], gap, gap]), None

    rows = draw.sample([(["A title"], None), ([], None), (["# made in 2024"], None)], draw.randint(0, 3))
    rows.append((header, "header"))
    rows.extend(point() if draw.random() > 0.05 else other() for _ in range(150))
    rows.append(point())
    text = io.StringIO()
    ending = draw.choice(["\n", "\r\n", "\r"])
    by_line = {}
    for cells, numbers in rows:
        by_line[text.getvalue().count("\n") + 1] = cells, numbers
        csv.writer(text, delimiter=separator, lineterminator="\n").writerow(cells)
    return text.getvalue().replace("\n", ending), separator, by_line


@pytest.mark.parametrize("in_pieces", [False, True])
@pytest.mark.parametrize("seed", range(40))
def test_every_line_is_accounted_for(read, monkeypatch, seed, in_pieces):
    if in_pieces:
        monkeypatch.setattr(long_text, "HEAD_BYTES", 100)
        monkeypatch.setattr(long_text, "PIECE_BYTES", 200)
    text, separator, rows = untidy(seed)
    data = read(text)
    points = {line: numbers for line, (_, numbers) in rows.items() if isinstance(numbers, list)}
    assert data.points.tolist() == [*points.values()]
    assert data.labels.tolist() == [{"green": 0, "NA": 1, "red": 2}[rows[line][0][3]] for line in points]
    assert [*data.set_aside] == [line for line, (_, numbers) in rows.items() if numbers is None]
    assert all(data.set_aside.values())

    written = tables.labels(Source(data), np.arange(len(points))).decode("utf-8-sig")
    [header] = (line for line, (_, numbers) in rows.items() if numbers == "header")
    clusters = {line: str(i) for i, line in enumerate(points)} | {header: "cluster"}
    padded = []
    for line, (cells, _) in rows.items():
        if line >= header:
            four_cells = [*cells, "", "", ""][:4]
            padded.append([*four_cells, clusters.get(line, "")] if cells else [])
    assert list(csv.reader(io.StringIO(written), delimiter=";" if separator == ";" else ",")) == padded


@pytest.mark.parametrize("form", ["{:.17g},{:.3e}", "  {:.5f}   {:.0f} ", "{:.0f};{:.0f}", '"{}","{}",', "{}\t\t{}"])
def test_pieces_give_the_bits_of_python(read, monkeypatch, form):
    monkeypatch.setattr(long_text, "PIECE_BYTES", 30_000)
    values = np.random.default_rng(1).normal(size=(20_000, 2)) * [1e3, 2]
    text = "\n".join(form.format(*row) for row in values.tolist())
    spaced = text.translate({ord(sign): " " for sign in ',;"'})
    expected = [[float(cell) for cell in line.split()] for line in spaced.split("\n")]
    assert read(text).points.tobytes() == np.array(expected).tobytes()


def test_a_mark_that_first_shows_far_down_is_still_asked_for(read, monkeypatch):
    monkeypatch.setattr(long_text, "HEAD_BYTES", 100)
    with pytest.raises(ValueError, match="line 502 has “1.234”"):
        read("x;y\n" + "1;2\n" * 500 + "1.234;5\n" + "3;4\n" * 500)


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are those of Linux")
def test_garbled_files_are_read_or_refused_within_a_cap_on_time_and_memory():
    done = subprocess.run([sys.executable, Path(__file__).parents[1] / "fuzzing.py"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
