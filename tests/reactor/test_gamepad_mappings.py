"""Mappings in the format of SDL's GameControllerDB: the engine's, a game's and a player's."""

import pytest

from reactor import AssetError
from reactor.display.pad_table import SHIPPED, players_file
from tests.reactor.joysticks import FakePad, Ports
from tools.gamepad_mappings import refresh

GUID = "03000000feca0000efbe000011010000"  # vendor cafe, product beef, version 1.11, on USB
AT_REST = [0, 0, 0, 0, -1, -1]


@pytest.fixture
def plug(monkeypatch, tmp_path):
    """Plug in a joystick that glfw does not know, with a game's file of mappings. Return it and its reader."""

    def plug(content=None, guid=GUID, platform="linux", name="Joystick", **controls):
        file = tmp_path / "pads.txt"
        if content is not None:
            file.write_bytes(content.encode() if isinstance(content, str) else content)
        ports = Ports(monkeypatch, None if content is None else file, platform)
        ports[0] = FakePad(name, **{"buttons": [0] * 16, "axes": [0.0] * 6, "hats": [0]} | controls, guid=guid)
        return ports[0], lambda: ports.read().get(0)

    return plug


@pytest.mark.parametrize(
    ("platform", "guid", "button", "name"),
    [
        ("darwin", "030000005e040000130b000015050000", 0, "Xbox"),  # firmware 5.15
        ("darwin", "030000005e040000130b000099050000", 0, "Xbox"),  # firmware that is yet to come
        ("win32", "030000004c050000f20d000000000000", 1, "PS5"),  # DualSense Edge
    ],
)
def test_gamepads_that_are_newer_than_glfw_work(plug, platform, guid, button, name):
    pad, read = plug(guid=guid, platform=platform)
    pad.buttons[button] = 1
    _, found, held, _ = read()
    assert name in found and held == {"pad.a"}


@pytest.mark.parametrize(
    ("fields", "controls", "held", "axes"),
    [
        ("a:b1,b:b0,guide:,misc1:b1,paddle2:b1", {"buttons": [0, 1]}, {"pad.a"}, AT_REST),
        ("dpup:h0.1,dpright:h0.2,dpdown:h0.4,dpleft:h0.8", {"hats": [9]}, {"pad.up", "pad.left"}, AT_REST),
        ("dpleft:-a0,dpright:+a0,dpup:-a1,dpdown:+a1", {"axes": [-0.9, 0.3]}, {"pad.left"}, AT_REST),
        ("leftx:a1,lefty:a0~,righttrigger:a2", {"axes": [0.25, 0.5, 0.5]}, set(), [0.5, -0.25, 0, 0, -1, 0.5]),
        ("lefttrigger:+a0,righttrigger:-a0", {"axes": [-0.75]}, set(), [0, 0, 0, 0, -1, 0.5]),
        ("lefttrigger:b0,righttrigger:b1", {"buttons": [1, 0]}, set(), [0, 0, 0, 0, 1, -1]),
        ("-leftx:h0.8,+leftx:h0.2,-lefty:h0.1,+lefty:h0.4", {"hats": [3]}, set(), [1, -1, 0, 0, -1, -1]),
        ("a:b0,b:b1,x:h1.1,leftx:a7,lefttrigger:a8", {"buttons": [1], "hats": [1]}, {"pad.a"}, AT_REST),
        ("a:b0,b:b1,hint:SDL_GAMECONTROLLER_USE_BUTTON_LABELS:=1", {"buttons": [1, 0]}, {"pad.b"}, AT_REST),
        ("a:b0,b:b1,hint:!SDL_GAMECONTROLLER_USE_BUTTON_LABELS:=1", {"buttons": [1, 0]}, {"pad.a"}, AT_REST),
    ],
)
def test_each_kind_of_binding(plug, fields, controls, held, axes):
    _, read = plug(f"{GUID},Pad,{fields},", **controls)
    assert read()[1:] == ("Pad", held, axes)


@pytest.mark.parametrize(
    ("platform", "glfws", "written", "fits"),
    [
        ("linux", GUID, "0300a1b2feca0000efbe000011010000", True),  # with a checksum, as SDL writes since 2.26
        ("linux", GUID, "03000000feca0000efbe000000020000", True),  # another version
        ("linux", GUID, "05000000feca0000efbe000011010000", False),  # over Bluetooth
        ("linux", GUID, "03000000feca0000efbe000011016800", False),  # through SDL's own driver, HIDAPI
        ("linux", GUID, "03000000feca0000eebe000011010000", False),
        ("win32", "03000000feca0000efbe000000000000", "0500a1b2feca0000efbe000011010000", True),
        ("win32", "03000000feca0000efbe000000000000", "fecaefbe000000000000504944564944", True),
        ("darwin", GUID, "feca000000000000efbe000000000000", True),
    ],
)
def test_the_forms_of_a_guid(plug, platform, glfws, written, fits):
    assert (plug(f"{written},Pad,a:b0", glfws, platform)[1]() is not None) == fits


def test_the_platform_the_version_and_the_names_checksum_choose_among_lines(plug):
    lines = [
        f"{GUID},Right,a:b0,crc:bb3d,platform:Linux",  # CRC-16/ARC's check value, for "123456789"
        f"{GUID},Other name,a:b0,crc:1234",
        f"{GUID},Any name,a:b0",
        f"{GUID},Other platform,a:b0,crc:bb3d,platform:Windows",
        f"{GUID[:24]}12010000,Other version,a:b0,crc:bb3d",
    ]
    assert [plug("\n".join(lines), name=name)[1]()[1] for name in ("123456789", "x")] == ["Right", "Any name"]


def test_the_player_has_the_last_word_and_a_mistake_of_theirs_only_warns(plug, tmp_path, monkeypatch, caplog):
    guid = "030000005e0400008e02000010010000"

    def name(games=f"{guid},Game's,a:b0", **variables):
        _, read = plug(games, guid)
        for variable, value in variables.items():
            monkeypatch.setenv(f"SDL_GAMECONTROLLER{variable}", str(value))
        return read()[1]

    assert "360" in name(None) and name() == "Game's"
    players_file().parent.mkdir(parents=True, exist_ok=True)
    players_file().write_text(f"{guid},Player's,a:b0", "utf-8")
    (named := tmp_path / "named.txt").write_text(f"{guid},Named,a:b0", "utf-8")
    assert [name(), name(CONFIG_FILE=named)] == ["Player's", "Named"]
    assert not caplog.messages
    assert name(CONFIG_FILE=tmp_path / "gone", CONFIG=f"oops\n{guid},Steam's,a:b0\n") == "Steam's"
    assert "gone" in caplog.messages[0] and "SDL_GAMECONTROLLERCONFIG, line 1" in caplog.messages[1]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_people_save_it(plug, encoding):
    text = f'# Für mich\r\n\r\n  "{GUID.upper()}, My Pad , A:B2, platform:Linux,"  \r\n,,,\r\n'
    pad, read = plug(text.encode(encoding))
    pad.buttons[2] = 1
    assert read()[1:3] == ("My Pad", {"pad.a"})


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (f"{GUID[:-1]},Pad,a:b0", "GUID of 32 hexadecimal digits"),
        (f"{GUID},Pad,lefttriger:a2", 'did you mean "lefttrigger"'),
        (f"{GUID},Pad,a:0", '"0" is not a button'),
        (f"{GUID},Pad,a=b0", "no colon"),
        (f"{GUID},a:b0,b:b1", "name"),
        (f"{GUID},Pad", "no buttons or axes"),
        (GUID, "no buttons or axes"),
    ],
)
def test_a_mistake_in_a_games_file_is_an_error_at_its_line(plug, line, words):
    with pytest.raises(AssetError, match=rf'pads.txt": line 2: .*{words}'):
        plug(f"# Ours\n{line}")


def test_an_unknown_pad_gets_one_warning_that_says_what_to_do(plug, caplog):
    _, read = plug(name="Oddity")
    assert [read(), read()] == [None, None]
    [message] = caplog.messages
    assert all(part in message for part in ("Oddity", GUID, str(players_file())))


def test_the_shipped_table_is_valid_and_as_its_tool_writes_it(tmp_path):
    counts = refresh(SHIPPED, tmp_path / "again.txt")
    assert (tmp_path / "again.txt").read_text("utf-8") == SHIPPED.read_text("utf-8")
    assert counts["windows"] >= 866 and counts["mac os x"] >= 317
