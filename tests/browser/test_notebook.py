import shutil
import sys
from pathlib import Path

from driving import View, serving
from playwright.sync_api import expect


def test_the_example_notebook_in_jupyterlab(visit, tmp_path):
    shutil.copy(Path(__file__).parents[2] / "examples" / "explorer.ipynb", tmp_path)
    lab = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--IdentityProvider.token=test"]
    quiet = ["--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    quiet += ["--LabApp.extension_manager=readonly", "--LabApp.expose_app_in_browser=True"]
    folders = {f"JUPYTER_{name}_DIR": str(tmp_path / ".jupyter") for name in ("CONFIG", "DATA", "RUNTIME")}
    with (
        serving(*lab, *quiet, "--port", cwd=tmp_path, **folders) as origin,
        visit(f"{origin}/lab/tree/explorer.ipynb?token=test", size=(1366, 2400)).page as page,
    ):
        expect(page.get_by_text("| Idle")).to_be_visible(timeout=60_000)
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        first, second = (View(page.locator(".root.explore").nth(i)).started() for i in (0, 1))
        second.shows("PCA view of 32 dimensions")

        first.press("Play")
        first.says("Trial")
        cells = page.locator(".jp-Cell").count()
        page.keyboard.press("a")  # to JupyterLab this would mean a new cell
        page.keyboard.press("End")
        first.says("of 5,000 swaps were kept")
        second.says("Start.")
        assert page.locator(".jp-Cell").count() == cells
        assert first.chart("ci")["kept"]["y"][-1] == 0
        assert second.chart("ci")["kept"]["y"][-1] == int(second.value("ci").inner_text()) > 0

        page.locator(".jp-Cell").nth(5).get_by_role("textbox").press("Control+Enter")
        accepted = first.value("accepted").inner_text()
        expect(page.locator(".jp-Cell").nth(5)).to_contain_text(f"ci=0, trials=5000, accepted={accepted},")

        page.evaluate("jupyterapp.commands.execute('apputils:change-theme', {theme: 'JupyterLab Dark'})")
        expect(first.root).to_have_attribute("data-theme", "dark")
        expect(page.get_by_text("Traceback")).to_have_count(0)

        page.locator(".jp-Cell").last.click(position={"x": 5, "y": 5})
        page.evaluate("jupyterapp.commands.execute('notebook:insert-cell-below')")
        for code, text in (
            ("from randomswap.explorer import Race; race = Race(swaps=40); race", "Start."),
            ("race.seek(7);", "Trial 7."),
            ("race.play();", "of 40 swaps"),
        ):
            page.locator(".jp-Cell.jp-mod-active").get_by_role("textbox").fill(code)
            page.evaluate("jupyterapp.commands.execute('notebook:run-cell-and-insert-below')")
            expect(page.locator(".lane [data-value=caption]").last).to_contain_text(text, timeout=90_000)
