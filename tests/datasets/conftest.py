import pytest

from randomswap import datasets


@pytest.fixture
def read(tmp_path):
    def read(content, truth=None, **options):
        for name, one in ("data", content), ("truth", truth or ""):
            (tmp_path / name).write_bytes(one if isinstance(one, bytes) else one.encode())
        return datasets.read(tmp_path / "data", truth=truth and tmp_path / "truth", **options)

    return read
