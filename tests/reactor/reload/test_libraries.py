"""Which modules `--watch` imports again, wherever the game and its libraries are installed."""

import json
import os
import re
import sys
from pathlib import Path

import pytest

from tests.kit import ROOT, write_game
from tests.reactor.reload.kit import edit, watched

GAME = """
    async def main(game):
        print("running version one")
        await trio.sleep_forever()

    game = Game(main, folder="/")
"""


def modules(folder, places):
    """Write modules that say when they are imported."""
    for place in places:
        (folder / place).parent.mkdir(parents=True, exist_ok=True)
        (folder / place).write_text("print('importing', __name__)\n")


def metadata(folder, name, files):
    (info := folder / f"{name}-1.0.dist-info").mkdir(parents=True)
    for file, text in {"METADATA": f"Name: {name}\nVersion: 1.0\n", **files}.items():
        (info / file).write_text(text)


def imported_again(folder, main, *arguments, search_path, **options):
    path = os.pathsep.join(map(str, (ROOT, *search_path)))
    with watched(folder, *arguments, PYTHONPATH=path, **options) as game:
        game.until("running version one")
        edit(main, "version one", "version two")
        return set(re.findall(r"importing (\S+)", game.until("running version two")))


@pytest.mark.parametrize("as_a_program", [False, True])
def test_libraries_are_imported_once_however_they_are_installed_and_the_games_own_code_again(tmp_path, as_a_program):
    project = tmp_path / "project"
    own = ["project/beside.py", "project/lib/in_the_project.py", "project/vendor/unclaimed.py", "common/added.py"]
    libraries = ["elsewhere/on_the_path.py", "project/vendor/targeted.py", "by_pth/listed.py", "source/editable.py"]
    libraries += ["project/env/lib/site-packages/in_a_venv.py", "debian/dist-packages/debians.py", "store/linked.py"]
    modules(tmp_path, own + libraries)
    link = Path.hardlink_to if sys.platform == "win32" else Path.symlink_to  # which needs a privilege there
    link(project / "env/lib/site-packages/linked.py", tmp_path / "store/linked.py")
    metadata(project / "vendor", "targeted", {"RECORD": "targeted.py,,\n"})
    for name, folder in (("editable", tmp_path / "source"), ("the_game", project)):
        origin = {"url": folder.as_uri(), "dir_info": {"editable": True}}
        metadata(tmp_path / "elsewhere", name, {"direct_url.json": json.dumps(origin)})
    (user_site := tmp_path / "user").mkdir()
    (user_site / "old-style.pth").write_text(f"# a comment\nimport os\n{tmp_path / 'by_pth'}\n")
    (tmp_path / "elsewhere" / "sitecustomize.py").write_text(
        f"import site\nsite.USER_SITE = {str(user_site)!r}\nsite.addsitedir(site.USER_SITE)"
    )
    added = ["vendor", "env/lib/site-packages", "../common", "../source", "../debian/dist-packages"]
    names = [place.rpartition("/")[2].removesuffix(".py") for place in own + libraries]
    imports = f"\n    import sys\n    sys.path += {added}\n    import {', '.join(names)}"
    main = write_game(project, imports + GAME + "    game.run()\n")
    start = {"program": (str(main),)} if as_a_program else {}
    search_path = [tmp_path / "elsewhere", project / "lib"]
    again = imported_again(project, main, *([] if as_a_program else [main]), search_path=search_path, **start)
    assert again == set(names[: len(own)])


@pytest.mark.parametrize("folder", ["site-packages", "target"])
def test_an_installed_game_is_imported_again_and_the_libraries_beside_it_are_not(tmp_path, folder):
    modules(installed := tmp_path / folder, ["library.py", "arcade/__init__.py", "arcade/rules.py"])
    metadata(installed, "all", {"RECORD": "library.py,,\narcade/__init__.py,,\n"})
    (installed / "arcade" / "pong").mkdir()
    main = write_game(installed / "arcade" / "pong", "\n    import library, arcade.rules" + GAME, "__init__.py")
    assert imported_again(tmp_path, main, "arcade.pong", search_path=[installed]) == {"arcade", "arcade.rules"}
