import json
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

import landwright
from landwright import InputError, World

SUM = """format = 1
world.extent = [800, 400]
nodes.base = { op = "simplex", amplitude = 50 }
nodes.land = { op = "expr", expr = "2 * base + 1" }
outputs.height = "land"
"""

ENDLESS_WORK = """format = 1
nodes.it = { op = "stream_power", height = "y", resolution = 512, steps = 100000 }
nodes.quick = { op = "expr", expr = "x" }
outputs = { height = "it", quick = "quick" }
"""


def test_a_layer_has_the_command_lines_bits(generated):
    heights = World("island", seed=31).layer("height", size=512)
    assert (heights.shape, heights.dtype) == ((512, 512), np.float32)
    assert heights.tobytes() == generated("island", "--seed", 31, "--size", 512).tobytes()


def test_a_path_overrides_and_a_window(generated, tmp_path):
    (tmp_path / "my.toml").write_text(SUM)
    overrides = {"base.fractal": "ridged", "base.octaves": np.int64(3), "base.period": [400, 200]}
    world = World(
        tmp_path / "my.toml", seed=2**64 - 1, overrides=overrides, size=90, window=(5, 7, 30, 20)
    )
    flags = [f"--set={key}={value}" for key, value in overrides.items()]
    expected = generated(tmp_path / "my.toml", "--seed", 2**64 - 1, "--size", 90, *flags).reshape(
        45, 90
    )
    assert np.array_equal(world.layer(), expected[7:27, 5:35])
    assert world.layer(size=10).shape == (5, 10)
    assert (world.extent, world.outputs) == ((800, 400), ["height"])


def test_an_array_goes_in_as_a_node_and_is_written_with_its_world(generated, tmp_path):
    base = np.random.default_rng(1).integers(1, 900, (40, 20)).T
    world = World(SUM, layers={"base": base}, size=40)
    assert np.array_equal(world.layer(), 2 * base + 1)
    assert tmp_path / "height.tif" in world.write(tmp_path)
    assert np.array_equal(generated(tmp_path / "recipe.toml").reshape(20, 40), 2 * base + 1)


def test_only_force_replaces_a_file_that_no_build_wrote(tmp_path):
    (tmp_path / "height.png").write_text("mine")
    world = World(SUM, layers={"base": np.ones((4, 4))})
    with pytest.raises(InputError, match=r"height\.png"):
        world.write(tmp_path)
    assert (tmp_path / "height.png").read_text() == "mine"
    world.write(tmp_path, force=True)
    assert (tmp_path / "height.png").read_bytes() == world.file("height.png")


def test_vectors_and_pictures_are_the_files_of_a_build(tmp_path):
    world = World("island", size=128)
    world.write(tmp_path)
    assert world.geojson("rivers") == json.loads((tmp_path / "rivers.geojson").read_text())
    assert world.geojson("rivers")["features"]
    assert world._repr_png_() == (tmp_path / "preview.png").read_bytes()
    assert World("dungeon")._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: World("iland"), "did you mean `island`"),
        (lambda: World("no/such.toml"), "cannot read"),
        (lambda: World(SUM, seed=-1), "`seed` cannot be -1"),
        (lambda: World(SUM, overrides={"base.gain": 7}), "from 0 to 1"),
        (lambda: World(SUM, layers={"base": [1, 2]}), "shape"),
        (lambda: World(SUM).layer("heigt"), "did you mean `height`"),
        (lambda: World(SUM).layer(size=0), "size cannot be 0"),
        (lambda: World(SUM).layer(size=10**6), "past the limit"),
        (lambda: World(SUM).layer(window=(0, 0, 5000, 1)), "outside the world"),
        (lambda: World(SUM).geojson("height"), "height.tif"),
    ],
)
def test_bad_input_names_its_mend(call, words):
    with pytest.raises(InputError, match=words):
        call()


def test_other_threads_run_and_ctrl_c_stops_the_work():
    world = World(ENDLESS_WORK)
    # A shell's background job starts with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer can fire only while the work holds no GIL.
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        world.layer()
    assert world.layer("quick", size=2)[0, 0] == 15360


def heights_of_inherited():
    sys.exit(int(heights_of_inherited.world.layer(size=64).shape != (32, 64)))


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_world_survives_pickling_and_a_fork():
    world = World(SUM, layers={"base": np.eye(3) + 5}, size=16)
    assert np.array_equal(pickle.loads(pickle.dumps(world)).layer(), world.layer())
    heights_of_inherited.world = world
    child = multiprocessing.get_context("fork").Process(target=heights_of_inherited, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0


@pytest.mark.slow
def test_the_command_and_the_stubs_are_those_of_the_library():
    def run(*arguments):
        return subprocess.run(
            [sys.executable, "-m", *arguments], capture_output=True, text=True, check=False
        )

    assert run("landwright", "--version").stdout == f"landwright {landwright.__version__}\n"
    assert run("landwright", "generate", "iland").returncode == 2
    checked = run("mypy.stubtest", "landwright._native", "--ignore-missing-stub")
    assert checked.returncode == 0, checked.stdout


def test_an_area_and_a_cell_are_a_window_and_a_size():
    world = World("hills", overrides={"across": 4000, "highest": 300})
    wanted = world.layer(size=400, window=(10, 365, 20, 5))
    assert np.array_equal(world.layer(cell=10, area=(100, 300, 200, 50)), wanted)
    assert np.array_equal(world.layer(size=400, area=(100, 300, 200, 50)), wanted)
    with pytest.raises(InputError, match="give one of them"):
        world.layer(size=400, cell=10)
