"""A pytest plugin for Node. It skips the tests that turn out to need what a browser's Python lacks."""

import re
from collections.abc import Generator

import pytest
import pytest_trio.plugin

_DESKTOP_LIBRARIES = "OpenSSL cryptography glcontext glfw moderngl_window platformdirs rich shapely slimgui sounddevice"
_DESKTOP_LIBRARIES += " gymnasium soundfile soxr watchfiles"
_LACKING = re.compile(
    rf"does not support processes|can't start new thread|No module named '({'|'.join(_DESKTOP_LIBRARIES.split())})'"
    r"|DisplayError|could not get source code|cannot import name '\w+' from 'tests\.|installs Xvfb|Errno 52"
)
_FOR_THE_DESKTOP = (
    *(
        "tests/reactor/cli/",
        "tests/reactor/reload/",
        "tests/reactor/translation/test_command.py",
        "_comparing_command_",
    ),
    *("tests/nodes/test_seeds.py", "_in_a_notebook_", "test_another_copy_of_the_game", "test_compute_hands_over"),
)
"""Parts of the names of tests that are about a developer's commands, threads or other processes."""
_TOO_DEEP = "[" * 10_000, "more than 1,000 deep"


def pytest_addoption(pluginmanager: pytest.PytestPluginManager) -> None:
    pluginmanager.register(pytest_trio.plugin, "trio")  # by the name that its entry point would give it


def _skip_if_lacking(report: pytest.CollectReport | pytest.TestReport) -> None:
    if report.failed and (
        found := _LACKING.search("\n".join(re.findall(r"(?m)^E .*|^ +\| \w.*", report.longreprtext)))
    ):
        report.outcome, report.longrepr = "skipped", (report.fspath, 0, f"not in a browser: {found[0]}")


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report() -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    _skip_if_lacking(report := (yield))
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport() -> Generator[None, pytest.TestReport, pytest.TestReport]:
    _skip_if_lacking(report := (yield))
    return report


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """WebAssembly's stack runs out before Python can raise `RecursionError` for such a file, and that ends Python."""
    for item in items:
        if any(part in item.nodeid for part in _FOR_THE_DESKTOP):
            item.add_marker(pytest.mark.skip(reason="not in a browser: it is about the desktop"))
        values = getattr(getattr(item, "callspec", None), "params", {}).values()
        if any(sign in str(value) for value in values if isinstance(value, str | bytes) for sign in _TOO_DEEP):
            item.add_marker(pytest.mark.skip(reason="not in a browser: data that is nested beyond the stack"))
