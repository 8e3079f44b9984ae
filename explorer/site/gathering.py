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
from ...datasets import Dataset, load
from ...datasets.builtin import downloads, sklearn_samples
from ...datasets.builtin.catalogue import ENTRIES
from ...datasets.dataset import files_of, origin_of
from ...datasets.images import browser_pixels
from ...datasets.images.pixel_points import ImagePoints
from ..algorithms import ALGORITHMS, plugins
from ..lessons import reading, walking
from ..lessons.publishing import without_notes
from ..runs.source import DRAWING, OWN
from .course import CELLS, MEGABYTES, ONLY_NUMPY, POINTS, Course, CourseSet

PIXELS = 200_000  # to which a picture is scaled down, as in `frontend/site/pictures.ts`
IMPORTABLE = {*sys.stdlib_module_names, "numpy", "randomswap"}  # by a plugin in a browser


class Gathering:
    """Collects what goes into a site. Each method raises ValueError for something that a browser could not use."""

    def __init__(self) -> None:
        self.course = Course()
        self.notes = list[str]()  # for the owner to read when the site is built
        self._files = dict[str, bytes]()
        for name in sklearn_samples.NAMES:
            buffer = io.BytesIO()
            np.savez(buffer, **sklearn_samples.arrays(name))
            self._files[f"data/{name}.npz"] = buffer.getvalue()

    @property
    def files(self) -> dict[str, bytes]:
        """The content of each file so far, by its path in the course's folder."""
        return self._files | {"course.json": msgspec.json.encode(self.course)}

    def _add(self, name: str, content: bytes) -> None:
        if name in self._files and self._files[name] != content:
            raise ValueError(f"two files are called {Path(name).name}; rename one")
        self._files[name] = content

    def plugin(self, path: Path) -> None:
        """Add a Python file of custom algorithms. It is run here, to see what it registers."""
        for name in plugins.load(path):
            custom = ALGORITHMS[name].custom
            if custom and custom.kind == "estimator":
                raise ValueError(f"{path.name} registers {name}, but a browser has no scikit-learn")
        _check_imports(path)
        self._add(f"plugins/{path.name}", path.read_bytes())
        self.course.plugins.append(path.name)

    def named(self, name: str) -> None:
        """Add a set of the catalogue, with its files if it is a benchmark. The site opens on the first set added."""
        _check_fits_a_browser(name, load(name))
        self.course.opening.setdefault("data", name)
        if ENTRIES[name].counterpart:
            self.course.benchmarks.append(name)
            for file in downloads.CHECKSUMS:
                if re.match(rf"{name}[.-]", file):
                    self._add(f"data/{file}", downloads.fetch(downloads.SUITE, file, None).read_bytes())
            self.notes.append(f"{name} comes with no licence for copies: ask its makers before you publish the site.")

    def file(self, path: Path, data: Dataset, options: dict[str, Any]) -> None:
        """Add a table or a picture as a set of the catalogue. The site opens on the first set added.

        Args:
            path: The file.
            data: What `datasets.read` made of it.
            options: The options that it was read with, which the browser will use too.
        """
        origin = origin_of(data)
        is_picture = isinstance(origin, ImagePoints)
        k = data.k
        if is_picture:
            content = _packed_picture(origin.frames[0])
        else:
            content = path.read_bytes()
            _check_fits_a_browser(path.name, data, content)
            if not k:
                k = core.choose_k(data.points, weights=data.weights, seed=1).k
            self.notes.append(f"{path.name} opens with k = {k}, on {data.points.shape[1]} of its columns.")
        if truth := options.get("truth"):
            self._add(f"data/{truth.name}", truth.read_bytes())
            options = options | {"truth": truth.name}
        self._add(f"data/{path.name}", content)
        name = self._unused_name(path)
        self.course.sets[name] = CourseSet(path.stem, path.name, k or 1, options, is_table=not is_picture)
        self.course.opening.setdefault("data", name)

    def _unused_name(self, path: Path) -> str:
        name = re.sub(r"\W+", "-", path.stem.lower())
        while name in (*ENTRIES, *self.course.sets, OWN, DRAWING):
            name = f"our-{name}"
        return name

    def lessons(self, folder: Path) -> None:
        """Add the lessons of a folder and the files that they use, but neither their notes nor any other file."""
        problems = []
        for lesson in reading.lessons(folder):
            published = without_notes((folder / lesson.file).read_text("utf-8-sig"))
            self._add(f"lessons/{lesson.file}", published.encode())
            for path in lesson.files:
                if path != lesson.file:
                    self._add(f"lessons/{path}", (folder / path).read_bytes())
            for card in lesson.cards:
                for plan in card.plans:
                    self._check_lesson_data(lesson.file, plan)
                problems += [f"{lesson.file}, card “{card.title}”: {fault}" for fault in walking.faults(card)]
        if problems:
            raise ValueError(f"mend the lessons before they are published: {'; '.join(problems)}")
        self.course.has_lessons = True

    def _check_lesson_data(self, lesson_file: str, plan: dict[str, Any]) -> None:
        name = plan.get("data")
        if name in ENTRIES and ENTRIES[name].counterpart and name not in self.course.benchmarks:
            raise ValueError(f"{lesson_file} uses {name}, which goes into a site only if --data names it")
        if name == OWN:
            source = plan["own"]
            if source.image:
                raise ValueError(f"{lesson_file} clusters a picture of its own, which a site cannot; use --data")
            _check_fits_a_browser(source.title, source.data, files_of(source.data)[0].content)


def _check_fits_a_browser(name: str, data: Dataset, content: bytes = b"") -> None:
    if len(data.points) > POINTS or data.points.size > CELLS or len(content) > MEGABYTES * 1e6:
        raise ValueError(
            f"{name} is too large for a browser, which takes {POINTS:,} rows, {CELLS:,} cells and {MEGABYTES} MB"
        )
    if content.startswith(b"PAR1"):
        raise ValueError(f"{name} is a Parquet file, which a browser cannot read; save it as CSV")


def _check_imports(path: Path) -> None:
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            modules = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules = [node.module or ""]
        else:
            continue
        packages = {module.partition(".")[0] for module in modules}
        if lacking := packages - IMPORTABLE:
            raise Mistake(f"it imports {min(lacking)}, but {ONLY_NUMPY}", str(path), node.lineno)


def _packed_picture(pixels: np.ndarray) -> bytes:
    """Scale a picture down to `PIXELS` at most, and store it in the form that needs no Pillow to read."""
    from PIL.Image import fromarray

    scale = (PIXELS / pixels[..., 0].size) ** 0.5
    image = fromarray(pixels)
    image.thumbnail((image.width * scale, image.height * scale))
    return browser_pixels.packed(np.asarray(image), scale < 1)
