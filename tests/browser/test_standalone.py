import shutil
import sys

import numpy as np
from playwright.sync_api import expect

from randomswap import core
from randomswap.explorer.cli import main


def test_the_command_writes_a_small_page_that_plays_s2_alone(visit, real, tmp_path, monkeypatch):
    data = real("s2")
    path = tmp_path / "run.html"
    monkeypatch.setattr(sys, "argv", ["randomswap", "export", "s2", "--seed", "1", "-o", str(path)])
    main()
    assert path.stat().st_size < 3e6
    visitor = visit("file:" + str(path)).started()
    requests = []
    visitor.page.on("request", lambda request: requests.append(request.url))
    visitor.page.reload()
    visitor.started().press("Play")
    visitor.says("Trial 1.")
    visitor.press("Finish")
    done = core.random_swap(data.points, 15, swaps=300, seed=1, truth=data.centroids).finish()
    for name in "trials", "accepted", "successful", "ci":
        expect(visitor.value(name)).to_have_text(str(getattr(done, name)))
    assert requests == [path.as_uri()]


def test_the_page_of_a_run_shows_the_steps_that_the_server_shows(visitor, visit, tmp_path):
    visitor.press("Save or share")
    visitor.choose("Rounds in the page", 40)
    visitor.press("Close")
    alone = visit("file:" + str(shutil.copy(visitor.download("Web page"), tmp_path / "run.html"))).started()
    for press in "Step", "Step", "Next successful", "Back", "Next accepted", "Next accepted", 33, "Back", "Restart":
        before = visitor.value("caption").inner_text()
        for one in visitor, alone:
            if isinstance(press, str):
                one.press(press)
            else:
                one.choose("Go to trial", press)
        expect(visitor.value("caption")).not_to_have_text(before)
        expect(alone.value("caption")).to_have_text(visitor.value("caption").inner_text())
        shares = []
        for one in visitor, alone:
            pixels = one.canvas("points").reshape(-1, 4)
            colours = np.array(visitor.evaluate("(m, k) => m.palette(k, false)", 15))
            counts = (np.abs(pixels[pixels[:, 3] > 150, None, :3] - colours).max(axis=2) < 4).sum(axis=0)
            shares.append(counts / counts.sum())
        np.testing.assert_allclose(*shares, atol=0.01)
