"""The page, in headless Chromium on the same machine as its server."""

import shutil

import numpy as np
from playwright.sync_api import Browser, sync_playwright

from randomswap.explorer.runs.notation import duration

from .report import table
from .servers import server

# Counts the animation frames in which the stage's top canvas was really drawn.
COUNT_PAINTS = """async (canvas) => {
  const context = canvas.getContext("2d"), clear = context.clearRect;
  let paints = 0;
  context.clearRect = (...box) => (paints++, clear.apply(context, box));
  await new Promise((done) => setTimeout(done, 5000));
  delete context.clearRect;
  return paints / 5;
}"""
# Acts, and gives the seconds until the answer is painted.
ANSWER = """async (root, trial) => {
  const began = performance.now(), [play, box] = [".play", ".goto input"].map((name) => root.querySelector(name));
  if (trial) (box.value = trial), box.dispatchEvent(new Event("change"));
  else play.click();
  const caption = root.querySelector("[data-value=caption]");
  const [element, text] = trial ? [caption, `Trial ${trial.toLocaleString("en-US")}.`] : [play, "Play"];
  do await new Promise(requestAnimationFrame); while (!element.textContent.startsWith(text));
  await new Promise(requestAnimationFrame);
  return (performance.now() - began) / 1000;
}"""
# Gives the seconds from the request for the page until its first step is painted.
FIRST_PICTURE = """async () => {
  const inner = (element) => (element.shadowRoot ? within(element.shadowRoot) : []);
  const within = (root) => [root, ...[...root.querySelectorAll("*")].flatMap(inner)];
  const shown = (root) => root.querySelector("[data-value=caption]")?.textContent.startsWith("Start");
  while (!within(document).some(shown)) await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
  return performance.now() / 1000;
}"""
SETS = {"Blobs": "5,000", "A million points": "1,000,000"}


def visit(browser: Browser, address: str) -> dict[str, float]:
    """Load the page, and play, pause and seek on each set. Return each figure by its name."""
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.goto(address, wait_until="commit")
    figures = {"First picture, empty browser cache": page.evaluate(FIRST_PICTURE)}
    root = page.locator(".root.explore")
    for title, size in SETS.items():
        page.get_by_label("Data", exact=True).select_option(label=title)
        page.get_by_text(f"{size} points").wait_for(timeout=120_000)
        page.get_by_label("Speed").fill("5")
        page.get_by_role("button", name="Play").click()
        figures[f"Painted frames a second, {size} points"] = page.locator("canvas.marks").evaluate(COUNT_PAINTS)
        figures[f"Pause, {size} points"] = root.evaluate(ANSWER, 0)
        page.wait_for_timeout(5000)  # the run is being recorded
        seeks = [root.evaluate(ANSWER, trial) for trial in (4990, 7, 2500, 333, 4000)]
        figures[f"Seek, {size} points, worst of 5"] = max(seeks)
    page.get_by_label("Data", exact=True).select_option(label="Overlap 3")
    page.get_by_label("Algorithm", exact=True).select_option(label="Random Swap EM")
    page.get_by_text("With 15 components").wait_for(timeout=120_000)
    page.get_by_label("Speed").fill("4")
    page.get_by_role("button", name="Play").click()
    figures["Painted frames a second, EM on 5,000 points"] = page.locator("canvas.marks").evaluate(COUNT_PAINTS)
    page.close()
    return figures


def measure() -> str:
    """Tabulate the medians of five visits."""
    with server() as running, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        visit(browser, running.address)  # which has the kernels compiled
        visits = [visit(browser, running.address) for _ in range(5)]
    rows = []
    for name in visits[0]:
        median = float(np.median([figures[name] for figures in visits]))
        rows.append([name, f"{median:.0f}" if "frames" in name else duration(median)])
    return table("Measure | Result", rows)
