"""What the tests of translation share."""

from nodes import Game

RUSSIAN = r"""# A note from the translator
msgid ""
msgstr ""
"Language: ru\n"
"X-Generator: an editor\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=3; plural=n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2;\n"

msgid "Hello, {name}!"
msgstr "Привет, "
"{name}!"

msgctxt "door"
msgid "Open"
msgstr "Открыто"

msgid "Open"
msgstr "Открыть"

msgid "One coin"
msgid_plural "{count} coins"
msgstr[0] "{count} монета"
msgstr[1] "{count} монеты"
msgstr[2] "{count} монет"

#, fuzzy
#| msgid "Leave"
msgid "Quit"
msgstr "Уйти"

#~| msgid "Older"
#~ msgid "Old"
#~ msgstr "Старое"
"""

TABLE = """key,context,plural,notes,ru,ja
"Hello, {name}!",,,A greeting,"Привет, {name}!",こんにちは、{name}！
Open,door,,,Открыто,開いている
Open,,,,Открыть,開く
One coin,,one,,{count} монета,
One coin,,few,,{count} монеты,
One coin,,many,,{count} монет,
One coin,,other,,,コイン{count}枚
Quit,,,,,終了
"Say ""hi""
twice",,,,"Скажи; ""привет""
дважды",
"""  # noqa: RUF001


def run(body, folder, files, *, source="en", **settings):
    """Write `files` to the folder `locale`, and call `body(game)` in a game that has them."""
    for name, content in files.items():
        (path := folder / "locale" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())

    async def main(game):
        return body(game)

    return Game(main, folder=folder, translations="locale", source_language=source).simulate(**settings).value


def shown(folder, files, language, *texts, **settings):
    def body(game):
        game.language = language
        return [str(text) for text in texts]

    return run(body, folder, files, **settings)
