"""A plugin and a lecturer's own course, on a server."""

from driving import COMMAND, serving
from PIL import Image
from playwright.sync_api import expect

CODE = """from randomswap import core

@core.algorithm
def mine(points, k, rng, *, shift: float = 1.0):
    "<b>Slides.</b>"
    yield "start", points[:k]
    yield "slide", points[:k] + shift
"""
LESSON = r"""## One
```
algorithm: mine
```
Here $\frac{k}{n}$ and $\href{javascript:alert(1)}{x}$ <img src=x> ![A dot](dot.png)

| Fact | Value |
| --- | --- |
| k | {k} |
"""


def test_a_student_edits_a_plugin_and_reloads(visit, tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(CODE)
    (tmp_path / "one.md").write_text(LESSON)
    Image.new("RGB", (7, 7)).save(tmp_path / "dot.png")
    with serving(*COMMAND, "--plugin", path, "--lessons", tmp_path, "--port") as origin:
        visitor = visit(origin).started()
        visitor.shows("<b>Slides.</b>")
        visitor.choose("Shift", 40)
        visitor.press("Step")
        visitor.says("“slide” moves 15 centroids")
        expect(visitor.page.locator(".code [aria-current=step]")).to_contain_text('yield "slide"')

        for wrong, message in ("rng,", "line 4: SyntaxError"), ("points[:k]\n", "line 6: NameError"):
            path.write_text(CODE.replace(wrong, "oops +" if "Syntax" in message else "oops\n"))
            visitor.page.reload()
            visitor.shows(f"mine.py, {message}")
        path.write_text(CODE + '    yield "fail", points[:k].T\n')
        visitor.page.reload()
        visitor.shows("mine.py, line 8: it yields centroids of shape (2, 15)")
        expect(visitor.page.locator(".code .wrong")).to_contain_text('yield "fail"')
        expect(visitor.field("Shift")).to_have_value("40")
        visitor.says("“slide”")
        visitor.press("Back")
        visitor.says("Start.")

        visitor.press("Learn")
        expect(visitor.page.locator(".lesson mfrac")).to_have_text("kn")
        expect(visitor.page.locator(".lesson td")).to_have_text(["k", "15"])
        expect(visitor.page.locator(".lesson img")).to_have_js_property("naturalWidth", 7)
        expect(visitor.page.locator(".lesson [href]")).to_have_count(0)
        visitor.page.context.close()
