import os
import shutil
import subprocess
import sys
from pathlib import Path

from randomswap import core


def test_the_core_compiles_in_memory_where_no_folder_can_be_written(tmp_path):
    """Permissions do not stop root, so a file stands wherever numba would make its folder."""
    copy = shutil.copytree(
        Path(core.__file__).parent, tmp_path / "copied", ignore=shutil.ignore_patterns("__pycache__")
    )
    for package in list(copy.rglob("__init__.py")):
        package.with_name("__pycache__").touch()
    (tmp_path / "home").touch()
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(tmp_path / "home"))
    code = "import copied as core; print(core.centroid_index([0, 1, 20], [0, 10, 20]))"
    output = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=os.environ | homes)
    assert output.strip() == b"1"
    assert not list(tmp_path.rglob("*.nbi"))
