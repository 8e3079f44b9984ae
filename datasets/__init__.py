"""Data to cluster. The names below are the public ones; see docs/data.md."""

from .catalog import catalogue, load
from .dataset import Dataset

__all__ = ["Dataset", "catalogue", "load"]
