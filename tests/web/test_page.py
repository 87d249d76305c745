"""The page round the game: loading, its size, options, messages and the end."""

import pytest

from tests.web.kit import pass_frames

TITLE = 'Probe <b>&amp; "co"</b>'
WATCH_PROGRESS = """window.shares = [];
const note = (changes) => changes.some(({target}) => target.id === "progress") && shares.push(progress.position);
new MutationObserver(note).observe(document, {subtree: true, attributeFilter: ["value"]})"""


def test_it_loads_waits_for_a_click_fits_sharply_and_shows_an_error(browse, site):
    address = "probe/?seed=7&word=--watch%20%3Cb%3E&hard&utm_source=friend"
    tab = browse(address, size=(150, 50), script=WATCH_PROGRESS, device_scale_factor=2, locale="pt-BR")
    shares = tab.frame.evaluate("shares")
    assert shares == sorted(shares) and 0 < shares[len(shares) // 2] < shares[-1] == 1
    assert tab.page.title() == tab.page.inner_text("h1") == TITLE
    assert tab.printed == ["started with --watch <b> True 7"]
    assert tab.python("game.runtime.application.platform.system_language()") == "pt_BR"
    licences = tab.page.request.get(tab.frame.evaluate("document.querySelector('footer a').href"))
    for words in ("Pyodide", "libffi - Copyright", "Expat maintainers", "Stefan Krah"):
        assert words in licences.text()
    assert tab.python("open('probe/__init__.py').read(14)") == '"""A tiny game'  # as from its folder at home

    row = tab.picture()[50]  # bars of 25 beside stripes of half a unit, and each unit has two pixels
    assert row[:, 0].tolist() == [0] * 50 + [255, 0, 0, 0] * 50 + [0] * 50
    assert row[:, 2].tolist() == [0] * 50 + [255] * 200 + [0] * 50

    pass_frames(tab)
    assert (tab.state, tab.python("game.time")) == ("ready", 0)
    tab.page.set_viewport_size({"width": 300, "height": 240})
    tab.start()
    assert tab.python("game.screenshot('full').shape, scene.take('press')") == [[300, 600, 4], []]

    tab.page.keyboard.press("F12")
    tab.python("scene.serve()")
    tab.wait("document.body.dataset.state === 'failed'")
    assert "the inspector does not work in a browser" in tab.complaints[0]
    assert "a browser has no real sockets" in tab.message
    assert "probe/__init__.py, line" in tab.message


def test_a_browser_with_no_webgl_2_is_told_so_before_it_downloads_the_game(browse):
    tab = browse("probe/", script="HTMLCanvasElement.prototype.getContext = () => null")
    assert tab.state == "failed" and "needs WebGL 2" in tab.message
    assert not any("pyodide" in request for request in tab.requests)


def test_a_missing_file_is_named(browse):
    tab = browse("probe/", refuse="**/manifest.json")
    assert tab.state == "failed" and "could not be loaded" in tab.message and "manifest.json (404)" in tab.message
    tab = browse("probe/", refuse="**/keyboard.js")
    assert tab.state == "failed" and "Some of its files are missing" in tab.message


def test_a_page_that_is_opened_as_a_file_says_that_it_needs_a_server(browse, site_folder):
    tab = browse((site_folder / "probe/index.html").as_uri())
    assert tab.state == "failed" and "has to come from a web server" in tab.message


@pytest.mark.slow
def test_a_game_restarts_in_place_and_once_it_has_ended_can_be_played_again(browse):
    tab = browse("probe/?seed=3&digest").start()
    tab.python("game.runtime.restart(0)")
    pass_frames(tab)
    assert tab.printed == ["started with none False 3"] * 2
    tab.page.keyboard.press("KeyA")
    tab.until("scene.take('press') == [['press', 'a']]")
    digest = tab.python("game.quit() or game.digest()")
    tab.wait("document.body.dataset.state === 'ended'")
    assert tab.printed[-1] == digest
    with tab.page.expect_navigation():
        tab.page.click("#again")
    assert (tab.loaded(), tab.complaints) == ("ready", [])


@pytest.mark.slow
def test_watching_is_refused(browse):
    tab = browse("probe/?watch")
    assert tab.state == "failed" and '"watch" works only on the desktop' in tab.message


@pytest.mark.slow
def test_a_function_that_webgl_lacks_is_named(browse):
    tab = browse("probe/")
    tab.python("game.tick.connect(lambda _: setattr(game.runtime.window.context, 'wireframe', True)) and None")
    tab.page.click("#play")
    tab.wait("document.body.dataset.state === 'failed'")
    assert "A browser cannot do Context.wireframe" in tab.message
