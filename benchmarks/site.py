"""The static site, in headless Chromium on the same machine as its host."""

import shutil
import subprocess
import sys
import tempfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import Browser, sync_playwright

from randomswap.explorer.runs.notation import duration

from .page import FIRST_PICTURE
from .report import table

# Keeps the page's worker, and notes when it has first answered.
WATCH = """window.Worker = class extends Worker {
  constructor(...given) {
    super(...given);
    window.worker = this;
    this.addEventListener("message", ({ data }) => data.pong && (window.readyAt ??= performance.now() / 1000));
  }
}"""
BYTES_BY = """(seconds) => performance.getEntries()
  .filter((one) => one.responseEnd < 1000 * seconds).reduce((sum, one) => sum + one.encodedBodySize, 0)"""
# The session sends Play once the trial has been judged.
SWAP = """(centroid) => new Promise((done) => {
  const [began, request] = [performance.now(), { type: "SwapCentroid", centroid, place: [0.1 * centroid, 0.3] }];
  const judged = ({ replies }) => replies && new TextDecoder().decode(replies).includes("Play");
  worker.addEventListener("message", ({ data }) => judged(data) && done((performance.now() - began) / 1000));
  worker.postMessage({ request: JSON.stringify({ id: 1000 + centroid, view: "explore", request }) });
})"""
TRIALS = """import time
from randomswap import core, datasets
points = datasets.load("blobs").points
began = time.perf_counter()
core.random_swap(points, 15, seed=1, swaps=1000).finish()
print(1000 / (time.perf_counter() - began))
"""


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        pass


def visit(browser: Browser, address: str) -> list[float]:
    """Load the site, swap by hand and run some code. Return the figures in the order that `measure` unpacks."""
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.add_init_script(WATCH)
    page.goto(address, wait_until="commit")
    first_picture = page.evaluate(FIRST_PICTURE)
    first_bytes = page.evaluate(BYTES_BY, first_picture)
    page.locator(".python[data-state=ready]").wait_for(state="attached", timeout=120_000)
    swaps = []
    for centroid in range(5):
        page.wait_for_timeout(1000)
        swaps.append(page.evaluate(SWAP, centroid))
    page.get_by_role("button", name="Write your own").click()
    page.wait_for_timeout(8000)  # the run is being recorded
    page.get_by_label("Your code").fill(TRIALS)
    page.get_by_role("button", name="Run", exact=True).click()
    page.get_by_label("Printed").wait_for()
    ready = page.evaluate("readyAt")
    trials = float(page.get_by_label("Printed").inner_text())
    page.close()
    return [first_picture, first_bytes, ready, max(swaps), trials]


def measure() -> str:
    """Build the site, and tabulate the medians of five visits."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        subprocess.run([sys.executable, "-c", "from randomswap.explorer.cli import main; main()", "site", "-o", folder])
        folder_bytes = sum(path.stat().st_size for path in Path(folder).iterdir())
        with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=folder)) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            visits = [visit(browser, f"http://localhost:{server.server_port}") for _ in range(5)]
            server.shutdown()
    first_picture, first_bytes, ready, swap, trials = np.median(visits, axis=0)
    rows = [
        ["First picture", f"{duration(first_picture)}, after {first_bytes / 1e6:.2f} MB"],
        ["Python is ready", duration(ready)],
        ["The whole folder", f"{folder_bytes / 1e6:.1f} MB"],
        ["A swap by hand, worst of 5", duration(swap)],
        ["Trials of Random Swap in a second", f"{trials:.0f}"],
    ]
    return table("Measure | Result", rows)
