"""Files of algorithms. Only the owner names them, on the command line: never a visitor, a link or a lesson."""

import inspect
import linecache
import runpy
import sys
from pathlib import Path

from ...core.custom.checker import is_rule
from ...core.custom.mistakes import Mistake, code_of, guarded
from . import ALGORITHMS
from .custom import entered


def load(path: Path) -> list[str]:
    """Run a file, and give the names of what it registers; or else of its algorithms and its rules of `step, rng`."""
    if not path.is_file():
        raise ValueError(f"there is no file {path}")
    file = str(path.resolve())
    before = dict(ALGORITHMS)
    sys.path += {str(path.resolve().parent)} - {*sys.path}  # for the files beside it
    linecache.cache.pop(file, None)
    found = guarded(file, runpy.run_path, file, run_name=path.stem.replace(".", "_") + "_plugin")
    if all(before.get(name) is entry for name, entry in ALGORITHMS.items()):
        for name, thing in found.items():
            if inspect.isfunction(thing) and code_of(thing).co_filename == file and _is_entry(name, thing):
                try:
                    entered(thing)
                except ValueError as error:
                    raise Mistake(str(error), file, code_of(thing).co_firstlineno) from None
    if not (names := [name for name, entry in ALGORITHMS.items() if before.get(name) is not entry]):
        raise Mistake(f"{path.name} has no algorithm: write a rule of (step, rng), or use @core.algorithm")
    return names


def _is_entry(name: str, function: object) -> bool:
    assert callable(function)
    decorated = inspect.isgeneratorfunction(inspect.unwrap(function)) and not inspect.isgeneratorfunction(function)
    ruling = is_rule(function) and [*inspect.signature(function).parameters][:2] == ["step", "rng"]
    return not name.startswith("_") and (decorated or ruling)


class Plugins:
    """Those of a server, which follow their files."""

    def __init__(self, paths: list[Path]) -> None:
        self._read = dict.fromkeys(paths, b"")
        self._names = dict[Path, list[str]]()
        self._mistakes = dict[Path, ValueError]()

    def refreshed(self) -> tuple[dict[str, str], list[ValueError]]:
        """Settings for the files' first algorithm, and their mistakes. A broken edit changes nothing."""
        for path, read in self._read.items():
            if (content := path.read_bytes() if path.is_file() else b"?") != read or path not in self._names:
                self._read[path] = content
                try:
                    before = self._names.get(path, [])
                    self._names[path] = load(path)
                    for name in {*before}.difference(*self._names.values()):
                        del ALGORITHMS[name]
                    self._mistakes.pop(path, None)
                except ValueError as error:
                    self._mistakes[path] = error
        return next(({"algorithm": names[0]} for names in self._names.values()), {}), [*self._mistakes.values()]
