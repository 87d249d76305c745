"""A tag plays its own frames under each option of Aseprite's exporter, or the sheet is refused with the cure."""

import itertools
import json
import random

import pytest

from nodes import Sprite
from reactor import AssetError
from tests.kit import collect, play, save_image
from tests.nodes.animation.exporter import SIDE, File, export

FOX = File(
    "fox",
    13,
    [("idle", 0, 2), ("attack", 4, 11), ("windup", 4, 5), ("attack 2", 6, 6), ("recover", 9, 12)],
    layers=("Body", "Hat"),
)
FROG = File("frog 2", 6, [("idle", 0, 1), ("hop", 2, 5)], layers=("Body", "Tongue"))
JAY = File("jay", 3, [("fly", 0, 2)], layers=("Wings",))


def opened(folder, files, test, **options):
    """Run `test(sprite, origins)` on an export."""
    text, origins = export(files, **options)
    save_image(folder / "sheet.png", [[(x // SIDE % 256, 255, 0, 255) for x in range(SIDE * len(origins))]] * SIDE)
    (folder / "sheet.json").write_text(text)

    async def body(scene):
        return await test(scene.add(Sprite("sheet.json", position=(2, 2), filter="nearest")), origins)

    return play(body, folder=folder, size=(SIDE, SIDE))


def shown_by(sprite, name):
    animation, frames = sprite.animate(name, fps=1, loop=False), []
    for second in range(round(animation.seconds)):
        animation.seek(second + 0.5)
        frames.append(sprite.frame)
    return frames


async def what_plays(sprite, origins):
    return {name: [origins[frame] for frame in shown_by(sprite, name)] for name in sprite.animation_names}


def assert_own_frames(played, files, split_layers=False, cells=1, tagname_format="{tag}", **_):
    """Each tag is there once for each layer and cell, under a name that ends in its own."""
    expected = [
        (tagname_format.format(title=file.title, tag=name), [(file.title, layer, cell, n) for n in range(a, b + 1)])
        for file in files
        for name, a, b in file.tags
        for layer in (file.layers if split_layers else [None])
        for cell in range(cells)
    ]
    assert sorted(played.values()) == sorted(frames for _, frames in expected)
    for name, frames in played.items():
        assert any(name in (own, f"{name.partition('/')[0]}/{own}") for own, same in expected if same == frames)


@pytest.mark.parametrize("files", [[FOX], [FOX, FROG, JAY]], ids=["one file", "three files"])
@pytest.mark.parametrize(
    "filename_format",
    [None, "{title} ({layer}) #{tag} {frame}.ase", "{title}_{layer}_{frame001}", "{layer}/{title}--{tag}--{tagframe}"],
)
def test_each_tag_plays_its_own_frames_however_the_sheet_is_split_and_named(tmp_path, files, filename_format):
    for split_tags, split_layers, titled in itertools.product((False, True), repeat=3):
        options = {"split_tags": split_tags, "split_layers": split_layers, "array": titled}
        options["tagname_format"] = "{title}--{tag}" if titled else "{tag}"
        if filename_format and "{tag}" in filename_format and not split_tags and "tagframe" in filename_format:
            options["split_tags"] = True  # or "recover" would hide the end of "attack" under numbers of its own
        played = opened(tmp_path, files, what_plays, filename_format=filename_format, **options)
        assert_own_frames(played, files, **options)


@pytest.mark.parametrize(
    "filename_format",
    [
        "{title}",
        "{frame}",
        "{frame}_{title}",
        "{tag}_{tagframe}",
        "{title}_{frame}_{duration}",
        "{title}.{outertag}.{frame}",
    ],
)
def test_short_names_are_enough_for_files_whose_tags_cover_them(tmp_path, filename_format):
    files = [File("a", 12, [("idle", 0, 10), ("run", 11, 11)]), File("b", 5, [("hop", 0, 1), ("sit", 2, 4)]), JAY]
    assert_own_frames(opened(tmp_path, files, what_plays, filename_format=filename_format), files)


def random_file(dice, title):
    names, tags, count = dice.sample(["idle", "run", "run fast", "attack 2", "attack1", "hit"], 6), [], 0
    for _ in range(dice.randint(1, 4)):
        count += dice.random() < 0.15
        tags.append((names.pop(), count, count + dice.randrange(4)))
        count = tags[-1][2] + 1
    if dice.random() < 0.3:
        tags.append((names.pop(), *sorted(dice.choices(range(count), k=2))))
    return File(title, count + (dice.random() < 0.15), tags, layers=("Body", "Hat")[: dice.randint(1, 2)])


@pytest.mark.parametrize("seed", range(60))
def test_any_sheet_plays_right_with_the_settings_that_a_refusal_asks_for(tmp_path, seed):
    dice = random.Random(seed)
    files = [random_file(dice, title) for title in dice.sample(["fox", "fox_big", "jay2", "frog"], dice.randint(1, 3))]
    files.insert(dice.randint(0, len(files)), File("rock", dice.randint(1, 4), layers=("Body",)))
    options = {name: dice.random() < 0.4 for name in ("split_tags", "split_layers", "array", "list_layers")}
    options["tagname_format"] = "{title}/{tag}"
    assert_own_frames(opened(tmp_path, files, what_plays, **options), files, **options)


def test_a_sheet_of_a_hundred_files_plays_every_tag(tmp_path):
    files = [File(f"beast{n}", 3, [("idle", 0, 0), ("walk", 1, 2)][n % 2 :]) for n in range(100)]
    options = {"tagname_format": "{title}_{tag}", "filename_format": "{title} {frame}"}
    assert_own_frames(opened(tmp_path, files, what_plays, **options), files, **options)


@pytest.mark.parametrize("filename_format", ["{tag} {tagframe}", "{tag} {frame}"])
def test_frames_that_name_only_their_tags_are_enough_if_no_two_tags_share_a_name(tmp_path, filename_format):
    files = [
        File(f"b{n}", 6, [(f"b{n}_idle", (1, 0, 0)[n % 3], 2), (f"b{n}_walk", 3, 5), (f"b{n}_step", 4, 4)][: 2 + n % 2])
        for n in range(110)
    ]
    assert_own_frames(opened(tmp_path, files, what_plays, filename_format=filename_format), files)


@pytest.mark.parametrize("filename_format", [None, "{title} {frame}", "{tag} {frame}"])
def test_a_big_sheet_with_default_settings_plays_though_some_files_have_one_tag_or_untagged_frames(
    tmp_path, filename_format
):
    shapes = [(8, [(0, 7)]), (4, [(0, 3)]), (6, [(0, 2), (3, 5)]), (7, [(0, 1), (3, 5)]), (5, [(0, 1), (2, 4)])]
    files = [
        File(f"beast{n}", frames, [(f"move{n}{'ab'[k]}", *span) for k, span in enumerate(spans)])
        for n, (frames, spans) in enumerate(shapes * 20)
    ]
    assert_own_frames(opened(tmp_path, files, what_plays, filename_format=filename_format), files)


def test_a_tag_that_could_be_of_two_files_is_an_error_when_asked_for_and_the_others_play(tmp_path):
    async def test(sprite, origins):
        with pytest.raises(LookupError, match=r"which of its files each tag belongs to.*--tagname-format"):
            sprite.animate("fly")
        return await what_plays(sprite, origins)

    assert_own_frames(opened(tmp_path, [FOX, ROCK, JAY], test), [FOX])


def test_a_tag_that_ends_one_file_and_begins_the_next_does_not_mix_their_frames(tmp_path):
    files = [File("a", 4, [("sit", 0, 1), ("run", 2, 3)]), File("b", 3, [("run", 0, 0), ("hop", 1, 2)])]
    played = opened(tmp_path, files, what_plays, filename_format="{tag} {frame}")
    assert played == {"sit": [("a", None, 0, n) for n in (0, 1)], "hop": [("b", None, 0, n) for n in (1, 2)]}


@pytest.mark.parametrize("filename_format", [None, "{title}_{frame}"])
def test_the_dialogs_split_tags_writes_an_outer_tag_twice_and_it_plays_once(tmp_path, filename_format):
    file = File("a", 9, [("idle", 0, 1), ("attack", 2, 8), ("hit", 4, 5)])
    played = opened(tmp_path, [file], what_plays, split_tags="dialog", filename_format=filename_format)
    assert_own_frames(played, [file])


def test_a_name_that_several_files_or_layers_have_is_asked_for_with_the_frames_name(tmp_path):
    async def test(sprite, origins):
        assert origins[shown_by(sprite, "fox (Hat)/idle")[0]] == ("fox", "Hat", 0, 0)
        assert origins[shown_by(sprite, "fly")[0]] == ("jay", "Wings", 0, 0)
        with pytest.raises(LookupError, match=r'Ask for one of "fox \(Body\)/idle", "fox \(Hat\)/idle"'):
            sprite.animate("idle")

    opened(tmp_path, [FOX, JAY], test, split_layers=True)


def test_two_tags_of_one_name_in_one_file_are_an_error_only_when_asked_for(tmp_path):
    async def test(sprite, origins):
        assert shown_by(sprite, "sit") == [2]
        with pytest.raises(LookupError, match=r"2 tags have that name\. Rename one"):
            sprite.animate("run")

    opened(tmp_path, [File("a", 5, [("run", 0, 1), ("sit", 2, 2), ("run", 3, 4)])], test)


def test_each_cell_of_a_split_grid_has_the_tags_and_is_drawn_in_place(tmp_path):
    async def test(sprite, origins):
        sprite.frame = 5
        assert (sprite.game.screenshot()[..., :3] == (5, 255, 0)).all()
        return await what_plays(sprite, origins)

    assert_own_frames(opened(tmp_path, [FROG], test, cells=3), [FROG], cells=3)


def test_an_export_of_one_tag_has_that_tag_and_those_within_it(tmp_path):
    async def test(sprite, origins):
        with pytest.raises(LookupError, match=r'"recover" .* its frames were left out'):
            sprite.animate("recover")
        return {name: shown_by(sprite, name) for name in sprite.animation_names}

    assert opened(tmp_path, [FOX], test, tag="attack") == {"attack": [*range(8)], "windup": [0, 1], "attack 2": [2]}


@pytest.mark.parametrize("split_tags", [False, True])
def test_directions_and_repeats_hold_in_a_later_file(tmp_path, split_tags):
    tags = [("back", 0, 1, {"direction": "reverse"}), ("nod", 2, 4, {"direction": "pingpong_reverse", "repeat": "2"})]
    played = opened(tmp_path, [FROG, File("b", 5, tags)], what_plays, split_tags=split_tags)
    assert played["back"] == [("b", None, 0, n) for n in (1, 0)]
    assert played["nod"] == [("b", None, 0, n) for n in (4, 3, 2, 3, 4)]


def test_empty_frames_between_tags_may_be_left_out(tmp_path):
    file = File("a", 8, [("idle", 1, 2), ("run", 5, 7)], empty=(0, 3, 4))
    assert_own_frames(opened(tmp_path, [file], what_plays, ignore_empty=True), [file])


def test_keys_that_were_sorted_as_text_keep_each_files_order(tmp_path):
    files = [File("a", 12, [("idle", 0, 11)]), File("b", 12, [("hop", 0, 2), ("sit", 3, 11)])]
    opened(tmp_path, files, what_plays)
    path = tmp_path / "sheet.json"
    path.write_text(json.dumps(json.loads(path.read_text()), sort_keys=True))

    async def body(scene):
        sprite = scene.add(Sprite("sheet.json", position=(2, 2), filter="nearest"))
        return [scene.game.screenshot()[2, 2, 0] for sprite.frame in shown_by(sprite, "sit")]

    assert play(body, folder=tmp_path, size=(SIDE, SIDE)) == [*range(15, 24)]


HOLED = File("a", 6, [("idle", 0, 1), ("run", 3, 5)], empty=(4,))
SPACED = File("a", 6, [("idle", 0, 1), ("run", 3, 4)], empty=(2,))
ROCK = File("rock", 3)


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        ([HOLED], {"ignore_empty": True}, 'frame 4 is missing, which its tag "run" shows.*Ignore Empty'),
        ([HOLED], {"ignore_empty": True, "split_tags": True}, 'frame 4 is missing, which its tag "run" shows'),
        ([SPACED], {"ignore_empty": True, "version": "1.2.30-x64"}, "frame 2 is missing.*Ignore Empty"),
        ([FOX], {"frame_range": range(4, 12)}, "has frames 9 to 12.*Export all frames"),
        ([FOX], {"frame_range": range(5, 13), "split_tags": True}, "Export all frames"),
        ([FROG], {"frame_range": range(2, 6), "split_layers": True}, "Export all frames"),
        ([FROG], {"tag": "hop", "filename_format": "{frame}"}, "Item Filename"),
        ([ROCK, JAY], {}, "which of its files each tag belongs to.*--tagname-format"),
        (
            [JAY, File("b", 2, [("sit", 0, 1)])],
            {"filename_format": "{frame}_{title}"},
            "not say which.*--tagname-format",
        ),
        ([FROG], {"filename_format": "{title}", "split_tags": True, "split_layers": True}, "names have no numbers"),
        ([FOX, FROG], {"filename_format": "{tag}_{tagframe}"}, "do not name their files.*Item Filename"),
        ([FOX, File("b", 2, [("sit", 0, 1)], ("X", "Y"), (), {("X", 0): "hit"}), JAY], {}, 'the layer "X"'),
    ],
)
def test_a_sheet_that_does_not_say_which_frames_are_meant_is_refused_with_the_cure(tmp_path, files, options, message):
    with pytest.raises(AssetError, match=message):
        opened(tmp_path, files, what_plays, **options)


@pytest.mark.parametrize("split_tags", [False, True])
def test_events_and_slices_follow_their_own_files_frames(tmp_path, split_tags):
    fox = File("fox", 5, [("all", 1, 4), ("end", 3, 4)], user_data={("Layer 1", 3): "step\n dust \n"})
    frog = File("frog", 4, [("hop", 0, 3)], user_data={("Layer 1", 1): "croak"})
    fox.slices, frog.slices = {"fox tail": {0: 7}, "body": {0: 1, 4: 2}}, {"body": {2: 3}, "tongue": {0: 9}}

    async def test(sprite, origins):
        found, events = {}, collect(sprite.frame_event)
        for name in sprite.animation_names:
            await sprite.animate(name, loop=False)
            heard, boxes = list(events), [sprite.slice("body") for sprite.frame in shown_by(sprite, name)]
            found[name] = heard, [box and box.center.x for box in boxes], bool(sprite.slice("fox tail"))
            assert bool(sprite.slice("tongue")) == (name == "hop")
            events.clear()
        return found

    assert opened(tmp_path, [fox, frog], test, split_tags=split_tags) == {
        "all": (["step", "dust"], [1, 1, 1, 2], True),
        "end": (["step", "dust"], [1, 2], True),
        "hop": (["croak"], [None, None, 3, 3], False),
    }


def test_a_slice_that_could_be_any_files_is_an_error_when_asked_for(tmp_path):
    async def test(sprite, origins):
        with pytest.raises(LookupError, match="which of its files has that slice"):
            sprite.slice("beak")

    opened(tmp_path, [FROG, File("jay", 3, JAY.tags, slices={"beak": {0: 0}})], test)


def test_a_small_sheet_whose_tags_would_take_millions_of_frames_is_refused(tmp_path):
    with pytest.raises(AssetError, match="too many"):
        opened(tmp_path, [File("a", 1, [(f"t{n}", 0, 60_000) for n in range(500)])], what_plays)
