"""What lights and occluders share."""

from collections.abc import Sequence

import numpy as np
from librt.vecs import vec

from nodes.core.draw_list import EVERYWHERE, DrawList
from nodes.core.node import Node
from nodes.drawing.render_sync import RenderSync
from render import LightSet, RenderItem, Space, Style, as_vec


class LightNode(Node):
    """A node that draws nothing itself. It keeps render items below its own, in the `LightSet` of its space."""

    cosmetic = True
    _render_link_: RenderSync | None
    _lit_space_: Space | None = None
    _light_items_: tuple[RenderItem, ...] = ()
    _styled_for_: tuple[float, ...] = ()  # the parallax and its origin, as those items have them

    def _light_contents_(self, lights: LightSet) -> tuple[Space, Sequence[object]]:
        """The space of the set in which the node belongs, and for each of its items either quads or a description."""
        raise NotImplementedError

    def on_paint(self, canvas: DrawList) -> None:
        sync, item = self._render_link_, self._render_item_
        assert sync is not None and item is not None
        inherited = item.present_style()
        if self._lit_space_ is None:
            if inherited.space is None or inherited.space is sync.overlay:
                return
            self._lit_space_ = inherited.space
            sync.light_sets.setdefault(inherited.space, LightSet(sync.tree)).users += 1
            sync.parallax_readers.add(self)
        space, contents = self._light_contents_(sync.light_sets[self._lit_space_])
        if len(contents) != len(self._light_items_):
            self._remove_items_(sync)
            self._light_items_ = tuple(sync.tree.add(item, rank) for rank in range(len(contents)))
        parallax = inherited.parallax_x, inherited.parallax_y, inherited.origin_x, inherited.origin_y
        if parallax != self._styled_for_:
            self._styled_for_, style = parallax, Style()
            style.space, (style.parallax_x, style.parallax_y, style.origin_x, style.origin_y) = space, parallax
            for each in self._light_items_:
                each.set_style(style)
        for each, content in zip(self._light_items_, contents, strict=True):
            if isinstance(content, list | np.ndarray):
                each.set_quads(as_vec(content) if isinstance(content, np.ndarray) else vec[float](content))
            else:
                each.set_custom(content, EVERYWHERE)

    def _remove_items_(self, sync: RenderSync) -> None:
        for item in self._light_items_:
            sync.tree.remove(item)
        self._light_items_, self._styled_for_ = (), ()

    def _detach_(self) -> None:
        if self._lit_space_ is not None and (sync := self._render_link_) is not None:
            self._remove_items_(sync)
            sync.parallax_readers.remove(self)
            lights = sync.light_sets[self._lit_space_]
            lights.users -= 1
            if not lights.users:
                del sync.light_sets[self._lit_space_]
        self._lit_space_ = None
        super()._detach_()
