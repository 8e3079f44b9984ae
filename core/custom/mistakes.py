"""What goes wrong in a user's own code, told at their own line."""

import linecache
import threading
import traceback
from collections.abc import Callable
from functools import partial
from inspect import unwrap
from pathlib import Path
from types import CodeType
from typing import Any, TypeVar

Result = TypeVar("Result")
inside = dict[int, object]()  # for each thread that is in a user's code, a token of that call


class Mistake(ValueError):
    def __init__(self, cause: str, file: str = "", line: int = 0) -> None:
        super().__init__(cause, file, line)
        self.cause = cause
        self.file = file
        self.line = line
        self.code = linecache.getline(file, line).strip()

    def __str__(self) -> str:
        if not self.line:
            return self.cause
        path = Path(self.file)
        named = path.suffix == ".py" and not path.stem.isdecimal()  # a notebook's cell has a number for a name
        return f"{f'{path.name}, line' if named else 'Line'} {self.line}: {self.cause}"


def code_of(function: Any) -> CodeType:
    """Also of a partial, a method or an object that can be called."""
    while isinstance(function := unwrap(function), partial):
        function = function.func
    return getattr(function, "__code__", None) or getattr(type(function).__call__, "__code__", code_of.__code__)


def guarded(file: str, work: Callable[..., Result], *arguments: Any, **options: Any) -> Result:
    """Call into the user's `file`. Whatever fails there, or in what it calls, is their mistake."""
    inside[thread := threading.get_ident()] = object()
    try:
        return work(*arguments, **options)
    except (Exception, SystemExit) as error:
        raise _mistake(error, file) from error
    finally:
        inside.pop(thread, None)


def _mistake(error: BaseException, file: str) -> Mistake:
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        return Mistake(f"{type(error).__name__}: {error.msg}", error.filename, error.lineno)
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == file]
    lines *= not Path(file).is_relative_to(Path(__file__).parents[2] / "explorer")  # ours, around an estimator
    if isinstance(error, Mistake) and error.line:
        return error
    cause = f"{type(error).__name__}: {' '.join(str(error).split())[:300]}".rstrip(": ")
    cause += ". Change a copy, made with .copy()" * ("read-only" in cause)
    return Mistake(cause, file, lines[-1] if lines else 0)
