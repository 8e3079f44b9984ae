import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans, kmeans_plusplus
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from randomswap import core, datasets

KINDS = [core.estimators.RandomSwap, core.estimators.GuidedSwap, core.estimators.BallKMeans, core.estimators.TunedSwap]
DATA = datasets.load("overlap-2")
POINTS = DATA.points[::10]
CLASSES = DATA.labels[::10]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning", "ignore:n_clusters=")
@pytest.mark.parametrize("kind", KINDS)
def test_scikit_learns_checks(kind):
    checks = [f"check_sample_weight_equivalence_on_{kind}_data" for kind in ("dense", "sparse")]
    excused = dict.fromkeys(checks, "as for KMeans, random draws differ")
    check_estimator(kind(), expected_failed_checks=excused)


@pytest.mark.parametrize(
    ("kind", "algorithm"), list(zip(KINDS, [core.random_swap, core.guided_swap, core.ball_kmeans, core.tuned_swap]))
)
def test_results_are_the_librarys_and_mean_what_those_of_kmeans_do(kind, algorithm):
    weights = np.random.default_rng(0).uniform(size=500)
    ours = kind(15, random_state=3).fit(POINTS, sample_weight=weights)
    assert_array_equal(ours.cluster_centers_, algorithm(POINTS, 15, weights=weights, seed=3).finish().centroids)
    theirs = KMeans(15).fit(POINTS)
    theirs.cluster_centers_ = ours.cluster_centers_
    assert_array_equal(ours.labels_, theirs.predict(POINTS))
    assert_array_equal(ours.predict(DATA.points), theirs.predict(DATA.points))
    assert_allclose(ours.transform(POINTS), theirs.transform(POINTS), atol=1e-4)
    assert_allclose(
        [ours.score(POINTS, sample_weight=weights), -ours.inertia_], theirs.score(POINTS, sample_weight=weights)
    )


@pytest.mark.parametrize("kind", KINDS)
def test_in_a_pipeline_and_a_search(kind):
    steps = make_pipeline(StandardScaler(), kind(random_state=0), LogisticRegression(max_iter=500))
    name = kind.__name__.lower()
    search = GridSearchCV(steps.set_output(transform="pandas"), {f"{name}__n_clusters": [1, 15]}, cv=2)
    assert search.fit(POINTS, CLASSES).best_score_ > 0.9
    assert list(search.best_estimator_[:2].transform(POINTS).columns) == [f"{name}{j}" for j in range(15)]


def test_ball_kmeans_predicts_by_its_metric():
    model = core.estimators.BallKMeans(15, metric="manhattan", random_state=0).fit(POINTS)
    assert_allclose(model.transform(POINTS), cdist(POINTS, model.cluster_centers_, "cityblock"))
    assert_array_equal(model.predict(POINTS), model.labels_)


@pytest.mark.parametrize("kind", KINDS)
def test_too_few_distinct_points_warn_as_kmeans_does(kind):
    with pytest.warns(ConvergenceWarning, match="only 2 distinct"):
        model = kind(3).fit([[1], [1], [5], [5]])
    assert (model.cluster_centers_.shape, model.inertia_, model.cluster_weights_.tolist()) == ((3, 1), 0, [2, 2, 0])


@pytest.mark.parametrize("kind", KINDS)
def test_in_the_place_of_kmeans_in_a_script(kind):
    def start(X, n_clusters, random_state):
        starts.append(kmeans_plusplus(X, n_clusters, random_state=random_state)[0])
        return starts[-1]

    starts = []
    alone = kind(30, random_state=1, n_init="auto").fit(POINTS)
    assert kind(30, random_state=1, n_init=5).fit(POINTS).inertia_ <= alone.inertia_ and alone.n_iter_ >= 1
    kind(30, init=start, n_init=3, random_state=1).fit(POINTS)
    assert len({centroids.tobytes() for centroids in starts}) == 3
    model = kind(30, random_state=1).fit(sparse.csc_array(POINTS))
    assert_array_equal(model.predict(sparse.csr_matrix(POINTS)), alone.predict(POINTS))
    with pytest.raises(ValueError, match="limit is 250,000,000; reduce it"):
        model.fit(sparse.csr_array((100_000, 50_000)))
    with pytest.raises(ValueError, match="row 1 holds <NA>"):
        kind(1).fit(pd.DataFrame({"x": pd.array([1, None], "Int64")}))


@pytest.mark.parametrize("kind", KINDS)
def test_it_takes_the_place_of_kmeans_with_its_limits(kind):
    points = np.random.RandomState(0).normal(size=(300, 2))
    fitted = kind(n_clusters=3, n_init=1, max_iter=50, tol=1e-4, random_state=0).fit(points)
    assert fitted.predict(points).tolist() == fitted.labels_.tolist() and 1 <= fitted.n_iter_ <= 50
    for bad in {"max_iter": 0}, {"tol": -1}:
        with pytest.raises(ValueError, match=next(iter(bad))):
            kind(**bad).fit(points)


@pytest.mark.parametrize("limits", [{"max_iter": 3, "tol": 0}, {"max_iter": 300, "tol": 1e-3}])
def test_its_closing_iterations_stop_where_those_of_kmeans_do(limits):
    points = np.random.RandomState(0).normal(size=(2000, 2))
    ours = core.estimators.RandomSwap(5, swaps=0, init=points[:5], **limits).fit(points)
    theirs = KMeans(5, init=points[:5], n_init=1, **limits).fit(points)
    assert ours.n_iter_ == theirs.n_iter_
    np.testing.assert_allclose(ours.cluster_centers_, theirs.cluster_centers_)
