"""The default preset at the default size."""

import numpy as np
import pytest

from program import Program
from world import World


@pytest.mark.parametrize("seed", [*range(9), 2**64 - 1])
def test_it_is_land_in_a_sea_with_sound_rivers(landwright: Program, seed: int) -> None:
    world = World(landwright.generate("island", "--seed", seed))
    land = np.mean(world.ground.values > 0)
    print(f"seed {seed}: {land:.0%} land, {len(world.rivers)} rivers")
    assert 0.15 <= land <= 0.8
    assert len(world.rivers) >= 10
    world.assert_rivers_overlay_the_ground()
    world.assert_rivers_run_down_to({"sea", "lake", "edge"})
