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

from .report import table, timed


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
    for name in "china", "flower":
        yield name, np.asarray(load_sample_image(f"{name}.jpg"))
    large = np.asarray(Image.fromarray(np.asarray(load_sample_image("china.jpg"))).resize((4000, 3000)))
    yield "china, 12 megapixels", (large + np.random.default_rng(0).normal(0, 2, large.shape)).clip(0, 255)


def measure() -> str:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "in.png")
        output = Path(folder, "out.png")
        for name, values in photographs():
            Image.fromarray(pixels := values.astype(np.uint8)).save(source)
            ours(source, 2, output)  # which loads the kernels
            for k in 16, 64, 256:
                results = []
                for quantise in QUANTISERS.values():
                    seconds = timed(quantise, source, k, output)[0]
                    errors = np.asarray(Image.open(output).convert("RGB"), np.float32) - pixels
                    results.append((10 * np.log10(255**2 / np.mean(errors**2, dtype=float)), seconds))
                cells = [f"{psnr:.2f} dB, {seconds:.2f} s" for psnr, seconds in results]
                rows.append([name, k, *cells])
    return table(" | ".join(["Picture", "k", *QUANTISERS]), rows)
