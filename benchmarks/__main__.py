import argparse
import re

from threadpoolctl import threadpool_limits

from . import (
    algorithms,
    choosing,
    film,
    page,
    pictures,
    reading,
    rivals,
    room,
    scale,
    site,
    solver,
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
    "verdicts": verdicts.measure,
    "growth": tables.growth,
    "trials": rivals.trials,
    "guided": rivals.guided,
    "codebooks": rivals.codebooks,
    "ward": algorithms.ward,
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

parser = argparse.ArgumentParser(description="Measure, and rewrite the tables and plots of the docs.")
parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; by default all")
chosen = parser.parse_args().sections or SECTIONS
if unknown := set(chosen) - set(SECTIONS):
    parser.error(f"no such section: {', '.join(unknown)}")
with threadpool_limits(1):
    for name, section in [("machine", machine), *((name, SECTIONS[name]) for name in chosen)]:
        print(text := section(), end="\n\n", flush=True)
        for path in DOCS.glob("*.md"):
            parts = re.split(rf"(<!-- /?{name} -->)", path.read_text("utf-8"))
            if len(parts) == 5:
                path.write_text("".join([*parts[:2], f"\n{text}\n", *parts[3:]]), "utf-8")
