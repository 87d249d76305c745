"""The manual's examples run, and its links lead somewhere."""

import ast
import functools
import inspect
import json
import re
import shutil
from collections import Counter

import numpy as np
import pytest
import soundfile
import trio

from nodes import Game, Label, Scene
from nodes.net import join, serve
from reactor.net import SimulatedLink
from tests.kit import ROOT, python, save_image
from tests.manual import PAGES, blocks, examples

TUTORIAL = ROOT / "docs/tutorial.md"  # test_tutorial.py runs its steps, each alone
OTHER_LANGUAGES = {"sh", "console", "text", "json", "toml", "glsl", "gdscript", "csharp"}


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Where the examples find their assets, and leave their files."""
    shutil.copytree(ROOT / "demos/flappy/assets", tmp_path / "assets")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def run_examples(page):
    """Run a page's examples in turn, as one program."""
    namespace = {"__name__": "example"}
    for number, source in enumerate(examples(page), 1):
        exec(compile(source, f"{page.name}, example {number}", "exec"), namespace)
    return namespace


@pytest.mark.parametrize("page", [page for page in PAGES if page != TUTORIAL and examples(page)], ids=name_of)
def test_examples_run_and_their_assertions_hold(page, folder):
    tests = {name: value for name, value in run_examples(page).items() if name.startswith("test_")}
    if page.name == "testing.md":  # tests/pytest_reactor runs these, with the recording and the screenshot they need
        return
    if any(inspect.signature(test).parameters for test in tests.values()):
        (folder / "test_page.py").write_text("\n".join(examples(page)), "utf-8")
        run = python("-m", "pytest", "-p", "pytest_reactor", cwd=folder)
        assert f" {len(tests)} passed" in run.stdout, run.stdout
    else:
        for test in tests.values():
            test()


def test_the_readmes_game_ends_two_seconds_after_the_ball_lands():
    game = run_examples(ROOT / "README.md")["game"]
    assert game.simulate(seconds=10).time == pytest.approx((2 * 408 / 600) ** 0.5 + 2)


# These pages define what they do not call, or name files that a reader would bring.


def test_the_animated_hero_strikes_and_goes_back_to_idling(folder, capsys):
    save_image(folder / "hero.png", np.full((8, 24, 4), 255))
    box = {"x": 0, "y": 0, "w": 8, "h": 8}
    frames = [
        {"frame": box | {"x": x}, "spriteSourceSize": box, "sourceSize": box, "duration": 100} for x in (0, 8, 16)
    ]
    tags = [{"name": "idle", "from": 0, "to": 0}, {"name": "attack", "from": 1, "to": 2}]
    sword = {"name": "sword", "keys": [{"frame": 0, "bounds": box}]}
    layers = [{"name": "Hero", "cels": [{"frame": 2, "data": "hit"}]}]
    meta = {"image": "hero.png", "size": {"w": 24, "h": 8}, "frameTags": tags, "slices": [sword], "layers": layers}
    (folder / "hero.json").write_text(json.dumps({"frames": frames, "meta": meta}), "utf-8")
    names = run_examples(ROOT / "docs/animation.md")

    async def main(game):
        game.spawn(game.play, scene := Scene())
        hero = scene.add(names["Hero"]())
        game.input["attack"].tap(at=0.1)
        await trio.sleep(1)
        return hero.sprite.current_animation.name

    assert Game(main, actions={"attack": "x", "right": "d"}, folder=folder).simulate().value == "idle"
    assert capsys.readouterr().out.count("struck at") == 1


def test_the_networked_coin_scores_and_cheers():
    names = run_examples(ROOT / "docs/networking.md")

    async def main(game):
        link, client = SimulatedLink(), names["Treasury"]()
        game.spawn(serve, names["Treasury"](), link)
        game.spawn(functools.partial(join, client, link, name="Ada"))
        game.input["down"].press()
        await trio.sleep(2)
        return client.avatar.score, client.find("Label", Label).text

    assert Game(main, actions=names["ACTIONS"]).simulate(seed=1).value == (5, "Ada has the coin")


def test_the_watched_dialogue_is_printed(folder, capsys):
    (folder / "dialogue.txt").write_text("Who goes there?")
    Game(run_examples(ROOT / "docs/reloading.md")["main"], folder=folder).simulate()
    assert capsys.readouterr().out == "Who goes there?\n"


def test_the_crushing_effect_ends_on_eighths(folder):
    Game(run_examples(ROOT / "docs/sound.md")["retro"], folder=folder).simulate(wav=folder / "mix.wav")
    samples, _ = soundfile.read(folder / "mix.wav")
    second_sound = samples[len(samples) // 2 + 960 :] * 8
    assert second_sound.any() and second_sound == pytest.approx(second_sound.round(), abs=0.001)


def is_python(text):
    """A command, or JSON, can also be read as one expression. Python does more."""
    try:
        statements = ast.parse(text).body
    except SyntaxError:
        return False
    return any(not isinstance(each, ast.Expr) or isinstance(each.value, ast.Call | ast.Await) for each in statements)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_no_python_hides_in_a_block_that_is_not_run(page):
    for language, text in blocks(page):
        if language != "python":
            assert language in OTHER_LANGUAGES, f"this block has to name its language:\n{text}"
            assert language == "toml" or not is_python(text), f"this block has to be marked as python:\n{text}"


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


@functools.cache
def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    counts = Counter(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)
    return {f"{anchor}-{n}" if n else anchor for anchor, count in counts.items() for n in range(count)}


def links(page):
    text = re.sub(r"`.*?`", "", prose(page), flags=re.DOTALL)
    found = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text)
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in found]


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_to_files_and_headings(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_lists_every_page():
    assert set(ROOT.glob("docs/*.md")) <= {target for target, _ in links(ROOT / "README.md")}
