import os
from pathlib import Path

import pooch
import pytest

from randomswap import datasets
from randomswap.explorer.algorithms import ALGORITHMS, BUILT_IN


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session", autouse=True)
def no_downloads():
    """A proxy that cannot exist makes every download fail on this machine, in the servers that tests start too."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("https_proxy", "http://127.0.0.1:0")
        patch.setenv("no_proxy", "127.0.0.1,localhost")
        yield


@pytest.fixture(autouse=True)
def only_built_in_algorithms():
    yield
    for name in ALGORITHMS.keys() - BUILT_IN:
        del ALGORITHMS[name]


@pytest.fixture(scope="session")
def real():
    """Loads a benchmark set that is on this machine, and skips the test if it is not."""

    def load(name):
        try:
            return datasets.load(name)
        except OSError:
            folder = Path(os.environ.get("RANDOMSWAP_DATA") or pooch.os_cache("randomswap"))
            pytest.skip(f"{name} is not in {folder}: get the benchmark sets with `uv run randomswap download`")

    return load


@pytest.fixture(scope="session")
def site_runtime():
    from randomswap.explorer.site import runtime

    if runtime.lacking():
        pytest.skip("no Python for browsers: fetch it by running `uv run --extra site randomswap site -o build/site`")


@pytest.fixture(scope="session")
def user_file():
    """The path of a public sample file, from a folder beside the benchmark sets."""

    def find(name, folder="user-files"):
        path = Path(os.environ.get("RANDOMSWAP_DATA", "data")).parent / folder / name
        if not path.exists():
            pytest.skip(f"{path} is missing: docs/development.md says where it is from")
        return path

    return find
