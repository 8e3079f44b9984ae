"""`randomswap cluster` on files that are read in parts: its time, its memory, and what a second worker gains."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from randomswap import core
from randomswap.explorer.runs.notation import duration

from .report import table, times
from .streams import K, cluster_sizes, true_centres

D = 32
ROWS_PER_GIGABYTE = 4_000_000
ROWS_PER_FILE = 500_000
COMMAND = [sys.executable, "-c", "from randomswap.explorer.cli import main; main()", "cluster"]


class _Cost(NamedTuple):
    """What one run of the command took, and how many clusters it missed."""

    seconds: float
    peak_bytes: int
    ci: int


def _write_folder(folder: Path, gigabytes: int, ending: str) -> None:
    """Write rows that are sorted by cluster, with the rare clusters last."""
    folder.mkdir()
    random = np.random.default_rng(1)
    n = gigabytes * ROWS_PER_GIGABYTE
    ends = np.cumsum(cluster_sizes(n))
    centres = true_centres(D)
    for first in range(0, n, ROWS_PER_FILE):
        labels = np.searchsorted(ends, np.arange(first, first + ROWS_PER_FILE), "right")
        columns = centres.T[:, labels] + random.standard_normal((D, ROWS_PER_FILE))
        names = [f"x{i}" for i in range(D)]
        path = folder / f"part-{first // ROWS_PER_FILE}.{ending}"
        if ending == "csv":
            pyarrow.csv.write_csv(pa.table(list(columns.round(5)), names=names), path)
        else:
            pyarrow.parquet.write_table(pa.table(list(columns), names=names), path, use_dictionary=False)


# Runs a command, and prints its peak of memory in kB. A child of this large process would inherit its peak.
_WATCH = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def _cluster(folder: Path, ending: str, *flags: str) -> _Cost:
    labels = folder.with_name(f"labels.{ending}")
    centroids = folder.with_name("centroids.csv")
    command = [*COMMAND, folder, "-k", str(K), "-o", labels, "--centroids", centroids, *flags]
    environment = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}
    began = perf_counter()
    kilobytes = int(subprocess.check_output([sys.executable, "-c", _WATCH, *command], env=environment))
    seconds = perf_counter() - began
    labels.unlink()
    found = pd.read_csv(centroids).drop(columns="cluster").to_numpy()
    return _Cost(seconds, 1024 * kilobytes, core.centroid_index(found, true_centres(D)))


def _on_workers(folder: Path, ending: str, count: int) -> _Cost:
    from distributed import LocalCluster

    options: Any = {"n_workers": count, "threads_per_worker": 1, "dashboard_address": None, "host": "127.0.0.1"}
    cluster = LocalCluster(**options)
    with cluster:
        runs = [_cluster(folder, ending, "--scheduler", cluster.scheduler_address) for _ in range(2)]
    return runs[-1]  # in the first, the workers load their libraries


def measure() -> str:
    """Tabulate whole runs of the command, with the labels written in the format of the input."""
    rows = []
    scaling = ""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "table")
        for ending, gigabytes in ("parquet", 1), ("parquet", 10), ("csv", 1), ("csv", 10):
            _write_folder(folder, gigabytes, ending)
            size = sum(path.stat().st_size for path in folder.iterdir())
            cost = _cluster(folder, ending)
            name = f"{size / 1e9:.1f} GB of {'CSV' if ending == 'csv' else 'Parquet'}"
            row_count = f"{gigabytes * ROWS_PER_GIGABYTE:,}"
            rows.append([name, row_count, duration(cost.seconds), f"{cost.peak_bytes / 1e6:,.0f} MB", cost.ci])
            if (ending, gigabytes) == ("csv", 1):
                one, two = (_on_workers(folder, ending, count).seconds for count in (1, 2))
                scaling = f"On {name}, one Dask worker takes {duration(one)} and two take {duration(two)}: "
                scaling += f"{times(one / two)} as fast."
            shutil.rmtree(folder)
    return f"{table('Input | Rows | Time | Peak memory | CI', rows)}\n\n{scaling}"
