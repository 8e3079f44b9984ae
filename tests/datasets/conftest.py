import pytest

from randomswap import datasets


@pytest.fixture
def read(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def read(content, truth=None, **options):
        truth_path = write("truth", truth) if truth else None
        return datasets.read(write("data", content), truth=truth_path, **options)

    return read
