"""Flappy, packed and played in Chromium."""

from demos.flappy import game
from tests.web.kit import assert_alike, native_pictures, save_recording

SIZE = game.description.size
FRAME = 1 / 20
FLOOR = (
    "min([gate.y + gate.gap / 2 for gate in scene.group('gates') if gate.x + 60 > scene.bird.x][:1], default=360) - 40"
)


def advance(tab, seconds):
    tab.step(tab.python("game.time") + seconds)


def score_a_point(tab, flap):
    """Flap whenever the bird would sink too low in the next frame, until it has passed a gate. Then let it fall."""
    assert tab.python("type(scene).__name__") == "Round"
    flap()
    advance(tab, FRAME)
    while not tab.python("scene.points"):
        assert tab.python("scene.bird.wings.alive") and tab.python("game.time") < 20
        if tab.python(f"scene.bird.velocity.y > -250 and scene.bird.y + scene.bird.velocity.y * {FRAME} > {FLOOR}"):
            flap()
        advance(tab, FRAME)
    advance(tab, 2)
    assert not tab.python("scene.bird.wings.alive")


def test_it_looks_as_on_the_desktop_takes_keys_replays_there_and_keeps_the_best_score(browse, site, tmp_path):
    tab = browse("flappy/?seed=1&record", size=SIZE, stepped=True)
    assert (tab.state, tab.page.title()) == ("ready", "Flappy")
    tab.step(1.0)
    assert_alike(tab.picture(), *native_pictures(game, [1.0]))

    tab.page.set_viewport_size({"width": SIZE[0] // 4, "height": SIZE[1] // 4})  # whose frames cost less
    tab.page.keyboard.press("Space")
    assert tab.state == "playing"
    tab.page.keyboard.press("Enter")
    advance(tab, FRAME)
    assert tab.python("scene.best") == 0
    score_a_point(tab, lambda: tab.page.keyboard.press("Space"))

    replayed = game.simulate(replay=save_recording(tab, tmp_path / "run.jsonl"))  # which raises if a check differs
    assert [replayed.time, replayed.digest] == tab.python("game.time, game.digest()")
    assert all(request.startswith((site, "blob:", "data:")) for request in tab.requests)
    assert tab.complaints == []

    tab.page.reload()
    assert tab.loaded() == "ready"
    tab.page.keyboard.press("Space")
    tab.page.keyboard.press("Enter")
    advance(tab, FRAME)
    assert tab.python("scene.best") == 1


def test_a_finger_plays_it_on_a_phone(browse):
    width, height = SIZE[0] // 4, SIZE[1] // 4
    tab = browse("flappy/?seed=1", size=(width, height), stepped=True, has_touch=True, is_mobile=True)
    assert "Tap to play" in tab.message
    tab.page.touchscreen.tap(width / 2, height / 2)
    tab.wait("document.body.dataset.state === 'playing'")
    tab.page.touchscreen.tap((SIZE[0] / 2 - 74) / 4, 430 / 4)  # the title's Play
    advance(tab, FRAME)
    score_a_point(tab, lambda: tab.page.touchscreen.tap(width / 2, height / 2))
    assert tab.python("game.input.touch.active")
    assert tab.complaints == []
