"""The source of a user's function, as it is shown beside the stage."""

import ast
import inspect
import textwrap
from types import CodeType


def source_lines(code: CodeType) -> tuple[list[str], int]:
    """Return a function's lines, and the number that the first has in its file, or 0 if there is no file."""
    try:
        lines, first = inspect.getsourcelines(code)
    except OSError:  # it was typed at a prompt
        lines = [f"{code.co_name}: its source is not at hand"]
        first = 0
    source = textwrap.dedent("".join(lines)).expandtabs(4)
    return _without_decorators_and_docstring(source), first


def _without_decorators_and_docstring(source: str) -> list[str]:
    """They become blank lines, so that the others keep their numbers. The docstring is shown elsewhere."""
    lines = source.splitlines()
    try:
        function = ast.parse(source).body[0]
    except SyntaxError:  # as of a lambda among other arguments
        return lines
    if not isinstance(function, ast.FunctionDef):
        return lines
    hidden: list[ast.expr | ast.stmt] = list(function.decorator_list)
    if ast.get_docstring(function):
        hidden.append(function.body[0])
    for node in hidden:
        span = slice(node.lineno - 1, node.end_lineno)
        lines[span] = [""] * len(lines[span])
    return lines
