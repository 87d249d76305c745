"""What GLSL leaves undefined. Mesa gives the result that was meant, so no picture would show it."""

import re

from tests.kit import ROOT

PLACES = "render/shaders/*.glsl", "demos/**/*.py", "docs/*.md", "tools/**/*.py", "nodes/**/*.py", "reactor/**/*.py"


def test_the_edges_of_every_smoothstep_rise():
    calls = [
        (path.name, float(low), float(high))
        for place in PLACES
        for path in ROOT.glob(place)
        for low, high in re.findall(r"smoothstep\((-?[\d.]+), (-?[\d.]+),", path.read_text("utf-8"))
    ]
    assert len(calls) > 5
    assert [call for call in calls if call[1] >= call[2]] == []
