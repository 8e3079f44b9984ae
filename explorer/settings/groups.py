"""The settings' names, in groups by what they decide."""

from typing import Any

Values = dict[str, Any]  # of settings, by name

# Those that reshape a generated set, each with its option of `datasets.load`.
SHAPING = {"size": "n", "clusters": "k", "overlap": "overlap", "imbalance": "imbalance", "outliers": "outliers"}
DATA = ("data", "own", "drawing", "quantise", "standardise", *SHAPING)  # these decide the points
TEACHING = {"tell_ci": True, "neighbours": False}  # only lessons change these; elsewhere they have these values
HANDS = ("start", "chosen")  # what a visitor has done on the stage by hand
LAYERS = ("borders", "rings", "centres", "trails", "changes")  # of the stage
VIEW = (*LAYERS, "worksheet", "classes", "across", "up")  # these change the picture, and not the run
REMARKS = ("best", "names")  # these say something of a run, and leave it as it is
