import distributed
import numpy as np
import pytest
import rasterio
import rasterio.merge
import zarr

from landwright import InputError, World, cluster

IMPORTED = """format = 1
nodes.file = { op = "import", path = "ground.r32", cell_size = 200 }
nodes.ground = { op = "amplify", height = "file", lakes = true }
outputs = { height = "ground", water = "ground.water", rivers = "ground.rivers" }
"""


@pytest.fixture(scope="module")
def client():
    loopback = {"host": "127.0.0.1", "dashboard_address": None}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as local,
        distributed.Client(local, set_as_default=False) as own,
    ):
        yield own


def test_a_lazy_layer_equals_the_eager_one_and_may_be_vast():
    world = World("island", seed=4)
    lazy = world.lazy("biomes", size=300, window=(10, 20, 250, 200), tile=128)
    assert lazy.chunks == ((128, 72), (128, 122))
    assert np.array_equal(lazy.compute(), world.layer("biomes", size=300)[20:220, 10:260])
    vast = world.lazy(size=10**6, tile=16384)
    assert vast.shape == (10**6, 10**6)


def test_workers_need_no_file_and_a_rerun_makes_only_what_is_missing(client, tmp_path):
    World("hills").layer(size=48).tofile(tmp_path / "ground.r32")
    (tmp_path / "my.toml").write_text(IMPORTED)
    world, out = World(tmp_path / "my.toml", size=200), tmp_path / "world.zarr"
    (tmp_path / "ground.r32").unlink()

    def build():
        return cluster.build(world, out, layers=["height", "water"], tile=80, scheduler=client)

    assert build() == cluster.Built(made=9, skipped=0)
    (out / "water/c/1/2").unlink()
    assert [build(), build()] == [cluster.Built(1, 8), cluster.Built(0, 9)]
    for name in ("height", "water"):
        assert np.array_equal(zarr.open_group(out)[name][:], world.layer(name))
    with pytest.raises(InputError, match="holds another world"):
        cluster.build(world, out, tile=100, scheduler=client)


@pytest.mark.slow
def test_geotiff_tiles_lie_in_their_places(client, tmp_path):
    world = World("endless", size=256, window=(-70, -30, 100, 90))
    cluster.build(
        world, tmp_path / "out", tile=64, format="geotiff", scheduler=client.scheduler.address
    )
    merged, transform = rasterio.merge.merge(sorted((tmp_path / "out/height").iterdir()))
    assert np.array_equal(merged[0], world.layer())
    assert transform.c == -70 * 240


def test_a_fault_on_a_worker_reaches_the_caller_and_other_folders_are_spared(client, tmp_path):
    with pytest.raises(InputError, match="has the type `paths`"):
        cluster.build(World("hills"), tmp_path / "out", layers=["rivers"], scheduler=client)
    (tmp_path / "mine.txt").write_text("mine")
    with pytest.raises(InputError, match="holds another world"):
        cluster.build(World("hills"), tmp_path, scheduler=client)


@pytest.mark.parametrize(("kind", "head"), [("zarr", "zarr.json"), ("geotiff", "tiles.json")])
def test_a_users_files_are_spared_whatever_their_names(client, tmp_path, kind, head):
    def build(folder):
        world = World("hills", size=32)
        return cluster.build(world, tmp_path / folder, tile=16, format=kind, scheduler=client)

    for name in ("draft.partial", head):
        (tmp_path / name).mkdir()
        (tmp_path / name / name).write_text("mine")
        with pytest.raises(InputError, match="holds another world"):
            build(name)
    build("out")
    next(path for path in (tmp_path / "out/height").rglob("1*") if path.is_file()).unlink()
    (tmp_path / "out/height/draft.partial").write_text("mine")
    assert build("out") == cluster.Built(made=1, skipped=3)
    assert (tmp_path / "out/height/draft.partial").read_text() == "mine"
