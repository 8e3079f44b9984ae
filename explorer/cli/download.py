"""`randomswap download`: the benchmark sets, for use offline."""

import argparse

from ...datasets import load
from ...datasets.builtin.catalogue import ENTRIES


def declare(_: argparse.ArgumentParser) -> None:
    """Add nothing, since this command has no flags."""


def run(_: argparse.Namespace) -> None:
    """Load each set that has to be fetched, which leaves it in the cache."""
    for name, entry in ENTRIES.items():
        if entry.counterpart:
            print(name, load(name))
