"""The main journeys in Firefox and WebKit. Playwright drives only its own builds of them, so this uses Selenium."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from driving import COMMAND, on_screen, serving
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

from randomswap import core, datasets
from randomswap.explorer.cli import main

BLOBS = datasets.load("blobs")
FIND = """
const [selector, text] = arguments;
const inner = (element) => (element.shadowRoot ? within(element.shadowRoot) : []);
const within = (root) => [...root.querySelectorAll(selector), ...[...root.querySelectorAll("*")].flatMap(inner)];
const says = (one) => (one.matches("button") ? one.textContent === text : one.textContent.includes(text));
return within(document).find((one) => one.checkVisibility() && says(one));
"""
PASTE = """
const event = new Event("paste", { bubbles: true, composed: true });
event.clipboardData = { getData: () => arguments[1], files: [] };
arguments[0].dispatchEvent(event);
"""


def needed(program, package):
    return shutil.which(program) or pytest.skip(f"{program} is not on PATH: install {package}")


def firefox(_):
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or needed("firefox", "firefox-esr")
    options.add_argument("--headless")
    options.proxy = webdriver.Proxy({"httpProxy": "127.0.0.1:9", "sslProxy": "127.0.0.1:9"})  # no call home
    return webdriver.Firefox(options, webdriver.FirefoxService(needed("geckodriver", "geckodriver")))


def webkit(stack):
    driver = needed("WebKitWebDriver", "webkit2gtk-driver")
    command = [needed("Xvfb", "xvfb"), "-displayfd", "1"]
    screen = stack.enter_context(subprocess.Popen([*command, "-screen", "0", "1600x1000x24"], stdout=subprocess.PIPE))
    stack.callback(screen.terminate)
    service = webdriver.WebKitGTKService(driver, env=os.environ | {"DISPLAY": f":{int(screen.stdout.readline())}"})
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


class Visitor:
    def __init__(self, driver):
        self.driver = driver

    def go(self, url):
        self.driver.get(url)
        self.driver.execute_script("window.faults = []; addEventListener('error', (e) => faults.push(e.message))")
        self.says("Start.")

    def find(self, selector, text=""):
        wait = WebDriverWait(self.driver, 90, 0.05)
        return wait.until(lambda driver: driver.execute_script(FIND, selector, text), f"no {selector} with {text!r}")

    def press(self, *names):
        for name in names:
            self.driver.execute_script("arguments[0].click()", self.find("button:not([aria-disabled=true])", name))

    def says(self, text):
        self.find("[data-value=caption]", text)

    def is_painted(self, name):
        inked = (
            "const c = arguments[0]; return c.getContext('2d').getImageData(0, 0, c.width, c.height).data.some(Boolean)"
        )
        return WebDriverWait(self.driver, 20).until(lambda d: d.execute_script(inked, self.find(f"canvas.{name}")))


@pytest.fixture(scope="module", params=[firefox, webkit])
def driver(request):
    with ExitStack() as stack:
        driver = stack.enter_context(request.param(stack))
        driver.set_window_size(1400, 900)
        yield driver


@pytest.fixture
def other(driver):
    yield Visitor(driver)
    assert [fault for fault in driver.execute_script("return faults") if "ResizeObserver" not in fault] == []


def test_the_main_journeys_and_a_restart(other):
    start, swap = (step for step, _ in zip(core.random_swap(BLOBS.points, 15, seed=1), range(2)))
    moved = (start.centroids != swap.centroids).any(axis=1).argmax()
    with serving(*COMMAND, "--port") as origin:
        other.go(origin)
        assert all(other.is_painted(name) for name in ("cells", "points", "guides", "marks"))
        box = other.driver.execute_script("return arguments[0].getBoundingClientRect()", other.find("canvas.marks"))
        places = [step.centroids[moved] for step in (start, swap)]
        here, there = on_screen(BLOBS.points, (box["width"], box["height"]), places) + (box["x"], box["y"])
        drag = webdriver.ActionChains(other.driver)
        drag.w3c_actions.pointer_action.move_to_location(*here.astype(int).tolist())
        drag.click_and_hold().move_by_offset(*(there - here).astype(int).tolist()).release().perform()
        other.says("Trial 1, yours. Successful")
        other.press("Play")
        other.find("[data-value=ci]", "0")
        other.find(".plot > *")
        other.press("Compare", "Finish")
        other.says("of 5,000 swaps were kept")
        other.press("Theory")
        other.find("[data-value=finding]", "theory asks for")
        other.press("Learn", "Next")
        other.find(".lesson", "Card 2 of")
        other.press("Explore")
        other.driver.execute_script(PASTE, other.find(".root.explore"), "x\ty\n1\t5\n2\t7\n30\t1\n9\t9\n")
        other.press("Use these data")
        other.says("With 4 centroids")
    other.find(".lost")
    with serving(*COMMAND, "--port", port=int(origin.rpartition(":")[2])):
        WebDriverWait(other.driver, 120).until_not(lambda driver: driver.execute_script(FIND, ".lost", ""))
        other.press("Finish")
        other.says("Done.")
        other.find(".worksheet", "30, 1")


def test_an_exported_page_plays(other, tmp_path, monkeypatch):
    monkeypatch.setattr(
        sys, "argv", ["randomswap", "export", "blobs", "--swaps", "30", "-o", str(tmp_path / "run.html")]
    )
    main()
    other.go(Path(tmp_path / "run.html").as_uri())
    other.press("Play")
    other.says("Trial 1. Successful")
    assert other.is_painted("points")


def test_the_static_site(other, site):
    other.go(site)
    other.press("Play")
    other.says("Trial 1. Successful")
    other.press("Write your own")
    other.find(".cm-content", "my_rule")
    other.press("Race")
    other.find(".lane", "My rule")
    other.press("Stop", "Write your own", "Learn", "Next")
    other.find(".lesson", "Card 2 of")
    other.press("Explore")
    other.driver.execute_script(PASTE, other.find(".root.explore"), "x\ty\n1\t5\n2\t7\n30\t1\n9\t9\n")
    other.press("Use these data")
    other.says("With 4 centroids")
    other.press("Finish")
    other.says("Done.")
