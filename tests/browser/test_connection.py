"""The page with a server that is slow, frozen, cut off or restarted."""

import asyncio
import re
import shutil
import threading
from contextlib import contextmanager, suppress

import pytest
from driving import COMMAND, serving
from playwright.sync_api import expect

from randomswap.explorer.views.server import GRACE

LOST = "The connection to the server is lost"


class Link:
    """Passes a visitor's connections on to the server, until it is told to hold them up or to cut them."""

    def __init__(self, port):
        self.loop = asyncio.new_event_loop()
        self.flowing = asyncio.Event()
        self.writers = []
        self.flowing.set()

        async def pass_on(reader, writer):
            self.writers.append(writer)
            with suppress(OSError):
                while data := await reader.read(65536):
                    await self.flowing.wait()
                    writer.write(data)
            writer.close()

        async def connect(reader, writer):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
            await asyncio.gather(pass_on(reader, far_writer), pass_on(far_reader, writer))

        threading.Thread(target=self.loop.run_forever, daemon=True).start()
        self.server = asyncio.run_coroutine_threadsafe(
            asyncio.start_server(connect, "127.0.0.1", 0), self.loop
        ).result()
        self.origin = f"http://localhost:{self.server.sockets[0].getsockname()[1]}"

    @contextmanager
    def frozen(self):
        self.loop.call_soon_threadsafe(self.flowing.clear)
        yield
        self.loop.call_soon_threadsafe(self.flowing.set)

    def cut(self):
        for writer in self.writers.copy():
            self.loop.call_soon_threadsafe(writer.close)


@pytest.fixture(scope="module")
def link(browser):
    with serving(*COMMAND, "--port", BOKEH_ALLOW_WS_ORIGIN="*") as origin:  # for the link's own port
        link = Link(int(origin.rpartition(":")[2]))
        yield link
        link.loop.call_soon_threadsafe(link.server.close)


def forgive_the_outage(visitor):
    visitor.page.close()
    visitor.faults[:] = [fault for fault in visitor.faults if not re.search("net::ERR_|not connected", fault)]


def test_with_the_server_frozen_a_run_plays_on_and_the_buttons_answer(visit, link):
    visitor = visit(link.origin).started()
    visitor.field("Speed").fill("4")  # 10 trials a second
    visitor.press("Play")
    visitor.page.wait_for_function("box => box.value >= 30", arg=visitor.field("Go to trial").element_handle())
    with link.frozen():
        trial = int(visitor.value("trials").inner_text())
        visitor.page.wait_for_function(
            f"box => box.value > {trial + 20}", arg=visitor.field("Go to trial").element_handle()
        )
        visitor.press("Pause")
        expect(visitor.button("Play")).to_be_visible()
        trial = int(visitor.value("trials").inner_text())
        visitor.press("Back", "Back")
        visitor.says(f"Trial {trial - 2}.")
        visitor.press("Step")
        visitor.says(f"Trial {trial - 1}.")
    visitor.press("Restart", "Step")
    visitor.says("Trial 1. Centroid")


def test_at_rest_it_holds_single_phases_on_both_sides(visit, link):
    visitor = visit(link.origin).started()
    visitor.choose("Go to trial", 100)
    visitor.says("Trial 100. Rejected")
    visitor.page.wait_for_timeout(2000)  # for the frames around it
    with link.frozen():
        for button, line in ("Step", "move any"), ("Step", "hand its old"), ("Back", "move any"), ("Back", "keep the"):
            visitor.press(button)
            expect(visitor.page.locator("[aria-current=step]")).to_contain_text(line)
        visitor.press("Back")
        expect(visitor.page.locator("[aria-current=step]")).to_contain_text("assign points")


@pytest.mark.parametrize("saved", [False, True])
def test_after_a_dropped_connection_own_data_stay_at_their_step(visit, link, tmp_path, saved):
    visitor = visit(link.origin).started()
    visitor.open_five_clusters(tmp_path / "mine.txt")
    if saved:
        run = shutil.copy(visitor.download("Save run"), tmp_path / "mine.randomswap")
        visitor = visit(link.origin).started()
        visitor.open(run)
        visitor.says("With 5 centroids")
    for trial in 41, 700:  # a second loss takes another way than the first
        visitor.choose("Go to trial", trial)
        visitor.says(f"Trial {trial}.")
        caption = visitor.value("caption").inner_text()
        link.cut()
        expect(visitor.page.locator("iframe")).to_have_count(1)
        visitor.page.wait_for_timeout(300)
        expect(visitor.page.get_by_text(LOST)).to_be_hidden()
        expect(visitor.value("caption")).to_have_text(caption)
        visitor.choose("Go to trial", trial + 1000)
        visitor.says(f"Trial {trial + 1000:,}.")
        visitor.shows("99 points")
    forgive_the_outage(visitor)


@pytest.mark.parametrize("tab", ["Race", "Time and variation"])
def test_a_dropped_connection_puts_no_other_data_in_place_of_own(visit, link, tmp_path, tab):
    visitor = visit(link.origin).started()
    visitor.open_five_clusters(tmp_path / "mine.txt")
    visitor.press("Compare", tab)
    expect(visitor.field("Data")).to_have_value(re.compile("mine"))
    link.cut()
    expect(visitor.button("Explore")).to_have_attribute("aria-current", "true")
    visitor.choose("Go to trial", 3000)  # which only the new session can show
    visitor.says("Trial 3,000.")
    visitor.press("Compare")
    expect(visitor.field("Data")).to_have_value(re.compile("mine"))
    if tab == "Race":
        visitor.says("With 5 centroids")
        visitor.page.reload()
        visitor.shows("mine.txt")  # in the question for the file
    forgive_the_outage(visitor)


def test_a_trial_that_is_typed_during_an_outage_is_reached_after_it(visit, link, tmp_path):
    visitor = visit(link.origin).started()
    visitor.open_five_clusters(tmp_path / "mine.txt")
    with link.frozen():
        link.cut()
        visitor.shows(LOST)
        visitor.choose("Go to trial", 3000)
    visitor.says("Trial 3,000.")
    visitor.shows("99 points")
    forgive_the_outage(visitor)


def test_typing_replaces_a_trial_that_has_changed_under_the_cursor(visitor):
    visitor.field("Go to trial").select_text()
    visitor.button("Finish").dispatch_event("click")
    visitor.says("Done.")
    visitor.keys("4", "1", "Enter")
    visitor.says("Trial 41.")


def test_after_a_restart_the_page_goes_on_from_its_step_and_so_does_a_reload(visit):
    with serving(*COMMAND, "--port") as origin:
        visitor = visit(origin).started()
        visitor.choose("Seed", 7)
        visitor.choose("Go to trial", 41)
        visitor.says("Trial 41.")
        visitor.press("Back")
        expect(visitor.page.locator("[aria-current=step]")).to_contain_text("assign points")
        caption = visitor.value("caption").inner_text()
    visitor.shows(LOST)
    with serving(*COMMAND, "--port", port=int(origin.rpartition(":")[2])):
        expect(visitor.page.get_by_text(LOST)).to_be_hidden(timeout=60_000)
        expect(visitor.value("caption")).to_have_text(caption, timeout=60_000)
        visitor.page.reload()
        expect(visitor.value("caption")).to_have_text(caption, timeout=60_000)
        visitor.press("Finish")
        visitor.says("Done.")
        expect(visitor.field("Seed")).to_have_value("7")
        forgive_the_outage(visitor)


def test_a_page_that_outlasts_its_first_session_loads_from_this_host_alone(visit, link):
    visitor = visit("about:blank")

    def slowly(route):
        visitor.page.wait_for_timeout(2.5 * GRACE)
        route.continue_()

    visitor.page.route("**/bokeh.min.js*", slowly)
    visitor.page.goto(link.origin)
    visitor.started().press("Finish")
    visitor.says("Done.")


def test_a_slow_step_says_that_it_is_being_worked_on(visit, link):
    visitor = visit(link.origin).started()
    with link.frozen():
        visitor.choose("Go to trial", 300)
        visitor.shows("Working")
    visitor.says("Trial 300.")
    expect(visitor.page.locator(".wait")).to_be_hidden()


def test_what_is_done_without_a_connection_is_not_dropped_in_silence(visit, link):
    visitor = visit(link.origin).started()
    with link.frozen():
        link.cut()
        visitor.shows(LOST)
        visitor.choose("Clusters k", 4)
        visitor.shows("so that was not done")
    visitor.shows("please do it again")
    expect(visitor.field("Clusters k")).to_have_value("15")
    visitor.page.locator(".lost").get_by_role("button", name="Dismiss").click()
    expect(visitor.page.locator(".lost")).to_be_hidden()
    forgive_the_outage(visitor)
