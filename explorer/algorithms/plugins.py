"""Files of algorithms. Only the owner names them, on the command line: never a visitor, a link or a lesson."""

import inspect
import linecache
import runpy
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...core.custom.checker import is_rule
from ...core.custom.mistakes import Mistake, code_of, guarded
from . import ALGORITHMS
from .custom import entered
from .entry import Algorithm


def load(path: Path) -> list[str]:
    """Run a plugin file, and add its algorithms to the menus.

    A file that does not call `register` has its decorated algorithms and its rules of `step, rng` registered for it.

    Returns:
        The names of its algorithms, of which there is at least one.

    Raises:
        ValueError: If there is no such file.
        Mistake: If the file fails, or has no algorithm. This is a ValueError that may name a line.
    """
    if not path.is_file():
        raise ValueError(f"there is no file {path}")
    before = dict(ALGORITHMS)
    file = path.resolve()
    variables = _run_file(file, module_name=path.stem.replace(".", "_") + "_plugin")
    if not _registered_since(before):
        _register_functions(variables, str(file))
    names = _registered_since(before)
    if not names:
        raise Mistake(f"{path.name} has no algorithm: write a rule of (step, rng), or use @core.algorithm")
    return names


def _run_file(file: Path, module_name: str) -> dict[str, Any]:
    """Run a file, and return its global variables."""
    folder = str(file.parent)
    if folder not in sys.path:
        sys.path.append(folder)  # so that it can import the files beside it
    linecache.cache.pop(str(file), None)  # it may have been edited
    return guarded(str(file), runpy.run_path, str(file), run_name=module_name)


def _registered_since(before: dict[str, Algorithm]) -> list[str]:
    return [name for name, entry in ALGORITHMS.items() if before.get(name) is not entry]


def _register_functions(variables: dict[str, Any], file: str) -> None:
    """Register the public algorithms and rules that a file defines, and not those that it imports."""
    for name, value in variables.items():
        if not inspect.isfunction(value) or code_of(value).co_filename != file or name.startswith("_"):
            continue
        if _is_decorated_algorithm(value) or _is_rule_of_step_and_rng(value):
            try:
                entered(value)
            except ValueError as error:
                raise Mistake(str(error), file, code_of(value).co_firstlineno) from None


def _is_decorated_algorithm(function: Callable[..., Any]) -> bool:
    return inspect.isgeneratorfunction(inspect.unwrap(function)) and not inspect.isgeneratorfunction(function)


def _is_rule_of_step_and_rng(function: Callable[..., Any]) -> bool:
    """The names matter, since a file may have other functions of two arguments."""
    parameters = list(inspect.signature(function).parameters)
    return is_rule(function) and parameters[:2] == ["step", "rng"]


class Plugins:
    """The plugin files of a server, which are loaded again when they have been edited."""

    def __init__(self, paths: list[Path]) -> None:
        self._contents = dict.fromkeys(paths, b"")  # when each file was last read
        self._names: dict[Path, list[str]] = {}  # of each file's algorithms, when it last loaded
        self._mistakes: dict[Path, ValueError] = {}

    def refreshed(self) -> tuple[dict[str, str], list[ValueError]]:
        """Load the files that have changed. A broken edit leaves the algorithms as they were.

        Returns:
            The settings that choose the files' first algorithm, if there is one, and the files' mistakes.
        """
        for path, old_content in self._contents.items():
            content = path.read_bytes() if path.is_file() else b"?"
            if content != old_content or path not in self._names:
                self._contents[path] = content
                self._reload(path)
        first_names = [names[0] for names in self._names.values()]
        settings = {"algorithm": first_names[0]} if first_names else {}
        return settings, list(self._mistakes.values())

    def _reload(self, path: Path) -> None:
        old_names = set(self._names.get(path, []))
        try:
            self._names[path] = load(path)
        except ValueError as error:
            self._mistakes[path] = error
            return
        self._mistakes.pop(path, None)
        in_no_file = old_names.difference(*self._names.values())
        for name in in_no_file:
            del ALGORITHMS[name]
