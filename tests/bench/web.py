"""A game in a browser beside the desktop: its download, its start, and its play and physics with nothing drawn."""

import gzip
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.digests.runs import DEMOS
from tests.kit import ROOT, environment
from tests.web.packing_kit import pack_for_web
from tests.xvfb import xvfb
from tools.web.browser import GamePage, chromium, serving
from tools.web.node import python_command, write_whole_runtime

STARTS = 3
FIRST_FRAME = """
import glfw, os, reactor, time

def swap(window, swap=glfw.swap_buffers):
    swap(window)
    print(time.process_time(), flush=True)
    os._exit(0)

glfw.swap_buffers = swap
reactor.main(["demos.flappy"])
"""
# Node's own count has all of its threads, among them those that compile.
TIMED = """
import importlib, json, reactor, sys, time

if sys.platform == "emscripten":
    import js
    def clock(): return ((usage := js.process.cpuUsage()).user + usage.system) / 1e6
else:
    clock = time.process_time

if sys.argv[1] == "physics":
    from tests.digests import worlds
    def play():
        for world in (build() for build in 10 * [*worlds.ALL]):
            while world.time < 20:
                world.advance(20)
else:
    game = importlib.import_module(f"demos.{sys.argv[1]}").game
    def play():
        game.simulate(seed=1, seconds=10, autopilot=True)

times = []
while len(times) < 2 or sum(times[1:]) < 3:
    start = clock()
    play()
    times.append(clock() - start)
print(json.dumps([times[0], min(times[1:])]))
"""


def last_line(command, **variables):
    run = subprocess.run(command, cwd=ROOT, env=environment(**variables), check=True, stdout=subprocess.PIPE)
    return json.loads(run.stdout.splitlines()[-1])


def browser_start(address):
    """The CPU seconds until the first frame: of the page's thread, of its process, and of all of a new Chromium."""
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 432, "height": 640})
        whole, own = browser.new_browser_cdp_session(), page.context.new_cdp_session(page)
        page.add_init_script("delete window.AudioContext")  # or the mixer's worker would start as this measures
        page.goto(f"{address}icon.png")  # so that the page has its process
        page.wait_for_timeout(2_000)  # for the browser's own start
        own.send("Performance.enable")

        def spent():
            metrics = {each["name"]: each["value"] for each in own.send("Performance.getMetrics")["metrics"]}
            processes = whole.send("SystemInfo.getProcessInfo")["processInfo"]
            return metrics["ThreadTime"], metrics["ProcessTime"], sum(each["cpuTime"] for each in processes)

        tab, before = GamePage(page), spent()
        assert tab.open(address) == "ready", tab.message
        return [after - earlier for after, earlier in zip(spent(), before, strict=True)]


def rows():
    with tempfile.TemporaryDirectory() as name:
        site = pack_for_web("demos.flappy", out=name)
        size = sum(len(gzip.compress(path.read_bytes(), 6)) for path in site.rglob("*") if path.is_file())
        yield "Flappy's site, gzipped", f"{size / 1e6:.1f} MB", ""
        with xvfb() as display, serving(site) as address:
            native = [sys.executable, "-c", FIRST_FRAME]
            runs = [(*browser_start(address), last_line(native, DISPLAY=display)) for _ in range(STARTS)]
        *parts, desktop = map(statistics.median, zip(*runs, strict=True))
        yield (
            "CPU time to its first frame: the page's thread; its process; all of Chromium",
            "; ".join(f"{part:.1f} s ({part / desktop:.1f} times)" for part in parts),
            f"the desktop: {desktop:.2f} s",
        )
        (folder := Path(name, "whole")).mkdir()
        manifest = write_whole_runtime(folder)
        for what in ("physics", *DEMOS):
            there = last_line(python_command(manifest, TIMED, what, mounts=[ROOT]))
            here = last_line([sys.executable, "-c", TIMED, what])
            figures = "; ".join(f"{a:.2f} s ({a / b:.1f} times)" for a, b in zip(there, here, strict=True))
            yield (
                f"{what} under Node: a first run; the best of the later ones",
                figures,
                "the desktop: {:.2f} s; {:.2f} s".format(*here),
            )
