import math

import numpy as np
import pytest
import shapely
import trio

from nodes import Body, Camera, DirectionalLight, Node, Occluder, PointLight
from physics import Box, Capsule, Chain, Circle, Compound, Polygon, Segment
from tests.kit import in_game
from tests.nodes.lighting.kit import X, Y, assert_near, flood, floor, pool, seen
from tests.nodes.maps.kit import FULL, RAMP, level, tile

PIXELS = shapely.points(X, Y)
ELL = [(-9, -9), (9, -9), (9, -3), (-3, -3), (-3, 9), (-9, 9)]


def assert_shadows(picture, light, solid, inside_lit=True, blur=1.4):
    """Against a ray from the light to each pixel, wherever rays to the points round that pixel agree."""
    verdicts = []
    shapely.prepare(solid)
    for angle in np.arange(5) * math.tau / 5:
        ends = np.stack([X + blur * math.cos(angle), Y + blur * math.sin(angle)], axis=-1)
        rays = shapely.linestrings(np.stack(np.broadcast_arrays(light, ends), axis=-2))
        if shapely.contains_xy(solid, *light):
            verdicts.append(shapely.contains(solid, rays))
        else:
            verdicts.append(~shapely.intersects(solid, rays) | inside_lit & shapely.contains_xy(solid, *ends.T).T)
    sure = np.all(verdicts, axis=0) | ~np.any(verdicts, axis=0)
    if inside_lit and not solid.equals(solid.convex_hull) and not shapely.contains_xy(solid, *light):
        sure &= ~shapely.intersects(solid, PIXELS)  # it may shade itself
    sure &= ~shapely.dwithin(solid.boundary if solid.area else solid, PIXELS, 1)
    assert_near(picture[sure], verdicts[0][sure], 0.03)


@pytest.mark.parametrize("inside_lit", [True, False])
@pytest.mark.parametrize(
    ("shape", "solid"),
    [
        (Box(12, 8), shapely.box(-6, -4, 6, 4)),
        (Circle(8), shapely.Point(0, 0).buffer(8)),
        (Capsule(20, 8), shapely.LineString([(-6, 0), (6, 0)]).buffer(4)),
        (Polygon(ELL), shapely.Polygon(ELL)),
        (ELL[::-1], shapely.Polygon(ELL)),
        (Compound(Box(16, 4), Box(4, 16)), shapely.box(-8, -2, 8, 2) | shapely.box(-2, -8, 2, 8)),
        (Segment((-8, -3), (8, 3)), shapely.LineString([(-8, -3), (8, 3)])),
        (Chain(ELL[:3]), shapely.LineString(ELL[:3])),
    ],
    ids=["box", "circle", "capsule", "concave", "points", "compound", "segment", "chain"],
)
@in_game
async def test_shadows_fall_where_rays_are_stopped(scene, shape, solid, inside_lit):
    floor(scene)
    scene.add(Occluder(shape, position=(34, 30), inside_lit=inside_lit))
    light = scene.add(flood((0, 0)))
    for place in (9, 14), (-90, 130):
        light.position = place
        assert_shadows(seen(scene), place, shapely.affinity.translate(solid, 34, 30), inside_lit)


@pytest.mark.parametrize("inside_lit", [True, False])
@in_game
async def test_shadows_are_right_for_any_transform_and_any_place_of_the_light(scene, inside_lit):
    random = np.random.default_rng(5)
    floor(scene)
    occluder, light = scene.add(Occluder(ELL, inside_lit=inside_lit)), scene.add(flood((0, 0)))
    for _ in range(6):
        occluder.position, occluder.rotation = random.uniform(20, 44, 2), random.uniform(0, 7)
        occluder.scale = random.uniform(1, 2.5, 2) * random.choice([-1, 1], 2)
        light.position = place = random.uniform(10, 54, 2)
        solid = shapely.Polygon([tuple(occluder.to_world(point)) for point in ELL])
        assert_shadows(seen(scene), place, solid, inside_lit)


@in_game
async def test_a_soft_edge_is_the_share_of_the_source_that_is_in_sight(scene):
    floor(scene)
    scene.add(Occluder([(-150, 32), (-150, 900)]))
    scene.add(flood((-350, 32), source_radius=20))
    # By similar triangles, the edge's shadow of a source of radius 20 spreads by 20 / 200 on each side.
    share = np.clip(0.5 - (Y - 32) / (2 * 20 * (X + 150) / 200), 0, 1)
    assert_near(seen(scene), share**2 * (3 - 2 * share), 0.03)


@in_game
async def test_overlapping_shadows_of_one_light_leave_the_others_whole(scene):
    floor(scene, 0.2)
    for x in 10, 14, 18:
        scene.add(Occluder([(x, -99), (x, 99)]))
    scene.add(flood((4, 32)))
    scene.add(PointLight(position=(44, 30), radius=40, energy=0.5))
    assert_near(seen(scene)[:, 20:], (0.2 + 0.5 * pool(44, 30, 40))[:, 20:])


@pytest.mark.parametrize("inside_lit", [True, False])
@pytest.mark.parametrize("gap", [0, 0.001, 0.2, 3])
@in_game
async def test_a_torch_on_a_thin_wall_lights_its_own_side_only(scene, gap, inside_lit):
    floor(scene)
    scene.add(Occluder(Box(2, 5000), position=(33, 0), inside_lit=inside_lit))
    scene.add(flood((32 - gap, 30), source_radius=12))
    picture = seen(scene)
    assert_near(picture[:, :31], 1)
    assert_near(picture[:, 35:], 0)


@in_game
async def test_a_light_on_a_segment_lights_one_side(scene):
    floor(scene)
    scene.add(Occluder([(32, -99), (32, 99)]))
    scene.add(flood((32, 30), source_radius=6))
    picture = seen(scene)
    assert sorted([picture[:, :31].mean(), picture[:, 33:].mean()]) == pytest.approx([0, 1], abs=0.001)


@pytest.mark.parametrize("inside_lit", [True, False])
@in_game
async def test_a_light_inside_an_occluder_stays_inside_unless_it_ignores_it(scene, inside_lit):
    floor(scene)
    occluder = scene.add(Occluder(Box(20, 20), position=(32, 32), inside_lit=inside_lit))
    light = scene.add(flood((35, 30), source_radius=30))
    assert_shadows(seen(scene), (35, 30), shapely.box(22, 22, 42, 42))
    light.ignore = occluder
    assert_near(seen(scene), 1)


@in_game
async def test_a_shadow_fades_and_goes_with_its_occluder(scene):
    floor(scene)
    occluder, light = scene.add(Occluder(Box(4, 400), position=(20, 32), opacity=0.25)), scene.add(flood((4, 32)))
    assert seen(scene)[32, 50] == pytest.approx(0.75, abs=0.01)
    for node, setting in (occluder, "visible"), (occluder, "enabled"), (light, "shadows"):
        setattr(node, setting, False)
        assert_near(seen(scene), 1)
        setattr(node, setting, True)
    occluder.shape, occluder.opacity = Box(4, 4), 1
    assert_shadows(seen(scene), (4, 32), shapely.box(18, 30, 22, 34))
    occluder.destroy()
    assert_near(seen(scene), 1)


@in_game
async def test_an_occluder_takes_the_shape_of_its_body_and_moves_with_it(scene):
    floor(scene)
    scene.add(Body(Box(8, 8), position=(30, -400), velocity=(0, 430))).add(Occluder())
    scene.add(flood((4, 32), radius=90))
    assert_near(seen(scene), 1)
    await trio.sleep(1)
    assert_shadows(seen(scene), (4, 32), shapely.box(26, 26, 34, 34))
    with pytest.raises(TypeError, match="no shape takes that of a body"):
        scene.add(Node()).add(Occluder())


@in_game
async def test_a_light_and_an_occluder_off_screen_shade_what_a_turned_camera_sees(scene):
    floor(scene)
    scene.add(Camera(zoom=2, rotation=math.pi))
    scene.add(Occluder(Box(4, 4), position=(150, 0)))
    scene.add(flood((300, 0)))
    assert_shadows(seen(scene), (32 - 600, 32), shapely.box(-272, 28, -264, 36))


@in_game
async def test_a_ring_inside_another_is_a_hole_whatever_its_winding(scene):
    floor(scene)
    outer, inner = shapely.Point(32, 32).buffer(400, quad_segs=40), shapely.box(12, 12, 52, 52)
    scene.add(Occluder([inner.exterior.coords, outer.exterior.coords], inside_lit=False))
    scene.add(flood((30, 30)))
    assert_shadows(seen(scene), (30, 30), outer - inner, inside_lit=False)


@in_game
async def test_a_tile_map_casts_shadows_that_follow_its_tiles(scene, tmp_path):
    map = scene.add(level(tmp_path, ["....", ".11.", "....", "...."], tile(0, FULL)))
    map.add(Occluder(inside_lit=False))
    floor(scene)
    scene.add(flood((6, 56)))
    assert_shadows(seen(scene), (6, 56), shapely.box(16, 16, 48, 32), inside_lit=False)
    map.find("Ground")[1, 1] = None
    assert_shadows(seen(scene), (6, 56), shapely.box(32, 16, 48, 32), inside_lit=False)
    map.add_layer("Gate")[1, 1] = 1
    assert_shadows(seen(scene), (6, 56), shapely.box(16, 16, 48, 32), inside_lit=False)
    map.find("Ground").enabled = False
    assert_shadows(seen(scene), (6, 56), shapely.box(16, 16, 32, 32), inside_lit=False)


@in_game
async def test_a_map_that_is_dug_and_built_in_casts_the_shadows_of_its_whole_outline(scene, tmp_path):
    random = np.random.default_rng(2)
    rows = random.choice([0, 1, 2], (40, 40), p=[0.93, 0.05, 0.02])
    rows[[12, 21]] = 1
    map = scene.add(level(tmp_path, rows.tolist(), tile(0, FULL), tile(1, RAMP)))
    map.position, following, given = (0.3, 0.1), map.add(Occluder()), map.add(Occluder([], visible=False))
    floor(scene, 0.4, occlusion=1)
    scene.add(Camera(position=(270, 270), zoom=0.3))
    scene.add(flood((255, 277), energy=0.5, source_radius=8))
    for _ in range(6):
        for cell in random.integers(11, 23, (4, 2)).tolist():
            map.find("Ground")[cell] = int(random.integers(3))
        picture = seen(scene)
        given.shape, given.visible, following.visible = map.outlines(), True, False
        assert_near(picture, seen(scene), 0.02)
        assert picture.std() > 0.1
        given.visible, following.visible = False, True


@pytest.mark.parametrize(("inside_lit", "start"), [(True, 20), (False, 12)])
@in_game
async def test_the_suns_shadows_are_parallel_and_fade_at_their_length(scene, inside_lit, start):
    floor(scene)
    scene.add(Occluder(Box(20, 8), position=(32, 16), inside_lit=inside_lit))
    scene.add(DirectionalLight(rotation=math.pi / 2, shadow_length=40, spread=0))
    faded = np.clip((Y - start - 20) / 20, 0, 1)
    expected = np.where((abs(X - 32) < 10) & (start < Y), faded**2 * (3 - 2 * faded), 1)
    sure = abs(abs(X - 32) - 10) > 1
    assert_near(seen(scene)[sure], expected[sure])


@in_game
async def test_ambient_light_is_lost_near_a_wall_and_most_in_a_corner(scene):
    floor(scene, 1, occlusion=0.5, occlusion_radius=16)
    wall = [(-200, -200), (200, -200), (200, 16), (40, 16), (16, 16), (16, 200), (-200, 200)]
    scene.add(Occluder(wall))
    picture = seen(scene)
    angles = np.linspace(-math.pi / 2, math.pi / 2, 2001)[1:-1]
    lost = [np.mean(np.maximum(1 - ((y + 0.5) / 16 / np.cos(angles)) ** 2, 0) ** 2) for y in range(48)]
    assert_near(picture[16:, 32:], np.broadcast_to(1 - 0.5 * np.array(lost)[:, None], (48, 32)))
    assert picture[17, 17] < picture[17, 50] - 0.1
    assert_near(picture[(X < 16) | (Y < 16)], 1)


@in_game
async def test_soft_shadows_of_a_segment_match_the_angle_that_it_hides(scene):
    random = np.random.default_rng(3)
    floor(scene)
    occluder, light = scene.add(Occluder([])), scene.add(flood((0, 0)))
    for _ in range(60):
        ends, place, source = random.uniform(-10, 74, (2, 2)), random.uniform(0, 64, 2), random.uniform(2, 12)
        occluder.shape, light.position, light.source_radius = ends, place, source
        line, to_light = shapely.LineString(ends), place - np.stack([X, Y], axis=-1)
        source = min(source, 0.7 * line.distance(shapely.Point(place)))
        across = to_light[..., ::-1] * (1, -1) / np.linalg.norm(to_light, axis=-1, keepdims=True)
        # Rays from each pixel to points across the source, which is brightest in the middle.
        offsets = np.linspace(-1, 1, 41)
        rays, (x, y) = to_light + across * source * offsets[:, None, None, None], ends[1] - ends[0]
        away_x, away_y, slant = ends[0, 0] - X, ends[0, 1] - Y, rays[..., 0] * y - rays[..., 1] * x
        on_ray, on_line = (away_x * y - away_y * x) / slant, (away_x * rays[..., 1] - away_y * rays[..., 0]) / slant
        free = (abs(on_ray - 0.5) > 0.5) | (abs(on_line - 0.5) > 0.5)
        expected = np.average(free, axis=0, weights=1 - offsets**2)
        # The picture is antialiased, so each pixel has to lie within what its neighbours should have.
        around = np.lib.stride_tricks.sliding_window_view(expected, (3, 3))
        picture, clear = seen(scene)[1:-1, 1:-1], ~shapely.dwithin(line, PIXELS, 1)[1:-1, 1:-1]
        assert_near(picture[clear], picture.clip(around.min(axis=(2, 3)), around.max(axis=(2, 3)))[clear], 0.2)


def light_past(segments, to_light, source, opacities, fade=lambda share_of_the_way: 1, combine=np.multiply):
    """By 200 rays from each pixel to points across the source, which is brightest in the middle."""
    offsets = np.linspace(-1, 1, 200)
    across = to_light[..., ::-1] * (1, -1) / np.linalg.norm(to_light, axis=-1, keepdims=True)
    rays = (to_light + across * source * offsets[:, None, None, None]).astype(np.float32)
    through = np.ones(rays.shape[:3])
    for (start, end), opacity in zip(segments, opacities, strict=True):
        (x, y), away_x, away_y = np.subtract(end, start), start[0] - X, start[1] - Y
        slant = rays[..., 0] * y - rays[..., 1] * x
        on_ray, on_line = (away_x * y - away_y * x) / slant, (away_x * rays[..., 1] - away_y * rays[..., 0]) / slant
        is_hit = (abs(on_ray - 0.5) < 0.5) & (abs(on_line - 0.5) < 0.5)
        through = combine(through, 1 - opacity * fade(on_ray) * is_hit)
    return np.average(through, axis=0, weights=1 - offsets**2)


@pytest.mark.parametrize(
    ("segments", "opacities"),
    [
        ([((-150, 32), (-150, 900)), ((-160, 32), (-160, 900))], [1, 1]),
        ([((-150, 32), (-150, 900))] * 5, [1] * 5),
        ([((-150, 32), (-150, 900)), ((-160, 32), (-160, -900))], [1, 1]),
        ([((-150, 29), (-150, 35)), ((-170, 30), (-170, 37)), ((-120, 20), (-125, 24))], [1, 1, 1]),
        ([((-150, 32), (-150, 900)), ((-160, 900), (-160, -900))], [0.5, 0.5]),
        ([((-150, 32), (-150, 900)), ((-160, 30), (-160, 900))], [1, 0.6]),
    ],
    ids=["the same half", "five times", "both halves", "smaller than the source", "translucent", "one translucent"],
)
@in_game
async def test_what_several_occluders_hide_of_a_source_is_lost_once(scene, segments, opacities):
    floor(scene)
    for ends, opacity in zip(segments, opacities, strict=True):
        scene.add(Occluder(ends, opacity=opacity))
    scene.add(flood((-350, 32), source_radius=20))
    # Antialiasing widens the source by under a tenth, which moves a share by under 0.025. A ray is at most 1 / 32.
    assert_near(seen(scene), light_past(segments, (-350, 32) - np.stack([X, Y], axis=-1), 20, opacities), 0.06)


@in_game
async def test_soft_shadows_of_many_occluders_match_a_count_of_rays_from_every_side(scene):
    random = np.random.default_rng(7)
    floor(scene)
    light, occluders = scene.add(flood((0, 0), source_radius=40)), [scene.add(Occluder([])) for _ in range(6)]
    for angle in np.arange(8) * math.tau / 8:
        way = np.array([math.cos(angle), math.sin(angle)])
        light.position = place = 32 + 350 * way
        segments = 32 + 200 * way + random.uniform(-35, 35, (6, 1, 2)) + random.uniform(-15, 15, (6, 2, 2))
        for occluder, ends in zip(occluders, segments, strict=True):
            occluder.shape = ends
        assert_near(seen(scene), light_past(segments, place - np.stack([X, Y], axis=-1), 40, [1] * 6), 0.04)


@in_game
async def test_a_shadow_stays_the_same_among_hundreds_of_edges(scene):
    floor(scene)
    scene.add(Occluder(ELL, position=(34, 30)))
    scene.add(flood((-20, 20), source_radius=5))
    alone = seen(scene)
    for index in range(300):
        scene.add(Occluder(Box(2, 2), position=(-60 - 4 * (index // 20), 4 * (index % 20))))
    assert_near(seen(scene), alone, 0.005)
    assert alone.min() < 0.1


@pytest.mark.parametrize("length", [1_000, 250])
@in_game
async def test_a_suns_shadow_is_no_darker_for_a_second_occluder_behind_the_first(scene, length):
    floor(scene)
    segments = [((-150, 32), (-150, 900)), ((-160, 32), (-160, 900))]
    for ends in segments:
        scene.add(Occluder(ends))
    scene.add(DirectionalLight(shadow_length=length, spread=0.3))

    def fade(share_of_the_way):
        faded = np.clip(2 * share_of_the_way - 1, 0, 1)
        return 1 - faded**2 * (3 - 2 * faded)

    to_sun = np.broadcast_to((-length, 0), (64, 64, 2))
    assert_near(seen(scene), light_past(segments, to_sun, length * math.tan(0.15), [1, 1], fade, np.minimum), 0.05)
