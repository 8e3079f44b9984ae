"""The NumPy form of the engine against the compiled one. It runs in a process that is kept from importing numba."""

import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from engines import CASES, answer

WITHOUT_NUMBA = """
import pickle, sys, warnings
sys.modules["numba"] = sys.modules["scipy"] = None
warnings.simplefilter("error")
from engines import CASES, answer
sys.stdout.buffer.write(pickle.dumps({name: answer(name) for name in CASES}))
"""


@pytest.fixture(scope="module")
def plain():
    folder = Path(__file__).parents[1]
    return pickle.loads(subprocess.run([sys.executable, "-c", WITHOUT_NUMBA], cwd=folder, stdout=-1, check=True).stdout)


@pytest.mark.parametrize("name", CASES)
def test_a_seed_gives_the_same_run_in_both_engines(plain, name):
    exact, errors = answer(name)
    other, their_errors = plain[name]
    assert exact == other
    assert np.allclose(errors, their_errors, rtol=1e-9, atol=0)
