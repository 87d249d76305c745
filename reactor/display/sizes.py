"""The sizes that a game's window can have."""

from reactor.display.canvas import letterbox
from reactor.vectors import Pair, pair

Size = tuple[int, int]

LARGEST_SIDE = 8_192
PLAIN_DESKTOP: Size = 1920, 1080
"""The desktop of a platform that has no screen."""
_FRACTIONS = (0.5, 0.75, 1.25, 1.5, 2.5)
_LEAST_FRACTIONAL_SIDE = 640  # below this, the whole multiples are close enough together


def checked_size(size: Pair, name: str) -> Size:
    width, height = pair(size, name)
    if not all(side.is_integer() and 1 <= side <= LARGEST_SIDE for side in (width, height)):
        raise ValueError(f"{name} must be two whole numbers from 1 to {LARGEST_SIDE:,}, not {size}")
    return int(width), int(height)


def shrunk_to_fit(size: Size, room: Size) -> Size:
    return size if size[0] <= room[0] and size[1] <= room[1] else letterbox(size, room)[2:]


def window_sizes(picture: Size, desktop: Size, *, whole: bool) -> list[Size]:
    """Multiples of the picture that fit on the desktop, smallest first. If none does, the largest size that does."""
    most = min(desktop[0] / picture[0], desktop[1] / picture[1], LARGEST_SIDE / max(picture))
    fractions = [] if whole else [each for each in _FRACTIONS if each * max(picture) >= _LEAST_FRACTIONAL_SIDE]
    factors = sorted([*range(1, int(most) + 1), *(each for each in fractions if each <= most)])
    sizes = [(max(1, round(picture[0] * each)), max(1, round(picture[1] * each))) for each in factors]
    return sizes or [shrunk_to_fit(picture, desktop)]
