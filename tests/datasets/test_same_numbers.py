"""One value gives one number, in whatever format it was saved and whatever frame holds it."""

import io
import json
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from samples import workbook

from randomswap import datasets
from randomswap.datasets.readers import long_text

INPUTS = Path(__file__).with_name("inputs")
FEATURES = ("amount", "share", "member", "visits")

pytestmark = pytest.mark.filterwarnings("ignore:.* skipped")


def random_table(seed, rows):
    """Make columns of each kind. The features are those in `FEATURES`."""
    random = np.random.default_rng(seed)
    table = {
        "name": [f"p{i}" for i in range(rows)],
        "amount": [cents / 100 for cents in random.integers(-99_999, 999_999, rows).tolist()],
        "share": [thousandths / 1000 for thousandths in random.integers(0, 1000, rows).tolist()],
        "member": (random.random(rows) < 0.5).tolist(),
        "visits": random.integers(0, 5000, rows).tolist(),
        "zip": random.choice([10027, 60614, 94110], rows).tolist(),
        "channels": [["1", "2", "3", "1,3", "2,3", "1,2,3"][i % 6] for i in range(rows)],
        "class": [["None", "NA", "Mild"][i % 3] for i in range(rows)],
    }
    for name in "amount", "member", "visits":
        table[name][random.integers(rows)] = None
    return table


def each(values, convert):
    return [None if value is None else convert(value) for value in values]


def as_text(table, mark=".", words=("False", "True")):
    """Write each cell as a spreadsheet shows it."""
    return table | {
        "amount": each(table["amount"], lambda value: f"{value:.2f}".replace(".", mark)),
        "share": each(table["share"], lambda value: f"{100 * value:.1f}%".replace(".", mark)),
        "member": each(table["member"], lambda value: words[value]),
        "visits": each(table["visits"], str),
        "zip": each(table["zip"], str),
    }


def as_decimals(table):
    return table | {name: each(table[name], lambda value: Decimal(str(value))) for name in ("amount", "share")}


def arff(table):
    kinds = {"name": "string", "member": "{False,True}", "channels": "string", "class": "{None,NA,Mild}"}
    header = "".join(f"@attribute {name} {kinds.get(name, 'real')}\n" for name in table)
    quoted = table | {"channels": each(table["channels"], repr)}
    rows = (",".join("?" if cell is None else str(cell) for cell in row) for row in zip(*quoted.values()))
    return f"@relation r\n{header}@data\n" + "\n".join(rows)


def files(table):
    frame = pd.DataFrame(table, dtype=object)
    texts = pd.DataFrame(as_text(table))
    german = pd.DataFrame(as_text(table, ",", ("FALSCH", "WAHR")))
    records = frame.to_dict("records")
    yield "csv", frame.to_csv(index=False)
    yield "csv as shown", texts.to_csv(index=False)
    yield "tabs in UTF-16", texts.to_csv(index=False, sep="\t").encode("utf-16")
    yield "German csv", german.to_csv(index=False, sep=";")
    yield "xlsx", workbook(Data=[list(table), *zip(*table.values())])
    yield "xlsx of text", workbook(Data=[list(table), *zip(*as_text(table).values())])
    yield "JSON records", json.dumps(records)
    yield "JSON lists", json.dumps(table)
    yield "JSON of text", json.dumps(as_text(table))
    yield "JSON by id", json.dumps({record["name"]: record for record in records})
    yield "JSON columns", json.dumps(frame.to_dict())
    yield "ARFF", arff(table)
    for name, columns in ("plain", table), ("decimals", as_decimals(table)), ("text", as_text(table)):
        file = io.BytesIO()
        pl.DataFrame(columns).write_parquet(file)
        yield f"Parquet, {name}", file.getvalue()


def frames(table):
    for name, columns in ("plain", table), ("decimals", as_decimals(table)), ("text", as_text(table)):
        yield f"pandas, {name}", pd.DataFrame(columns)
        yield f"pandas of objects, {name}", pd.DataFrame(columns, dtype=object)
        yield f"nullable pandas, {name}", pd.DataFrame(columns).convert_dtypes()
        yield f"pandas on Arrow, {name}", pa.table(columns).to_pandas(types_mapper=pd.ArrowDtype)
        yield f"Arrow, {name}", pa.table(columns)
        yield f"polars, {name}", pl.DataFrame(columns)
    yield "lazy polars of 128 bits", pl.LazyFrame(table).cast({"visits": pl.Int128, "zip": pl.Int128})


@pytest.mark.parametrize(("seed", "rows"), [(0, 12), (1, 40), (2, 41), (3, 700)])
def test_one_table_gives_the_same_points_in_every_format_and_frame(read, seed, rows):
    table = random_table(seed, rows)
    values = np.array([table[name] for name in FEATURES], float).T
    whole = ~np.isnan(values).any(axis=1)
    labels = np.array([["Mild", "NA", "None"].index(name) for name in table["class"]])
    found = {name: read(content) for name, content in files(table)}
    found |= {name: datasets.read(frame) for name, frame in frames(table)}
    for name, data in found.items():
        assert data.columns == FEATURES, name
        assert data.points.tolist() == values[whole].tolist(), name
        assert data.labels.tolist() == labels[whole].tolist(), name


@pytest.mark.parametrize(
    ("name", "columns", "rows", "first"),
    [
        ("percent-fit.xlsx", "margin|returns", 6, [0.1, 0.05]),
        ("percent-new.csv", "margin|returns", 6, [0.1, 0.05]),
        ("percent-mixed.xlsx", "margin|staff", 8, [0.1, 3]),
        ("booleans.csv", "owns_car|has_kids|visits", 5, [1, 0, 1]),
        ("multi-select.csv", "visits|spend", 18, [1, 20.5]),
        ("eurostat-flags.tsv", "2020|2021|2022", 7, [6, 6.2, 4.8]),
        ("zip.csv", "income|age", 6, [51, 30]),
        ("cyrillic-1251.csv", "жители|площадь", 4, [13.1, 2561]),
    ],
)
def test_the_files_that_people_reported(name, columns, rows, first):
    data = datasets.read(INPUTS / name)
    assert ("|".join(data.columns), len(data.points), data.points[0].tolist()) == (columns, rows, first)


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        ("1.1%|12 %|(5%)|-0.5%|0", [0.011, 0.12, -0.05, -0.005, 0]),
        ("0.1|11%|0.8|79%|0.12", [0.1, 0.11, 0.8, 0.79, 0.12]),
        ("10%|11%|80|79%|12%", [0.1, 0.11, 0.8, 0.79, 0.12]),  # a sign was forgotten
        ("100|250|5%|300|120", [100, 250, 300, 120]),
        ("6.3 b|5.5|:|4.25 ep|: c", [6.3, 5.5, 4.25]),
        ("6.3 p|5.5 e|4.5 p|1.5 b|2.5 p", [6.3, 5.5, 4.5, 1.5, 2.5]),
        ("6.3*|5.5 (p)|4.5[a]|1.5¹|2.5†|..", [6.3, 5.5, 4.5, 1.5, 2.5]),
        ("5% e|6%|7%*|8%|9%", [0.05, 0.06, 0.07, 0.08, 0.09]),
        ("500|1.5 b|4 k|70|20|10³|9", [500, 70, 20, 9]),
        ("950000|1.2 b|830000|420000", [950000, 830000, 420000]),
        ("$1,200.50|$ -|$7.25|$9.00", [1200.5, 0, 7.25, 9]),
        ("1|0|TRUE|false|1", [1, 0, 1, 0, 1]),
        ("7|3|FALSE|2|1", [7, 3, 2, 1]),
    ],
)
def test_a_mark_beside_a_number_is_taken_for_what_it_means(read, cells, numbers):
    text = "name\tx\ty\n" + "".join(f"p{i}\t{cell}\t{i * i}\n" for i, cell in enumerate(cells.split("|")))
    assert read(text).points[:, 0].tolist() == numbers


@pytest.mark.parametrize(
    ("cells", "other", "is_number"),
    [
        ("1|1,3|2|2,4|3", "0.5", False),
        ("1|1, 3|2|2, 4|3", "7", False),
        ("1|1;3|2|2;4|3", "7", False),
        ("1|2|3|4|1,2|1,3|1,4|2,3|2,4|3,4", "7", False),
        ("1,10|2|1|2,11|3", "0.5", False),
        ("1|1,5|2|2,5|3", "7", True),
        ("5|1,5|2|4,5|3", "2.1", True),
        ("1,5|2,25|3,75|4,5|12,125", "0.5", True),
        ("1,3|1,7|2,0|2,3|3,3", "7", True),
    ],
)
def test_lists_of_choices_are_told_from_decimal_commas(read, cells, other, is_number):
    text = "name\tx\ty\n" + "".join(f"p{i}\t{cell}\t{other}\n" for i, cell in enumerate(cells.split("|")))
    data = read(text)
    assert ("x" in data.columns, data.skipped) == (is_number, ())


@pytest.mark.parametrize(
    ("name", "is_amount"),
    [
        *[(name, False) for name in ("ZIP Code", "home_zip", "zipcode", "PostalCode", "PLZ", "Código postal", "fips")],
        *[(name, False) for name in ("Phone", "product code", "Account Number", "SKU")],
        *[(name, True) for name in ("lines of code", "zip size", "number of orders", "phone bill", "Mobile")],
        *[(name, True) for name in ("Income per zip", "Sales by postcode", "Visits per ID")],
    ],
)
def test_codes_that_rows_share_are_no_features(read, name, is_amount):
    codes = [9411000, 1002700, 9411000, 6061400, 1002500]
    text = f"{name},y\n" + "".join(f"{code},{i}.5\n" for i, code in enumerate(codes))
    assert (name in read(text).columns) == is_amount
    assert name in read(text, types={name: "number"}).columns


@pytest.mark.parametrize("rows", [6, 5000])
def test_a_table_of_nothing_but_true_and_false(read, rows, monkeypatch):
    monkeypatch.setattr(long_text, "PIECE_BYTES", 9000)
    baskets = pd.DataFrame(np.random.default_rng(1).random((rows, 3)) < 0.5, columns=["milk", "tea", "jam"])
    data = read(baskets.to_csv(index=False))
    assert (data.columns, data.points.tolist()) == (("milk", "tea", "jam"), baskets.to_numpy().tolist())


def test_true_and_false_stay_text_if_the_user_says_so():
    assert datasets.read(INPUTS / "booleans.csv", types={"has_kids": "text"}).columns == ("owns_car", "visits")


def test_a_frames_text_that_may_mean_two_numbers_is_not_guessed():
    frame = pd.DataFrame({"x": ["1,250", "2,500", "750"], "y": [3, 1, 2]})
    with pytest.raises(ValueError, match="may mean 1250 or 1.25; give the decimal mark"):
        datasets.read(frame)
    assert datasets.read(frame, decimal=".").points[:, 0].tolist() == [1250, 2500, 750]


LEGACY = [
    ("cp1252", "Größe", "Köln"),
    ("cp1252", "temp °C", "Leeds"),
    ("cp1252", "price in £", "Leeds"),
    ("mac-roman", "Größe", "Müller"),
    ("cp1250", "ludność", "Łódź"),
    ("cp1251", "жители", "Москва"),
    ("cp1253", "πληθυσμός", "Αθήνα"),
    ("cp1254", "yüzölçümü", "Muğla"),
    ("cp932", "人口", "さいたま"),
    ("utf-16", "人口", "Łódź 😀"),
]


@pytest.mark.parametrize("rows", [3, 3000])
@pytest.mark.parametrize(("encoding", "name", "town"), LEGACY)
def test_an_encoding_is_found_however_many_digits_there_are(read, encoding, name, town, rows):
    text = f"town;{name};y\n" + "a;1,5;20\n" * rows + f"{town};2,5;30\n"
    data = read(text.encode(encoding))
    assert data.columns == (name, "y") and data.notes[0].startswith("The text is read as")
    assert not any("read as UTF" in note for note in read(text.encode("utf-8-sig")).notes)


def test_an_encoding_can_be_given_and_is_checked(read):
    content = "Größe,y\n1.5,2\n3.5,7\n".encode("cp850")
    assert read(content, encoding="cp850").columns == ("Größe", "y")
    with pytest.raises(ValueError, match="not written in the encoding utf-8"):
        read(content, encoding="utf-8")
    for name in "klingon", "zlib", "unicode_escape", 5:
        with pytest.raises(ValueError, match="encoding must name one"):
            read(content, encoding=name)


def test_a_cell_may_hold_a_whole_document(read):
    essay = "Words, and more words.\n" * 10_000
    data = read(pd.DataFrame({"x": [1.5, 2.5, 4], "text": ["a", essay, "b"], "y": [7, 3, 5]}).to_csv(index=False))
    assert data.points.tolist() == [[1.5, 7], [2.5, 3], [4, 5]]


@pytest.mark.parametrize("version", [114, 118, None])
def test_the_files_of_statistics_programs_are_named_with_the_way_out(read, version):
    file = io.BytesIO(b"$FL2@(#) SPSS DATA FILE" + bytes(100))
    if version:
        file = io.BytesIO()
        pd.DataFrame({"x": [1.5, 2]}).to_stata(file, version=version)
    with pytest.raises(ValueError, match="Stata file.*export delimited" if version else "SPSS file.*CSV"):
        read(file.getvalue())
