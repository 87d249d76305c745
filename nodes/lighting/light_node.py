"""What lights and occluders share."""

from collections.abc import Sequence

import numpy as np
from librt.vecs import vec

from nodes.core.draw_list import EVERYWHERE, DrawList
from nodes.core.node import Node
from nodes.drawing.render_sync import RenderSync
from render import LightSet, RenderItem, Space, Style, as_vec


class LightNode(Node):
    """It draws nothing itself. It keeps rows below its own in the `LightSet` of the space that it is in."""

    cosmetic = True
    _render_link_: RenderSync | None
    _rig_: tuple[Space, LightSet] | None = None
    _marks_: tuple[RenderItem, ...] = ()
    _styled_ = False

    def _fit_(self, rig: LightSet) -> None:
        """Call `_mark_`."""
        raise NotImplementedError

    def _setting_changed_(self, restyles: bool) -> None:
        self.queue_repaint()

    def on_paint(self, canvas: DrawList) -> None:
        painter, row = self._render_link_, self._render_item_
        assert painter is not None and row is not None
        if self._rig_ is None:
            space = row.present_style().space
            assert space is not None
            if space is painter.overlay:
                return
            self._rig_ = space, painter.rigs.setdefault(space, LightSet(painter.stage))
            self._rig_[1].users += 1
        self._fit_(self._rig_[1])

    def _mark_(self, space: Space, contents: Sequence[object]) -> None:
        """Have one row in that space for each of the contents: quads, or else a description."""
        painter, row = self._render_link_, self._render_item_
        assert painter is not None and row is not None
        if len(contents) != len(self._marks_):
            self._unmark_()
            self._marks_ = tuple(painter.stage.add(row, rank) for rank in range(len(contents)))
        if not self._styled_:
            above, style = row.present_style(), Style()
            style.space, style.parallax_x, style.parallax_y = space, above.parallax_x, above.parallax_y
            style.origin_x, style.origin_y = above.origin_x, above.origin_y
            self._styled_ = True
            for mark in self._marks_:
                mark.restyle(style)
        for mark, content in zip(self._marks_, contents, strict=True):
            if isinstance(content, list | np.ndarray):
                mark.set_quads(as_vec(content) if isinstance(content, np.ndarray) else vec[float](content))
            else:
                mark.set_custom(content, EVERYWHERE)

    def _unmark_(self) -> None:
        if self._render_link_ is not None:
            for mark in self._marks_:
                self._render_link_.stage.remove(mark)
        self._marks_, self._styled_ = (), False

    def _layer_changed_(self) -> None:
        self._styled_ = False
        self.queue_repaint()

    def _detach_(self) -> None:
        self._unmark_()
        if self._rig_ is not None and self._render_link_ is not None:
            space, rig = self._rig_
            rig.users -= 1
            if not rig.users:
                del self._render_link_.rigs[space]
        self._rig_ = None
        super()._detach_()
