"""EM and Random Swap EM, which fit a mixture of Gaussians."""

from collections.abc import Callable

import param

from ... import core
from ...core import Phase, Step
from ...core.algorithms.em import MAX_ITERATIONS, TOLERANCE
from ...core.algorithms.random_swap_em import MARGIN, Stopping, resumed
from ...core.algorithms.tuned_em import STOPPING
from ...core.arrays import Floats
from ...core.evaluation.ovals import MOST_UNSAMPLED
from ...core.run.driver import with_context
from ...core.run.step import Context
from ..runs.moment import Moment
from ..runs.notation import count
from ..runs.objectives import LOG_LIKELIHOOD
from ..runs.setup import Setup
from .entry import Algorithm, Button
from .narration import SENTENCES, Sentence, error_change, has_misplaced_centroids, standing, starting_place

# What a server can spare for one visitor, since an iteration cannot be paused.
MOST_NUMBERS = 10**6  # in the covariances of one step
MOST_WORK = 4 * 10**9  # points × components × dimensions²


def _check_size(run: Setup) -> None:
    numbers = run.k * run.source.d**2
    if numbers > MOST_NUMBERS or numbers * run.source.n > MOST_WORK:
        size = f"{count(run.k, 'component')} in {count(run.source.d, 'dimension')} on {count(run.source.n, 'point')}"
        raise ValueError(f"a mixture of {size} is too large to show; take fewer, or call core.em in Python")


def _stopping(run: Setup) -> Stopping:
    return Stopping(run.options["em_iterations"], TOLERANCE)


def _resume(run: Setup, step: Step) -> core.Run:
    return resumed(step, run.seed, run.source.data.centroids, run.options["em_swaps"], _stopping(run), run.chosen)


def _swapper(run: Setup, step: Step, index: int) -> Callable[[Floats], Step]:
    uncounted = with_context(step, Context())

    def try_swap(position: Floats) -> Step:
        chosen = {1: (index, position)}
        return resumed(uncounted, run.seed, run.source.data.centroids, 1, _stopping(run), chosen).finish()

    return try_swap


def _init(run: Setup, moment: Moment) -> str:
    components = count(run.k, "component")
    spread = "each takes the spread of the points nearest to it"
    return f"With {components} {starting_place(run)}, {spread}: {standing(run, moment)}."


def _tuned_init(run: Setup, moment: Moment) -> str:
    origin = "tuned swap's round clusters" if run.source.n <= MOST_UNSAMPLED else "the ovals of a sample"
    return f"EM starts from {origin}: {standing(run, moment)}."


def _maximise(run: Setup, moment: Moment) -> str:
    return f"Each ellipse is fitted to its share of the points, and {error_change(run, moment)}."


def _expect(run: Setup, moment: Moment) -> str:
    changed = moment.changed.sum()
    shared = "The points are shared out anew by the components' densities"
    if not changed:
        return f"{shared}, and each keeps its likeliest component."
    verb = "has" if changed == 1 else "have"
    return f"{shared}, and {count(changed, 'point')} {verb} a new likeliest component."


def _swap(run: Setup, moment: Moment) -> str:
    swap = moment.context.swap
    assert swap
    return f"Component {swap.centroid} jumps, with its shape, and {error_change(run, moment)}."


def _accept(run: Setup, moment: Moment) -> str:
    usual = SENTENCES[Phase.ACCEPT](run, moment)
    if moment.step.objective.value > moment.before.objective.value:
        return usual
    return f"{usual} It is kept because it rids the mixture of a collapsed component."


def _reject(run: Setup, moment: Moment) -> str:
    kept_value = moment.step.objective.value
    tried, kept = run.unit.pair(moment.tried, kept_value)
    if moment.tried <= kept_value:
        return f"Rejected: a log-likelihood of {tried} does not beat {kept}, so everything goes back."
    tolerance = run.options.get("tolerance", STOPPING.tolerance)
    if moment.tried <= kept_value + MARGIN * tolerance:
        return f"Rejected: a log-likelihood of {tried} is hardly above {kept}, which more iterations would give too."
    return f"Rejected: {tried} beats {kept}, but a component has shrunk onto a few points or a line."


def _has_converged(moment: Moment) -> bool:
    """Tell whether EM is done, and its last iteration gained next to nothing."""
    if moment.step.phase != Phase.DONE or len(moment.earlier) < 2:
        return False
    before, last = (kept.step.objective.value for kept in moment.earlier[-2:])
    return last - before < TOLERANCE


def _done(run: Setup, moment: Moment) -> str:
    iterations = count(moment.round - 1, "iteration")
    result = standing(run, moment)
    if not _has_converged(moment):
        return f"EM stops at its limit of {iterations}, with {result}."
    is_stuck = has_misplaced_centroids(run, moment) and not run.source.stand_in
    outcome = "is stuck" if is_stuck else "converges"
    return f"EM {outcome} after {iterations}, with {result}."


def _onward(run: Setup, moment: Moment) -> Button | None:
    """Offer Random Swap EM where EM is stuck. It begins with the same iterations."""
    if not _has_converged(moment) or moment.step.ci == 0 or run.k == 1:
        return None
    return f"Continue with {RANDOM_SWAP.title}", {"algorithm": RANDOM_SWAP.name}


_START = {"place k components, share the points out": "seed init"}
_SWAPPING = {
    "run EM": "maximise expect",
    "repeat for each trial": "",
    "  move any component to a random point": "trial-swap",
    "  EM: share the points out by density": "trial-expect",
    "  EM: fit each component to its share": "trial-maximise",
    "  keep the result if it is likelier": "trial-accept trial-reject",
}
_SENTENCES: dict[str, Sentence] = {Phase.INIT: _init, Phase.MAXIMISE: _maximise, Phase.EXPECT: _expect}

RANDOM_SWAP = Algorithm(
    name="random_swap_em",
    title="Random Swap EM",
    initials="SE",
    about="Runs EM, then tries moving one ellipse far away, and keeps what helps.",
    function=core.random_swap_em,
    round="round",
    code=_START | _SWAPPING,
    settings={"em_swaps": param.Integer(300, bounds=(0, 10_000), label="EM trials", doc="How many swaps to try.")},
    fixed={"tolerance": TOLERANCE},
    parameters={"em_swaps": "swaps", "em_iterations": "max_iterations"},
    objective=LOG_LIKELIHOOD,
    check=_check_size,
    is_usual_rival=False,
    sentences=_SENTENCES | {Phase.SWAP: _swap, Phase.ACCEPT: _accept, Phase.REJECT: _reject},
    swaps=True,
    planned="em_swaps",
    resume=_resume,
    swapper=_swapper,
)

EM = Algorithm(
    name="em",
    title="EM",
    initials="EM",
    about="Fits a mixture of Gaussians, so a cluster can be any ellipse. A point may belong to several.",
    function=core.em,
    round="iteration",
    code={
        **_START,
        "repeat": "",
        "  maximise: fit each to its share": "maximise",
        "  expect: share the points out by density": "expect",
        "until the likelihood stops rising": "done",
    },
    settings={
        "covariance": param.Selector(
            objects={"Any ellipse": "full", "All alike": "tied", "Upright": "diagonal", "Circles": "spherical"},
            default="full",
            label="Shapes",
            doc="The covariances: full, tied to be the same for all, diagonal, or spherical.",
        ),
        "pooling": param.Number(
            0,
            bounds=(0, 10**9),
            label="Pooling",
            doc="Each shape is drawn towards the common one, as if so many more points had that.",
        ),
        "em_iterations": param.Integer(
            MAX_ITERATIONS, bounds=(0, 2000), label="EM iterations", doc="EM stops here, even if the likelihood rises."
        ),
    },
    fixed={"tolerance": TOLERANCE},
    parameters={"em_iterations": "max_iterations"},
    objective=LOG_LIKELIHOOD,
    check=_check_size,
    is_usual_rival=False,
    sentences=_SENTENCES | {Phase.DONE: _done},
    hands_over_to=RANDOM_SWAP.name,
    swapper=_swapper,
    onward=_onward,
)

TUNED = Algorithm(
    name="tuned_em",
    title="Tuned EM",
    initials="TE",
    about="The solver for ovals: Random Swap EM from tuned swap's result, with shapes that suit the table.",
    function=core.tuned_em,
    round="round",
    code={"start from tuned swap's clusters": "init", **_SWAPPING},
    objective=LOG_LIKELIHOOD,
    check=_check_size,
    is_usual_rival=False,
    sentences=RANDOM_SWAP.sentences | {Phase.INIT: _tuned_init},
    swaps=True,
)
