"""The parts of the browser's platform that need no browser. Those that do are in tests/web."""

from html.parser import HTMLParser

import pytest

from nodes import Game, Scene
from reactor import KEYS, Option, ReactorError, Settings
from reactor.input.controls import PAD_BUTTONS
from reactor.platforms.jobs import DeferredJob
from reactor.platforms.web.address import RECORDING, settings_in
from reactor.platforms.web.keys import KEY_NAMES, PAD_BUTTON_NAMES
from reactor.platforms.web.markup import game_page


async def pilot(game):
    pass


OPTIONS = [Option("level", 1), Option("name", ""), Option("hints", True)]
GAME = Game(Scene, options=OPTIONS, autopilot=pilot).description


def test_an_address_gives_the_options_of_the_engine_and_the_game():
    query = {"seed": "-3", "autopilot": "", "level": "2", "hints": "False", "locale": "ja", "digest": "1", "v": "17"}
    expected = Settings(seed=-3, autopilot=True, locale="ja", options={"level": 2, "hints": False})
    assert settings_in(query, GAME) == (expected, True)


def test_an_address_names_no_file_and_its_text_stays_text():
    settings, _ = settings_in({"name": "--wav x.wav", "record": "", "help": "", "-wav": "x.wav"}, GAME)
    assert (settings.options, settings.wav, settings.record) == ({"name": "--wav x.wav"}, None, RECORDING)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"watch": ""}, '"watch" works only on the desktop'),
        ({"replay": "/app/x"}, '"replay" works only on the desktop'),
        ({"record": "/app/x"}, '"record" stands alone'),
        ({"level": "two"}, "address is wrong: argument --level: invalid int value: 'two'$"),
        ({"fps": "0"}, "address is wrong: --fps must be from 1"),
    ],
)
def test_a_wrong_option_is_named(query, message):
    with pytest.raises(ReactorError, match=message):
        settings_in(query, GAME)


def test_every_key_and_button_has_one_name_in_a_browser():
    assert sorted(KEY_NAMES.values()) == sorted(KEYS)
    assert sorted(PAD_BUTTON_NAMES.values()) == sorted(PAD_BUTTONS)


def test_a_title_stays_text_in_the_page():
    def parts(title):
        tags, texts, parser = [], [], HTMLParser()
        parser.handle_starttag = lambda tag, attributes: tags.append((tag, [name for name, _ in attributes]))
        parser.handle_data = texts.append
        parser.feed(game_page(title=title, language="pt_BR", page_url="page/", licences_url="licences.txt"))
        return tags, texts.count(title)

    assert parts('" onload="x"></title><script>${page} &amp;') == (parts("Plain")[0], 2)


def test_a_deferred_job_works_once_when_it_is_joined():
    done = []
    job = DeferredJob(lambda: done.append(1))
    assert (job.is_alive(), done) == (True, [])
    job.join(0)
    job.join(0)
    assert (job.is_alive(), done) == (False, [1])
