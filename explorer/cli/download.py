"""`randomswap download`: the benchmark sets, for use offline."""

import argparse

from ...datasets import load
from ...datasets.builtin.catalogue import ENTRIES


def download(_: argparse.Namespace) -> None:
    for name in (name for name, entry in ENTRIES.items() if entry.counterpart):
        print(name, load(name))
