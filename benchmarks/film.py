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
FINAL_PAUSE = 2.5  # seconds


def _record() -> list[dict[str, Any]]:
    """Play k-means until it is stuck, go on with Random Swap, and return the browser's screencast frames."""
    frames: list[dict[str, Any]] = []
    with server() as running, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(running.address)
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
        onward = page.get_by_role("button", name="Continue with Random Swap")
        onward.wait_for()
        page.wait_for_timeout(1800)
        page.get_by_label("Speed").fill("2")
        onward.click()
        expect(page.locator("[data-value=ci]")).to_have_text("0", timeout=120_000)
        page.keyboard.press("Space")
        page.wait_for_timeout(1000)
    return frames


def _decode(frame: dict[str, Any]) -> Image.Image:
    png = base64.b64decode(frame["data"])
    return Image.open(io.BytesIO(png)).convert("RGB")


def film() -> str:
    """Write the animation into docs/images, and say how long and how large it is."""
    frames = _record()
    # The browser sends a frame only when something changes, so each tick takes the latest one before it.
    timestamps = np.array([frame["metadata"]["timestamp"] for frame in frames])
    ticks = np.arange(timestamps[0], timestamps[-1] + FINAL_PAUSE, 1 / RATE)
    shown = np.searchsorted(timestamps, ticks, "right") - 1
    first, *rest = (_decode(frames[i]) for i in shown)
    path = DOCS / "images" / "explore.webp"
    first.save(path, save_all=True, append_images=rest, duration=1000 // RATE, quality=85, minimize_size=True)
    return f"{path.name}: {len(shown) / RATE:.0f} s, {path.stat().st_size / 1e6:.1f} MB"
