"""However a table is written, it gives the clean result, or a message with the cause."""

import bz2
import gzip
import io
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from samples import CLEAN, FORMS, FRAME, ROWS, lines, npy, workbook, zipped
from scipy import sparse

from randomswap import datasets
from randomswap.datasets import limits


@pytest.mark.parametrize("content", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_clean_result(read, content):
    data = read(content)
    np.testing.assert_array_equal(data.points, ROWS)
    assert (data.skipped, data.labels) == ((), None)
    assert [*pickle.loads(pickle.dumps(data))._origin.table.rows()] == [*data._origin.table.rows()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_names_keep_their_letters(read, encoding):
    assert read(("Größe;Année\n" + lines("{};{}")).encode(encoding)).columns == ("Größe", "Année")


@pytest.mark.parametrize(
    ("content", "points", "warning"),
    [
        ("x,y\n1,2\n3\n4,5,6\n7,8\n9,9\n", [[1, 2], [7, 8], [9, 9]], "2 rows were skipped: line 3 .* line 4"),
        ("x,y\n1,2\n,4\n5,NA\n7,inf\n8,#DIV/0!\n9,9\n3,1\n", [[1, 2], [9, 9], [3, 1]], "line 3 \\(“x” has no value\\)"),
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
    "holds a and b; unpack it": zipped(a=CLEAN, b=CLEAN),
    "a document or a presentation": zipped(**{"[Content_Types].xml": "", "word/document.xml": ""}),
    "JSON is damaged at line 2": '[{"x": 1, "y": 2},\n{"x": ',
    "JSON holds no list of records": '{"x": 1, "y": 2}',
    "Parquet file is damaged": FORMS["Parquet"][:-20],
    "an SVG drawing": '<?xml version="1.0"?>\n<svg width="4">\n<path d="M 1 2 3 4"/>\n</svg>',
    "a web page": "<!DOCTYPE html>\n<html>\n1 2\n3 4\n",
    "a binary .cb": b"VQ CODEBOOK 2.0\n1\n2\n15\n-----\n\x01\x20\x31",
    "a .bz2 file, which cannot be read; unpack it": bz2.compress(CLEAN.encode()),
    "sheet “Blank” is empty": workbook(Blank=[]),
    "line 3 opens a quote": 'n,x,y\na,0,0\n",1,2\n",3,4\nc,5,6\n',
    "no table or picture": np.random.default_rng(1).bytes(999),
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
        *(
            ("ROWS", 5, FORMS[form], "5 rows")
            for form in ("clean", "npy", "xlsx", "ARFF", "JSON lines", "Parquet", "zip")
        ),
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
    data = datasets.read(frame)
    same = read(WIDE)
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
    path = tmp_path / "labels.csv"
    frame.assign(cluster=[0, 1, 2] * 2).to_csv(path, index=False)
    assert datasets.read(frame, truth=path).labels.tolist() == [0, 1, 2] * 2
    assert datasets.read(path).columns == ("x", "y")


@pytest.mark.parametrize(
    "make",
    [pl.from_pandas, lambda f: pl.from_pandas(f).lazy(), pa.table, pa.record_batch],
    ids=["polars", "lazy polars", "Arrow", "an Arrow batch"],
)
def test_other_frames_read_as_those_of_pandas(make):
    frame = FRAME.assign(n=pd.array([1, None, 3, 4, 9, 2], "Int64"), day=pd.Timestamp("2024-01-01"), kind=[*"aaabbb"])
    with pytest.warns(UserWarning, match="row 1 .“n” has no value"):
        data = datasets.read(make(frame))
        same = datasets.read(frame)
    assert (data.columns, data.labels.tolist()) == (("x", "y", "n"), [0, 0, 1, 1, 1])
    np.testing.assert_array_equal(data.points, same.points)


def test_a_sparse_matrix_is_read_within_the_limit_on_cells():
    np.testing.assert_array_equal(datasets.read(sparse.csr_array(ROWS)).points, ROWS)
    with pytest.raises(ValueError, match="limit of 60,000,000 cells"):
        datasets.read(sparse.coo_matrix((1_000_000, 1000)))


def test_one_far_cell_does_not_make_a_huge_sheet(read):
    with pytest.raises(ValueError, match="limit of 60,000,000 cells"):
        read(workbook(Data=[*ROWS, *[[]] * 20_000, {4000: 1}]))


def test_arff_weights_weigh_and_a_broken_line_is_named(read):
    header = "@relation r\n@attribute 'it\\'s' real\n@attribute c {'0 %',b}\n@data\n"
    with pytest.warns(UserWarning, match="line 8"):
        data = read(header + "1.5,'0 %',{3}\n{0 2}, {.5}\n4,b\n{7 1}\n")
    assert (data.columns, data.weights.tolist(), data.labels.tolist()) == (("it's",), [3, 0.5, 1], [0, 0, 1])


@pytest.mark.parametrize(
    ("content", "options", "columns", "points"),
    [
        ("10,20\n1,2\n3,5\n", {"header": 1}, ("10", "20"), [[1, 2], [3, 5]]),
        ("1,2\n3,4\na,b\n5,7\n8,9\n", {"header": 3}, ("a", "b"), [[5, 7], [8, 9]]),
        (
            "c,2020,2021\n" + "a,1.5,2.5\n" * 3,
            {"header": None},
            ("Column 2", "Column 3"),
            [[2020, 2021]] + [[1.5, 2.5]] * 3,
        ),
        ("x:y\n1:2\n3:5\n", {"separator": ":"}, ("x", "y"), [[1, 2], [3, 5]]),
        ("x y\n1 200\n3 500\n", {"separator": "tab"}, ("x y",), [[1200], [3500]]),
        ("x,y\n1,2\n3,5\n", {"types": {"x": "text"}}, ("y",), [[2], [5]]),
        ("id,y\n7,2\n3,5\n", {"types": {1: "number"}}, ("id", "y"), [[7, 2], [3, 5]]),
        ("x,y\n1,2\nlow,5\nlow,6\n", {"types": {"x": "number"}}, ("x", "y"), [[1, 2]]),
        (workbook(Data=[[10, 20], [1, 2], [3, 5]]), {"header": 1}, ("10", "20"), [[1, 2], [3, 5]]),
    ],
    ids=lambda value: str(value)[:24],
)
def test_every_guess_can_be_overruled(read, recwarn, content, options, columns, points):
    data = read(content, **options)
    assert (data.columns, data.points.tolist()) == (columns, points)


@pytest.mark.parametrize(
    ("top", "columns", "aside"),
    [
        ("name,x,y\n,m,kg\n", ("x", "y"), {2: "more of the header"}),
        (",Size,\nname,x,y\n", ("x", "y"), {1: "above the table"}),
        ("name,x,y\np0,tall,heavy\n", ("x", "y"), {2: "“x” is “tall”"}),
        ("name,x,y\np0,unknown,n.d.\np00,,#REF!\n", ("x", "y"), {2: "“x” is “unknown”", 3: "“y” is “#REF!”"}),
        ("p0,#DIV/0!,#VALUE!\n", ("Column 2", "Column 3"), {1: "“Column 2” is “#DIV/0!”"}),
        ("# orders,x,y\n", ("x", "y"), {}),
        ("name,score,2021\n", ("score", "2021"), {}),
        ("name,No of rooms,% done\n", ("No of rooms", "% done"), {}),
        ("name,x,y\nAll,9,9,9\n", ("x", "y"), {2: "not the 3 cells of the other rows"}),
        ("name,x,y\nTotal,1274.5,0\n", ("x", "y"), {2: "totals"}),
    ],
)
def test_the_header_is_told_from_what_stands_around_it(read, recwarn, top, columns, aside):
    data = read(top + lines("p{i},{},{}"))
    assert (data.columns, data.set_aside) == (columns, aside)
    np.testing.assert_array_equal(data.points, ROWS)


@pytest.mark.parametrize(
    ("last", "points"),
    [("Mean,212.42,-0.02\nMax,1250.5,8\n", 6), ("Total,1274.5,\n", 6), ("Total Ltd,12,3\n", 7), ("Mean,4,4\n", 7)],
)
def test_totals_are_known_by_their_numbers(read, recwarn, last, points):
    data = read("n,x,y\n" + lines("p{i},{},{}") + last)
    assert (len(data.points), {*data.set_aside.values()} - {"totals"}) == (points, set())


def test_a_grade_that_many_rows_have_is_no_total(read):
    assert not read("grade,x,y\nAverage,3,2\nPoor,1,1\nGood,5,5\nAverage,3,3\n").skipped


def test_a_word_that_ends_in_id_is_no_id(read):
    assert read("userid,amount paid,lipid,bid\n7,2,3,1\n3,5,1,9\n5,1,8,4\n").columns == ("amount paid", "lipid", "bid")
