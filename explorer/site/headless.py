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
with zipfile.ZipFile("/work/result", "w") as result:
    for module in [*sys.modules.values()]:
        if (file := getattr(module, "__file__", None) or "").endswith(".py") and hasattr(module.__loader__, "get_data"):
            code = compile(module.__loader__.get_data(file), file, "exec", dont_inherit=True)
            name = re.sub(r".*(site-packages|\\.zip)/", "", file)
            if name != file and name not in result.namelist():
                result.writestr(name, importlib.util.MAGIC_NUMBER + b"\\1" + bytes(11) + marshal.dumps(code))
"""


def run(script: str, files: dict[str, bytes]) -> bytes:
    """What it writes to /work/result. `files` lie beside that, and include libraries.zip and randomswap.zip."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, content in (runtime.pyodide() | files | {"main.py": (_PRELUDE + script).encode()}).items():
            (folder / file).write_bytes(content)
        runner = shutil.copy(Path(__file__).with_name("static") / "headless.js", folder / "headless.mjs")
        arguments = [str(runner), name, (folder / "pyodide.mjs").as_uri()]
        if (done := runtime.nodejs().node(arguments, True, capture_output=True, text=True)).returncode:
            raise ValueError(f"the site's Python failed: {done.stderr.strip()[-3000:]}")
        return (folder / "result").read_bytes()


def bytecode(files: dict[str, bytes]) -> dict[str, bytes]:
    """Of each module that a visit imports, by the name of its source. Compiling them would be most of the wait."""
    key = hashlib.sha256(b"".join([*files.values(), _COMPILING.encode()])).hexdigest()[:16]
    if not (kept := runtime.cache() / f"bytecode-{key}.zip").is_file():
        content = run(_COMPILING, files)
        for old in runtime.cache().glob("bytecode-*.zip"):
            old.unlink(missing_ok=True)
        write({kept: content})
    archive = zipfile.ZipFile(io.BytesIO(kept.read_bytes()))
    return {name: archive.read(name) for name in archive.namelist()}
