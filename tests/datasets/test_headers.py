"""Headers of several rows, names that look like numbers, merged cells, and JSON keyed by id."""

import io
import json
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from samples import zipped

from randomswap import datasets

INPUTS = Path(__file__).with_name("inputs")
LIKING = "How much do you like"


@pytest.mark.parametrize(
    ("name", "columns", "rows"),
    [
        ("pivot-years.csv", ["sales 2022", "sales 2023", "cost 2022", "cost 2023"], 6),
        ("survey-two-headers.csv", [f"{LIKING} Tea", f"{LIKING} Coffee", f"{LIKING} Juice", "Age"], 9),
        ("survey-three-headers.csv", ["Progress", "Q1", "Q2", "Q3"], 9),
        ("r-table-digit-names.txt", ["100m", "jump", "400m"], 6),
        ("records-by-id.json", ["x", "y"], 9),
        ("merged-cells.xlsx", ["length", "width"], 6),
    ],
)
def test_the_files_that_people_reported(name, columns, rows):
    data = datasets.read(INPUTS / name)
    assert (list(data.columns), len(data.points), data.skipped) == (columns, rows, ())


LEVELS = [
    [["sales", "cost"], [2022, 2023]],
    [[2022, 2023], ["Q1", "Q2", "Q3"]],
    [["height", "mass"], ["mean", "std"]],
    [["rain", "sun"], [1, 2, 3]],
    [["north", "south"], [2022, 2023], ["men", "women"]],
    [["north", "south"], ["men", "women"], [2022, 2023]],
]
INDEXES = {
    "named": pd.Index([*"abcdefg"], name="shop"),
    "unnamed": pd.Index([*"abcdefg"]),
    "counting": pd.RangeIndex(7),
    "of ids": pd.RangeIndex(101, 108, name="id"),
    "of two levels": pd.MultiIndex.from_arrays([[*"xxxyyyy"], [*"abcabcd"]], names=["chain", "shop"]),
}


@pytest.mark.parametrize("index", INDEXES)
@pytest.mark.parametrize("are_levels_named", [False, True])
@pytest.mark.parametrize("levels", LEVELS, ids=str)
def test_a_multiindex_has_the_same_names_in_a_frame_a_text_and_a_sheet(read, levels, are_levels_named, index):
    level_names = ["what", "when", "who"][: len(levels)] if are_levels_named else None
    columns = pd.MultiIndex.from_product(levels, names=level_names)
    values = np.random.default_rng(1).integers(1, 900, (7, len(columns))) / 4
    frame = pd.DataFrame(values, INDEXES[index], columns)
    sheet = io.BytesIO()
    frame.to_excel(sheet)
    names = tuple(" ".join(map(str, column)) for column in columns)
    for data in datasets.read(frame), read(frame.to_csv()), read("Report\n\n" + frame.to_csv()), read(sheet.getvalue()):
        assert (data.columns, data.points.tolist(), data.skipped) == (names, values.tolist(), ())


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("name,100m,200m,400m", ("100m", "200m", "400m")),
        ("name,25%,50%,max", ("25%", "50%", "max")),
        ("name,1st,2nd,2020", ("1st", "2nd", "2020")),
        ("100m,jump,400m", ("100m", "jump", "400m")),
        ("name,1,2,3", ("1", "2", "3")),
        ("name,0.25,0.5,0.75", ("0.25", "0.5", "0.75")),
        ("name,Rate,,Age\n,1,2,Response", ("Rate 1", "Rate 2", "Age")),
        ("2019,2020,2021", ("2019", "2020", "2021")),
        (",Sepal,,Petal\nname,a,b,c", ("a", "b", "c")),
        ("name,a,b,c\n,m,m,kg", ("a", "b", "c")),
        ("name,a,a,c\n,m,kg,m", ("a m", "a kg", "c m")),
    ],
)
def test_a_header_is_found_and_no_row_goes_with_it(read, header, names):
    data = read(header + "\n" + "".join(f"{name},{i}.5,{i * i}.25,{9 - i}\n" for i, name in enumerate("uvwxy")))
    assert (data.columns, len(data.points)) == (names, 5)


@pytest.mark.parametrize(
    "text",
    [
        "x,x,y,y\n1,2,1,2\n3,5,2,1\n4,4,1,9\n7,1,2,2\n",
        "n,x,x\na,2019,2020\nb,2001,2005\nc,1999,2010\nd,2003,2004\n",
        "a,1,2,3\nb,4,5,6\nc,7,8,9\nd,2,2,5\n",
        "a,5kg,3m\nb,7kg,2m\nc,1kg,9m\nd,2kg,4m\n",
        "a,6.5 b,3 p\nb,7.5,2\nc,1.5,9\nd,2.5,4\n",
        "n,x,y\na,6.5*,3*\nb,7.5,2\nc,1.5,9\nd,2.5,4\n",
    ],
)
def test_a_first_row_of_data_is_not_taken_for_a_header(read, text):
    assert len(read(text).points) == 4


def test_years_are_a_level_also_without_an_index(read):
    data = read("sales,sales,cost,cost\n2022,2023,2022,2023\n1,2,3,4\n5,6,7,9\n2,2,8,1\n")
    assert (data.columns, len(data.points)) == (("sales 2022", "sales 2023", "cost 2022", "cost 2023"), 3)


def test_rs_row_numbers_may_be_in_any_order(read):
    data = read('"x" "y"\n"14" 1.5 2\n"3" 2.5 4\n"9" 0.5 1\n"27" 3.5 8\n')
    assert (data.columns, data.points[0].tolist()) == (("x", "y"), [1.5, 2])


@pytest.mark.parametrize("orient", ["index", "columns"])
@pytest.mark.parametrize("index", [range(5), [f"u{i}" for i in range(5)], ["Ann", "Bo", "Cy", "Di", "Ed"]], ids=str)
@pytest.mark.parametrize("columns", [["x", "y"], ["x1", "x2", "x3"], ["2019", "2020"]], ids=str)
def test_json_by_rows_and_by_columns_gives_the_same_table(read, orient, index, columns):
    frame = pd.DataFrame(np.random.default_rng(1).integers(0, 99, (5, len(columns))) / 4, index, columns)
    for text in frame.to_json(orient=orient), json.dumps({"count": 5, "data": frame.to_dict("index")}):
        data = read(text)
        assert (list(data.columns), data.points.tolist()) == (columns, frame.to_numpy().tolist())


def test_a_merged_cell_holds_for_every_row_that_it_covers(read):
    book = openpyxl.Workbook()
    rows = [["Survey"], ["class", "dose", "x"], ["b", 5, 1.5], [None, None, 2.5], ["a", 7, 3.5], [None, 9, 1], ["Note"]]
    for row in rows:
        book.active.append(row)
    for merged in "A1:C1", "A3:A4", "B3:B4", "A5:A6", "A7:C7":
        book.active.merge_cells(merged)
    file = io.BytesIO()
    book.save(file)
    with pytest.warns(match="line 7"):
        data = read(file.getvalue())
    assert (data.points[:, 0].tolist(), data.labels.tolist()) == ([5, 5, 7, 9], [1, 1, 0, 0])


def test_merged_cells_of_ods(read):
    def number(value, more=""):
        return f'<table:table-cell office:value-type="float" office:value="{value}" {more}/>'

    covered = "<table:covered-table-cell/>"
    rows = [number(1.5) + number(7, 'table:number-rows-spanned="2"'), number(2.5) + covered, number(0.5) + number(3)]
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    sheet = f'<office:spreadsheet><table:table table:name="A &amp; B">{body}</table:table></office:spreadsheet>'
    members = {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "META-INF/manifest.xml": "<a/>"}
    assert read(zipped(**members, **{"content.xml": sheet})).points.tolist() == [[1.5, 7], [2.5, 7], [0.5, 3]]


@pytest.mark.filterwarnings("ignore:.* skipped")
def test_a_small_crosstab_has_neither_its_header_nor_its_margin_for_a_point(read):
    data = read("region,1,2,3\nE,5,6,3\nN,0,6,3\nS,7,2,1\nAll,12,14,7\n")
    assert (data.columns, len(data.points), data.set_aside) == (("1", "2", "3"), 3, {5: "totals"})


def test_json_with_more_questions_than_people_is_not_turned(read):
    answers = {name: {f"q{j}": i * j % 5 + 0.5 for j in range(1, 9)} for i, name in enumerate(["Ann", "Bo", "Cy"])}
    data = read(json.dumps(answers))
    assert data.points.shape == (3, 8) and "“Ann”, are read as the names of rows" in data.notes[0]
