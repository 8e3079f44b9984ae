"""However a table is written, it gives the clean result, or a message with the cause."""

import gzip
import io
import pickle
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from randomswap import datasets
from randomswap.datasets import limits

ROWS = [(1.5, -20.25), (3.0, 4.5), (1250.5, 0.125), (7.75, 8.0), (9.5, 1.0), (2.25, 6.5)]


def lines(form, rows=ROWS):
    return "".join(form.format(*row, i=i) + "\n" for i, row in enumerate(rows, 1))


def commas(text):
    return text.replace(".", ",")


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def zipped(**members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


CLEAN = "x,y\n" + lines("{},{}")
FORMS = {
    "clean": CLEAN,
    "no header": lines("{},{}"),
    "tabs": "x\ty\n" + lines("{}\t{}"),
    "aligned": lines("  {:8} {:9}  "),
    "bars": "x|y\n" + lines("{}|{}"),
    "semicolons": "x;y\n" + lines("{};{}"),
    "decimal commas": "x;y\n" + commas(lines("{};{}")),
    "decimal commas and tabs": commas(lines("{}\t{}")),
    "decimal commas and spaces": commas(lines("{} {}")),
    "quoted decimal commas": "x,y\n" + commas(lines('"{}"|"{}"')).replace("|", ","),
    "thousands": "x,y\n" + lines('"{:,}",{}'),
    "thousands and decimal commas": "x;y\n" + commas(lines("{:_};{}")).replace("_", "."),
    "exponents": lines("{:e} {:E}"),
    "a real minus": CLEAN.replace("-", "−"),
    "units in cells": "x,y\n" + lines("${},{} kg"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "UTF-16": ("x\ty\n" + lines("{}\t{}")).encode("utf-16"),
    "a hint for Excel": "sep=;\nx;y\n" + lines("{};{}"),
    "titles": "Survey of 2024\nExported 2024-05-01, page 1\n\n" + CLEAN,
    "padded titles": "Survey,\n,\n" + CLEAN + ",\n,\n",
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n"),
    "comments": "# 6 points, 2 columns\n" + CLEAN.replace("3.0,", "# 1,2\n3.0,"),
    "a row of units": "x,y\nm,kg\n" + lines("{},{}"),
    "a header twice": CLEAN.replace("7.75", "x,y\n7.75"),
    "trailing separators": "x,y,\n" + lines("{},{},"),
    "an ID": "CustomerID,x,y\n" + lines("10{i},{},{}"),
    "the index of pandas": pd.DataFrame(ROWS, columns=["x", "y"]).to_csv(),
    "the header of pandas": pd.DataFrame(ROWS).to_csv(),
    "the row names of R": '"x" "y"\n' + lines('"{i}" {} {}'),
    "years as names": "country,2019,2020\n" + lines("c{i},{},{}"),
    "text of two lines": "note,x,y\n" + lines('"a, b\nc {i}",{},{}'),
    "gzip": gzip.compress(CLEAN.encode()),
    "npy": npy(np.array(ROWS, np.float32)),
    "xlsx": workbook(About=[["Nothing here"]], Data=[["Title"], [], ["x", "y"], *ROWS]),
    "ARFF": "% c\n@relation r\n@attribute x real\n@attribute 'y y' NUMERIC\n@DATA\n" + lines("{},{}"),
    "TSPLIB": "NAME : t\nDIMENSION : 6\nNODE_COORD_SECTION\n" + lines("{i} {} {}") + "EOF\n",
}


@pytest.fixture
def read(tmp_path):
    def read(content, truth=None, **options):
        for name, one in ("data", content), ("truth", truth or ""):
            (tmp_path / name).write_bytes(one if isinstance(one, bytes) else one.encode())
        return datasets.read(tmp_path / "data", truth=truth and tmp_path / "truth", **options)

    return read


@pytest.mark.parametrize("content", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_clean_result(read, content):
    data = read(content)
    np.testing.assert_array_equal(data.points, ROWS)
    assert (data.skipped, data.labels) == ((), None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_names_keep_their_letters(read, encoding):
    assert read(("Größe;Année\n" + lines("{};{}")).encode(encoding)).columns == ("Größe", "Année")


@pytest.mark.parametrize(
    ("content", "points", "warning"),
    [
        ("x,y\n1,2\n3\n4,5,6\n7,8\n9,9\n", [[1, 2], [7, 8], [9, 9]], "2 rows were skipped: line 3 .* line 4"),
        ("x,y\n1,2\n,4\n5,NA\n7,inf\n8,#DIV/0!\n9,9\n3,1\n", [[1, 2], [9, 9], [3, 1]], "line 3 \\(“x” is empty\\)"),
        ("1,\n3,4\n5,7\n8,2\n", [[3, 4], [5, 7], [8, 2]], "1 row was skipped: line 1"),
        ("n,x,y\n" + lines("p{i},{},{}") + "Total,1274.5,0\n", ROWS, "line 8 \\(totals\\)"),
    ],
)
def test_skipped_rows_are_counted_and_named(read, content, points, warning):
    with pytest.warns(UserWarning, match=warning):
        np.testing.assert_array_equal(read(content).points, points)


@pytest.mark.parametrize(
    ("content", "as_point", "as_comma"),
    [
        ("x;y\n1.234;5\n2.500;7\n", [[1.234, 5], [2.5, 7]], [[1234, 5], [2500, 7]]),
        ("x;y\n1,234;5\n2,500;7\n", [[1234, 5], [2500, 7]], [[1.234, 5], [2.5, 7]]),
        ("height\n1,5\n2,25\n", [[1, 5], [2, 25]], [[1.5], [2.25]]),
    ],
)
def test_a_doubtful_decimal_mark_is_asked_for(read, content, as_point, as_comma):
    with pytest.raises(ValueError, match="may (mean|be) .* give the decimal mark"):
        read(content)
    np.testing.assert_array_equal(read(content, decimal=".").points, as_point)
    np.testing.assert_array_equal(read(content, decimal=",").points, as_comma)


REFUSED = {
    "it is empty": "\n\n",
    "it holds no numbers": "x,y\n",
    "line 2 opens a quote": 'n,x,y\n"a,1,2\nb,3,4\nc,5,6\n',
    "names 2 columns, but line 2 has 4 values": "x,y\n1,5,2,5\n3,5,4,25\n",
    "a pickle": pickle.dumps(ROWS),
    "pickled objects": npy(np.array([None, 1])),
    "rows of real numbers": npy(np.zeros((2, 2, 2))),
    "gzip file is damaged": gzip.compress(CLEAN.encode())[:-12],
    "workbook is damaged": workbook(Data=ROWS)[:-100],
    "an archive": zipped(a=CLEAN),
    "this is JSON": '[{"x": 1, "y": 2}]',
    "no table or picture": np.random.default_rng(1).bytes(999),
    "ARFF file is sparse": "@attribute x real\n@data\n{0 1}\n",
    "no coordinates": "NAME: t\nEDGE_WEIGHT_SECTION\n0 1\n1 0\n",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_the_file_and_the_cause(read, cause):
    with pytest.raises(ValueError, match=f"^data: .*{cause}"):
        read(REFUSED[cause])


@pytest.mark.parametrize(
    ("limit", "value", "content", "words"),
    [
        ("MEGABYTES", 1, "1,2\n" * 300_000, "1 MB$"),
        ("MEGABYTES", 1, gzip.compress(b"1,2\n" * 300_000), "1 MB when unpacked"),
        ("MEGABYTES", 1, zipped(**{"xl/workbook.xml": " " * 2_000_000}), "1 MB when unpacked"),
        *(("ROWS", 5, FORMS[form], "5 rows") for form in ("clean", "npy", "xlsx", "ARFF")),
        *(("COLUMNS", 1, FORMS[form], "1 columns") for form in ("clean", "npy", "xlsx")),
        ("CELLS", 11, CLEAN, "11 cells"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_past_a_limit_a_file_is_refused(read, monkeypatch, limit, value, content, words):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(ValueError, match=f"more than the limit of {words}"):
        read(content)


WIDE = "id,x,y,mass,label\n1,0,10,1,b\n2,2,30,3,b\n3,8,10,2,a\n4,6,30,2,a\n"


def test_roles_are_suggested_and_can_be_given_by_name_or_number(read):
    assert read(WIDE).columns == ("x", "y", "mass")
    data = read(WIDE, features=["y", 2], weight="mass")
    assert (data.columns, data.labels.tolist(), data.weights.tolist()) == (("y", "x"), [1, 1, 0, 0], [1, 3, 2, 2])
    np.testing.assert_allclose(data.centroids, [[20, 7], [25, 1.5]])
    assert read(WIDE, label=None).k is None


def test_a_label_column_is_found_in_a_tiny_file_and_minus_one_is_no_class(read):
    data = read("x,y,label\n1,2,0\n3,1,0\n5,9,1\n7,7,-1\n")
    assert (data.columns, data.labels.tolist(), data.k) == (("x", "y"), [0, 0, 1, -1], 2)


def test_standardising_moves_the_truth_too_and_leaves_a_constant_column_at_zero(read):
    data = read("x,y,z\n0,10,.1\n4,30,.1\n", truth="4 10 .1\n", standardise=True)
    assert (data.points.tolist(), data.centroids.tolist()) == ([[-1, -1, 0], [1, 1, 0]], [[1, -1, 0]])


@pytest.mark.parametrize("labels", ["1\n2\n2\n", "1\n1\n2\n2\n", "VQ PARTITIONING 2.0\n2\n3\n-----\n1\n2\n2\n"])
def test_a_truth_may_label_every_row_or_every_point(read, labels):
    with pytest.warns(UserWarning, match="line 3"):
        assert read("x,y\n0,1\n,5\n4,4\n6,2\n", truth=labels).centroids.tolist() == [[0, 1], [5, 3]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"features": ["z"]}, "no column “z”, only id, x, y, mass and label"),
        ({"features": ["label"]}, "“label” holds text"),
        ({"features": []}, "no column is a feature"),
        ({"truth": "1 2\n3 4\n"}, "the truth has 2 rows of 2, but needs a label for each of the 4 rows"),
        ({"decimal": ";"}, "decimal must be"),
        ({"quantise": "blocks"}, "only pictures"),
    ],
)
def test_a_choice_that_does_not_fit_is_named(read, options, message):
    with pytest.raises(ValueError, match=message):
        read(WIDE, **options)


def test_a_sheet_can_be_chosen(read):
    book = workbook(One=ROWS[:3], Two=ROWS[3:])
    np.testing.assert_array_equal(read(book, sheet="Two").points, ROWS[3:])
    assert "This is sheet “One” of 2." in read(book).notes


def test_a_dataframe_reads_as_its_file_does(read):
    frame = pd.read_csv(io.StringIO(WIDE)).astype({"x": "Int64", "y": object, "label": "category"})
    frame["day"] = pd.Timestamp("2024-01-01")
    data, same = datasets.read(frame), read(WIDE)
    frame.loc[0, "mass"] = 99
    assert (data.points.tolist(), data.labels.tolist()) == (same.points.tolist(), same.labels.tolist())


def test_a_frames_numbered_columns_go_by_their_names_and_flags_are_numbers():
    frame = pd.DataFrame(ROWS).assign(male=[True, False] * 3)
    assert datasets.read(frame, features=[1]).points[:, 0].tolist() == [y for _, y in ROWS]
    assert datasets.read(frame, features=[0, 1]).columns == ("0", "1")
    assert datasets.read(frame).points[:, 2].tolist() == [1, 0] * 3


def test_a_column_that_is_only_named_like_a_counter_is_a_feature():
    columns = {"No.": [7, 7, 8, 9, 9, 12], "UV index": [3, 1, 3, 7, 1, 2], "user id": [5, 2, 5, 2, 9, 2]}
    assert datasets.read(pd.DataFrame(ROWS, columns=["x", "y"]).assign(**columns)).columns == ("x", "y", "UV index")


def test_our_own_labels_are_a_truth_and_no_feature(tmp_path):
    frame = pd.DataFrame(ROWS, columns=["x", "y"]).assign(species=list("aaabbb"))
    frame.assign(cluster=[0, 1, 2] * 2).to_csv(path := tmp_path / "labels.csv", index=False)
    assert datasets.read(frame, truth=path).labels.tolist() == [0, 1, 2] * 2
    assert datasets.read(path).columns == ("x", "y")
