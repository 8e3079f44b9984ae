"""One small table, in every form that it may be saved in."""

import gzip
import io
import json
import re
import zipfile

import numpy as np
import openpyxl
import pandas as pd

ROWS = [(1.5, -20.25), (3.0, 4.5), (1250.5, 0.125), (7.75, 8.0), (9.5, 1.0), (2.25, 6.5)]


def lines(form, rows=ROWS):
    """Write a line for each row, by a format in which `{i}` is the row's number from 1."""
    return "".join(form.format(*row, i=i) + "\n" for i, row in enumerate(rows, 1))


def commas(text):
    """Turn decimal points into decimal commas."""
    return text.replace(".", ",")


def workbook(**sheets):
    """Make the bytes of an .xlsx file from the rows of each named sheet."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def npy(array):
    """Make the bytes of a .npy file."""
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def zipped(**members):
    """Make the bytes of a zip archive from the content of each named member."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def strict(book):
    """Convert the bytes of an .xlsx file to Strict OOXML, which has other namespaces."""
    archive = zipfile.ZipFile(io.BytesIO(book))
    usual = rb"schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006"
    members = {name: re.sub(usual, rb"purl.oclc.org/ooxml/\1", archive.read(name)) for name in archive.namelist()}
    return zipped(**members)


CLEAN = "x,y\n" + lines("{},{}")
FRAME = pd.DataFrame(ROWS, columns=["x", "y"])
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
    "ARFF with spaces and dates": "@relation\tr\n@attribute\tx\tinteger\n"
    + "@attribute y real\n@attribute d date 'y M'\n@data\n"
    + lines("{} {} '200{i} 5' % it's fine"),
    "sparse ARFF": "@relation r\n@attribute x real\n@attribute y real\n@data\n" + lines("{{0 {}, 1 {}}}"),
    "JSON records": FRAME.to_json(orient="records", indent=1),
    "JSON lines": FRAME.to_json(orient="records", lines=True),
    "JSON columns": FRAME.to_json(),
    "JSON lists": json.dumps(FRAME.to_dict("list")),
    "JSON split": FRAME.to_json(orient="split"),
    "JSON rows": json.dumps(ROWS),
    "nested JSON": json.dumps({"n": 6, "data": [{"at": {"x": x, "y": y}, "to": None} for x, y in ROWS]}),
    "Parquet": FRAME.set_axis([*"abcdef"]).to_parquet(),
    "zip": zipped(**{"d/": "", "d/a.csv": CLEAN, "__MACOSX/d/._a.csv": "\0", "README.txt": "Hello"}),
    "Strict OOXML": strict(workbook(Data=[["x", "y"], *ROWS])),
    "a zipped workbook": zipped(a=workbook(Data=ROWS)),
    "a lower-case ID": "customerid,x,y\n" + lines("7{i}3,{},{}"),
    "postcodes": "zip,x,y\n" + lines("0{i}100,{},{}"),
    "a debt in brackets": "x,y\n" + lines("€{},{}").replace("-20.25", "(20.25)"),
    "a trailing minus": CLEAN.replace("-20.25", "20.25-"),
    "a minus after the dollar": "x,y\n" + lines("{},${}"),
    "numbered columns": "x,y\n(1),(2)\n" + lines("{},{}"),
    "years in any order": "country,2021,2017\n" + lines("c{i},{},{}"),
    "rows like comments": "n,x,y\n" + lines("# {i}a,{},{}"),
    "pairs above": "Site,North\nOperator,Unknown\n" + CLEAN,
    "the header of NumPy": "# x,y\n" + lines("{},{}"),
    "a comment with a quote": '# the "first\n' + CLEAN,
    "TSPLIB": "NAME : t\nDIMENSION : 6\nNODE_COORD_SECTION\n" + lines("{i} {} {}") + "EOF\n",
}
