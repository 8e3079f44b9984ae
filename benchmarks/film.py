"""The README's animation: the page as it plays, filmed by the browser."""

import base64
import io
import shutil
from typing import Any

import numpy as np
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from .report import DOCS
from .servers import server

RATE = 10  # pictures a second


def film() -> str:
    frames: list[dict[str, Any]] = []
    with server() as (address, _), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(address)
        page.get_by_label("No lesson, thanks").click()
        page.get_by_label("Algorithm", exact=True).select_option(label="k-means")
        page.get_by_text("until no point changes").wait_for(timeout=120_000)
        page.get_by_label("Speed").fill("3")
        tools = page.context.new_cdp_session(page)

        def keep(frame: dict[str, Any]) -> None:
            frames.append(frame)
            tools.send("Page.screencastFrameAck", {"sessionId": frame["sessionId"]})

        tools.on("Page.screencastFrame", keep)
        page.wait_for_timeout(500)
        tools.send("Page.startScreencast", {"format": "png"})
        page.wait_for_timeout(800)
        page.get_by_role("button", name="Play").click()
        (onward := page.get_by_role("button", name="Continue with Random Swap")).wait_for()
        page.wait_for_timeout(1800)
        page.get_by_label("Speed").fill("2")
        onward.click()
        expect(page.locator("[data-value=ci]")).to_have_text("0", timeout=120_000)
        page.keyboard.press("Space")
        page.wait_for_timeout(1000)
    times = np.array([frame["metadata"]["timestamp"] for frame in frames])
    shown = np.searchsorted(times, np.arange(times[0], times[-1] + 2.5, 1 / RATE), "right") - 1
    first, *rest = (Image.open(io.BytesIO(base64.b64decode(frames[i]["data"]))).convert("RGB") for i in shown)
    path = DOCS / "images" / "explore.webp"
    first.save(path, save_all=True, append_images=rest, duration=1000 // RATE, quality=85, minimize_size=True)
    return f"{path.name}: {len(shown) / RATE:.0f} s, {path.stat().st_size / 1e6:.1f} MB"
