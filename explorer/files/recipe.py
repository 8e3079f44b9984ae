"""The Python lines that repeat a run."""

from pathlib import Path
from typing import Any

from ...datasets.dataset import files_of, origin_of
from ...datasets.images.pixel_points import ImagePoints
from ...datasets.tables.selection import Selection
from ..algorithms import saved_solutions
from ..algorithms.run import AlgorithmRun
from ..analysis.preparation.dataset import Prepared
from ..runs.source import Source
from .intake import PASTED


def _call(function: str, *arguments: Any, **options: Any) -> str:
    """Arguments are code, and options are values."""
    return f"{function}({', '.join([*map(str, arguments), *(f'{name}={value!r}' for name, value in options.items())])})"


def _loading(source: Source) -> list[str]:
    data = source.data
    origin = origin_of(source.data)
    names = [file.name for file in files_of(data)]
    if names[:1] == [PASTED]:
        names[0] = "pasted.txt"
    if source.entry and not names:
        return [f"data = {_call('datasets.load', repr(source.name), **source.options)}"]
    if isinstance(origin, ImagePoints) and names:
        return [f"data = {_call('datasets.read', repr(tuple(names) if names[1:] else names[0]), quantise=origin.way)}"]
    if isinstance(origin, Selection):
        choices = origin.table.choices
        outline = origin.table.outline
        options = origin.roles._asdict() | choices.made() | ({"truth": names[-1]} if origin.truth and names else {})
        options |= {"header": None} if choices.header == 0 else {}
        options |= {"sheet": outline.sheet} if outline and outline.sheets[1:] else {}
        function = "datasets.read"
        if isinstance(origin, Prepared):
            function = "explorer.prepare"
            del options["standardise"]
            options |= origin.options.changed()
        reading = _call(function, repr(names[0]) if names else "frame", **options)
        weighing = "data = datasets.Dataset(points=data.points, weights=weights, centroids=data.centroids)  # your own"
        pasted = names and files_of(data)[0].name == PASTED
        remark = "  # save the table that you pasted under this name" if pasted else "  # your DataFrame" * (not names)
        apart = data.weights is not None and not origin.roles.weight
        return [f"data = {reading}" + remark, *[weighing] * apart]
    if source.n * source.d > 40_000:
        return [f"data = datasets.Dataset(points=points{', weights=weights' * (data.weights is not None)})  # your own"]
    known = {"points": data.points, "weights": data.weights, "centroids": None if source.stand_in else data.centroids}
    return [f"data = {_call('datasets.Dataset', **{name: v.tolist() for name, v in known.items() if v is not None})}"]


def lines(run: AlgorithmRun) -> str:
    if run.algorithm is saved_solutions.ENTRY:
        raise ValueError("these solutions are shown as they were saved, and no lines here would repeat them")
    shared = ["data.points", run.size]
    code = _loading(run.source)
    weights = ["weights=data.weights"] * (run.source.data.weights is not None)
    truth = ["truth=data.centroids"] * (run.source.data.centroids is not None and not run.source.stand_in)
    options = dict(run.arguments)
    if run.kmeans_first:
        code.append(f"stuck = {_call('core.kmeans', *shared, *weights, seed=run.seed, init=run.start)}.finish()")
        del options["init"]
        weights.append("init=stuck.centroids")
    function = f"core.{run.algorithm.function.__name__}"
    own = run.algorithm.custom
    if own and (own.kind == "estimator" or not getattr(own.thing, "__name__", "").isidentifier()):
        raise ValueError("only an algorithm or a rule that is a named function can be written as lines")
    if own:
        name = own.thing.__name__
        module = Path(own.file).stem
        importable = module.isidentifier() and own.file.endswith(".py")
        code[:0] = [f"from {module} import {name}" if importable else f"# First define {name}.", ""]
        function = name if own.kind == "algorithm" else "core.random_swap"
        options |= run.custom_options if own.kind == "algorithm" else {}
        truth += [f"choose=lambda step, rng: {_call(name, 'step', 'rng', **run.custom_options)}"] * (own.kind == "rule")
    call = _call(function, *shared, *weights, *truth, seed=run.seed, **options)
    ending = ["result = run.finish()  # or: for step in run", "print(result)", ""]
    imports = "core, explorer" if run.source.prepared else "core, datasets"
    return "\n".join([f"from randomswap import {imports}", "", *code, f"run = {call}", *ending])
