"""One packed site, one server and one Chromium serve all the tests here."""

from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from tests.digests.runs import DEMOS
from tests.kit import reactor
from tests.web.sound_kit import write_game
from tools.web.browser import GamePage, chromium, serving

GAMES = Path(__file__).with_name("games")


@pytest.fixture(scope="session")
def site_folder(request, tmp_path_factory):
    """It has every demo only if a test will play them."""
    plays_all = any(item.path.name == "test_demos.py" for item in request.session.items)
    demos = [f"demos.{name}" for name in (DEMOS if plays_all else ["flappy"])]
    out = tmp_path_factory.mktemp("web")
    games = GAMES / "probe", GAMES / "pictures", write_game(tmp_path_factory.mktemp("sounds") / "game")
    packed = reactor("pack", *demos, *games, "--for", "web", "--name", "games", "--out", out, timeout=None)
    assert packed.returncode == 0, packed.stderr
    return out / "games-web"


@pytest.fixture(scope="session")
def site(site_folder):
    """The site's address, which is below a path of its server."""
    with serving(site_folder.parent) as address:
        yield f"{address}{site_folder.name}/"


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@contextmanager
def browsing(browser, site):
    def browse(address, *, size=(300, 240), stepped=False, script="", refuse=None, beside=None, **device):
        """Open a page of the site, in a browser's profile of its own or `beside` another tab, and let it load.

        A page that is `stepped` gets no animation frames. `script` runs before the page's own. The server seems to
        lack the files that `refuse` matches.
        """
        viewport = {"width": size[0], "height": size[1]}
        profile = (
            beside.page.context if beside else closing.enter_context(browser.new_context(viewport=viewport, **device))
        )
        tab = GamePage(profile.new_page(), stepped=stepped)
        tab.page.add_init_script(script or ";")
        if refuse is not None:
            tab.page.route(refuse, lambda route: route.fulfill(status=404))
        tab.open(address if "://" in address else site + address)
        return tab

    with ExitStack() as closing:
        yield browse


@pytest.fixture
def browse(browser, site):
    with browsing(browser, site) as open_page:
        yield open_page


@pytest.fixture(scope="module")
def browse_for_module(browser, site):
    with browsing(browser, site) as open_page:
        yield open_page
