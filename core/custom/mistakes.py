"""Errors in a user's code, reported at the line of theirs where they arose."""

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
LONGEST_MESSAGE = 300  # characters that are quoted of an exception's text


class Mistake(ValueError):
    """Something has gone wrong in a user's algorithm, swap rule or plugin file.

    Attributes:
        cause: What has, in words.
        file: The user's file, or "".
        line: Its line, from 1, or 0 if none is to blame.
        code: The text of that line.
    """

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
        is_named = path.suffix == ".py" and not path.stem.isdecimal()  # a notebook's cell has a number for a name
        if is_named:
            return f"{path.name}, line {self.line}: {self.cause}"
        return f"Line {self.line}: {self.cause}"


def code_of(function: Any) -> CodeType:
    """Find the code behind a function, a partial, a method or an object that can be called."""
    function = unwrap(function)
    while isinstance(function, partial):
        function = unwrap(function.func)
    if code := getattr(function, "__code__", None):
        return code
    # What is not written in Python has no code, and any will then do as a stand-in.
    return getattr(type(function).__call__, "__code__", code_of.__code__)


def guarded(file: str, work: Callable[..., Result], *arguments: Any, **options: Any) -> Result:
    """Call `work`, which runs code of the user's `file`, and return its result.

    Raises:
        Mistake: In place of whatever fails there or in what it calls, at the last line of that file that was reached.
    """
    thread = threading.get_ident()
    inside[thread] = object()
    try:
        return work(*arguments, **options)
    except (Exception, SystemExit) as error:
        raise _as_mistake(error, file) from error
    finally:
        inside.pop(thread, None)


def _as_mistake(error: BaseException, file: str) -> Mistake:
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        return Mistake(f"{type(error).__name__}: {error.msg}", error.filename, error.lineno)
    if isinstance(error, Mistake) and error.line:
        return error
    message = " ".join(str(error).split())[:LONGEST_MESSAGE]
    cause = f"{type(error).__name__}: {message}".rstrip(": ")
    if "read-only" in cause:
        cause += ". Change a copy, made with .copy()"
    return Mistake(cause, file, _line_to_blame(error, file))


def _line_to_blame(error: BaseException, file: str) -> int:
    """The innermost line of the traceback that is in this file, or 0."""
    explorer = Path(__file__).parents[2] / "explorer"
    if Path(file).is_relative_to(explorer):  # the explorer's wrapper around an estimator, which is not the user's code
        return 0
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == file]
    return lines[-1] if lines else 0
