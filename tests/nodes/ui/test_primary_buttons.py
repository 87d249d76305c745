import pytest

from nodes.ui import LIGHT, Button, Canvas, Skin
from tests.kit import in_game


@pytest.mark.parametrize(
    ("skins", "color"), [((), "on_accent"), (("button",), "text"), (("button", "primary"), "on_accent")]
)
@in_game
async def test_a_primary_buttons_text_has_the_colour_that_goes_with_its_skin(scene, skins, color):
    button = Button("Go", primary=True)
    scene.add(Canvas(button, theme=LIGHT.but(skins={name: Skin("white.png", border=2) for name in skins})))
    assert tuple(button.label.color) == getattr(LIGHT, color)
