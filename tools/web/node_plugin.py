"""A pytest plugin for Node. It skips the tests that turn out to need what a browser's Python lacks."""

import re
from collections.abc import Generator

import pytest

_DESKTOP_LIBRARIES = "OpenSSL cryptography glcontext glfw moderngl_window platformdirs rich shapely slimgui sounddevice"
_DESKTOP_LIBRARIES += " soundfile soxr watchfiles"
_LACKING = re.compile(
    rf"does not support processes|can't start new thread|No module named '({'|'.join(_DESKTOP_LIBRARIES.split())})'"
    r"|DisplayError|could not get source code"
)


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
        if "[" * 10_000 in repr(getattr(getattr(item, "callspec", None), "params", None)):
            item.add_marker(pytest.mark.skip(reason="not in a browser: JSON that is nested beyond the stack"))
