import contextlib
import json
import subprocess
import sys

import pytest

from tests.kit import ROOT, environment


@pytest.mark.timeout(1_200)
def test_a_windows_client_mispredicts_no_more_than_a_linux_one_on_a_linux_server(wine, windows_python):
    arguments = ["-u", "-m", "reactor", "tests.cross_platform.duel", "--headless", "--fps", "10", "--seed", "1"]
    streams = {"cwd": ROOT, "stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True}
    with contextlib.ExitStack() as stack:

        def kept(process):
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        def on_linux(*options):
            return kept(subprocess.Popen([sys.executable, *arguments, *options], env=environment(), **streams))

        address = on_linux().stdout.readline().split()[-1]
        assert address.startswith("127.0.0.1:")
        clients = {
            "Windows": kept(wine.start(windows_python, *arguments, "--join", address, "--name", "Windows", **streams)),
            "Linux": on_linux("--join", address, "--name", "Linux"),
        }
        reports = {name: json.loads(client.stdout.readline()) for name, client in clients.items()}
    assert all(report["wounds"] for report in reports.values()), f"they were meant to fight: {reports}"
    assert {name: report["mispredictions"] for name, report in reports.items()} == {"Windows": [], "Linux": []}
