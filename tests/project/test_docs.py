"""The manual's examples run, and its links lead somewhere."""

import re

import pytest

from tests.kit import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = {
    f"{page.name} {number}": source
    for page in PAGES
    for number, source in enumerate(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL), 1)
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_runs_and_its_assertions_hold(name):
    namespace = {"__name__": "example"}
    exec(compile(EXAMPLES[name], name, "exec"), namespace)
    for key, value in namespace.items():
        if key.startswith("test_"):
            value()


def test_the_readmes_game_ends_two_seconds_after_the_ball_lands():
    namespace = {}
    exec(EXAMPLES["README.md 1"], namespace)
    assert namespace["game"].simulate(seconds=10).time == pytest.approx((2 * 408 / 600) ** 0.5 + 2)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
