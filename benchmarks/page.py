"""The page, in headless Chromium on the same machine as its server."""

import shutil

import numpy as np
from playwright.sync_api import Page, sync_playwright

from randomswap.explorer.notation import duration

from .client import server
from .report import table, verdict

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


def first_picture(page: Page, address: str) -> float:
    page.goto(address, wait_until="commit")
    wait = """async () => {
      const shown = () => window.Bokeh?.index.find_one_by_id(
        [...(Bokeh.documents[0]?.all_models ?? [])].find((model) => model.name === "Explore")?.id,
      )?.container?.querySelector("[data-value=caption]")?.textContent.startsWith("Start");
      while (!shown()) await new Promise(requestAnimationFrame);
      await new Promise(requestAnimationFrame);
      return performance.now() / 1000;
    }"""
    return page.evaluate(wait)


def playing(page: Page, title: str, size: str) -> list[list[str]]:
    page.get_by_label("Data", exact=True).select_option(label=title)
    page.get_by_text(f"{size} points").wait_for()
    page.get_by_label("Speed").fill("5")
    root, rates, pauses = page.locator(".root.explore"), [], []
    for _ in range(3):
        page.get_by_role("button", name="Play").click()
        rates.append(page.locator("canvas.marks").evaluate(COUNT_PAINTS))
        pauses.append(root.evaluate(ANSWER, 0))
    seek = max(root.evaluate(ANSWER, trial) for trial in (4990, 7, 2500, 333, 4000))
    return [
        [f"Painted frames a second, {size} points, lowest of 3", f"{min(rates):.0f}", verdict("50", min(rates) >= 50)],
        [f"Pause, {size} points, worst of 3", duration(max(pauses)), verdict("0.3 s", max(pauses) <= 0.3)],
        [f"Seek, {size} points, worst of 5", duration(seek), verdict("0.3 s", seek <= 0.3)],
    ]


def measure() -> str:
    with server() as (address, _), sync_playwright() as playwright:
        browser, opening = playwright.chromium.launch(executable_path=shutil.which("chromium")), []
        for _ in range(5):
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            opening.append(first_picture(page, address))
            if len(opening) < 5:
                page.close()
        result = f"{duration(float(np.median(opening)))}; worst {duration(max(opening))}"
        rows = [["First picture, empty browser cache, median of 5", result, verdict("2 s", max(opening) <= 2)]]
        [page] = browser.contexts[-1].pages
        rows += playing(page, "Blobs", "5,000") + playing(page, "A million points", "1,000,000")
    return table("Measure | Result | Target", rows)
