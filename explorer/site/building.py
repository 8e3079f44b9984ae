"""Making the files that a static host serves."""

import gzip
import hashlib
import io
import json
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from ..files.page import bokeh_script
from . import headless, runtime

STATIC = Path(__file__).with_name("static")
EXPLORER = Path(__file__).parents[1]
SERVICE_WORKER = "offline.js"
# A worker that is made from a data: address keeps this policy, and has an origin of its own: no cookies and no caches.
POLICY = (
    "default-src 'none'; script-src 'self' data: 'wasm-unsafe-eval'; worker-src 'self' data:; connect-src 'self'; "
    "style-src 'unsafe-inline'; img-src data: blob:; base-uri 'none'; form-action 'none'"
)
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<link rel="icon" href="data:,">
<link rel="preload" href="opening.bin?{version}" as="fetch" crossorigin>
<title>Random Swap</title>
<body data-bytes="{size}">
<noscript>This explorer needs JavaScript.</noscript>
<script type="module" src="site.js?{version}"></script>
</html>
"""
_LICENCES = """This site is made with randomswap, and holds copies of other software.

Pyodide is under the Mozilla Public License 2.0, and its source is at https://github.com/pyodide/pyodide.
The Python in it is under the Python Software Foundation License.
The licences of NumPy and the other Python libraries are inside libraries.zip.
Those of BokehJS and the other scripts' libraries are inside the scripts.
The photographs china.jpg and flower.jpg, by danielbuechele and vultilion, come from scikit-learn under CC BY 2.0.
"""


def site(course: dict[str, bytes]) -> dict[str, bytes]:
    """Make all the files of a site. The runtime must have been fetched: see `runtime.lacking`.

    Args:
        course: The owner's material, as `Gathering.files` has it.

    Returns:
        Each file's content, by its name. Those that end in .bin are gzipped, since not every host would compress them.

    Raises:
        ValueError: If the extra "site" is not installed, or the site could not open with this course.
    """
    python = _python_files()
    bokeh = bokeh_script().encode()
    python["course.zip"] = _zipped(course | {"data/bokeh.min.js": bokeh})

    files = dict(python)
    for script in "site.js", "worker.js", "editor.js":
        files[script] = (STATIC / script).read_bytes()
    examples = {path.stem: path.read_text("utf-8") for path in sorted((STATIC / "examples").glob("*.py"))}
    files["bokeh.js"] = bokeh
    files["examples.json"] = json.dumps(examples).encode()
    files["LICENCES.txt"] = _LICENCES.encode()
    files["opening.bin"] = gzip.compress(_record_opening(course), mtime=0)

    version = hashlib.sha256(b"".join(files.values())).hexdigest()[:10]
    addresses = [f"{name}?{version}" for name in files]  # which the service worker keeps for visits offline
    python_bytes = sum(len(content) for content in python.values())
    files["index.html"] = _PAGE.format(policy=POLICY, version=version, size=python_bytes).encode()
    files[SERVICE_WORKER] = f"self.FILES = {json.dumps(addresses)};\n".encode() + (STATIC / SERVICE_WORKER).read_bytes()
    files[".nojekyll"] = b""
    return files


def is_site(folder: Path) -> bool:
    """Tell whether a folder holds a site of ours, by the contents of the two files that others might also have."""
    worker = folder / SERVICE_WORKER
    page = folder / "index.html"
    if not worker.is_file() or not page.is_file():
        return False
    return b'"randomswap.zip?' in worker.read_bytes() and b'src="site.js?' in page.read_bytes()


def _python_files() -> dict[str, bytes]:
    """Pack Pyodide, its standard library, the other libraries and this package."""
    pyodide = runtime.pyodide()
    standard_library = zipfile.ZipFile(io.BytesIO(pyodide.pop("python_stdlib.zip")))
    sources = _sources()
    sources["python_stdlib.zip"] = {name: standard_library.read(name) for name in standard_library.namelist()}
    bytecode = headless.bytecode(archives())
    files = {f"{name}.bin": gzip.compress(part, compresslevel=6, mtime=0) for name, part in pyodide.items()}
    for archive, members in sources.items():
        files[archive] = _zipped(_with_bytecode(members, bytecode))
    return files


def _with_bytecode(members: dict[str, bytes], bytecode: dict[str, bytes]) -> dict[str, bytes]:
    """Replace each .py file that has been compiled by its .pyc file."""
    files = {}
    for name, content in members.items():
        if name in bytecode:
            files[f"{name}c"] = bytecode[name]
        else:
            files[name] = content
    return files


def archives() -> dict[str, bytes]:
    """Return the archives of the libraries and of this package, as `headless.run` needs them."""
    return {archive: _zipped(members, small=False) for archive, members in _sources().items()}


def _sources() -> dict[str, dict[str, bytes]]:
    return {"libraries.zip": dict(runtime.libraries()), "randomswap.zip": dict(_package_files())}


def _package_files() -> Iterator[tuple[str, bytes]]:
    """Yield the name and the content of each file of this package that a browser needs."""
    from ... import core, datasets

    roots = {"core": Path(core.__path__[0]), "datasets": Path(datasets.__path__[0]), "explorer": EXPLORER}
    for package, root in roots.items():
        for path in sorted(root.rglob("*")):
            inner = path.relative_to(root).as_posix()
            needed = path.suffix in (".py", ".md", ".txt", ".css", ".json") or inner == "files/static/exported.js"
            if needed and not inner.startswith(("views/", "cli/", "site/static/")):
                yield f"randomswap/{package}/{inner}", path.read_bytes()


def _zipped(files: dict[str, bytes], small: bool = True) -> bytes:
    compression = zipfile.ZIP_DEFLATED if small else zipfile.ZIP_STORED
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            undated = zipfile.ZipInfo(name)  # so that the same files always give the same bytes
            archive.writestr(undated, content, compression)
    return buffer.getvalue()


def _record_opening(course: dict[str, bytes]) -> bytes:
    """Run `opening.py` on the course, and return the replies that it has recorded."""
    with tempfile.TemporaryDirectory() as folder:
        zipfile.ZipFile(io.BytesIO(_zipped(course, small=False))).extractall(folder)
        output = Path(folder, "opening")
        command = [sys.executable, "-m", f"{__package__}.opening", folder, output]
        process = subprocess.run(command, capture_output=True, text=True)
        if process.returncode:
            cause = process.stderr.strip().splitlines()[-1]
            raise ValueError(f"the site cannot open: {cause}")
        return output.read_bytes()
