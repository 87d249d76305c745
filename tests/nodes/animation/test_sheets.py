import json
import re

import numpy as np
import pytest
import trio

from nodes import Clip, Particles, Sprite
from reactor import AssetError, Gone
from tests.kit import collect, in_game, play, save_image, ticks
from tests.pictures import paintings

DURATIONS = [100, 200, 50, 150, *[100] * 8]
TAGS = [
    {"name": "run", "from": 0, "to": 3, "direction": "forward"},
    {"name": "back", "from": 0, "to": 2, "direction": "reverse", "repeat": "2"},
    {"name": "sway", "from": 0, "to": 3, "direction": "pingpong"},
    {"name": "wave", "from": 1, "to": 3, "direction": "pingpong", "repeat": "3"},
    {"name": "nod", "from": 1, "to": 3, "direction": "pingpong_reverse", "repeat": "2"},
    {"name": "blink", "from": 10, "to": 10, "direction": "pingpong", "repeat": "2"},
]


def rectangle(x, y, w, h):
    return {"x": x, "y": y, "w": w, "h": h}


def export():
    """Frame k is 16 by 16, trimmed to a square of side 2 at (k, 3), with a red of 20 k. They are packed backwards."""
    frames = {
        f"hero {k}.aseprite": {
            "frame": rectangle(2 * (11 - k), 0, 2, 2),
            "rotated": False,
            "trimmed": True,
            "spriteSourceSize": rectangle(k, 3, 2, 2),
            "sourceSize": {"w": 16, "h": 16},
            "duration": duration,
        }
        for k, duration in enumerate(DURATIONS)
    }
    keys = [
        {"frame": 1, "bounds": rectangle(8, 2, 6, 4), "pivot": {"x": 1, "y": 3}, "center": rectangle(1, 2, 3, 1)},
        {"frame": 3, "bounds": rectangle(0, 0, 2, 2)},
        {"frame": 4, "bounds": rectangle(0, 0, 0, 0)},
    ]
    meta = {
        "image": "hero.png",
        "size": {"w": 24, "h": 2},
        "scale": "1",
        "frameTags": [dict(tag) for tag in TAGS],
        "layers": [{"name": "Body", "opacity": 255, "cels": [{"frame": 2, "data": "step"}]}],
        "slices": [{"name": "sword", "color": "#0000ffff", "keys": keys}],
    }
    return {"frames": frames, "meta": meta}


def save(folder, data):
    save_image(folder / "hero.png", [[(20 * (11 - x // 2), 255, 0, 255) for x in range(24)]] * 2)
    (folder / "hero.json").write_bytes(data if isinstance(data, bytes) else json.dumps(data).encode())
    return folder


def with_hero(test):
    """Make a test of an `async def test(hero)`."""

    def run(tmp_path):
        play(lambda scene: test(scene.add(Sprite("hero.json"))), folder=save(tmp_path, export()))

    return run


def timed(signal):
    values = []
    signal.connect(lambda value: values.append((value, round(trio.current_time() * 1000, 4))))
    return values


def changed(path, value):
    data = inner = export()
    for step in path[:-1]:
        inner = inner[step]
    if value is None:
        del inner[path[-1]]
    else:
        inner[path[-1]] = value
    return data


def padded():
    data = export()
    for k, frame in enumerate(data["frames"].values()):
        frame["spriteSourceSize"] = rectangle(k + 1, 4, 0, 0)
    return data


FRAMES = export()["frames"]
FORMS = {
    "hash": export(),
    "array": changed(["frames"], [{"filename": name, **frame} for name, frame in FRAMES.items()]),
    "sorted keys": json.dumps(export(), sort_keys=True).encode(),
    "one name for all": re.sub(r"hero \d+", "hero", json.dumps(export())).encode(),
    "BOM and CRLF": json.dumps(export(), indent=1).replace("\n", "\r\n").encode("utf-8-sig"),
    "the artist's own path": changed(["meta", "image"], "C:\\art\\hero.png"),
    "no image named": changed(["meta", "image"], None),
    "inner padding": padded(),
}


@pytest.mark.parametrize("form", FORMS)
def test_trimmed_and_packed_frames_are_drawn_where_they_were_painted(tmp_path, form):
    async def body(scene):
        hero = scene.add(Sprite("hero.json", position=(8, 8), filter="nearest"))
        assert hero.size == (16, 16)
        hero.animate()
        for k, duration in enumerate(DURATIONS):
            if k in (0, 2, 10):
                expected = np.zeros((16, 16, 3))
                expected[3:5, k : k + 2] = (20 * k, 255, 0)
                assert (scene.game.screenshot()[..., :3] == expected).all()
            await trio.sleep(duration / 1000)

    play(body, size=(16, 16), folder=save(tmp_path, FORMS[form]))


@pytest.mark.parametrize("padding", [0, 1, 3])
def test_an_extruded_frame_is_drawn_without_its_copied_edge(tmp_path, padding):
    art = np.array([[(255, 0, 0, 255), (0, 255, 0, 255)]] * 2)
    extruded = np.pad(art, [(1, 1), (1, 1), (0, 0)], "edge")
    save_image(tmp_path / "hero.png", np.pad(extruded, [(padding, padding), (padding, padding), (0, 0)]))
    side = 2 + 2 * padding  # the exporter leaves one pixel out on each side, whatever the padding
    frame = FRAMES["hero 5.aseprite"] | {"frame": rectangle(1, 1, side, side)}
    (tmp_path / "hero.json").write_text(json.dumps({"frames": [frame], "meta": {}}))

    async def body(scene):
        scene.add(Sprite("hero.json", position=(8, 8), filter="nearest"))
        expected = np.zeros((16, 16, 3))
        expected[3:5, 5:7] = art[..., :3]
        assert (scene.game.screenshot()[..., :3] == expected).all()

    play(body, size=(16, 16), folder=tmp_path)


@pytest.mark.parametrize("fps", [3, 144])
@pytest.mark.parametrize(
    ("tag", "options", "frames"),
    [
        ("run", {"loop": False}, [0, 1, 2, 3]),
        ("run", {"loop": False, "speed": 500}, [0, 1, 2, 3]),
        ("run", {"loop": False, "speed": -2}, [3, 2, 1, 0]),
        ("back", {}, [2, 1, 0, 2, 1, 0]),
        ("sway", {"loop": False}, [0, 1, 2, 3, 2, 1, 0]),
        ("wave", {}, [1, 2, 3, 2, 1, 2, 3]),
        ("nod", {}, [3, 2, 1, 2, 3]),
        ("blink", {}, [10, 10]),
    ],
)
def test_a_tag_shows_its_frames_for_their_durations_and_ends_on_time(tmp_path, fps, tag, options, frames):
    async def body(scene):
        hero = scene.add(Sprite("hero.json"))
        animation = hero.animate(tag, **options)
        shown, events, ends = timed(hero.frame_shown), timed(hero.frame_event), timed(hero.animation_finished)
        assert await animation
        times = [round(sum(DURATIONS[f] for f in frames[:n]) / abs(animation.speed), 4) for n in range(len(frames) + 1)]
        assert shown == list(zip(frames, times, strict=False))
        assert events == [("step", time) for frame, time in shown if frame == 2]
        assert (ends, hero.frame, animation.name) == ([(animation, times[-1])], frames[-1], tag)

    play(body, folder=save(tmp_path, export()), fps=fps)


@with_hero
async def test_a_tag_with_no_count_goes_on_and_shows_a_turning_frame_once(hero):
    shown = collect(hero.frame_shown)
    hero.animate("sway")
    await trio.sleep(1.55)
    assert shown == [0, 1, 2, 3, 2, 1] * 2 + [0]


@with_hero
async def test_asking_for_the_tag_that_plays_does_not_restart_it(hero):
    run = hero.animate("run")
    for _ in range(18):
        await hero.game.tick
        assert hero.animate("run") is run
    assert (hero.frame, hero.animate("run", speed=2).speed, hero.animate("run").speed) == (2, 2, 2)
    again = hero.animate("run", restart=True)
    assert (await run, hero.frame, hero.current_animation) == (False, 0, again)
    assert await hero.animate("run", loop=False) and await hero.animate("run", loop=False)
    assert hero.game.time == 1.3


@in_game
async def test_a_list_restarts_unless_it_is_told_not_to(scene):
    sprite = scene.add(Sprite("sheet.png", frames=4))
    sprite.animate([1, 2, 3], fps=10)
    await ticks(scene, 6)
    sprite.animate([1, 2, 3], fps=10, restart=False)
    assert sprite.frame == 2
    sprite.animate([1, 2, 3], fps=10)
    assert sprite.frame == 1


@with_hero
async def test_an_animation_is_sought_turned_round_paused_and_destroyed(hero):
    run = hero.animate("run", events={"lift": (0, 3)})
    events = timed(hero.frame_event)
    await trio.sleep(0.05)
    run.seek(0.32)
    assert (hero.frame, run.seconds) == (2, 0.5)
    assert await run.reached("lift")
    hero.pause()
    await trio.sleep(1)
    hero.resume()
    run.speed = -1
    await trio.sleep(0.36)
    assert events == [("lift", 0), ("lift", 80), ("step", 1080), ("lift", 1330), ("lift", 1430)]
    run.stop()
    await trio.sleep(1)
    assert hero.frame == 3
    run.reset()
    assert hero.frame == 0
    run.play(speed=1)
    hero.destroy()
    with pytest.raises(Gone):
        await run


@with_hero
async def test_a_clip_of_frames_takes_over_from_an_animation(hero):
    run = hero.animate("run")
    assert await Clip(hero, {"frame": {0: 7, 0.5: 9}}).play()
    assert (await run, hero.frame) == (False, 9)


@with_hero
async def test_a_slice_follows_the_frames_in_the_sprites_own_coordinates(hero):
    found = []
    for hero.frame in range(5):
        found.append(hero.slice("sword"))
    blade = ((3, -4), (6, 4), (1, -3), (1, 2, 2, 1))
    assert found == [None, blade, blade, ((-7, -7), (2, 2), None, None), None]


@with_hero
async def test_a_slice_can_be_the_pivot_and_is_mirrored_with_the_sprite(hero):
    hero.position, hero.pivot, hero.frame, hero.flip_x, hero.filter = (20, 20), "sword", 1, True, "nearest"
    assert hero.slice("sword")[:3] == ((-2, -1), (6, 4), (0, 0))
    assert np.argwhere(hero.game.screenshot()[..., 1]).tolist() == [[18, 26], [18, 27], [19, 26], [19, 27]]
    hero.frame = 9
    assert hero.pivot == (1 / 16, 1 / 16)


def test_a_slices_image_has_what_was_trimmed_away_put_back(tmp_path):
    async def body(scene):
        hero = Sprite("hero.json", frame=7)
        assert hero.slice_image("sword") is hero.slice_image("sword")
        return hero.slice_image("sword").pixels

    data = changed(["meta", "slices", 0, "keys"], [{"frame": 0, "bounds": rectangle(8, 2, 3, 4)}])
    expected = np.zeros((4, 3, 4))
    expected[1:3, 0] = (140, 255, 0, 255)
    assert (play(body, folder=save(tmp_path, data)) == expected).all()


@with_hero
async def test_another_sheet_ends_the_animation_unless_it_has_as_many_frames(hero):
    run = hero.animate("run")
    hero.image = "./hero.json"
    assert run.playing
    hero.image = "hero.png"
    assert (await run, hero.frame, hero.size) == (False, 0, (24, 2))


@with_hero
async def test_an_unknown_name_gives_a_near_match(hero):
    assert hero.animation_names == tuple(tag["name"] for tag in TAGS)
    for attempt, message in [
        (lambda: hero.animate("rnu"), 'did you mean "run"'),
        (lambda: hero.animate("xyz"), "it has run, back"),
        (lambda: hero.slice("swrod"), 'did you mean "sword"'),
        (lambda: hero.animate("run").reached("stp"), 'did you mean "step"'),
        (lambda: Sprite("hero.png").animate("run"), "JSON that Aseprite exports"),
    ]:
        with pytest.raises(LookupError, match=message):
            attempt()
    with pytest.raises(ValueError, match="not among those shown"):
        hero.animate("run", events={"hit": 7})


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not JSON"),
        (b"[" * 100_000, "nested too deeply"),
        ({"width": 3}, "not what Aseprite"),
        (changed(["frames", "hero 1.aseprite", "duration"], 0), r"frames\[1\].duration"),
        (changed(["frames", "hero 1.aseprite", "rotated"], True), "on its side"),
        (changed(["frames", "hero 1.aseprite", "frame", "x"], 23), "frame 1 lies outside"),
        (changed(["frames", "hero 5.aseprite"], None), "frame 5 is missing.*Ignore Empty"),
        (changed(["meta", "frameTags", 0, "to"], 12), 'tag "run" has frames 0 to 12'),
        (changed(["meta", "frameTags", 0, "direction"], "sideways"), "sideways"),
        (changed(["meta", "size", "w"], 48), "48 by 2 pixels"),
        (changed(["meta", "image"], "Hero.png"), 'did you mean "hero.png"'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_export_is_refused_by_its_cause(tmp_path, data, message):
    async def body(scene):
        with pytest.raises(AssetError, match=message):
            Sprite("hero.json")

    play(body, folder=save(tmp_path, data))


@pytest.mark.parametrize("speed", [1, -1, 2.5])
@pytest.mark.parametrize(("tag", "loop"), [("run", True), ("back", None), ("sway", True), ("wave", None)])
def test_a_crowd_is_drawn_on_the_frames_that_it_reports(tmp_path, tag, loop, speed):
    async def body(scene):
        crowd = [scene.add(Sprite("hero.json", position=(8 + 16 * k, 8), flip_x=k == 3)) for k in range(4)]
        for step in range(32):
            if step < len(crowd):
                crowd[step].animate(tag, loop=loop, speed=speed)
            if step in (9, 12):
                crowd[1].pause() if step == 9 else crowd[1].resume()
            if step == 14:
                crowd[0].destroy()
                crowd[2].current_animation.speed *= -1
            expected = {
                (16 * k + (15 - each.frame if k == 3 else each.frame), 20 * each.frame)
                for k, each in enumerate(crowd)
                if each.alive
            }
            row = scene.game.screenshot()[3]
            assert expected <= {(x, row[x, 0]) for x in np.flatnonzero(row[:, 1])}
            await trio.sleep(0.05)  # which lands on each change of frame

    play(body, folder=save(tmp_path, export()))


@in_game
async def test_a_crowd_paints_each_frame_once_between_them(scene, monkeypatch):
    for _ in range(50):
        scene.add(Sprite("sheet.png", frames=4)).animate(fps=10)
    scene.game.screenshot()
    painted = paintings(monkeypatch, Sprite)
    for _ in range(9):
        await trio.sleep(0.1)
        scene.game.screenshot()
    assert len(painted) == 3


def test_particles_play_a_tag_by_its_durations_or_pick_among_its_frames(tmp_path):
    def frames(scene):
        picture = scene.game.screenshot()
        return {int(red) // 20 for red in picture[picture[..., 1] == 255][:, 0]}

    async def body(scene):
        still = {"speed": 0, "opacities": 1, "life": 1, "position": (32, 32), "filter": "nearest"}
        scene.add(Particles("hero.json", frames="run", play_frames=True, **still)).burst(1)
        shown = []
        for time in (0.18, 0.22, 0.58, 0.62, 0.68, 0.72):  # its frames take 0.2, 0.4, 0.1 and 0.3 of the life
            await trio.sleep_until(time)
            shown += frames(scene)
        await trio.sleep(1)
        scene.add(Particles("hero.json", frames="nod", shape="box", extent=40, **still)).burst(40)
        with pytest.raises(LookupError, match=r'no tag "rum" .*did you mean "run"'):
            Particles("hero.json", frames="rum")
        with pytest.raises(ValueError, match="leave out `frames`"):
            Particles("hero.json", frames=4)
        return shown, frames(scene), Particles("hero.json").size

    assert play(body, folder=save(tmp_path, export())) == ([0, 1, 1, 2, 2, 3], {1, 2, 3}, 16)
