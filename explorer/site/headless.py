"""The site's Python without a browser: to compile its modules beforehand, and for the tests."""

import hashlib
import io
import shutil
import tempfile
import zipfile
from pathlib import Path

from ..files.writing import write
from . import runtime

_PRELUDE = """
import importlib, site, sys, zipfile
sys.dont_write_bytecode = True
for name in "libraries", "randomswap":
    zipfile.ZipFile(f"/work/{name}.zip").extractall(site.getsitepackages()[0])
importlib.invalidate_caches()
"""
_COMPILING = """
import marshal, re
import numpy.ma, numpy.random, markdown_it, mdit_py_plugins.dollarmath, yaml, randomswap.explorer.site.host
# These flags tell Python not to check a .pyc file against its source, which the site leaves out.
header = importlib.util.MAGIC_NUMBER + b"\\1" + bytes(11)
with zipfile.ZipFile("/work/result", "w") as result:
    for module in list(sys.modules.values()):
        file = getattr(module, "__file__", None) or ""
        if file.endswith(".py") and hasattr(module.__loader__, "get_data"):
            code = compile(module.__loader__.get_data(file), file, "exec", dont_inherit=True)
            name = re.sub(r".*(site-packages|\\.zip)/", "", file)
            if name != file and name not in result.namelist():
                result.writestr(name, header + marshal.dumps(code))
"""


def run(script: str, files: dict[str, bytes]) -> bytes:
    """Run a script in Pyodide under Node.

    Args:
        script: Python code, which must write the file /work/result.
        files: What it finds in /work, by name. They must include those of `building.archives`.

    Returns:
        The content of /work/result.

    Raises:
        ValueError: If the script fails, or Node is not installed.
    """
    all_files = runtime.pyodide() | files | {"main.py": (_PRELUDE + script).encode()}
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for name, content in all_files.items():
            (folder / name).write_bytes(content)
        runner = shutil.copy(Path(__file__).with_name("static") / "headless.js", folder / "headless.mjs")
        arguments = [str(runner), temporary, (folder / "pyodide.mjs").as_uri()]
        process = runtime.nodejs().node(arguments, return_completed_process=True, capture_output=True, text=True)
        if process.returncode:
            raise ValueError(f"the site's Python failed: {process.stderr.strip()[-3000:]}")
        return (folder / "result").read_bytes()


def bytecode(files: dict[str, bytes]) -> dict[str, bytes]:
    """Compile each module that a visit imports, since doing that in the browser would be most of the wait.

    Args:
        files: Those of `building.archives`. The result for the latest ones is cached on disk.

    Returns:
        The content of each .pyc file, by the name of its .py file.
    """
    key = hashlib.sha256(b"".join([*files.values(), _COMPILING.encode()])).hexdigest()[:16]
    cached = runtime.cache() / f"bytecode-{key}.zip"
    if not cached.is_file():
        content = run(_COMPILING, files)
        for outdated in runtime.cache().glob("bytecode-*.zip"):
            outdated.unlink(missing_ok=True)
        write({cached: content})
    archive = zipfile.ZipFile(io.BytesIO(cached.read_bytes()))
    return {name: archive.read(name) for name in archive.namelist()}
