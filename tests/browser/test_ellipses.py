"""Mixtures in a real browser."""

import numpy as np
from driving import on_screen
from playwright.sync_api import expect

from randomswap import core, datasets

DATA = datasets.load("stretched")
STUCK = core.em(DATA.points, 8, seed=1).finish()


def show_stuck_em(visitor):
    visitor.choose("Data", "Stretched")
    visitor.choose("Algorithm", "EM")
    visitor.says("With 8 components")
    visitor.press("Finish")
    visitor.says("EM is stuck")


def test_each_ellipse_is_drawn_two_deviations_from_its_mean(visit, address):
    visitor = visit(address, reduced_motion="reduce").started()
    show_stuck_em(visitor)
    expect(visitor.value("log-likelihood")).to_have_text(f"−{-STUCK.log_likelihood:.3f}")
    opacity = visitor.canvas("marks")[..., 3]
    angles = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])

    def opacities(mean, covariance, deviations):
        places = mean + deviations * circle @ np.linalg.cholesky(covariance).T
        x, y = on_screen(DATA.points, opacity.shape[::-1], places).astype(int).T
        return opacity[y, x]

    for mean, covariance in zip(STUCK.centroids, STUCK.covariances):
        assert opacities(mean, covariance, 2).min() > 150
        assert np.median(opacities(mean, covariance, 1.4)) < 50
    heights = visitor.chart("mse")["kept"]["y"]
    assert np.all(np.diff(heights) >= 0) and heights[0] < heights[-1] < 0  # it climbs towards the reference


def test_a_doubtful_dot_has_a_blend_of_its_components_colours(visitor):
    visitor.choose("Data", "Two Gaussians, σ 70")
    visitor.choose("Algorithm", "EM")
    visitor.says("With 2 components")
    points = datasets.load("g2-70").points
    shares = next(core.em(points, 2, seed=1)).responsibilities
    pixels = visitor.canvas("points")
    x, y = on_screen(points, pixels.shape[1::-1]).astype(int).T
    blends = shares @ np.array(visitor.evaluate("(m, k) => m.palette(k, false)", 2))
    doubtful = shares.max(axis=1) < 0.8
    assert doubtful.sum() > 100
    assert np.median(np.abs(pixels[y, x, :3] - blends)[doubtful]) < 4


def test_a_hand_frees_em(visitor):
    show_stuck_em(visitor)
    spare = STUCK.centroids[np.linalg.norm(STUCK.centroids - (930, 110), axis=1).argmin()]
    visitor.page.wait_for_function("() => new Promise(requestAnimationFrame)")
    visitor.drag(visitor.spot(DATA.points, spare), visitor.spot(DATA.points, DATA.centroids[0]))
    visitor.says("Trial 1, yours. Successful: the log-likelihood rises")
    expect(visitor.value("ci")).to_have_text("0")


def test_a_race_has_a_chart_for_each_objective(visitor):
    visitor.press("Compare")
    visitor.choose("Algorithm 2", "EM")
    visitor.shows("Log-likelihood by round")
    visitor.shows("MSE by round")
    assert list(visitor.chart("mse-2")["initials"]["text"]) == ["EM"]
    assert list(visitor.chart("ci")["initials"]["text"]) == ["KM", "EM"]


def test_an_exported_page_has_the_ellipses(visitor, visit, tmp_path):
    show_stuck_em(visitor)
    page = tmp_path / "em.html"
    page.write_bytes(visitor.download("Web page").read_bytes())
    exported = visit(page.as_uri()).started()
    exported.keys("End")
    exported.says("EM is stuck")
    assert (exported.canvas("marks")[..., 3] > 0).mean() > 0.05


def test_the_static_site_fits_a_mixture(visit, site):
    visitor = visit(site).started()
    visitor.choose("Algorithm", "EM")
    expect(visitor.value("caption")).to_contain_text("With 15 components", timeout=180_000)
    visitor.press("Step", "Step")
    blobs = datasets.load("blobs").points
    step = core.em(blobs, 15, seed=1, max_iterations=1).finish()
    expect(visitor.value("log-likelihood")).to_have_text(f"−{-step.log_likelihood:.3f}")
