"""Quantising colours, beside pngquant and Pillow. Each goes from a PNG file to a palette PNG, without dithering."""

import contextlib
import io
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from sklearn.datasets import load_sample_image

from randomswap.explorer.cli import make_parser

from .report import table
from .timing import timed


def ours(source: Path, k: int, output: Path) -> None:
    arguments = make_parser().parse_args(["cluster", str(source), "-k", str(k), "-o", str(output)])
    with contextlib.redirect_stderr(io.StringIO()):
        arguments.work(arguments)


def pngquant(source: Path, k: int, output: Path) -> None:
    subprocess.run(["pngquant", "--nofs", "--speed", "1", "--force", "--output", output, str(k), source], check=True)


def pillow(source: Path, k: int, output: Path, method: Image.Quantize) -> None:
    Image.open(source).quantize(k, method, dither=Image.Dither.NONE).save(output)


QUANTISERS = {
    "Ours": ours,
    "pngquant": pngquant,
    "Median cut": partial(pillow, method=Image.Quantize.MEDIANCUT),
    "Maximum coverage": partial(pillow, method=Image.Quantize.MAXCOVERAGE),
    "Octree": partial(pillow, method=Image.Quantize.FASTOCTREE),
}


def photographs() -> Iterator[tuple[str, np.ndarray]]:
    """Yield scikit-learn's two photographs, and one of them enlarged, with noise as from a camera."""
    for name in "china", "flower":
        yield name, np.asarray(load_sample_image(f"{name}.jpg"))
    china = Image.fromarray(np.asarray(load_sample_image("china.jpg")))
    large = np.asarray(china.resize((4000, 3000)))
    yield "china, 12 megapixels", (large + np.random.default_rng(0).normal(0, 2, large.shape)).clip(0, 255)


def psnr(path: Path, original: np.ndarray) -> float:
    """Return the peak signal-to-noise ratio of a picture file against the original pixels, in decibels."""
    errors = np.asarray(Image.open(path).convert("RGB"), np.float32) - original
    mean_squared_error = np.mean(errors**2, dtype=float)
    return 10 * np.log10(255**2 / mean_squared_error)


def measure() -> str:
    """Tabulate each quantiser's quality and time, for each photograph and size of palette."""
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "in.png")
        output = Path(folder, "out.png")
        for name, values in photographs():
            pixels = values.astype(np.uint8)
            Image.fromarray(pixels).save(source)
            ours(source, 2, output)  # which loads the kernels
            for k in 16, 64, 256:
                cells = []
                for quantise in QUANTISERS.values():
                    seconds = timed(quantise, source, k, output)[0]
                    cells.append(f"{psnr(output, pixels):.2f} dB, {seconds:.2f} s")
                rows.append([name, k, *cells])
    return table(" | ".join(["Picture", "k", *QUANTISERS]), rows)
