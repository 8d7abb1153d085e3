"""The guide, from disk, in Chromium."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from atlas import browser, features
from program import Program

HOSTILE = "<img src=x onerror=alert(1)></script>"


@pytest.fixture(scope="module")
def folder(landwright: Program, tmp_path_factory: pytest.TempPathFactory) -> Path:
    out = tmp_path_factory.mktemp("guide")
    edit = f'towns.edits={{ 1530116 = {{ name = "{HOSTILE}" }} }}'
    flags = ["--seed", 7, "--only", "settlements,roads", "--export", "guide", "--set", edit]
    run = landwright.measure("generate", "atlas", *flags, "--out", out)
    assert run.status == 0, run.message
    print(f"guide: {run.wall_s:.0f} s, and {run.cpu_s:.0f} s of CPU")
    return out


@pytest.mark.parametrize("width", [1280, 390])
def test_one_finds_a_town_its_plan_and_a_journey(folder: Path, width: int) -> None:
    towns = {town["id"]: town for town in features(folder, "settlements")}
    road = next(road for road in features(folder, "roads") if road["kind"] == "highway")
    with browser() as page:
        faults: list[object] = []
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("request", lambda sent: faults.extend(re.findall("^http.*", sent.url)))
        page.set_viewport_size({"width": width, "height": 800})
        page.goto((folder / "guide/index.html").as_uri())
        page.get_by_label("Search").fill("<img")
        page.locator("#found a").first.click()
        expect(page.locator("section:visible h2")).to_have_text(HOSTILE)
        assert page.evaluate("document.documentElement.scrollWidth") <= width

        page.get_by_text("Measure a journey").click()
        for end in ("from", "to"):
            page.select_option(f"#{end}", label=towns[road[end]]["name"])
        said = re.search(r"On foot: (\S+) days, (\d+) km", page.inner_text("#journeys"))
        assert said
        assert int(said[2]) == pytest.approx(road["length_m"] / 1000, rel=0.1)
        assert 20 < int(said[2]) / float(said[1]) < 32

        page.locator("section:visible .plan").click()
        page.wait_for_url("**/plans/*.png")
        assert page.evaluate("document.images[0].naturalWidth") > 1000
        assert not faults
