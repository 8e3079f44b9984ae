"""The folder that a static host serves."""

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
MARK = "offline.js"  # by which a folder is known to be a site of ours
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
    """Each file by its name. Those that end in .bin are gzipped, since not every host would compress them."""
    parts = runtime.pyodide()
    sources = {"libraries.zip": dict(runtime.libraries()), "randomswap.zip": dict(_package())}
    compiled = headless.bytecode(archives())
    standard = zipfile.ZipFile(io.BytesIO(parts["python_stdlib.zip"]))
    sources["python_stdlib.zip"] = {name: standard.read(name) for name in standard.namelist()}
    python = {f"{name}.bin": gzip.compress(part, 6, mtime=0) for name, part in parts.items() if name not in sources}
    for archive, held in sources.items():  # bytecode takes the place of its source
        python[archive] = _zipped({name + "c" * (name in compiled): compiled.get(name, held[name]) for name in held})
    python["course.zip"] = _zipped(course | {"data/bokeh.min.js": (bokeh := bokeh_script().encode())})
    files = python | {f"{name}.js": (STATIC / f"{name}.js").read_bytes() for name in ("site", "worker", "editor")}
    examples = {path.stem: path.read_text("utf-8") for path in sorted((STATIC / "examples").glob("*.py"))}
    files |= {"bokeh.js": bokeh, "examples.json": json.dumps(examples).encode(), "LICENCES.txt": _LICENCES.encode()}
    files["opening.bin"] = gzip.compress(_opening(course), mtime=0)
    version = hashlib.sha256(b"".join(files.values())).hexdigest()[:10]
    page = _PAGE.format(policy=POLICY, version=version, size=sum(map(len, python.values())))
    listing = f"self.FILES = {json.dumps([f'{name}?{version}' for name in files])};\n".encode()
    return files | {"index.html": page.encode(), MARK: listing + (STATIC / MARK).read_bytes(), ".nojekyll": b""}


def archives() -> dict[str, bytes]:
    """For `headless.run`."""
    return {
        "libraries.zip": _zipped(dict(runtime.libraries()), False),
        "randomswap.zip": _zipped(dict(_package()), False),
    }


def _package() -> Iterator[tuple[str, bytes]]:
    from ... import core, datasets

    for name, root in {"core": core.__path__[0], "datasets": datasets.__path__[0], "explorer": EXPLORER}.items():
        for path in sorted(Path(root).rglob("*")):
            inner = path.relative_to(root).as_posix()
            needed = path.suffix in (".py", ".md", ".txt", ".css", ".json") or inner == "files/static/exported.js"
            if needed and not inner.startswith(("views/", "cli/", "site/static/")):
                yield f"randomswap/{name}/{inner}", path.read_bytes()


def _zipped(files: dict[str, bytes], small: bool = True) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(
                zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED * small
            )  # with no date, so always the same
    return file.getvalue()


def _opening(course: dict[str, bytes]) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        zipfile.ZipFile(io.BytesIO(_zipped(course, False))).extractall(folder)
        command = [sys.executable, "-m", f"{__package__}.opening", folder, path := Path(folder, "opening")]
        if (done := subprocess.run(command, capture_output=True, text=True)).returncode:
            raise ValueError(f"the site cannot open: {done.stderr.strip().splitlines()[-1]}")
        return path.read_bytes()
