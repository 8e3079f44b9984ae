"""The owner's lessons, data and plugins, checked and laid out as the browser will find them."""

import ast
import io
import re
import sys
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from ... import core
from ...core.custom.mistakes import Mistake
from ...datasets import Dataset, browser, load
from ...datasets.builtin import downloads, sklearn_samples
from ...datasets.builtin.catalogue import ENTRIES
from ...datasets.dataset import files_of, origin_of
from ...datasets.images.pixel_points import ImagePoints
from ..algorithms import ALGORITHMS, plugins
from ..lessons import reading
from ..runs.source import DRAWING, OWN
from .course import CELLS, MEGABYTES, ONLY_NUMPY, POINTS, Course, OwnSet

PIXELS = 200_000  # to which a picture is scaled down, as in `frontend/site/pictures.ts`
IMPORTABLE = {*sys.stdlib_module_names, "numpy", "randomswap"}  # by a plugin in a browser


class Gathering:
    def __init__(self) -> None:
        self.course = Course()
        self.notes = list[str]()
        self._files = dict[str, bytes]()
        for name in sklearn_samples.NAMES:
            np.savez(file := io.BytesIO(), **sklearn_samples.arrays(name))
            self._files[f"data/{name}.npz"] = file.getvalue()

    @property
    def files(self) -> dict[str, bytes]:
        return self._files | {"course.json": msgspec.json.encode(self.course)}

    def _add(self, name: str, content: bytes) -> None:
        if self._files.setdefault(name, content) != content:
            raise ValueError(f"two files are called {Path(name).name}; rename one")

    def plugin(self, path: Path) -> None:
        for name in plugins.load(path):
            if (own := ALGORITHMS[name].custom) and own.kind == "estimator":
                raise ValueError(f"{path.name} registers {name}, but a browser has no scikit-learn")
        _check_imports(path)
        self._add(f"plugins/{path.name}", path.read_bytes())
        self.course.plugins.append(path.name)

    def named(self, name: str) -> None:
        """A set of the catalogue."""
        _check(name, load(name))
        self.course.opening.setdefault("data", name)
        if ENTRIES[name].counterpart:
            self.course.benchmarks.append(name)
            for file in (file for file in downloads.CHECKSUMS if re.match(rf"{name}[.-]", file)):
                self._add(f"data/{file}", downloads.fetch(downloads.SUITE, file, None).read_bytes())
            self.notes.append(f"{name} comes with no licence for copies: ask its makers before you publish the site.")

    def file(self, path: Path, data: Dataset, options: dict[str, Any]) -> None:
        """`data` is what `read` made of it with these options."""
        content = path.read_bytes()
        k = data.k
        if is_picture := isinstance(image := origin_of(data), ImagePoints):
            content = _packed(image.frames[0])
        else:
            _check(path.name, data, content)
            k = k or core.choose_k(data.points, weights=data.weights, seed=1).k
            self.notes.append(f"{path.name} opens with k = {k}, on {data.points.shape[1]} of its columns.")
        if truth := options.get("truth"):
            self._add(f"data/{truth.name}", truth.read_bytes())
            options = options | {"truth": truth.name}
        self._add(f"data/{path.name}", content)
        name = re.sub(r"\W+", "-", path.stem.lower())
        while name in (*ENTRIES, *self.course.sets, OWN, DRAWING):
            name = f"our-{name}"
        self.course.sets[name] = OwnSet(path.stem, path.name, k or 1, options, not is_picture)
        self.course.opening.setdefault("data", name)

    def lessons(self, folder: Path) -> None:
        """Of their folder, only the files that they use."""
        for lesson in reading.lessons(folder):
            for path in lesson.files:
                self._add(f"lessons/{path}", (folder / path).read_bytes())
            plans = [
                one for card in lesson.cards for one in (card.settings, card.hint, card.other) if isinstance(one, dict)
            ]
            for plan in plans:
                if (
                    (name := plan.get("data")) in ENTRIES
                    and ENTRIES[name].counterpart
                    and name not in self.course.benchmarks
                ):
                    raise ValueError(f"{lesson.file} uses {name}, which goes into a site only if --data names it")
                if name == OWN and plan["own"].image:
                    raise ValueError(f"{lesson.file} clusters a picture of its own, which a site cannot; use --data")
                if name == OWN:
                    _check(plan["own"].title, plan["own"].data, files_of(plan["own"].data)[0].content)
            self.notes += [f"{lesson.file}: {text}." for card in lesson.cards for text in card.complaints]
        self.course.has_lessons = True


def _check(name: str, data: Dataset, content: bytes = b"") -> None:
    if len(data.points) > POINTS or data.points.size > CELLS or len(content) > MEGABYTES * 1e6:
        raise ValueError(
            f"{name} is too large for a browser, which takes {POINTS:,} rows, {CELLS:,} cells and {MEGABYTES} MB"
        )
    if content.startswith(b"PAR1"):
        raise ValueError(f"{name} is a Parquet file, which a browser cannot read; save it as CSV")


def _check_imports(path: Path) -> None:
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = [one.name for one in node.names] if isinstance(node, ast.Import) else [node.module or ""]
            if lacking := {name.partition(".")[0] for name in names} - IMPORTABLE:
                raise Mistake(f"it imports {min(lacking)}, but {ONLY_NUMPY}", str(path), node.lineno)


def _packed(pixels: np.ndarray) -> bytes:
    from PIL.Image import fromarray

    shrink = (PIXELS / pixels[..., 0].size) ** 0.5
    image = fromarray(pixels)
    image.thumbnail((image.width * shrink, image.height * shrink))
    return browser.packed(np.asarray(image), shrink < 1)
