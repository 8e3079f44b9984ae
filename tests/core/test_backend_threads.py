"""`threads=` holds even where threadpoolctl cannot limit the BLAS, as with Apple's Accelerate."""

import ast
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from randomswap import core
from randomswap.core.engine import threads

CORE = Path(core.__file__).parent
BLAS_NAMES = {"dot", "vdot", "vecdot", "inner", "matmul", "tensordot", "cov", "corrcoef", "linalg"}


@pytest.fixture
def hidden_blas(monkeypatch):
    monkeypatch.setattr(threads, "_blas_libraries", list)
    monkeypatch.setattr("joblib.cpu_count", lambda: 6)
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.delenv("VECLIB_MAXIMUM_THREADS", raising=False)


@pytest.mark.parametrize(
    ("environment", "expected"),
    [
        ({}, 6),
        ({"OMP_NUM_THREADS": "2"}, 2),
        ({"VECLIB_MAXIMUM_THREADS": "3"}, 3),
        ({"OMP_NUM_THREADS": "4", "VECLIB_MAXIMUM_THREADS": "1"}, 1),
        ({"OMP_NUM_THREADS": " 4,2"}, 4),
        ({"OMP_NUM_THREADS": "64"}, 6),
        ({"OMP_NUM_THREADS": "0", "VECLIB_MAXIMUM_THREADS": "many"}, 6),
        ({"OMP_NUM_THREADS": "-1", "VECLIB_MAXIMUM_THREADS": ""}, 6),
    ],
)
def test_without_a_visible_blas_the_environment_and_the_processors_decide(
    hidden_blas, monkeypatch, environment, expected
):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    assert threads.usual() == expected


def test_a_visible_blas_decides_alone(monkeypatch):
    libraries = [SimpleNamespace(num_threads=5), SimpleNamespace(num_threads=3)]
    monkeypatch.setattr(threads, "_blas_libraries", lambda: libraries)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert threads.usual() == 3


def test_a_browser_does_all_the_work_on_its_one_thread(monkeypatch):
    monkeypatch.setattr(threads, "HAS_THREADS", False)
    spans = []
    threads.share(lambda *span: spans.append(span), 100, cost=10**9, threads=4)
    assert spans == [(0, 100)]
    assert threads.usual() == 1


@pytest.mark.parametrize("algorithm", [core.hartigan, core.tuned_swap])
def test_a_run_with_one_thread_starts_no_other(hidden_blas, monkeypatch, algorithm):
    monkeypatch.setattr(threads, "WORTH_SHARING", 1000)
    monkeypatch.setattr(threads, "_pool", lambda process: pytest.fail("work was given to another thread"))
    points = np.random.default_rng(1).normal(size=(3000, 20))
    assert algorithm(points, 20, seed=1, threads=1).finish().sse > 0


def may_call_blas(node):
    if isinstance(node, ast.keyword):
        return node.arg == "optimize"  # only with this does `np.einsum` call BLAS
    if isinstance(node, ast.Attribute):
        return node.attr in BLAS_NAMES
    return isinstance(node, ast.MatMult)


def test_no_run_calls_blas():
    """`@` cannot be mocked, so this reads the source. No run uses the geometry, which is for the theory.

    Mixtures take eigenvalues of their covariances, and multiply by them in a browser, where there are no threads.
    """
    callers = set()
    for folder in "engine", "algorithms", "run":
        for path in (CORE / folder).rglob("*.py"):
            if any(map(may_call_blas, ast.walk(ast.parse(path.read_text("utf-8"))))):
                callers.add(path.name)
    assert callers == {"geometry.py", "gaussians.py", "mixture.py", "mixture_fit.py"}
