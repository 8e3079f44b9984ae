"""Both back ends implement all of the interface, and the right one is chosen."""

import inspect
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Protocol, get_args, get_type_hints

import numpy as np
import pytest

from randomswap.core.engine import interface
from randomswap.core.engine.common import Labelling, Points
from randomswap.core.engine.compiled import assembly as compiled
from randomswap.core.engine.compiled import jit
from randomswap.core.engine.numpy import assembly as plain

ENGINE = Path(interface.__file__).parent
PROTOCOLS = [item for item in vars(interface).values() if inspect.isclass(item) and Protocol in item.__bases__]
POINTS = np.random.default_rng(0).normal(size=(40, 2))

REPORT_A_RUN = """
import sys
from randomswap import core
from randomswap.core.engine.backend import COMPILED
points = [0, 1, 10, 11, 20, 21]
for algorithm in core.random_swap, core.guided_swap, core.tuned_swap, core.agglomerative:
    assert algorithm(points, 3).finish().sse == 1.5
names = "compiled", "lloyd", "hartigan", "mixture", "simd"
kernel_folders = tuple(f"randomswap.core.engine.{name}" for name in names)
print(COMPILED, [name for name in sys.modules if name.startswith(kernel_folders)])
"""


def implementations(backend):
    """An object for each protocol."""
    store = backend.point_store(POINTS, None, True)
    sites = POINTS[:3].copy()
    partition = store.partition(sites, None)
    objects = {
        interface.PointStore: store,
        interface.Partition: partition,
        interface.TrialRunner: store.trial_runner(partition, 1.0),
        interface.GainSearch: store.gain_search(Labelling(sites, sites, None, partition)),
        interface.WardMerging: store.ward_merging(store.rows.places),
        interface.GreedySearch: backend.greedy_search(Points(POINTS, np.empty(0), np.zeros(2), 1.0), 3, 1, 1),
        interface.MixturePass: backend.mixture_pass(POINTS, np.full(40, 1 / 40), np.arange(40, dtype=np.int32)),
        interface.TargetFinder: backend.target_finder(3, 2, 1),
    }
    for field, kind in get_type_hints(interface.Backend).items():
        if not get_args(kind):  # the other fields make the objects above
            objects[kind] = getattr(backend, field)
    return objects


def parameters(function):
    return [(item.name, item.kind, item.default) for item in inspect.signature(function).parameters.values()]


@pytest.mark.parametrize("backend", [compiled.BACKEND, plain.BACKEND], ids=["compiled", "numpy"])
@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_back_end_has_every_operation_with_the_stated_parameters(backend, protocol):
    implementation = implementations(backend)[protocol]
    names = [name for name in [*vars(protocol), *inspect.get_annotations(protocol)] if not name.startswith("_")]
    assert names
    for name in names:
        actual = getattr(implementation, name)
        stated = vars(protocol).get(name)
        if inspect.isfunction(stated):
            assert stated.__doc__, name
            assert parameters(actual) == parameters(stated)[1:], name


@pytest.mark.parametrize("field", ["point_store", "greedy_search", "target_finder", "mixture_pass"])
def test_both_back_ends_make_their_objects_from_the_same_parameters(field):
    assert parameters(getattr(compiled.BACKEND, field)) == parameters(getattr(plain.BACKEND, field))


def test_the_numpy_back_end_says_that_it_has_no_tree():
    with pytest.raises(NotImplementedError, match="no tree"):
        plain.BACKEND.point_store(POINTS, None, True).count_walk(POINTS[:3], POINTS[1:4])


def test_without_numba_no_kernel_is_imported():
    code = "import sys; sys.modules['numba'] = None" + REPORT_A_RUN
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False []"


def test_with_the_jit_disabled_the_numpy_back_end_is_used():
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    output = subprocess.check_output([sys.executable, "-c", REPORT_A_RUN], env=environment, text=True)
    assert output.strip() == "False []"


def test_the_cache_key_covers_every_file_that_kernels_are_made_from():
    marks = re.compile(r"^(@kernel|@helper|from numba|import numba)", re.MULTILINE)
    sources = {path for path in ENGINE.parent.rglob("*.py") if marks.search(path.read_text("utf-8"))}
    assert len(sources) > 10
    assert sources | {ENGINE / "common.py"} <= set(jit.SOURCES)


def test_the_neutral_code_knows_neither_back_end():
    marks = re.compile(r"COMPILED|from \.+(compiled|numpy|lloyd|hartigan|mixture|simd)\b")
    neutral = [ENGINE / "engine.py", ENGINE / "solution.py", *(ENGINE / "operations").glob("*.py")]
    assert [path.name for path in neutral if marks.search(path.read_text("utf-8"))] == []
