"""Every size and window of a preset shows the same land."""

import numpy as np
import pytest
import shapely

from measures import rms, share_in_hollows, shrunk
from program import Program
from world import Floats, Raster, World

PRESETS = [
    "island",
    "mountains",
    "hills",
    "canyon",
    "alps",
    "fjords",
    "badlands",
    "volcano",
    "archipelago",
    "continent",
    "valley",
    "endless",
]


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("preset", PRESETS)
def test_a_small_size_is_the_large_one_shrunk(landwright: Program, preset: str, seed: int) -> None:
    small, large = (
        World(landwright.generate(preset, "--seed", seed, "--size", size)) for size in (512, 2048)
    )
    coarse, fine = small.ground.values, shrunk(large.ground.values, 4)
    difference = rms((coarse - fine)[fine > 0]) / large.ground.values.max()
    print(f"{preset}: {difference:.2%} of the greatest height")
    assert difference <= 0.02
    lines = shapely.MultiLineString([river.points for river in large.rivers.values()])
    for river in sorted(small.rivers.values(), key=lambda river: -river.discharge_m3s)[:20]:
        distances = shapely.distance(shapely.points(river.points[:, :2]), lines)
        assert distances.max() <= small.ground.transform.a


@pytest.mark.parametrize("preset", [*PRESETS, "desert", "atlas", "sketch", "polygons", "agents"])
def test_a_small_size_has_the_mean_of_a_large_one(landwright: Program, preset: str) -> None:
    def heights(size: int) -> Floats:
        folder = landwright.generate(preset, "--size", size, "--only", "height")
        return Raster(folder / "height.tif").values

    large = heights(1024)
    for size in (1, 3, 8, 16, 32, 64):
        share = (heights(size).mean() - large.mean()) / np.ptp(large)
        print(f"{preset} at {size}: {share:+.2%} of the range")
        # These two show the root itself, whose ridges rise on the rungs above.
        is_root = (preset, size) in [("valley", 32), ("endless", 64)]
        assert abs(share) < (0.015 if is_root else 0.0075)


@pytest.mark.parametrize("size", [200, 512, 1000, 1009, 1024, 1500, 2048, 3001])
@pytest.mark.parametrize("preset", PRESETS)
def test_land_drains_and_rivers_keep_their_beds(
    landwright: Program, preset: str, size: int
) -> None:
    world = World(landwright.generate(preset, "--seed", size, "--size", size))
    hollows = share_in_hollows(world.ground.values, world.is_lake())
    print(f"{preset} at {size}: {hollows:.4%} in hollows")
    assert hollows < 0.001
    world.assert_rivers_overlay_the_ground()
    world.assert_rivers_run_down_to({"sea", "edge", "lake"})


@pytest.mark.parametrize(
    ("preset", "size"),
    [("mountains", 2048), ("island", 2048), ("island", 1009), ("canyon", 1500), ("valley", 4096)],
)
def test_a_hundred_windows_equal_their_crops(landwright: Program, preset: str, size: int) -> None:
    def heights(*flags: object) -> Floats:
        folder = landwright.generate(preset, "--size", size, "--only", "height", *flags)
        return Raster(folder / "height.tif").values

    whole, random = heights(), np.random.default_rng(size)
    for _ in range(100):
        width, height = random.integers(1, 400, 2)
        x, y = random.integers(0, size - width + 1), random.integers(0, size - height + 1)
        window = heights("--window", f"{x},{y},{width},{height}")
        assert window.tobytes() == whole[y : y + height, x : x + width].tobytes(), (x, y)
