"""The command `python -m benchmarks`. Each section measures something, and returns Markdown for the docs."""

import argparse
import re

from threadpoolctl import threadpool_limits

from . import (
    algorithms,
    choosing,
    film,
    large_files,
    mixtures,
    page,
    pictures,
    reading,
    rivals,
    room,
    scale,
    site,
    solver,
    streams,
    tables,
    theory,
    verdicts,
)
from .report import DOCS, machine

SECTIONS = {
    "wide": solver.wide,
    "plane": solver.plane,
    "lowest": solver.lowest,
    "choosing": choosing.measure,
    "stuck": tables.stuck,
    "tables": tables.agreement,
    "shapes": tables.at_true_k,
    "verdicts": verdicts.measure,
    "growth": tables.growth,
    "trials": rivals.trials,
    "guided": rivals.guided,
    "codebooks": rivals.codebooks,
    "ward": algorithms.ward,
    "mixtures": mixtures.measure,
    "streams": streams.measure,
    "large-files": large_files.measure,
    "algorithms": algorithms.compare,
    "scale": scale.measure,
    "reading": reading.measure,
    "pictures": pictures.measure,
    "page": page.measure,
    "room": room.measure,
    "site": site.measure,
    "theory": theory.published,
    "film": film.film,
}


def write_into_docs(name: str, text: str) -> None:
    """Replace what stands between `<!-- name -->` and `<!-- /name -->`, in each page that has that pair of marks."""
    for path in DOCS.glob("*.md"):
        parts = re.split(rf"(<!-- /?{name} -->)", path.read_text("utf-8"))
        if len(parts) == 5:
            before, opening, _, closing, after = parts
            path.write_text(f"{before}{opening}\n{text}\n{closing}{after}", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure, and rewrite the tables and plots of the docs.")
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; by default all")
    chosen = parser.parse_args().sections or SECTIONS
    if unknown := set(chosen) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(unknown)}")
    sections = [("machine", machine)] + [(name, SECTIONS[name]) for name in chosen]
    with threadpool_limits(1):
        for name, measure in sections:
            text = measure()
            print(text, end="\n\n", flush=True)
            write_into_docs(name, text)


if __name__ == "__main__":
    main()
