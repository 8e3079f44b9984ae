"""Links and saved runs. docs/data.md has the formats; whatever a release wrote must open in every later one."""

import base64
import io
import json
import math
import zipfile
import zlib
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ...core import validation
from ...datasets import Dataset, limits
from ...datasets.dataset import files_of, origin_of, traced
from ...datasets.images.pixel_points import ImagePoints
from ...datasets.readers.formats import File
from ...datasets.tables.selection import Selection
from ..algorithms import PLAIN, NotLoaded
from ..algorithms.run import AlgorithmRun
from ..runs.moment import Moment
from ..runs.source import OWN, Source
from ..settings.declarations import MAX_K, Settings
from ..settings.groups import DATA, HANDS, REMARKS, VIEW
from . import migrations, tables
from .intake import Intake, described

FORMAT = 3
SOLUTION_NUMBERS = 4_000_000  # past so many, a saved run holds an even sample of the solutions
_ARRAYS = ("points", "weights", "labels", "centroids")


class Newer(ValueError):
    pass


class SavedState(NamedTuple):
    """What a link or a saved run holds."""

    settings: dict[str, Any]  # all of them
    place: tuple[int, int]  # round and phase
    mse: float  # of the step there, by which a replay is checked
    own: dict[str, Any] | None  # the description of own data
    lacking: str = ""  # why it cannot be replayed, so that `settings` name another algorithm

    def matches(self, moment: Moment) -> bool:
        return moment.round == self.place[0] and math.isclose(moment.step.nmse, self.mse, rel_tol=1e-9)


def _state(settings: dict[str, Any], run: AlgorithmRun, moment: Moment) -> dict[str, Any]:
    """Defaults are spelled out, so that a later change of one does not change the run."""
    names = {*DATA, *HANDS, *VIEW, *REMARKS, "algorithm", "seed", "kmeans_first"} - {"own"}
    if settings["data"] != "drawing":
        names.remove("drawing")
    chosen = {name: settings[name] for name in sorted(names)} | {"k": run.k}
    chosen |= {name: run.options[name] for name in run.algorithm.options if (name, run.options[name]) != ("init", OWN)}
    if run.algorithm.custom:
        chosen["options"] = {f"{run.algorithm.name}.{option}": value for option, value in run.custom_options.items()}
    if planned := run.algorithm.planned:  # without the rounds that swaps by hand have added
        chosen[planned] = settings[planned]
    own = described(run.source.data) if settings["data"] == OWN else None
    if own and settings["own"].saved_as:
        own["saved"] = settings["own"].saved_as
    return {
        "format": FORMAT,
        "settings": chosen,
        "place": moment.place,
        "mse": moment.step.nmse,
        "own": own,
    }


def _stored(state: Any, lenient: bool = False) -> SavedState:
    if state["format"] > FORMAT:
        raise Newer("was made by a newer randomswap; upgrade to open it")
    chosen = migrations.run_settings(state["settings"], state["format"])
    settings = Settings()
    round, phase = (validation.integer("place", number, 0, 10**7) for number in state["place"])
    lacking = ""
    try:
        settings.take(chosen)
    except NotLoaded as error:
        if not lenient:
            raise
        settings.take(chosen | {"algorithm": PLAIN.name, "chosen": []})
        lacking = str(error)
        round = 0
        phase = 0
    own = state["own"] and state["own"] | {
        "files": list(map(str, state["own"]["files"])),
        "fingerprint": int(state["own"]["fingerprint"]),
    }
    if (settings.data == OWN) != bool(own):
        raise ValueError("its data are not described")
    return SavedState(settings.values(), (round, phase), float(state["mse"]), own, lacking)


def _refusal(thing: str, error: Exception, advice: str) -> ValueError:
    if isinstance(error, NotLoaded):
        return error
    return ValueError(f"{thing} {error}" if isinstance(error, Newer) else f"{thing} is damaged or incomplete; {advice}")


def link(settings: dict[str, Any], run: AlgorithmRun, moment: Moment) -> str:
    packed = zlib.compress(json.dumps(_state(settings, run, moment), separators=(",", ":")).encode(), 9)
    return base64.urlsafe_b64encode(packed).decode().rstrip("=")


def open_link(text: str, lenient: bool = False) -> SavedState:
    try:
        unpacker = zlib.decompressobj()
        state = json.loads(unpacker.decompress(base64.urlsafe_b64decode(text.partition("&")[0] + "=="), 20_000_000))
        if not unpacker.eof:  # only at its end is the checksum checked
            raise EOFError
        return _stored(state, lenient)
    except Exception as error:
        raise _refusal("this link", error, "copy all of it again") from None


def saved(settings: dict[str, Any], run: AlgorithmRun, moment: Moment) -> bytes:
    kept = [
        (round, step) for round, step in [*moment.earlier, (moment.round, moment.kept)] if len(step.centroids) <= MAX_K
    ]
    kept = kept[:: -(1 + len(kept) * run.k * run.source.d // SOLUTION_NUMBERS)][::-1]
    state = _state(settings, run, moment)
    state["solutions"] = [[round, len(step.centroids)] for round, step in kept]
    arrays: dict[str, Any] = {
        "solutions": np.vstack([np.empty((0, run.source.d)), *(step.centroids for _, step in kept)])
    }
    if state["own"]:
        data = settings["own"].data
        state["own"] |= {"title": run.source.title, "columns": data.columns}
        if isinstance(origin_of(data), ImagePoints):
            frames = (image := origin_of(data)).frames
            state["own"]["way"] = image.way
            alike = len({frame.shape for frame in frames}) == 1
            arrays |= {"frames": np.stack(frames)} if alike else {"frames": frames[0][None], "second": frames[1]}
            whole = enumerate(files_of(data) if image.scaled else ())
            arrays |= {f"file{i}": np.frombuffer(file.content, np.uint8) for i, file in whole}
        else:
            arrays |= {name: array for name in _ARRAYS if (array := getattr(data, name)) is not None}
            given = (
                files_of(data) or [File("table.csv", tables.table(origin_of(data).table))]
                if isinstance(origin_of(data), Selection)
                else []
            )
            arrays |= {f"file{i}": np.frombuffer(file.content, np.uint8) for i, file in enumerate(given)}
            state["own"]["files"] = [file.name for file in given]
    np.savez_compressed(file := io.BytesIO(), randomswap=np.frombuffer(json.dumps(state).encode(), np.uint8), **arrays)
    return file.getvalue()


def is_saved(file: File) -> bool:
    return file.content[30:44] == b"randomswap.npy" or file.name.lower().endswith(".randomswap")


def open_saved(file: File) -> tuple[SavedState, list[tuple[int, np.ndarray]]]:
    """The run, and the centroids that it kept, by round."""
    try:
        size = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(file.content)).infolist())
        limits.check(size / 1e6, 15 * limits.MEGABYTES // 2, "MB when unpacked")  # the largest table, and its file
        arrays = np.load(io.BytesIO(file.content), allow_pickle=False)
        stored = _stored(state := json.loads(arrays["randomswap"].tobytes()), lenient=True)
        if stored.own:
            stored.settings["own"] = Source.own(_own(stored.own, arrays), str(stored.own["title"]))
            stored.settings["own"].saved_as = file.name
        rounds, sizes = np.array(state["solutions"], int).reshape(-1, 2).T
        return stored, list(zip(rounds.tolist(), np.split(arrays["solutions"], np.cumsum(sizes))))
    except limits.Exceeded as error:
        raise ValueError(f"{file.name}: {error}") from None
    except Exception as error:
        raise _refusal(file.name, error, "save the run again") from None


def _own(facts: dict[str, Any], arrays: Any) -> Dataset:
    """The numbers that were saved. Their file adds its other columns, as long as it still reads the same."""
    if "frames" in arrays:
        frames = arrays["frames"].astype(np.uint8)
        limits.check(frames[..., 2].size, limits.PIXELS, "pixels")
        if "file0" in arrays:  # it was scaled down
            given = [File(name, arrays[f"file{i}"].tobytes()) for i, name in enumerate(facts["files"])]
            if read := Intake.again(given, facts):
                data = replace(replace(origin_of(read), way=facts["way"]).dataset(), notes=read.notes)
                return traced(data, origin_of(data), given)
        second = [arrays["second"].astype(np.uint8)] if "second" in arrays else []
        data = ImagePoints([*frames, *second], facts["way"]).dataset()
        return traced(data, origin_of(data), (File(name, b"") for name in facts["files"]))
    points = validation.table("points", arrays["points"])
    limits.check_shape(*points.shape)
    centroids = validation.centroids("truth", arrays["centroids"], points.shape[1]) if "centroids" in arrays else None
    given = [File(name, arrays[f"file{i}"].tobytes()) for i, name in enumerate(facts["files"])]
    read = Intake.again(given, facts) if given else None
    return replace(
        read or Dataset(points=points, columns=facts["columns"] and tuple(map(str, facts["columns"]))),
        points=points,
        weights=validation.weights(arrays.get("weights"), len(points)),
        labels=arrays.get("labels"),
        centroids=centroids,
        k=None if centroids is None else len(centroids),
    )
