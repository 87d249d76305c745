"""Which strings name which files for `pack`, on a disk that ignores letter case and on one that does not."""

import io
import os
import unicodedata
from pathlib import Path

import pytest

from reactor import ReactorError, main
from reactor.cli.packing.contents import GameFiles
from tests.reactor.cli.test_pack import chosen, write

COMPOSED, DECOMPOSED = (unicodedata.normalize(form, "café") for form in ("NFC", "NFD"))


@pytest.fixture(autouse=True, params=["exact disk", "disk that ignores case"])
def disk(request, tmp_path, monkeypatch):
    """As on macOS, the second finds a name in any case and any Unicode form, and lists it as it was written."""
    listdir = os.listdir

    def fold(name):
        return unicodedata.normalize("NFD", name).casefold()

    def as_stored(path):
        if not isinstance(path, str | Path) or not str(path).startswith(f"{tmp_path}{os.sep}"):
            return path
        stored = tmp_path
        for part in Path(path).relative_to(tmp_path).parts:
            try:
                stored /= next((name for name in listdir(stored) if fold(name) == fold(part)), part)
            except OSError:
                return path
        return stored

    def lenient(function):
        return lambda path=".", *arguments, **options: function(as_stored(path), *arguments, **options)

    if request.param != "exact disk":
        for module, name in [(os, "stat"), (os, "lstat"), (os, "listdir"), (os, "scandir"), (io, "open")]:
            monkeypatch.setattr(module, name, lenient(getattr(module, name)))


def left_out(folder, entry):
    contents = GameFiles(folder, folder / entry, (folder / entry).parent, [], [])
    return {path.relative_to(folder).as_posix(): why for path, why in contents.left_out.items()}


@pytest.mark.parametrize("entry", ["game.py", "game/__init__.py"])
@pytest.mark.parametrize("spell", [str.lower, str.title, str.upper])
def test_a_label_names_no_folder_and_no_file_without_an_extension(tmp_path, entry, spell):
    labels = [spell(word) for word in ("notes", "build", "todo", "v1.0", "scripts.")]
    code = f"TITLE = {labels[0]!r}\nLabel(f'{{TITLE}} {{n}}/{{total}}')\n" + "".join(
        f"Label({label!r})\n" for label in labels
    )
    private = ["notes/diary.txt", "build/log.txt", "todo", "v1.0/plan.txt", "scripts/deploy.py"]
    assert chosen(tmp_path, {entry: code} | dict.fromkeys(private, ""), entry) == {entry}


@pytest.mark.parametrize(
    "code",
    [
        'Path("levels")',
        'HERE.parent / "levels" / name',
        'os.path.join(here, "levels", name)',
        'os.listdir("levels")',
        'HERE.joinpath("levels").glob("*")',
        'load("levels/")',
        'load("./levels")',
        'load(f"levels/{name}")',
        'load("levels/" + name)',
        'load(f"{settings.FOLDER}/{name}")',
        "Path(settings.FOLDER)",
    ],
)
def test_a_word_that_is_used_as_a_path_names_a_folder(tmp_path, code):
    wanted = {"game/__init__.py": code, "game/settings.py": 'FOLDER = "levels"', "levels/one.dat": ""}
    assert chosen(tmp_path, wanted | {"notes/diary.txt": ""}, "game/__init__.py") == set(wanted)


def test_a_path_that_is_joined_from_words_names_its_file_and_not_the_folders_on_its_way(tmp_path):
    code = 'open(ROOT / "data" / "table", "r")\nos.path.join(root, "data", "maps", name)'
    wanted = {"game/__init__.py": code, "data/table": "", "data/maps/one.dat": ""}
    assert chosen(tmp_path, wanted | {"data/private.csv": "", "r/plot.r": ""}, "game/__init__.py") == set(wanted)


def test_what_the_game_may_need_and_does_not_get_is_listed_first_with_its_reason(tmp_path):
    code = f'load("rooms", "Data/Table.csv", {str(tmp_path / "far.txt")!r}, "Notes", "art")'
    files = ["rooms/hall.dat", "data/table.csv", "far.txt", "notes/diary.txt", "game/art/a.png", "game/tests/a.py"]
    write(tmp_path, {"game/__init__.py": code} | dict.fromkeys(files, ""))
    assert list(left_out(tmp_path, "game/__init__.py").items()) == [
        ("data/table.csv", '"Data/Table.csv" in __init__.py has another letter case'),
        ("far.txt", "its path is absolute"),
        ("rooms", '"rooms" in __init__.py is not seen to be used as a path'),
        ("game/tests", "tests"),
    ]


def test_no_file_is_packed_under_a_second_spelling(tmp_path):
    code = 'import importlib\nfrom . import Player\nfrom Tools import x\nLabel("Music", "Secret", "MUSIC/THEME.OGG")'
    wanted = {"game/__init__.py": code, "game/player.py": "", "game/assets/music/theme.ogg": ""}
    assert chosen(tmp_path, wanted | {"tools/__init__.py": "", "secret.py": ""}, "game/__init__.py") == set(wanted)


def test_a_new_project_is_packed_once_although_its_title_is_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["new", "pong"]) == 0
    project = tmp_path / "pong"
    files = {path.relative_to(project).as_posix() for path in (project / "pong").rglob("*") if path.is_file()}
    assert chosen(project, {}, "pong/__init__.py") == files


@pytest.mark.parametrize("in_code", [COMPOSED, DECOMPOSED])
@pytest.mark.parametrize("on_disk", [COMPOSED, DECOMPOSED])
def test_an_accent_matches_in_either_form_and_the_file_is_packed_once(tmp_path, in_code, on_disk):
    code = f'load("{in_code}/menu.txt", "{in_code}.csv", f"{in_code}{{n}}.dat")'
    wanted = {"game.py": code, f"{on_disk}/menu.txt": ""}
    wanted |= {f"deep/{on_disk}.csv": "", f"{on_disk}1.dat": ""}
    assert chosen(tmp_path, wanted, "game.py") == set(wanted)


def test_what_is_kept_out_is_kept_out_in_any_case_and_what_is_included_is_spelled_as_it_is(tmp_path):
    files = dict.fromkeys(["game.py", "Build/a.png", "Screenshots/b.png", "assets/Hero.PSD", "Notes/c.txt"], "")
    assert chosen(tmp_path, files, "game.py", exclude=["*.psd"]) == {"game.py"}
    with pytest.raises(ReactorError, match=r'to --include \(did you mean ".*Notes"\?\)'):
        chosen(tmp_path, {}, "game.py", include=["notes"])
