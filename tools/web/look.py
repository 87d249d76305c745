"""Save pictures of a packed game in Chromium: `python -m tools.web.look dist/flappy-web out.png --at 1 3`."""

import argparse
from pathlib import Path

import numpy as np
from PIL import Image

from tools.web.browser import GamePage, chromium, serving


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path)
    parser.add_argument("picture", type=Path)
    parser.add_argument("--page", default="?seed=1", help="the address within the site, such as horde/?foes=50")
    parser.add_argument("--at", type=float, nargs="*", default=[], help="game times (default: the page as it opens)")
    parser.add_argument("--size", type=int, nargs=2, default=(640, 400))
    options = parser.parse_args()
    with serving(options.site) as address, chromium() as browser:
        page = browser.new_page(viewport={"width": options.size[0], "height": options.size[1]})
        tab = GamePage(page, stepped=bool(options.at))
        tab.open(address + options.page)
        pictures = []
        for time in options.at:
            tab.step(time)
            pictures.append(tab.picture())
        if pictures:
            Image.fromarray(np.hstack(pictures)).save(options.picture)
        else:
            tab.page.screenshot(path=options.picture)
        print(tab.state, tab.message, *tab.printed, *tab.complaints, sep="\n")


if __name__ == "__main__":
    main()
