"""The limits hold on what a file expands to."""

import io
import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from samples import ROWS, workbook

from randomswap import datasets
from randomswap.datasets import limits
from randomswap.datasets.readers import sheet_process, workbook_xml

INPUTS = Path(__file__).with_name("inputs")
BOMBS = {
    "repeated-rows.ods": "MB of memory when unpacked",
    "long-shared-text.xlsx": "MB of text when unpacked",
    "long-dictionary.parquet": "MB of text when unpacked",
}


@pytest.fixture
def small_budget(monkeypatch):
    monkeypatch.setattr(limits, "MEGABYTES", 2)
    monkeypatch.setattr(limits, "MEMORY", 100)


@pytest.mark.parametrize("name", BOMBS)
def test_a_small_file_that_expands_is_refused_with_the_true_cause(name):
    with pytest.raises(limits.Exceeded, match=BOMBS[name]):
        datasets.read(INPUTS / name)


@pytest.mark.parametrize("name", ["repeated-rows.ods", "long-shared-text.xlsx"])
def test_a_workbook_that_slips_past_the_first_look_ends_only_its_own_process(name, monkeypatch):
    monkeypatch.setattr(workbook_xml, "survey_ods", lambda content: {})
    monkeypatch.setattr(workbook_xml, "check_xlsx_sheet", lambda content, name: None)
    monkeypatch.setattr(limits, "MEMORY", 100)
    with pytest.raises(limits.Exceeded, match="100 MB of memory"):
        datasets.read(INPUTS / name)


def test_a_reader_that_crashes_is_reported(read, monkeypatch, tmp_path):
    (tmp_path / "crash.py").write_text("import os; os._exit(3)")
    monkeypatch.setattr(sheet_process.sheet_stream, "__file__", str(tmp_path / "crash.py"))
    with pytest.raises(ValueError, match="damaged .its reader has crashed"):
        read(workbook(Data=ROWS))


LONG = "x" * 10_000


@pytest.mark.parametrize(
    ("texts", "options"),
    [
        ([LONG] * 500, {}),
        ([[LONG] * 500], {}),
        ([{"in": LONG}] * 500, {}),
        ([LONG] * 500, {"use_dictionary": False, "column_encoding": {"text": "DELTA_BYTE_ARRAY"}}),
    ],
    ids=["dictionary", "list", "struct", "prefixes"],
)
def test_parquet_text_counts_for_each_row_that_has_it(read, texts, options, request):
    file = io.BytesIO()
    pq.write_table(pa.table({"x": [i / 2 for i in range(len(texts))], "text": texts}), file, **options)
    assert read(file.getvalue()).columns == ("x",)
    request.getfixturevalue("small_budget")
    with pytest.raises(limits.Exceeded, match="2 MB of text"):
        read(file.getvalue())


ATTRIBUTES = "@relation r\n" + "".join(f"@attribute a{i} real\n" for i in range(1000))
EXPANDING = {
    "long keys": (json.dumps([{LONG * 10: list(range(3000))}]), "its long keys"),
    "many values": ("[" + "[0]," * 450_000 + "[0]]", "MB of memory"),
    "sparse records": (json.dumps([{f"k{i}": i} for i in range(3000)]), "MB of memory"),
    "sparse ARFF": (ATTRIBUTES + "@data\n" + "{0 1}\n" * 3000, "MB of memory"),
    "a long default": (f"@relation r\n@attribute x real\n@attribute c {{{LONG},b}}\n@data\n" + "{0 1}\n" * 900, "text"),
}


@pytest.mark.parametrize("name", EXPANDING)
def test_text_formats_are_held_to_the_budget_too(read, small_budget, name):
    content, cause = EXPANDING[name]
    with pytest.raises(limits.Exceeded, match=cause):
        read(content)
