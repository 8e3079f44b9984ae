"""The static site. Python takes some seconds to start in each page, so each test is a whole journey."""

import base64
import re
import shutil
import zlib
from http.server import SimpleHTTPRequestHandler
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from driving import View, five_clusters, hosting
from messaging import Client
from PIL import Image
from playwright.sync_api import expect

from randomswap import core, datasets, explorer
from randomswap.explorer.messages import requests as ask

BLOBS = datasets.load("blobs")
LONG = 180_000
AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"


def ready(visitor):
    expect(visitor.root.locator(".python")).to_have_attribute("data-state", "ready", timeout=LONG)
    return visitor


def run(visitor, code, button="Run"):
    visitor.field("Your code").click()
    visitor.keys("Control+a")
    visitor.page.keyboard.insert_text(code)
    visitor.press(button)


def said(visitor, text):
    expect(visitor.page.locator(".desk .said")).to_contain_text(text, timeout=LONG)


def test_the_opening_plays_without_python_which_then_goes_on_from_there(visit, site):
    visitor = visit(site + "LICENCES.txt")
    held = []
    visitor.faults.clear()  # it has no icon
    visitor.page.route("**/libraries.zip*", lambda route: held.append(route))
    visitor.page.goto(site)
    visitor.started().press("Play")
    visitor.says("Trial 1. Successful")
    visitor.choose("Go to trial", 90)
    visitor.says("Trial 90.")
    visitor.choose("Go to trial", 130)
    visitor.shows("Loading Python")
    held[0].continue_()
    ready(visitor).says("Trial 130.")
    step = core.random_swap(BLOBS.points, 15, seed=1, swaps=130).finish()
    expect(visitor.value("mse")).to_have_text(f"{step.nmse:,.1f}")
    expect(visitor.value("accepted")).to_have_text(str(step.accepted))


def test_a_students_visit_asks_the_host_for_nothing_once_it_has_loaded(visit, site_folder, tmp_path):
    with hosting(site_folder) as (origin, _):
        visitor = visit(f"{origin}/course/explorer/", permissions=["clipboard-write"])
        ready(visitor).page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    visitor.page.reload()  # the host is gone
    ready(visitor).started()

    start, swap = (step for step, _ in zip(core.random_swap(BLOBS.points, 15, seed=1), range(2)))
    moved = (start.centroids != swap.centroids).any(axis=1).argmax()
    visitor.drag(*(visitor.spot(BLOBS.points, step.centroids[moved]) for step in (start, swap)))
    visitor.says("Trial 1, yours. Successful")
    visitor.press("Save or share", "Copy link")
    expect(visitor.field("Link")).to_be_visible()
    client = Client()
    client.send(ask.OpenLink(visitor.field("Link").input_value().partition("#run=")[2]))
    visitor.press("Close")
    assert client.notice is None
    assert pd.read_csv(visitor.download("Labels")).cluster.tolist() == client.step.labels.tolist()
    assert (
        Image.open(visitor.download("GIF")).n_frames > 8
        and b"Random Swap on Blobs" in visitor.download("Web page").read_bytes()
    )

    visitor.choose("Data", "towns")
    visitor.says("With 5 centroids")
    visitor.choose("Algorithm", "Bisecting kmeans")
    visitor.says("“start” places 1 centroid")
    visitor.choose("Algorithm", "k-means")
    visitor.choose("Data", "logo")
    visitor.shows("Palette of 16 colours")
    pixels = np.random.default_rng(2).integers(0, 2, (9, 9, 3), np.uint8) * 255
    Image.fromarray(pixels).save(tmp_path / "a.png")
    visitor.open(tmp_path / "a.png")
    visitor.shows("Palette of 8 colours")
    assert np.array_equal(Image.open(visitor.download("Quantised image")), pixels)
    (tmp_path / "big.csv").write_text("a,b\n" + "1,2\n" * 301_000)
    visitor.open(tmp_path / "big.csv")
    visitor.shows("run the command: randomswap")
    np.savetxt(tmp_path / "mine.csv", five_clusters(3), delimiter=",")
    visitor.open(tmp_path / "mine.csv")
    visitor.press("Use these data")
    expect(visitor.value("caption")).to_contain_text("With 5 centroids", timeout=LONG)
    visitor.press("Results")
    expect(visitor.button("Report")).to_be_visible(timeout=LONG)
    visitor.press("Compare", "Finish")
    visitor.says("Done.")
    visitor.press("Time and variation")
    expect(visitor.page.get_by_text("Done: 30 runs")).to_be_visible(timeout=LONG)
    visitor.press("Theory")
    visitor.shows("theory asks for")
    visitor.press("Learn", "Next")
    visitor.shows("Card 2 of")
    visitor.press("Explore", "Draw")
    box = visitor.page.locator("dialog canvas:visible").bounding_box()
    visitor.drag((box["x"] + 50, box["y"] + 50), (box["x"] + 250, box["y"] + 200))
    visitor.page.locator("dialog button.primary:visible").click()
    visitor.says("With 3 centroids")


def test_own_code_runs_is_blamed_is_stopped_and_travels_in_a_link(visit, site, tmp_path):
    visitor = visit(site, permissions=["clipboard-write"]).started()
    visitor.press("Write your own", "Run")  # before Python is there
    said(visitor, "my_rule is on the stage")
    visitor.says("Trial")
    if AXE.exists():
        visitor.page.evaluate(AXE.read_text("utf-8"))
        found = visitor.page.evaluate("axe.run('.desk, header', { resultTypes: ['violations'] })")["violations"]
        assert [rule["id"] for rule in found if rule["impact"] in ("serious", "critical")] == []
    run(
        visitor, "def mine(step, rng):\n    print('at', step.trials)\n    return 0, step.points[9 // (3 - step.trials)]"
    )
    said(visitor, "Line 3: ZeroDivisionError")
    expect(visitor.page.locator(".cm-line.wrong")).to_contain_text("return 0")
    expect(visitor.field("Printed")).to_contain_text("at 3")
    run(visitor, "import scipy")
    said(visitor, "has only NumPy")
    run(visitor, "input()")
    said(visitor, "Use an option in place of input()")
    visitor.open_five_clusters(tmp_path / "mine.csv")
    endless = "def mine(step, rng):\n    while True: print(1)"
    run(visitor, endless)
    visitor.shows("Python has not answered")
    visitor.press("Stop the code")
    said(visitor, "Python starts anew")
    assert ready(visitor).field("Your code").inner_text().split() == endless.split()
    expect(visitor.field("Algorithm")).to_have_value("Random Swap", timeout=LONG)
    expect(visitor.page.locator(".notice:visible")).to_have_count(0)
    visitor.says("With 5 centroids")
    run(visitor, endless, "Race it")
    visitor.shows("Python has not answered")
    visitor.press("Stop the code")
    expect(visitor.button("Explore")).to_have_attribute("aria-current", "true")
    ready(visitor).choose("Go to trial", 900)  # which only the new Python can show
    visitor.says("Trial 900.")
    expect(visitor.field("Data")).to_have_value("mine.csv")
    visitor.choose("Data", "Blobs")
    visitor.says("With 15 centroids")
    run(visitor, "print('it ran')\ndef mine(step, rng):\n    return 4, rng.choice(step.points)", "Race it")
    expect(visitor.page.get_by_role("region", name="Mine")).to_contain_text("Trial", timeout=LONG)
    visitor.press("Run")
    said(visitor, "mine is on the stage")
    visitor.says("Trial")
    visitor.choose("Go to trial", 7)
    visitor.says("Trial 7.")
    visitor.press("Save or share", "Copy link")
    expect(visitor.field("Link")).to_be_visible()

    other = visit(site + "LICENCES.txt")
    other.faults.clear()
    other.page.evaluate("localStorage.randomswapDraft = '# my draft'")
    other.page.goto(visitor.field("Link").input_value())
    said(ready(other).started(), "This code came in a link")
    expect(other.field("Your code")).to_contain_text("it ran")
    expect(other.page.locator(".desk pre")).to_be_hidden()
    other.press("Run")
    other.says(visitor.value("caption").inner_text())
    other.choose("Start from", "Your draft")
    expect(other.field("Your code")).to_have_text("# my draft")


REACHING = """
import js
def ask():
    (request := js.XMLHttpRequest.new()).open("GET", "{origin}/", False)
    request.send()
fetch = js.WorkerGlobalScope.prototype.fetch
socket, events = lambda: js.WebSocket.new("ws{rest}/"), lambda: js.EventSource.new("{origin}/")
for way in ask, socket, events, lambda: fetch.call(js.self, "{origin}/"):
    try: way()
    except Exception: pass
print("its origin is", js.origin)
"""


@pytest.mark.parametrize("guarded", [True, False])
def test_own_code_reaches_another_host_only_without_the_policy(visit, site, tmp_path, guarded):
    with hosting(tmp_path) as (origin, asked):
        visitor = visit(site, bypass_csp=not guarded)
        visitor.press("Write your own")
        run(ready(visitor), REACHING.format(origin=origin, rest=origin.removeprefix("http")))
        expect(visitor.field("Printed")).to_contain_text("its origin is null")
        visitor.page.wait_for_timeout(1000)
        assert (asked == []) == guarded
    visitor.faults.clear()


@pytest.mark.parametrize(("ending", "text"), [("?embed#learn-4", "The jump"), ("?embed&view=race", "MSE by round")])
def test_a_lesson_or_a_view_is_embedded(visit, site, site_folder, ending, text):
    page = f'<link rel="icon" href="data:,"><iframe src="explorer/{ending}" width="1300" height="720"></iframe>'
    (site_folder / "course" / "index.html").write_text(page)
    frame = ready(View(visit(site.removesuffix("explorer/")).page.frame_locator("iframe")))
    frame.shows(text)
    expect(frame.button("Explore")).to_be_hidden()
    frame.press("Play")
    frame.says("Trial" if "learn" in ending else "Iteration")


def test_a_table_gets_the_answer_that_the_library_gives(visit, site, tmp_path):
    table = pd.read_csv(Path(__file__).parents[1] / "explorer" / "stored" / "18ac660" / "shop.csv")
    table["joined"] = (pd.Timestamp("2020") + pd.to_timedelta(table.visits * 40, "D")).dt.strftime("%d/%m/%Y")
    path = tmp_path / "shop.csv"
    table.to_csv(path, index=False)
    expected = explorer.cluster(path, features=["spend", "visits", "age", "items", "joined"])
    visitor = ready(visit(site).started())
    visitor.open(path)
    visitor.choose("Role of joined", "Feature")
    visitor.shows("“joined” counts as a date.")
    visitor.press("Use these data", "Results")
    expect(visitor.value("preparation")).to_contain_text("line 32 (“items” is 1200)", timeout=LONG)
    with visitor.page.expect_download() as download:
        visitor.press("Labels")
    assert pd.read_csv(download.value.path()).cluster.tolist() == expected.labels.tolist()


def test_the_editor_loses_no_draft_no_link_and_no_printed_line(visit, site):
    visitor = ready(visit(site))
    visitor.press("Write your own")
    editor = visitor.field("Your code")
    run(visitor, "def bisecting_kmeans(step, rng):\n    return 0, step.centroids[1]\n")
    said(visitor, "my_bisecting_kmeans is on the stage")  # and the site's own plugin keeps its name
    expect(visitor.field("Algorithm").get_by_role("option", name="Bisecting kmeans", exact=True)).to_have_count(1)

    visitor.choose("Start from", "Mini-batch k-means")
    run(visitor, "for i in range(50):\n    print('line', i)\nwhile True:\n    pass\n")
    expect(visitor.field("Printed")).to_contain_text("line 49")
    visitor.page.reload()
    expect(editor).to_contain_text("while True")
    visitor.choose("Start from", "Your draft")
    expect(editor).to_contain_text("def bisecting")

    code = base64.urlsafe_b64encode(zlib.compress(b"# from a friend")).decode().rstrip("=")
    visitor.page.goto(f"{site}#code={code}")
    expect(editor).to_have_text("# from a friend")
    visitor.page.reload()
    said(visitor, "This code came in a link")
    editor.press("x")
    visitor.choose("Start from", "Your version 1: Mini-batch k-means")
    expect(editor).to_contain_text("while True")
    visitor.choose("Start from", "Your draft")
    expect(editor).to_contain_text("def bisecting")


class FussyHost(SimpleHTTPRequestHandler):
    """Lets browsers keep every file for an hour, says that each may vary, and redirects index.html to its folder."""

    def end_headers(self):
        self.send_header("Cache-Control", "max-age=3600")
        self.send_header("Vary", "Accept-Encoding" if self.path.endswith("/") else "*")
        super().end_headers()

    def do_GET(self):
        if not self.path.endswith("index.html"):
            del self.headers["If-Modified-Since"]  # which is too coarse for a test
            return super().do_GET()
        self.send_response(308)
        self.send_header("Location", self.path.removesuffix("index.html"))
        self.end_headers()


def test_on_any_host_a_site_is_fresh_works_offline_and_keeps_its_drafts_apart(browser, site_folder, tmp_path):
    for name in "a", "b":
        shutil.copytree(site_folder / "course" / "explorer", tmp_path / name)

    def rebuild(name, version):
        for file in tmp_path / name / "index.html", tmp_path / name / "offline.js":
            file.write_text(re.sub(r"\?[0-9a-f]{10}", f"?{version}", file.read_text()))

    def come_back(name):
        page.goto("about:blank")
        page.goto(f"{origin}/{name}/")

    page = browser.new_page()  # with no routes of the test's, which would switch the browser's cache off
    visitor = View(page)
    script = page.locator("script[type=module]")
    with hosting(tmp_path, FussyHost) as (origin, _):
        come_back("b")
        visitor.press("Write your own")
        visitor.field("Your code").fill("# of b")
        rebuild("b", "0" * 10)
        come_back("b")
        expect(script).to_have_attribute("src", "site.js?0000000000")
        expect(visitor.field("Your code")).to_have_text("# of b")

        come_back("a")
        visitor.press("Write your own")
        expect(visitor.field("Your code")).to_contain_text("def ")
        ready(visitor)
        page.wait_for_function("() => navigator.serviceWorker.controller")
        rebuild("a", "1" * 10)
        come_back("a")
        expect(script).to_have_attribute("src", "site.js?1111111111")
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    come_back("a")
    ready(visitor).started()
    page.context.close()
