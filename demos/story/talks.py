"""The conversations."""

from demos.story.hero import Hero
from demos.story.speech import GAMA, SAGI, TOMO
from reactor import Translatable, tr

WHO, PAY, GOING = tr("Who took it?"), tr("Is there any pay?"), tr("I'll bring it back.")
OFFER, SCOLD, COMFORT = tr("Take my lantern."), tr("It is everyone's moon."), tr("Look up, little ones.")
ENDINGS = {
    OFFER: tr("So the moon went home, and the heron's nest had a small moon of its own."),
    COMFORT: tr("So the moon went home, to shine on three chicks who were fast asleep."),
    SCOLD: tr("So the moon went home, but to this day it wanes, a slice at a time."),
}


async def errand(hero: Hero) -> None:
    await GAMA.say(tr("Tomo! It is the night of the moon viewing, and [shake][b]there is no moon[/b][/shake]."))
    answers = [WHO, PAY, GOING]
    while (answer := await GAMA.ask(tr("You carry the post. Will you fetch it?"), *answers)) != GOING:
        answers.remove(answer)
        if answer == WHO:
            await GAMA.say(tr("[color=#2c5aa0]Sagi the heron[/color] has been [wave]glowing[/wave] since yesterday."))
            await GAMA.say(tr("She nests past the bamboo. The seesaw will get you up the wall."))
        else:
            hero.take("dumplings")
            await GAMA.say(tr("Pay! [i]Young people.[/i] Have some [img=dumplings@2x.png height=28] dumplings, then."))
    hero.take("mallet")
    await GAMA.say(tr("Take my [img=mallet@2x.png height=28] mallet, in case she argues."))
    await GAMA.say(tr("Open your bag with [action=bag], and put it [b]in your paw[/b]."))


async def advice(hero: Hero) -> None:
    if "lantern" in hero.pockets:
        await GAMA.say(tr("My old lantern! Keep it, dear. Somebody may need it more than I do."))
    else:
        await GAMA.say(tr("My [color=#c23b26]lantern[/color] is still up in the bamboo. My umbrella ran off with it."))
        await TOMO.say(tr("Your umbrella [i]ran off[/i]?"))
        await GAMA.say(tr("It turned a hundred. They get ideas at that age."))


async def challenge() -> None:
    await TOMO.say(tr("Evening post! I have come to collect [b]one moon[/b]."))
    await SAGI.say(
        tr("Moon? [wave]Hic.[/wave] I see no moon. I see a [color=#c23b26][b]snack with long ears[/b][/color].")
    )


async def reckoning(hero: Hero) -> Translatable:
    """Return Tomo's answer."""
    await SAGI.say(tr("I only [i]borrowed[/i] it. My chicks are [shake]afraid of the dark[/shake]."))
    kindness = OFFER if "lantern" in hero.pockets else COMFORT
    answer = await SAGI.ask(tr("What will light the nest now?"), kindness, SCOLD)
    if answer == OFFER:
        hero.give("lantern")
        await SAGI.say(tr("A little moon of their own! And I called you a snack."))
    elif answer == COMFORT:
        await SAGI.say(tr("Oh. From up there, it shines on [wave]every[/wave] nest."))
    else:
        await SAGI.say(tr("Hmph. Then I shall borrow only a slice each night, and put it back."))
    return answer
