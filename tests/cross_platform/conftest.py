"""Tests that need a second platform. They run on Debian, by `python make.py platforms`."""

import pytest

from tools.windows.python import python_exe
from tools.windows.wine import booted


@pytest.fixture(scope="session")
def wine():
    with booted() as wine:
        yield wine


@pytest.fixture(scope="session")
def windows_python():
    return python_exe()
