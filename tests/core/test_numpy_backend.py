"""The NumPy back end against the compiled one. It runs in a process that is kept from importing numba."""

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
    return pickle.loads(subprocess.check_output([sys.executable, "-c", WITHOUT_NUMBA], cwd=folder))


@pytest.mark.parametrize("name", CASES)
def test_a_seed_gives_the_same_run_in_both_back_ends(plain, name):
    exact, errors = answer(name)
    plain_exact, plain_errors = plain[name]
    assert exact == plain_exact
    assert np.allclose(errors, plain_errors, rtol=1e-9, atol=0)
