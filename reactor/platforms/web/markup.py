"""A game's `index.html`."""

from html import escape
from importlib import resources
from string import Template


def game_page(*, title: str, language: str, page_url: str, licences_url: str, icon_url: str | None = None) -> str:
    """`page_url` is where the files of `page/` are served, with its last slash. All is put in as text."""
    template = Template(resources.files("reactor.platforms.web").joinpath("index.html").read_text("utf-8"))
    values = {
        "title": title,
        "language": language.replace("_", "-"),
        "page": page_url,
        "licences": licences_url,
        "icon": icon_url or f"{page_url}icon.svg",
    }
    return template.substitute({name: escape(value) for name, value in values.items()})
