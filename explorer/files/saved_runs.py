"""A `.randomswap` file: a NumPy archive of a run's state, its solutions and the user's own data. See docs/data.md."""

import io
import json
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...core import Step, validation
from ...core.engine.gaussians import Mixture
from ...core.run.driver import mixture_of
from ...datasets import Dataset, limits
from ...datasets.dataset import files_of, origin_of, traced
from ...datasets.images.pixel_points import ImagePoints
from ...datasets.readers.formats import File
from ...datasets.tables.selection import Selection
from ..algorithms.run import AlgorithmRun
from ..runs.moment import Moment
from ..runs.source import Source
from ..settings.declarations import MAX_K
from . import tables
from .intake import Intake
from .run_state import SavedState, parse_state, refusal, state_of

SOLUTION_NUMBERS = 4_000_000  # past so many, a saved run holds an even sample of the solutions
_TABLE_ARRAYS = ("points", "weights", "labels", "centroids")
_FIRST_MEMBER = b"randomswap.npy"
_FIRST_NAME_OFFSET = 30  # bytes into a zip archive


def save_run(settings: dict[str, Any], run: AlgorithmRun, moment: Moment) -> bytes:
    """Write a run as a file that opens with nothing else at hand.

    Args:
        settings: The value of each setting, by name.
        run: The run that those settings made.
        moment: The step at which the file opens. The solutions that were kept up to there are saved too.

    Returns:
        The content of the file.
    """
    solutions = _solutions_to_save(run, moment)
    state = state_of(settings, run, moment)
    state["solutions"] = [[round, len(step.centroids)] for round, step in solutions]
    no_centroids = np.empty((0, run.source.d))  # in case there are no solutions
    arrays: dict[str, Any] = {"solutions": np.vstack([no_centroids, *(step.centroids for _, step in solutions)])}
    mixtures = [mixture for _, step in solutions if (mixture := mixture_of(step))]
    if mixtures:
        state["covariance"] = mixtures[0].kind
        arrays["covariances"] = np.concatenate([mixture.covariances for mixture in mixtures])
        arrays["mixing"] = np.concatenate([mixture.mixing for mixture in mixtures])

    if facts := state["own"]:
        data = settings["own"].data
        origin = origin_of(data)
        facts["title"] = run.source.title
        facts["columns"] = data.columns
        if isinstance(origin, ImagePoints):
            facts["way"] = origin.way
            arrays |= _frame_arrays(origin.frames)
            if origin.rgb_profile:
                arrays["profile"] = _as_array(origin.rgb_profile)
            files = files_of(data) if origin.scaled else []
        else:
            arrays |= {name: getattr(data, name) for name in _TABLE_ARRAYS if getattr(data, name) is not None}
            files = _table_files(data)
            facts["files"] = [file.name for file in files]
        arrays |= {f"file{i}": _as_array(file.content) for i, file in enumerate(files)}

    archive = io.BytesIO()
    np.savez_compressed(archive, randomswap=_as_array(json.dumps(state).encode()), **arrays)
    return archive.getvalue()


def _solutions_to_save(run: AlgorithmRun, moment: Moment) -> list[tuple[int, Step]]:
    """Return the kept solutions with their rounds, or an even sample of them that includes the latest."""
    history = [*moment.earlier, (moment.round, moment.kept)]
    solutions = [(round, step) for round, step in history if len(step.centroids) <= MAX_K]
    covariances = moment.kept.covariances
    numbers_in_one = run.k * run.source.d + (0 if covariances is None else covariances.size)
    stride = 1 + len(solutions) * numbers_in_one // SOLUTION_NUMBERS
    latest_first = solutions[::-stride]
    return latest_first[::-1]


def _frame_arrays(frames: list[np.ndarray]) -> dict[str, np.ndarray]:
    """Stack the frames of a picture. A second frame of another shape gets an array of its own."""
    if len({frame.shape for frame in frames}) == 1:
        return {"frames": np.stack(frames)}
    return {"frames": frames[0][None], "second": frames[1]}


def _table_files(data: Dataset) -> Sequence[File]:
    """Return the files of a table. One that came from a DataFrame is written as CSV, and bare points have none."""
    origin = origin_of(data)
    if not isinstance(origin, Selection):
        return []
    return files_of(data) or [File("table.csv", tables.table(origin.table))]


def _as_array(content: bytes) -> np.ndarray:
    return np.frombuffer(content, np.uint8)


def is_saved_run(file: File) -> bool:
    """Tell a saved run by its name or by its first bytes, so that the rest need not have arrived."""
    has_our_member = file.content.startswith(_FIRST_MEMBER, _FIRST_NAME_OFFSET)
    return has_our_member or file.name.lower().endswith(".randomswap")


def open_saved_run(file: File) -> tuple[SavedState, list[tuple[int, np.ndarray | Mixture]]]:
    """Read a file that `save_run` wrote, in this release or an earlier one.

    Returns:
        The run's state, with any data of the user's own among its settings; and the solutions that it kept, each as
        a round, and centroids of shape (k, d) or a mixture.

    Raises:
        ValueError: If the file is damaged, too large, or of a later release.
    """
    try:
        _check_unpacked_size(file)
        arrays = np.load(io.BytesIO(file.content), allow_pickle=False)
        state = json.loads(arrays["randomswap"].tobytes())
        saved = parse_state(state, lenient=True)
        if facts := saved.own:
            data = _saved_picture(facts, arrays) if "frames" in arrays else _saved_table(facts, arrays)
            source = Source.own(data, str(facts["title"]))
            source.saved_as = (file.name, zlib.crc32(file.content))
            saved.settings["own"] = source
        return saved, _saved_solutions(state, arrays)
    except limits.Exceeded as error:
        raise ValueError(f"{file.name}: {error}") from None
    except Exception as error:
        raise refusal(file.name, error, "save the run again") from None


def _saved_solutions(state: dict[str, Any], arrays: Any) -> list[tuple[int, np.ndarray | Mixture]]:
    rounds, sizes = np.array(state["solutions"], int).reshape(-1, 2).T

    def of_each(name: str) -> list[np.ndarray]:
        return np.split(arrays[name], np.cumsum(sizes))[:-1]

    if "covariance" not in state:
        return list(zip(rounds.tolist(), of_each("solutions")))
    parts = zip(of_each("solutions"), of_each("covariances"), of_each("mixing"))
    mixtures = [
        Mixture.checked(means, covariances, mixing, state["covariance"]) for means, covariances, mixing in parts
    ]
    return list(zip(rounds.tolist(), mixtures))


def _check_unpacked_size(file: File) -> None:
    members = zipfile.ZipFile(io.BytesIO(file.content)).infolist()
    megabytes = sum(member.file_size for member in members) / 1e6
    most = 15 * limits.MEGABYTES // 2  # the largest table, and its file
    limits.check(megabytes, most, "MB when unpacked")


def _saved_files(facts: dict[str, Any], arrays: Any) -> list[File]:
    return [File(name, arrays[f"file{i}"].tobytes()) for i, name in enumerate(facts["files"])]


def _saved_picture(facts: dict[str, Any], arrays: Any) -> Dataset:
    """Rebuild a picture from its file, if that was saved and still reads the same, or else from its frames."""
    frames = arrays["frames"].astype(np.uint8)
    limits.check(frames[..., 2].size, limits.PIXELS, "pixels")  # which also fails unless there are three colours

    was_scaled_down = "file0" in arrays
    if was_scaled_down:
        files = _saved_files(facts, arrays)
        if reread := Intake.again(files, facts):
            image = replace(origin_of(reread), way=facts["way"])
            data = replace(image.dataset(), notes=reread.notes)
            return traced(data, origin_of(data), files)

    all_frames = list(frames)
    if "second" in arrays:
        all_frames.append(arrays["second"].astype(np.uint8))
    profile = arrays["profile"].tobytes() if "profile" in arrays else None
    data = ImagePoints(all_frames, facts["way"], rgb_profile=profile).dataset()
    return traced(data, origin_of(data), [File(name, b"") for name in facts["files"]])


def _saved_table(facts: dict[str, Any], arrays: Any) -> Dataset:
    """Rebuild a table from the saved numbers. Its file adds the other columns, as long as it still reads the same."""
    points = validation.table("points", arrays["points"])
    limits.check_shape(*points.shape)
    centroids = None
    if "centroids" in arrays:
        centroids = validation.centroids("truth", arrays["centroids"], points.shape[1])

    files = _saved_files(facts, arrays)
    data = Intake.again(files, facts) if files else None
    if data is None:
        columns = facts["columns"]
        if columns:
            columns = tuple(str(name) for name in columns)
        data = Dataset(points=points, columns=columns)
    return replace(
        data,
        points=points,
        weights=validation.weights(arrays.get("weights"), len(points)),
        labels=arrays.get("labels"),
        centroids=centroids,
        k=None if centroids is None else len(centroids),
    )
