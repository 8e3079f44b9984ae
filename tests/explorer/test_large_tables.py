"""Tables that are read in parts. The limits are made small, so that a few thousand rows take every path."""

import errno
import gzip
import io
import os
import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from distributed import Client, LocalCluster, WorkerPlugin
from messaging import Client as Page
from sklearn.metrics import adjusted_rand_score

from randomswap import explorer
from randomswap.datasets import limits
from randomswap.datasets.parts import part, text
from randomswap.explorer.cli import main
from randomswap.explorer.large import labelling, output, sketching

N = 12_000
FEATURES = ["spend", "visits", "age"]


def customers(n=N, seed=0):
    """Three large groups and a far one of twelve rows, sorted by group."""
    random = np.random.default_rng(seed)
    group = np.concatenate([np.sort(random.integers(3, size=n - 12)), np.full(12, 3)])
    centres = np.array([[200, 2, 30], [900, 2, 50], [900, 9, 30], [200, 60, 50]])
    values = (centres[group] + random.normal(size=(n, 3)) * [50, 0.4, 2]).round(3)
    frame = pd.DataFrame(values, columns=FEATURES)
    frame.insert(0, "serial", np.arange(1, n + 1))
    return frame.assign(region=np.where(group == 1, "north", "south"), **{"class": group})


TABLE = customers()


@pytest.fixture(autouse=True)
def small_parts(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(limits, "ROWS", 5000)
    monkeypatch.setattr(part, "PART_BYTES", 40_000)
    monkeypatch.setattr(part, "BATCH_ROWS", 1500)
    monkeypatch.setattr(text, "HEAD_BYTES", 5000)
    monkeypatch.setattr(text, "WINDOW_BYTES", 3000)
    monkeypatch.setattr(text, "WELL_FORMED_BYTES", 1000)
    monkeypatch.setattr(sketching, "MOST_ROWS", 2000)
    monkeypatch.setattr(sketching, "LEAST_OF_A_BATCH", 100)


@pytest.fixture
def command(monkeypatch, capsys):
    def run(line):
        monkeypatch.setattr(sys, "argv", ["randomswap", *line.split()])
        main()
        return capsys.readouterr()

    return run


@pytest.fixture
def refusal(command, capsys):
    def run(line):
        with pytest.raises(SystemExit) as end:
            command(line)
        assert end.value.code
        return capsys.readouterr().err

    return run


def as_folder(frame, ending="csv", parts=12, name="parts"):
    Path(name).mkdir()
    for number, rows in enumerate(np.array_split(np.arange(len(frame)), parts)):
        piece = frame.iloc[rows]
        path = f"{name}/part-{number}.{ending}"
        piece.to_parquet(path, index=False) if ending == "parquet" else piece.to_csv(path, index=False)
    Path(name, "_SUCCESS").touch()
    return name


def _without_progress(said):
    return [line for line in re.sub(r"[^\n]*\r", "", said).splitlines() if line.strip()]


def saved(form):
    if form in ("csv", "parquet", "csv.gz"):
        return as_folder(TABLE, form)
    if form == "pattern":
        return as_folder(TABLE) + "/part-*.csv"
    if form == "one parquet":
        TABLE.to_parquet("t.parquet", row_group_size=5000)
        return "t.parquet"
    options = {
        "one csv": {},
        "european": {"sep": ";", "decimal": ","},
        "tabs in utf-16": {"sep": "\t", "encoding": "utf-16"},
        "spaces": {"sep": " "},
        "excel's": {"encoding": "utf-8-sig", "lineterminator": "\r\n", "quoting": 1},
    }
    TABLE.to_csv("t.csv", index=False, **options[form])
    return "t.csv"


FORMS = ["csv", "parquet", "csv.gz", "pattern", "one parquet", "one csv", "european", "tabs in utf-16", "spaces"]


@pytest.mark.parametrize("form", [*FORMS, "excel's"])
def test_every_form_gives_the_rows_in_order_with_exact_figures(command, form):
    said = command(f"cluster {saved(form)} -k 4 -o labels.csv --centroids centroids.csv --save-model model.json").err
    options = {"sep": ";", "decimal": ","} if form == "european" else {}
    labels = pd.read_csv("labels.csv", **options)
    pd.testing.assert_frame_equal(labels[TABLE.columns], TABLE)
    assert adjusted_rand_score(TABLE["class"], labels.cluster) == 1
    assert "12,000 rows, clustered by spend, visits and age." in said and "from a sketch of" in said
    for j, size in labels.cluster.value_counts().items():
        assert f"Cluster {j}: {size:,} rows" in said
    assert "by weight" not in said
    centroids = pd.read_csv("centroids.csv", **options)[FEATURES]
    np.testing.assert_allclose(centroids, labels.groupby("cluster")[FEATURES].mean(), rtol=1e-9)


def test_the_mse_of_npy_files_is_exact_and_near_the_in_memory_one(command):
    points = np.random.default_rng(0).uniform(size=(N, 2))
    np.save("a.npy", points[:7000])
    np.save("b.npy", np.asfortranarray(points[7000:]).astype(">f8"))
    said = command("cluster a.npy b.npy -k 5 -o labels.parquet").err
    labels = pd.read_parquet("labels.parquet")
    np.testing.assert_array_equal(labels.iloc[:, :2], points)
    offsets = labels.iloc[:, :2] - labels.groupby("cluster").transform("mean")
    mse = float(re.search(r"MSE ([\d.]+)", said)[1])
    assert mse == pytest.approx((offsets**2).to_numpy().mean(), rel=1e-5)
    assert mse < 1.02 * 0.0176  # the lowest for five clusters in a square


def test_a_small_folder_gives_the_answer_of_one_file(command):
    small = customers(900)
    small.to_csv("one.csv", index=False)
    whole = command("cluster one.csv -o one-labels.csv").err
    in_parts = command(f"cluster {as_folder(small)} -o labels.csv").err
    assert Path("labels.csv").read_bytes() == Path("one-labels.csv").read_bytes()
    assert _without_progress(in_parts) == _without_progress(whole)


def test_python_gets_the_same_analysis(command):
    folder = as_folder(TABLE, "parquet")
    command(f"cluster {folder} -o labels.parquet --report report.html")
    written = pq.read_table("labels.parquet").to_pandas()
    result = explorer.cluster(folder)
    assert result.k >= 3 and result.kind == "separate" and result.ari > 0.99
    assert result.labels.tolist() == written.cluster.tolist() == result.assign(folder).cluster.tolist()
    assert result.profiles["size"].tolist() == np.bincount(written.cluster).tolist()
    assert result.labels[result.profiles.typical].tolist() == list(range(result.k))
    assert len(result.probabilities) == N and result.probabilities.median() > 0.99
    assert "12,000 rows" in Path("report.html").read_text("utf-8")


def test_ovals_have_their_probabilities(command):
    random = np.random.default_rng(0)
    side = np.arange(N) // (N // 2)
    along, across = random.normal(0, 10, N), random.normal(5 * side)
    pd.DataFrame({"length": along + across, "width": along - across}).to_csv("t.csv", index=False)
    said = command("cluster t.csv -k 2 -o labels.csv").err
    labels = pd.read_csv("labels.csv")
    assert adjusted_rand_score(side, labels.cluster) > 0.95
    assert f" {(labels.cluster_probability < 0.8).sum()} rows are in doubt" in said


def test_weights_count_in_the_centroids(command):
    weighted = TABLE.assign(w=np.random.default_rng(0).integers(0, 9, N))
    said = command(f"cluster {as_folder(weighted)} -k 4 --weight w -o labels.csv --centroids centroids.csv").err
    labels = pd.read_csv("labels.csv")
    means = [np.average(rows[FEATURES], axis=0, weights=rows.w) for _, rows in labels.groupby("cluster")]
    np.testing.assert_allclose(pd.read_csv("centroids.csv")[FEATURES], means)
    assert "by weight" in said


def test_categories_and_dates_can_be_features(command):
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(100 * TABLE["class"], unit="D")
    for ending in "csv", "parquet":
        folder = as_folder(TABLE.assign(day=days), ending, name=ending)
        command(f"cluster {folder} -k 4 --features region day -o labels.csv")
        assert adjusted_rand_score(TABLE["class"], pd.read_csv("labels.csv").cluster) == 1


def test_cells_as_people_write_them_come_back_as_text(command):
    frame = TABLE.astype({"spend": object, "visits": object, "age": object}).assign(note='two\nlines, "quoted"\n1,2')
    frame["spend"] = [f"${value:,.3f}" for value in TABLE.spend]
    frame.loc[7000, FEATURES] = ["NA", "", "unknown"]
    frame.loc[8000, "visits"] = "n/a"
    frame.loc[9000, ["note", "region"]] = ["=HYPERLINK(1)", "süd"]
    frame[["note", *TABLE.columns]].to_csv("t.csv", index=False)
    said = command("cluster t.csv -k 4 -o labels.csv").err
    assert "1 row was skipped: row 7,001" in said
    labels = pd.read_csv("labels.csv", dtype=str, keep_default_na=False)
    frame.loc[9000, "note"] = "'=HYPERLINK(1)"
    pd.testing.assert_frame_equal(labels[frame.columns], frame.astype(str), check_dtype=False)
    assert labels.cluster[7000] == ""
    assert adjusted_rand_score(TABLE["class"].drop(7000), labels.cluster.drop(7000)) == 1


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_parts_may_be_empty_or_have_their_columns_in_another_order(command, ending):
    folder = as_folder(TABLE, ending)
    save = pd.DataFrame.to_parquet if ending == "parquet" else pd.DataFrame.to_csv
    save(TABLE.iloc[3000:4000, ::-1], f"{folder}/part-3.{ending}", index=False)
    save(TABLE[:0], f"{folder}/part-3b.{ending}", index=False)
    Path(folder, f"part-3c.{ending}").touch()
    printed = pd.read_csv(io.StringIO(command(f"cluster {folder} -k 4").out))
    pd.testing.assert_frame_equal(printed[TABLE.columns], TABLE)


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_a_part_with_other_columns_is_named(refusal, ending):
    folder = as_folder(TABLE, ending)
    other = TABLE[:50].rename(columns={"age": "years"})
    path = f"{folder}/part-5.{ending}"
    other.to_parquet(path) if ending == "parquet" else other.to_csv(path, index=False)
    said = refusal(f"cluster {folder} -k 4")
    assert f"part-5.{ending} has other columns" in said and "it lacks “age”, and it has “years”" in said


@pytest.mark.parametrize("is_packed", [False, True])
@pytest.mark.parametrize(
    ("line", "cause"), [(b"1,2,3", "has 3 cells"), (b'1,"2,3', "opens a quote"), (b"1,2,\0\0,4,5,6", "is damaged")]
)
def test_a_damaged_line_is_named(refusal, is_packed, line, cause):
    lines = TABLE.to_csv(index=False).encode().splitlines()
    lines[9876] = line
    content = b"\n".join(lines)
    Path("parts").mkdir()
    Path("parts/t.csv").write_bytes(gzip.compress(content) if is_packed else content)
    assert f"t.csv: line 9877 {cause}" in refusal("cluster parts -k 4")


@pytest.mark.parametrize("ending", ["parquet", "csv.gz", "npy"])
def test_a_part_that_was_cut_short_is_named(refusal, ending):
    if ending == "npy":
        Path("parts").mkdir()
        for number in 0, 1:
            np.save(f"parts/part-{number}.npy", TABLE[FEATURES].to_numpy())
    else:
        as_folder(TABLE, ending, parts=2)
    path = Path(f"parts/part-1.{ending}")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert re.search(f"part-1.{ending}.* is damaged", refusal("cluster parts -k 4"))


@pytest.mark.parametrize("ending", ["csv", "parquet"])
@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")])
def test_ctrl_c_or_a_full_disk_leaves_the_earlier_outputs_and_nothing_else(refusal, monkeypatch, ending, fault):
    folder = as_folder(TABLE)
    earlier = {name: f"earlier {name}" for name in (f"labels.{ending}", "model.json")}
    for name, content in earlier.items():
        Path(name).write_text(content)
    save = output.RowFormat.save

    def failing(batches):
        yield next(batches)
        raise fault

    monkeypatch.setattr(output.RowFormat, "save", lambda self, batches, file: save(self, failing(batches), file))
    said = refusal(f"cluster {folder} -k 4 -o labels.{ending} --save-model model.json")
    assert {path.name: path.read_text() for path in Path().iterdir() if path.is_file()} == earlier
    assert isinstance(fault, KeyboardInterrupt) or f"labels.{ending}: not written (No space left" in said


@pytest.mark.parametrize("index", ["named range", "filtered", "partly filtered"])
def test_a_parquet_index_comes_back_and_is_no_feature(command, index):
    frame = TABLE[FEATURES].set_axis(pd.RangeIndex(1000, 1000 + N, name="id" if index == "named range" else None))
    pieces = [frame[:6000], frame[6000:]]
    for number in {"filtered": [0, 1], "partly filtered": [1]}.get(index, []):
        pieces[number] = pieces[number][pieces[number].visits > 2]
    Path("parts").mkdir()
    for number, piece in enumerate(pieces):
        piece.to_parquet(f"parts/{number}.parquet")
    assert "clustered by spend, visits and age." in command("cluster parts -k 4 -o labels.csv").err
    written = pd.read_csv("labels.csv").drop(columns=[*FEATURES, "cluster"])
    assert written.iloc[:, 0].tolist() == pd.concat(pieces).index.tolist()


def test_the_keys_of_folders_are_columns_and_durations_keep_their_unit(command):
    TABLE.assign(wait=pd.Timedelta(seconds=1000)).to_parquet("parts", partition_cols=["class"], index=False)
    assert "Agreement with the known classes: 1" in command("cluster parts -k 4 -o labels.csv").err
    written = pd.read_csv("labels.csv")
    assert written["class"].equals(TABLE["class"]) and set(written.wait) == {"0 days 00:16:40"}


@pytest.mark.parametrize("parts", [1, 12])
def test_a_row_of_totals_gets_no_cluster(command, parts):
    for path in Path(as_folder(TABLE.drop(columns=["serial", "class"]), parts=parts)).glob("*.csv"):
        sums = pd.read_csv(path)[FEATURES].sum()
        path.write_text(path.read_text() + ",".join(map(str, sums)) + ",Total\n")
    command("cluster parts -k 4 --no-cap -o labels.csv")
    written = pd.read_csv("labels.csv")
    assert written.cluster.isna().equals(written.region == "Total") and len(written) == N + parts
    assert adjusted_rand_score(TABLE["class"], written.cluster.dropna()) == 1


def test_each_file_has_its_own_encoding_and_a_row_may_lack_its_last_text(command):
    rows = TABLE[FEATURES].assign(town=np.where(np.arange(N) % 7, "Ålandsbroförsamling", ""))
    Path("parts").mkdir()
    for number, encoding in enumerate(["windows-1252", "utf-8"]):
        content = rows[6000 * number :][:6000].to_csv(index=False).replace(",\n", "\n")
        Path(f"parts/{number}.csv").write_text(content, encoding)
    command("cluster parts -k 4 -o labels.csv")
    assert pd.read_csv("labels.csv", keep_default_na=False).town.tolist() == rows.town.tolist()


def test_rows_with_gaps_are_counted_for_the_whole_table(command):
    gappy = TABLE.assign(age=TABLE.age.mask(np.arange(N) % 4 == 0))
    said = command(f"cluster {as_folder(gappy)} -k 4 -o labels.csv").err
    assert 2600 <= int(re.search(r"About ([\d,]+) rows have a gap", said)[1].replace(",", "")) <= 3400


def test_an_output_may_not_replace_a_part_or_become_one(refusal):
    assert "would be overwritten" in refusal(f"cluster {as_folder(TABLE)} -o parts/part-2.csv")
    assert "would become a part" in refusal("cluster parts -o parts/labels.csv")


def test_a_file_that_changes_between_the_passes_is_named(refusal, monkeypatch):
    folder = as_folder(TABLE)
    count = labelling.Labelling._results

    def after_a_change(self):
        TABLE[:9].to_csv("parts/part-4.csv", index=False)
        return count(self)

    monkeypatch.setattr(labelling.Labelling, "_results", after_a_change)
    assert "part-4.csv has changed" in refusal(f"cluster {folder} -k 4 -o labels.csv")


@pytest.mark.parametrize("rows", [900, N])
def test_assign_says_how_the_new_rows_differ(command, rows):
    command(f"cluster {as_folder(TABLE)} -k 4 -o labels.csv --save-model model.json")
    customers(rows, seed=1)[:-12].to_csv("same.csv", index=False)
    said = command("assign model.json same.csv -o out.csv").err
    assert "No cluster's share differs" in said and "No column differs" in said

    new = customers(rows, seed=2)[:-12]
    new = new[new["class"] != 0].assign(age=lambda frame: frame.age + 4)
    new.iloc[5, 1] = 50_000
    new.to_csv("new.csv", index=False)
    said = command("assign model.json new.csv -o out.csv").err
    written = pd.read_csv("out.csv")
    assert f"{len(new):,} rows assigned; {written.far.sum():,} far" in said and written.far[5]
    assert re.search(r"cluster \d has 0%, and had 33", said) and "“age” has a mean of 4" in said
    expected = explorer.load_model("model.json").assign(new[:800])
    assert written.cluster[:800].tolist() == expected.cluster.tolist()
    np.testing.assert_allclose(written.distance[:800], expected.distance, rtol=1e-5)


def test_the_page_keeps_its_limits():
    page = Page()
    page.open({"t.csv": TABLE.to_csv(index=False)})
    assert "limit of 5,000 rows" in page.notice


def dying_once(mark):
    """Make a plugin that ends the first worker to reach its fifth task. Its class is local, so it is sent whole."""

    class DiesOnce(WorkerPlugin):
        tasks = 0

        def transition(self, key, start, finish, **_):
            self.tasks += finish == "executing"
            if self.tasks == 5 and not mark.exists():
                mark.touch()
                os._exit(1)

    return DiesOnce()


def test_a_dask_cluster_gives_the_same_files_even_if_a_worker_dies(command, monkeypatch, tmp_path):
    monkeypatch.setattr(sketching, "LEAST_OF_A_BATCH", 1000)  # as on the workers
    line = f"cluster {as_folder(customers(30_000), 'parquet', parts=20)} -k 4 -o {{0}}.csv --save-model {{0}}.json"
    command(line.format("here"))
    with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None, host="127.0.0.1") as cluster:
        with Client(cluster) as client:
            client.register_plugin(dying_once(tmp_path / "died"))
        command(line.format("there") + f" --scheduler {cluster.scheduler_address}")
    assert Path("died").exists()
    for ending in "csv", "json":
        assert Path(f"there.{ending}").read_bytes() == Path(f"here.{ending}").read_bytes()


@pytest.mark.parametrize("path", ["parts", "parts/**/*"])
def test_only_a_readme_or_a_licence_itself_is_left_out_of_a_folder(path):
    Path("parts/license_type=B").mkdir(parents=True)
    names = ["cars.csv", "licences-2024.csv", "license.csv", "readme_scores.csv", "license_type=B/part.csv"]
    for number, name in enumerate(names):
        TABLE[100 * number : 100 * (number + 1)].to_csv(f"parts/{name}", index=False)
    for name in "README.txt", "README.md", "LICENSE", "Licence.txt":
        Path("parts", name).write_text("These are the customers of one year.\n")
    assert len(explorer.cluster(path, 1).labels) == 100 * len(names)
