import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from driving import COMMAND, Visitor, five_clusters, hosting, serving
from PIL import Image
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("chromium-browser") or playwright.chromium.executable_path
        if not os.path.exists(path):
            pytest.skip("no browser: put chromium on PATH, or run `uv run playwright install chromium`")
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="session")
def address(browser):
    """The page, served as the README says."""
    app = Path(__file__).parents[2] / "explorer" / "app.py"
    with serving(sys.executable, "-m", "panel", "serve", app, "--address", "localhost", "--warm", "--port") as origin:
        yield f"{origin}/app"


@pytest.fixture
def visit(browser):
    """Opens pages, and fails the test if one of them logs an error or asks anything of another host."""
    visitors = []

    def open_page(url, **options):
        visitors.append(Visitor(browser, url, **options))
        return visitors[-1]

    yield open_page
    for visitor in visitors:
        visitor.page.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []


@pytest.fixture
def visitor(visit, address):
    return visit(address).started()


@pytest.fixture(scope="session")
def site_folder(site_runtime, tmp_path_factory):
    """A host's root, with a site under a path of its own."""
    root = tmp_path_factory.mktemp("host")
    towns = root / "towns.csv"
    np.savetxt(towns, five_clusters(2), delimiter=",")
    logo = root / "logo.tif"
    Image.fromarray(np.random.default_rng(1).integers(0, 256, (20, 30, 3), np.uint8)).save(logo)
    plugin = Path(__file__).parents[2] / "examples" / "bisecting.py"
    flags = "-o", root / "course" / "explorer", "--plugin", plugin, "--data", "blobs", towns, logo
    subprocess.run([*COMMAND, "site", *flags], check=True)
    return root


@pytest.fixture(scope="session")
def site(site_folder):
    with hosting(site_folder) as (origin, _):
        yield f"{origin}/course/explorer/"
