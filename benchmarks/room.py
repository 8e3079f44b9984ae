"""A class on one machine: thirty visitors at once, and three hundred who come and go."""

import asyncio
import os
import random
from pathlib import Path
from time import perf_counter

import numpy as np

from randomswap.explorer.notation import duration
from randomswap.explorer.serving import GRACE
from randomswap.explorer.speeds import SPEEDS

from .client import Client, server
from .report import table, verdict

VISITORS, VISITS, SECONDS = 30, 300, 30


def usage(pid: int) -> tuple[float, float, int]:
    """Processor seconds so far, megabytes and threads."""
    fields = [int(field) for field in Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1:]]
    return sum(fields[10:12]) / os.sysconf("SC_CLK_TCK"), fields[20] * os.sysconf("SC_PAGE_SIZE") / 1e6, fields[16]


async def student(address: str, seed: int, speed: str) -> Client:
    client = await Client().open(address)
    client.send("speed", list(SPEEDS).index(speed))
    await client.ask(
        "set-and-play", {"seed": seed, "swaps": 100_000}, lambda shown: shown["frame"] and shown["frame"]["moving"]
    )
    return client


async def clicking(client: Client, end: float, chance: random.Random) -> list[float]:
    """Pause, Back and Play every few seconds. Gives the time of each answer."""
    answers = []
    while perf_counter() + (wait := chance.uniform(2, 6)) < end:
        await asyncio.sleep(wait)
        answers.append(await client.ask("pause", None, lambda shown: not shown["frame"]["moving"]))
        place = client.shown["frame"]["place"]
        answers.append(await client.ask("back", None, lambda shown, was=place: shown["frame"]["place"] < was))
        answers.append(await client.ask("play", None, lambda shown: shown["frame"]["moving"]))
    await asyncio.sleep(end - perf_counter())
    return answers


async def lecture(address: str, pid: int, speed: str) -> list[list[str]]:
    lecturer = await Client().open(address)
    await lecturer.go_to("Theory")
    plan = {"experiment": "failure", "data": "birch1"}
    lecturer.send("set", plan)
    await lecturer.ask("run", {"repetitions": 10_000}, lambda shown: shown.get("progress", {}).get("share"))
    began = perf_counter()
    students = await asyncio.gather(*(student(address, seed, speed) for seed in range(2, 2 + VISITORS)))
    joining, began = perf_counter() - began, perf_counter()
    share, used = lecturer.shown["progress"]["share"], usage(pid)
    clicks = await asyncio.gather(*(clicking(s, began + SECONDS, random.Random(i)) for i, s in enumerate(students)))
    runs, cores = 10_000 * (lecturer.shown["progress"]["share"] - share), (usage(pid)[0] - used[0]) / SECONDS
    rate = min(sum(began < time <= began + SECONDS for time in s.updates) for s in students) / SECONDS
    slow = float(np.percentile(answers := np.concatenate(clicks), 95))
    for client in lecturer, *students:
        client.close()
    await asyncio.sleep(2 * GRACE / 1000)
    name = speed.format(rounds="trials")
    return [
        [f"{name}: updates a second, of the worst served", f"{rate:.1f}", verdict("9", rate >= 9)],
        [f"{name}: 95% of {len(answers)} clicks within", duration(slow), verdict("0.3 s", slow <= 0.3)],
        [f"{name}: the experiment's runs meanwhile; the server's load", f"{runs:.0f}; {cores:.1f} cores", ""],
        [f"{name}: all open the page at once, and play after", duration(joining), ""],
    ]


async def coming_and_going(address: str, pid: int) -> list[list[str]]:
    """Each leaves in the middle of a run at full speed."""
    sizes = []
    for first in range(0, VISITS, VISITORS):
        wave = await asyncio.gather(*(student(address, first + i, "Flat out") for i in range(VISITORS)))
        await asyncio.sleep(1)
        for client in wave:
            client.close()
        await asyncio.sleep(2 * GRACE / 1000)
        sizes.append(usage(pid)[1])
    before = usage(pid)[0]
    await asyncio.sleep(5)
    after, _, threads = usage(pid)
    memory = ", ".join(f"{sizes[i]:.0f}" for i in (0, len(sizes) // 2 - 1, -1))
    return [
        [f"Memory after {VISITORS}, {VISITS // 2} and {VISITS} closed visits", f"{memory} MB", ""],
        ["Then: load and threads", f"{(after - before) / 5:.1%} of a core; {threads}", ""],
    ]


def measure() -> str:
    rows = []
    with server() as (address, pid):
        for speed in "10 {rounds} a second", "100 {rounds} a second":
            rows += asyncio.run(lecture(address, pid, speed))
    with server() as (address, pid):
        rows += asyncio.run(coming_and_going(address, pid))
    return table("Measure | Result | Target", rows)
