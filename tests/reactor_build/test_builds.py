"""Building a small stand-in for the engine, which has the same packages."""

import dataclasses
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from reactor_build import BuildError, Target, UnixCompiler, build, native, windows
from reactor_build.cache import cached, forget_unused
from reactor_build.checkout import binaries_in, stale_sources
from tests.kit import python

SOURCES = {
    "exactmath/words.py": "def word() -> str:\n    return 'old'\n",
    "physics/user.py": "from exactmath.words import word\n\ndef say() -> str:\n    return word() + ' and kept'\n",
    "render/tree/leaf.py": "from render.plain import TWO\n\ndef twice(x: float) -> float:\n    return float(TWO) * x\n",
}
SAY = "from physics import user; from render.tree import leaf; print(user.say(), leaf.twice(2.0), user.say)"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("REACTOR_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def root(tmp_path):
    for name, text in SOURCES.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
    for package in ("exactmath", "physics", "render", "render/tree"):
        (tmp_path / package / "__init__.py").touch()
    (tmp_path / "render" / "plain.py").write_text("TWO = 2")  # which is not compiled
    return tmp_path


class Watched:
    """A compiler that keeps the C that it is given."""

    def __init__(self, compiler):
        self.compiler, self.identity, self.link, self.units = compiler, compiler.identity, compiler.link, []

    def compile(self, source, *arguments):
        self.units.append(source.read_text())
        self.compiler.compile(source, *arguments)


def test_a_change_compiles_only_what_it_touches_and_leaves_no_stale_binary(root):
    try:
        compiler = Watched(native().compiler)
        compiler.identity(0)
    except BuildError as error:
        pytest.skip(str(error))
    target = dataclasses.replace(native(), compiler=compiler)
    build(root, target, level=0, root=root)
    assert python("-c", SAY, cwd=root).stdout == "old and kept 4.0 <built-in function say>\n"

    compiler.units.clear()
    build(root / "elsewhere", target, level=0, root=root)
    assert len(binaries_in(root / "elsewhere")) == 5 and compiler.units == []

    # In mypyc's own C, a new function changes the header of all modules, and a new string renumbers their strings.
    (root / "exactmath/words.py").write_text("def n() -> str: return 'n'\ndef word() -> str: return n() + 'ew'\n")
    assert stale_sources(root) == ["exactmath/words.py"]
    build(root, target, level=0, root=root)
    assert python("-c", SAY, cwd=root).stdout == "new and kept 4.0 <built-in function say>\n"
    assert stale_sources(root) == []
    assert compiler.units and not any("physics/user.py" in unit or "leaf" in unit for unit in compiler.units)

    (root / "exactmath/words.py").write_text("def word() -> str:\n    return 1\n")
    with pytest.raises(BuildError, match=r"words\.py:2: error: Incompatible return value"):
        build(root, target, level=0, root=root)
    assert binaries_in(root) == []


def test_binaries_with_no_record_are_stale(root):
    (root / "physics" / "user.other.so").touch()
    assert stale_sources(root, ".other.so") == sorted(SOURCES)
    assert stale_sources(root) == []


def test_what_is_missing_is_named(root):
    with pytest.raises(BuildError, match="no-such-cc is not installed"):
        build(root, Target("3.11", ".so", UnixCompiler(["no-such-cc"], ["no-such-cc"])), root=root)
    with pytest.raises(BuildError, match="not a Python for Windows"):
        windows(root)


def test_many_who_ask_at_once_share_one_result():
    fills, together = [], threading.Barrier(4)

    def fill(folder):
        fills.append(folder)
        time.sleep(0.05)  # in which the others would get in, were there no lock
        (folder / "result").write_text("whole")

    def ask(_):
        together.wait()
        return (cached("things", "key", fill) / "result").read_text()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, range(4))) == ["whole"] * 4
    assert len(fills) == 1


def test_an_interrupted_result_is_not_kept():
    def fill(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cached("things", "key", fill)
    assert list(cached("things", "key", lambda _: None).iterdir()) == []


def test_a_path_in_a_key_counts_by_its_contents(tmp_path):
    for name, text in ("a", "same"), ("b", "same"), ("c", "other"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "Python.h").write_text(text)
    a, b, c = (cached("things", tmp_path / name, lambda _: None) for name in "abc")
    assert a == b != c


def test_only_what_has_not_been_used_is_forgotten(cache):
    old, used = (cached("things", key, lambda _: None) for key in ("old", "used"))
    for folder in old, used:
        os.utime(folder, (0, time.time() - 15 * 86_400))
    cached("things", "used", lambda _: None)
    forget_unused("things", 14)
    assert {path.stem for path in (cache / "things").iterdir()} == {used.name}
