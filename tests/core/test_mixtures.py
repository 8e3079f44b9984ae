"""EM and Random Swap EM, against a naive oracle and against scikit-learn."""

import pickle
from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import logsumexp, softmax
from scipy.stats import multivariate_normal
from sklearn.datasets import load_iris
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from sklearn.utils.estimator_checks import check_estimator

from randomswap import core
from randomswap.core.engine.compiled import assembly as compiled
from randomswap.core.engine.gaussians import COVARIANCES, Mixture
from randomswap.core.engine.numpy import assembly as plain
from randomswap.core.estimators import SwapMixture

THEIR_KIND = {"full": "full", "tied": "tied", "diagonal": "diag", "spherical": "spherical"}
NOISE = np.random.default_rng(5).normal(size=(60, 3))
AWKWARD = {
    "duplicates": np.repeat(NOISE[:6], 10, axis=0),
    "as many points as components": NOISE[:3],
    "a constant column": np.column_stack([NOISE, np.full(60, 0.1)]),
    "a repeated column": NOISE[:, [0, 0, 1]],
    "more dimensions than rows": NOISE.reshape(9, 20),
    "one far point": np.vstack([NOISE, [1e9, 0, 0]]),
    "far from the origin": NOISE + 1e12,
    "tiny": NOISE * 1e-120,
    "huge": NOISE * 1e120,
    "unlike units": NOISE * [1e-9, 1, 1e9],
    "one dimension": NOISE[:, :1],
}


def ovals(seed, d=2, k=4, n=300, spread=6):
    random = np.random.default_rng(seed)
    truth = random.uniform(-spread, spread, (k, d))
    shapes = random.normal(size=(k, d, d))
    labels = random.integers(k, size=n)
    return truth[labels] + np.einsum("nij,nj->ni", shapes[labels], random.normal(size=(n, d))), truth


def naive_logs(step):
    components = zip(step.mixing, step.centroids, step.covariances)
    return np.column_stack([np.log(p) + multivariate_normal(m, c).logpdf(step.points) for p, m, c in components])


def naive_maximisation(step, kind):
    points = step.points
    shares = (step.responsibilities * step.weights[:, None]).T
    mixing = shares.sum(axis=1) / shares.sum()
    means = [np.average(points, axis=0, weights=share) for share in shares]
    whole = np.array([np.atleast_2d(np.cov(points.T, aweights=share, bias=True)) for share in shares])
    variances = np.atleast_2d(np.cov(points.T, aweights=step.weights, bias=True)).diagonal()
    whole = whole + 1e-6 * np.diag(variances)
    identity = np.eye(points.shape[1])
    by_kind = {
        "full": whole,
        "tied": [np.average(whole, axis=0, weights=mixing)] * len(whole),
        "diagonal": whole * identity,
        "spherical": [matrix.diagonal().mean() * identity for matrix in whole],
    }
    return mixing, means, by_kind[kind]


@pytest.mark.parametrize("kind", COVARIANCES)
@pytest.mark.parametrize("d", [1, 2, 5])
def test_every_step_is_the_oracles(kind, d):
    points, _ = ovals(d, d)
    weights = np.random.default_rng(d).integers(0, 4, len(points))
    steps = list(core.random_swap_em(points, 4, weights=weights, seed=d, covariance=kind, swaps=5, max_iterations=6))
    assert {"init", "maximise", "expect", "swap", "done"} <= {step.phase for step in steps}
    kept = steps[0]
    for before, step in pairwise(steps):
        logs = naive_logs(step)
        assert_allclose(step.log_likelihood, np.average(logsumexp(logs, axis=1), weights=weights), rtol=1e-9)
        assert step.objective == ("log-likelihood", step.log_likelihood, True)
        if step.phase in ("maximise", "swap"):
            assert_array_equal(step.responsibilities, before.responsibilities)
        else:
            assert_allclose(step.responsibilities, softmax(logs, axis=1), atol=1e-8)
            assert_array_equal(step.labels, logs.argmax(axis=1))
        if step.phase == "maximise":
            for ours, naive in zip((step.mixing, step.centroids, step.covariances), naive_maximisation(before, kind)):
                assert_allclose(ours, naive, rtol=1e-6, atol=1e-8)
        if step.phase == "swap":
            kept = before
            moved = (step.centroids != before.centroids).any(axis=1)
            assert moved.sum() == 1
            assert (points[weights > 0] == step.centroids[moved]).all(axis=1).any()
        if step.phase == "reject":
            assert_array_equal(step.covariances, kept.covariances)
        if step.phase == "accept":
            assert step.log_likelihood > kept.log_likelihood


@pytest.mark.parametrize("kind", COVARIANCES)
def test_em_ends_where_scikit_learn_does_from_the_same_start(kind):
    points, truth = ovals(0, d=3, n=900)
    points = points / points.std(axis=0)  # which makes the two floors equal
    run = core.em(points, 4, init=truth / 4, covariance=kind, max_iterations=25, tolerance=0)
    start = next(run)
    done = run.finish()
    inverse = np.linalg.inv(start.covariances)
    forms = {"full": inverse, "tied": inverse[0], "diagonal": inverse.diagonal(0, 1, 2), "spherical": inverse[:, 0, 0]}
    theirs = GaussianMixture(4, covariance_type=THEIR_KIND[kind], max_iter=25, tol=0)
    theirs.set_params(weights_init=start.mixing, means_init=start.centroids, precisions_init=forms[kind])
    with pytest.warns(match="did not converge"):
        theirs.fit(points)
    assert_allclose(done.centroids, theirs.means_, atol=1e-6)
    assert_allclose(done.log_likelihood, theirs.score(points), atol=1e-8)


@pytest.mark.parametrize("init", ["random", "k-means++", "greedy", "corner"])
def test_the_likelihood_never_falls_from_any_start(init):
    steps = core.em(ovals(1)[0], 4, seed=1, init=init)
    values = [step.log_likelihood for step in steps if step.phase != "seed"]
    assert values[-1] > values[0]
    assert np.diff(values).min() > -1e-9


@pytest.mark.parametrize("kind", ["full", "diagonal"])
@pytest.mark.parametrize(("n", "d"), [(1, 1), (63, 2), (65, 3), (5000, 9)])
def test_both_back_ends_make_the_same_pass(n, d, kind):
    random = np.random.default_rng(n)
    points = random.normal(0, 5, (n, d))
    roots = random.normal(size=(6, d, d))
    covariances = roots @ roots.transpose(0, 2, 1) + 0.1 * np.eye(d)
    if kind == "diagonal":
        covariances *= np.eye(d)
    gaussians = Mixture(random.normal(0, 5, (6, d)), covariances, random.dirichlet(np.ones(6)), kind).gaussians
    rows = points, random.dirichlet(np.ones(n)), random.permutation(n).astype(np.int32)
    fast = compiled.BACKEND.mixture_pass(*rows)
    slow = plain.BACKEND.mixture_pass(*rows)
    for ours, theirs in zip(fast.moments(gaussians, 2), slow.moments(gaussians, 2)):
        assert_allclose(ours, theirs, rtol=1e-9, atol=1e-10)
    assert_array_equal(fast.likeliest(gaussians), slow.likeliest(gaussians))


def test_a_swap_frees_em_where_it_is_stuck():
    points, truth = ovals(3, k=8, n=1000, spread=40)
    stuck = core.em(points, 8, init="corner", truth=truth).finish()
    freed = core.random_swap_em(points, 8, init="corner", truth=truth, seed=1, swaps=150).finish()
    assert stuck.ci > 0
    assert freed.ci == 0
    assert freed.accepted >= freed.successful > 0
    assert freed.log_likelihood > stuck.log_likelihood


def test_a_seed_gives_one_result_stepped_or_finished_on_any_threads():
    points, _ = ovals(2, d=8, n=9000)
    *_, stepped = core.random_swap_em(points, 5, seed=2, swaps=4, max_iterations=8, threads=1)
    finished = core.random_swap_em(points, 5, seed=2, swaps=4, max_iterations=8, threads=2).finish()
    for step in finished, pickle.loads(pickle.dumps(finished)):
        assert_array_equal(step.covariances, stepped.covariances)
        assert_array_equal(step.labels, stepped.labels)
        assert (step.trials, step.accepted) == (4, stepped.accepted)


@pytest.mark.parametrize("kind", COVARIANCES)
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_data_give_a_sound_mixture(name, kind):
    for step in core.random_swap_em(AWKWARD[name], 3, seed=1, covariance=kind, swaps=8, max_iterations=10):
        assert np.isfinite(step.log_likelihood)
        assert np.isfinite(np.linalg.cholesky(step.covariances)).all()
        assert_allclose(step.mixing.sum(), 1)
        assert_allclose(step.responsibilities.sum(axis=1), 1)


@pytest.mark.parametrize("seed", range(4))
def test_no_swap_wins_by_shrinking_a_component_onto_equal_points(seed):
    truth = np.array([[0, 0], [4, 0], [0, 30]])
    points = np.repeat(truth, 30, axis=0) + np.random.default_rng(seed).normal(size=(90, 2))
    points = np.vstack([points, np.repeat(points[:2], 5, axis=0)])
    done = core.random_swap_em(points, 3, seed=seed, init=truth, swaps=150).finish()
    assert np.linalg.eigvalsh(done.covariances).min() > 2e-6 * points.var(axis=0).min()
    assert (done.mixing * len(points)).min() > 5


def test_pooling_draws_the_covariances_together():
    points, truth = ovals(4)
    pooled = core.em(points, 4, init=truth, pooling=1e12).finish()
    tied = core.em(points, 4, init=truth, covariance="tied").finish()
    assert_allclose(pooled.covariances, tied.covariances, rtol=1e-6)


@pytest.mark.parametrize("option", [{"covariance": "oval"}, {"pooling": -1}, {"tolerance": np.nan}, {"swaps": 0.5}])
def test_an_unfit_option_is_named_at_once(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        core.random_swap_em(NOISE, 2, **option)


def test_other_algorithms_have_the_mse_as_their_objective_and_no_mixture():
    done = core.kmeans(NOISE, 3, seed=1).finish()
    assert done.objective == ("MSE", done.nmse, False)
    assert [done.covariances, done.mixing, done.responsibilities, done.log_likelihood] == [None] * 4


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_the_estimator_passes_scikit_learns_checks():
    check_estimator(SwapMixture())


@pytest.mark.parametrize("kind", THEIR_KIND.values())
def test_the_estimators_answers_mean_what_those_of_gaussian_mixture_do(kind):
    points, _ = ovals(6, d=3, k=2, spread=12)
    ours = SwapMixture(2, covariance_type=kind, tol=1e-12, random_state=0).fit(points)
    theirs = GaussianMixture(2, covariance_type=kind, tol=1e-12, means_init=ours.means_, random_state=0).fit(points)
    for name in "weights_", "means_", "covariances_":
        assert getattr(ours, name).shape == getattr(theirs, name).shape
        assert_allclose(getattr(ours, name), getattr(theirs, name), rtol=1e-3, atol=1e-3)
    for name in "predict", "predict_proba", "score_samples", "score", "bic", "aic":
        assert_allclose(getattr(ours, name)(points), getattr(theirs, name)(points), rtol=1e-2, atol=1e-3)
    assert_allclose(ours.bic(points), theirs.bic(points), atol=0.1)


def test_the_estimator_tells_the_species_of_iris_apart():
    points, species = load_iris(return_X_y=True)
    assert adjusted_rand_score(species, SwapMixture(3, random_state=0).fit_predict(points)) > 0.9


def test_a_new_row_too_far_for_a_float_is_refused_and_gives_no_nan():
    model = SwapMixture(2, random_state=0).fit(NOISE)
    assert_allclose(model.predict_proba([[1e100, 0, 0]]).sum(), 1)
    with pytest.raises(ValueError, match="too far"):
        model.predict_proba([[1e200, 0, 0]])
