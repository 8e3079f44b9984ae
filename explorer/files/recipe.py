"""The Python lines that repeat a run."""

from pathlib import Path
from typing import Any

from ...datasets import Dataset
from ...datasets.dataset import files_of, origin_of
from ...datasets.images.pixel_points import ImagePoints
from ...datasets.tables.selection import Selection
from ..algorithms import saved_solutions
from ..algorithms.run import AlgorithmRun
from ..analysis.preparation.dataset import Prepared
from ..runs.source import Source
from .intake import PASTED

MOST_NUMBERS = 40_000  # of points that are spelled out in the lines


def lines(run: AlgorithmRun) -> str:
    """Write a Python script that loads a run's data and repeats the run.

    Raises:
        ValueError: If the run only shows saved solutions, or its custom algorithm is no named function.
    """
    if run.algorithm.name == saved_solutions.ENTRY.name:
        raise ValueError("these solutions are shown as they were saved, and no lines here would repeat them")
    modules = "core, explorer" if run.source.prepared else "core, datasets"
    script = [
        f"from randomswap import {modules}",
        "",
        *_import_custom(run),
        *_load_data(run.source),
        *_start_run(run),
        "result = run.finish()  # or: for step in run",
        "print(result)",
        "",
    ]
    return "\n".join(script)


def _call(function: str, *arguments: Any, **options: Any) -> str:
    """Write a call. `arguments` are code, and `options` are values."""
    parts = [str(argument) for argument in arguments]
    parts += [f"{name}={value!r}" for name, value in options.items()]
    return f"{function}({', '.join(parts)})"


def _import_custom(run: AlgorithmRun) -> list[str]:
    """Write the lines that bring in a custom algorithm or swap rule, if the run has one."""
    custom = run.algorithm.custom
    if not custom:
        return []
    name = getattr(custom.thing, "__name__", "")
    if custom.kind == "estimator" or not name.isidentifier():
        raise ValueError("only an algorithm or a rule that is a named function can be written as lines")
    module = Path(custom.file).stem
    if module.isidentifier() and custom.file.endswith(".py"):
        return [f"from {module} import {name}", ""]
    return [f"# First define {name}.", ""]


def _start_run(run: AlgorithmRun) -> list[str]:
    """Write the lines that make `run` from `data`."""
    source = run.source
    arguments = ["data.points", run.size]
    options = dict(run.arguments)
    code = []
    if source.data.weights is not None:
        arguments.append("weights=data.weights")
    if run.kmeans_first:
        kmeans = _call("core.kmeans", *arguments, seed=run.seed, init=run.start)
        code.append(f"stuck = {kmeans}.finish()")
        arguments.append("init=stuck.centroids")
        del options["init"]
    if source.data.centroids is not None and not source.stand_in:
        arguments.append("truth=data.centroids")

    custom = run.algorithm.custom
    if not custom:
        function = f"core.{run.algorithm.function.__name__}"
    elif custom.kind == "algorithm":
        function = custom.thing.__name__
        options |= run.custom_options
    else:
        function = "core.random_swap"
        rule = _call(custom.thing.__name__, "step", "rng", **run.custom_options)
        arguments.append(f"choose=lambda step, rng: {rule}")
    code.append(f"run = {_call(function, *arguments, seed=run.seed, **options)}")
    return code


def _load_data(source: Source) -> list[str]:
    """Write the lines that make `data`."""
    origin = origin_of(source.data)
    names = [file.name for file in files_of(source.data)]
    if names and names[0] == PASTED:
        names[0] = "pasted.txt"
    if source.entry and not names:
        return [f"data = {_call('datasets.load', repr(source.name), **source.options)}"]
    if isinstance(origin, ImagePoints) and names:
        paths = names[0] if len(names) == 1 else tuple(names)
        return [f"data = {_call('datasets.read', repr(paths), quantise=origin.way)}"]
    if isinstance(origin, Selection):
        return _read_table(source.data, origin, names)
    return [_spell_out_points(source)]


def _read_table(data: Dataset, origin: Selection, file_names: list[str]) -> list[str]:
    options = _reading_options(origin, file_names)
    function = "datasets.read"
    if isinstance(origin, Prepared):
        function = "explorer.prepare"
        del options["standardise"]
        options |= origin.options.changed()

    if file_names:
        reading = _call(function, repr(file_names[0]), **options)
        if files_of(data)[0].name == PASTED:
            reading += "  # save the table that you pasted under this name"
    else:
        reading = _call(function, "frame", **options) + "  # your DataFrame"
    code = [f"data = {reading}"]

    has_separate_weights = data.weights is not None and not origin.roles.weight
    if has_separate_weights:
        weighted = "datasets.Dataset(points=data.points, weights=weights, centroids=data.centroids)"
        code.append(f"data = {weighted}  # your own")
    return code


def _reading_options(origin: Selection, file_names: list[str]) -> dict[str, Any]:
    """Return the options with which `datasets.read` takes a table as it was taken here."""
    choices = origin.table.choices
    outline = origin.table.outline
    options = origin.roles._asdict() | choices.made()
    if origin.truth and file_names:
        options["truth"] = file_names[-1]
    if choices.header == 0:
        options["header"] = None
    if outline and len(outline.sheets) > 1:
        options["sheet"] = outline.sheet
    return options


def _spell_out_points(source: Source) -> str:
    """Write the line for points that come from no file. If they are many, it leaves them to the user."""
    data = source.data
    if source.n * source.d > MOST_NUMBERS:
        arguments = "points=points" if data.weights is None else "points=points, weights=weights"
        return f"data = datasets.Dataset({arguments})  # your own"
    values = {"points": data.points.tolist()}
    if data.weights is not None:
        values["weights"] = data.weights.tolist()
    if data.centroids is not None and not source.stand_in:
        values["centroids"] = data.centroids.tolist()
    return f"data = {_call('datasets.Dataset', **values)}"
