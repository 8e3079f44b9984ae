"""Data to cluster. The names below are the public ones; see docs/data.md."""

from .builtin.catalogue import catalogue, load
from .dataset import Dataset
from .reading import read

__all__ = ["Dataset", "catalogue", "load", "read"]
