"""Meshes that bend with a skeleton's bones."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike

from nodes.core.affine import IDENTITY, Affine
from nodes.core.asset import loaded
from nodes.core.checks import optional
from nodes.core.draw_list import DrawList
from nodes.core.draw_options import painted
from nodes.core.drawn import render_item_of
from nodes.core.lifecycle import lineage
from nodes.core.node import NodeOptions
from nodes.core.registry import register
from nodes.core.state import channel_values, world_transform
from nodes.drawing.mesh import Mesh
from nodes.skeletons.bones import Bone, Skeleton, rest_transforms, skins_of
from nodes.skeletons.weights import checked_names, checked_weights, given_weights, weights_by_distance
from reactor import AssetPath, describe_owner
from render import FILTERS, Filter, Floats, Image, SkinBinding, SkinnedTriangles, as_vec


@register
class SkinnedMesh(Mesh):
    """A mesh below a `Skeleton`. Its `vertices` are where they lie while the bones are at rest."""

    weights = painted(
        None,
        optional(checked_weights),
        "For a bone's name, its weight at each vertex. None works them out from the distances to the bones.",
    )
    bones = painted(
        None, optional(checked_names), "The names of the bones among which weights are worked out. None is all."
    )

    _skeleton_: Skeleton | None = None
    _bound_: tuple[dict[Bone, Affine], Floats] | None = None

    def __init__(
        self,
        vertices: ArrayLike,
        indices: ArrayLike | None = None,
        *,
        weights: Mapping[str, Sequence[float]] | None = None,
        bones: Iterable[str] | None = None,
        colors: ArrayLike = (1, 1, 1),
        uvs: ArrayLike | None = None,
        image: AssetPath | Image | None = None,
        filter: Filter = "linear",
        **options: Unpack[NodeOptions],
    ) -> None:
        super().__init__(vertices, indices, colors=colors, uvs=uvs, image=image, filter=filter, **options)
        self.weights, self.bones = weights, bones

    @property
    def posed_vertices(self) -> Floats:
        """Where the bones have the vertices now, in its own coordinates."""
        binds, weights = self._bind_()
        points, posed = _carried(self._in_skeleton_(), self.vertices), np.zeros_like(self.vertices)
        for (bone, bind), shares in zip(binds.items(), weights.T, strict=True):
            posed += shares[:, None] * _carried(world_transform(bone), _carried(bind, points))
        return _carried(world_transform(self).inverse(), posed)

    def queue_repaint(self) -> None:
        self._bound_ = None
        super().queue_repaint()

    def awake(self) -> None:
        self._bind_()

    def on_paint(self, canvas: DrawList) -> None:
        if self._skeleton_ is None or not self._skeleton_.bones or not self.indices.size:
            return
        (binds, weights), skeleton = self._bind_(), render_item_of(self._skeleton_)
        tables = as_vec(np.array([*binds.values()])), as_vec(self.vertices), as_vec(weights)
        binding = SkinBinding(skeleton, [render_item_of(bone) for bone in binds], *tables)
        image, attributes = loaded(self._image_ or Image.WHITE), np.hstack([self.uvs, self.colors])
        canvas.custom(SkinnedTriangles(binding, attributes, self.indices, image, FILTERS[self.filter]))

    def _shown_vertices_(self) -> Floats:
        return self.posed_vertices if self._skeleton_ is not None and self._skeleton_.bones else self.vertices

    def _bind_(self) -> tuple[dict[Bone, Affine], Floats]:
        """For each bone that moves it: the transform from the skeleton into the bone at rest, and its weights."""
        if self._bound_ is not None:
            return self._bound_
        if (skeleton := self._skeleton_) is None or not skeleton.bones:
            raise TypeError(f"{describe_owner(self)} has no bones to follow: add it to a Skeleton that has some")
        names, rests = self.weights or self.bones, rest_transforms(skeleton)
        bones = skeleton.bones if names is None else [skeleton.bone(name) for name in names]
        if self.weights is not None:
            table = given_weights(self.weights, len(self.vertices), describe_owner(self))
        else:
            segments = [(rests[bone].point((0, 0)), rests[bone].point((bone.length, 0))) for bone in bones]
            table = weights_by_distance(_carried(self._in_skeleton_(), self.vertices), np.array(segments))
        used = np.flatnonzero(table.any(axis=0))
        self._bound_ = {bones[index]: rests[bones[index]].inverse() for index in used}, table[:, used]
        return self._bound_

    def _in_skeleton_(self) -> Affine:
        line, transform = list(lineage(self)), IDENTITY
        for node in reversed(line[: line.index(self._skeleton_ or self)]):
            transform = transform.child(channel_values(node))
        return transform

    def _attach_(self) -> None:
        super()._attach_()
        self._skeleton_ = next((node for node in lineage(self) if isinstance(node, Skeleton)), None)
        self._bound_ = None
        if self._skeleton_ is not None:
            skins_of(self._skeleton_)[self] = None

    def _detach_(self) -> None:
        super()._detach_()
        if self._skeleton_ is not None:
            del skins_of(self._skeleton_)[self]
            self._skeleton_ = None


def _carried(transform: Affine, points: Floats) -> Floats:
    return transform.directions(points) + transform[4:]
