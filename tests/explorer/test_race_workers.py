import os

import pytest

from randomswap.explorer.experiments import race_workers

VARIABLES = ["VECLIB_MAXIMUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"]
REPORTING_ENTRY = f"""
import os

raise ValueError("threads: " + " ".join(os.environ.get(name, "unset") for name in {VARIABLES}))
"""


@pytest.fixture
def environment(monkeypatch):
    """The parent's environment, in which two of the variables are set and two are not."""
    for name in VARIABLES[:2]:
        monkeypatch.setenv(name, "3")
    for name in VARIABLES[2:]:
        monkeypatch.delenv(name, raising=False)
    return thread_settings()


def thread_settings():
    return {name: os.environ.get(name) for name in VARIABLES}


def test_a_worker_has_one_thread_and_its_parent_keeps_its_settings(environment, tmp_path):
    entry = tmp_path / "entry.py"
    entry.write_text(REPORTING_ENTRY)
    with pytest.raises(race_workers.Failed, match="threads: 1 1 1 1"):
        race_workers.names_in(entry, limit=30)
    assert thread_settings() == environment


def test_the_parent_keeps_its_settings_when_a_worker_cannot_start(environment, monkeypatch, tmp_path):
    def start(self):
        assert set(thread_settings().values()) == {"1"}
        raise OSError("too many processes")

    monkeypatch.setattr("multiprocessing.context.SpawnProcess.start", start)
    with pytest.raises(OSError, match="too many processes"):
        race_workers.names_in(tmp_path / "entry.py", limit=30)
    assert thread_settings() == environment
