"""The whole game, from the title to the last page."""

from demos.story.hero import Hero
from demos.story.hud import Hud
from demos.story.mere import Mere
from demos.story.options import apply_settings
from demos.story.room import Outcome, Room
from demos.story.screens import LastPage, Title
from demos.story.slots import Progress
from demos.story.style import FADE, paper_grain
from nodes import Game, TileWorld, WorldMap, restore_state
from reactor import Translatable


async def main(game: Game) -> None:
    apply_settings(game)
    game.overlay.add(paper_grain())
    while outcome := await game.play(Title(), transition=FADE):
        while isinstance(outcome, Progress):
            outcome = await journey(game, outcome)
        if outcome:
            await game.play(LastPage(outcome), transition=FADE)


async def journey(game: Game, progress: Progress) -> Progress | Translatable | None:
    """Go from room to room. Return a saved game to load, the words of an ending, or None for the title."""
    hero = Hero()
    restore_state(hero, progress.hero)
    hud = game.overlay.add(Hud(hero))
    outcome: Outcome = TileWorld.load("valley.world")[progress.room]
    while isinstance(outcome, WorldMap):
        room = (Mere if outcome.name == "mere.tmx" else Room)(outcome, hero, hud, progress)
        outcome = await game.play(room, carry=hero)
    hud.destroy()
    hero.destroy()
    return outcome
