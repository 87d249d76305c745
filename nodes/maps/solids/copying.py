"""Making a layer's bodies by the hundred thousand."""

import contextlib
import gc
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from nodes.core import lifecycle
from nodes.core.affine import Point
from nodes.core.state import scene_of, world_transform
from nodes.maps.figures import Figure
from nodes.maps.solids.body import MapBody, OnDemand, shape_or_speck
from physics import Motion
from reactor import is_frozen
from render import ROTATION

if TYPE_CHECKING:
    from nodes.maps.solids.colliders import Patch

Placed = tuple[tuple[Figure, ...], Point, "Patch"]
"""A body's figures, its position, and its cells."""


def copies_of(model: MapBody, others: Iterable[Placed]) -> list[MapBody]:
    """Bodies as if each had been made and added like `model`, which has only just been, at a sixth of the cost."""
    holder, scene, stretch = model.parent, scene_of(model), model._stretch_
    assert holder is not None
    common = {name: value for name, value in vars(model).items() if not isinstance(vars(MapBody).get(name), OnDemand)}
    holder._child_index_ = None
    common["_first_settings_"] = model._settings_.copy()
    common.pop("_resizing_", None)
    options, rest = dict(model._surface_.options), model._values_[ROTATION:]
    to_world, angle, still = world_transform(holder).point, model._angle_at_(None)[0], model._is_still_()
    riders, bodies = [carrier._riders_ for carrier in lifecycle.lineage(holder)], []
    for figures, position, patch in others:
        bodies.append(body := object.__new__(MapBody))
        body.__dict__ = common.copy()
        body._values_ = [*position, *rest]
        body._figures_of_shape_, body._shape_, body._patch_ = figures, shape_or_speck(figures, stretch), patch
        body._rank_, holder._children_[body] = next(lifecycle._RANKS), None
        if scene is not None:
            body._entry_ = -next(scene._entries_)
            for group in body.groups:
                scene._members_[group][body] = None
        if scene is not None and model._body_ is not None:
            own = body._body_ = scene.world.add(
                body._shape_, motion=Motion.STATIC, position=to_world(position), rotation=angle, **options
            )
            own.user = body
            if is_frozen(body):
                own.frozen = True
            for carried in riders:
                carried[body] = None
            if not still:
                body._steer_soon_()
    return bodies


@contextlib.contextmanager
def no_collections() -> Iterator[None]:
    """The garbage collector would go through the growing heap of bodies again and again, and find nothing."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
