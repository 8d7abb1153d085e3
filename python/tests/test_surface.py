"""What the Python package and the C header have offered. Add to these, and change nothing."""

import inspect
import subprocess
from pathlib import Path

import pytest

import landwright
from landwright import World, cluster

CALLS = {
    World: "source='island', *, seed=None, overrides=(), layers=None, cell_size=30.0, size=None, "
    "window=None, threads=None, device='cpu', inexact=False",
    World.layer: "self, name='height', *, size=None, window=None",
    World.geojson: "self, name, *, size=None, window=None",
    World.file: "self, name, *, size=None, window=None",
    World.write: "self, folder='out', *, size=None, window=None, only=None, export=()",
    World.lazy: "self, name='height', *, size=None, window=None, tile=1024",
    cluster.build: "world, folder, *, layers=('height',), size=None, window=None, tile=1024, "
    "format='zarr', scheduler=None, workers=None, progress=None",
    cluster.Built: "made, skipped",
}

# C refuses a second declaration of another type.
DECLARED = """
#include <landwright.h>
const char *lw_last_error(void);
int32_t lw_recipe_open(const char *, lw_recipe **);
int32_t lw_recipe_parse(const char *, lw_recipe **);
int32_t lw_recipe_seed(lw_recipe *, uint64_t);
int32_t lw_recipe_set(lw_recipe *, const char *);
void lw_recipe_free(lw_recipe *);
int32_t lw_world_new(const lw_recipe *, uint32_t, lw_world **);
int32_t lw_world_extent(const lw_world *, double[2]);
int32_t lw_world_layer(const lw_world *, const char *, lw_window, float *, size_t);
void lw_world_free(lw_world *);
#define AT(field, offset) (offsetof(lw_window, field) == offset)
_Static_assert(AT(x, 0) && AT(y, 8) && AT(width, 16) && AT(height, 20) && AT(size, 24), "layout");
_Static_assert(sizeof(lw_window) == 32 && sizeof(lw_status) == 4, "sizes");
_Static_assert(LW_OK == 0 && LW_FAILURE == 1 && LW_BAD_INPUT == 2, "statuses");
"""


@pytest.mark.parametrize(("call", "promised"), CALLS.items())
def test_each_call_takes_what_it_took(call, promised):
    then = list(inspect.signature(eval(f"lambda {promised}: 0")).parameters.values())
    now = [it.replace(annotation=it.empty) for it in inspect.signature(call).parameters.values()]
    assert now[: len(then)] == then
    assert all(added.default is not added.empty for added in now[len(then) :])


def test_the_public_names_are_these():
    assert landwright.__all__ == ["BuildError", "InputError", "World"]
    assert cluster.__all__ == ["Built", "build"]
    assert issubclass(landwright.InputError, ValueError)
    public = " ".join(name for name in dir(World) if not name.startswith("_"))
    assert public == "extent file geojson layer lazy notes outputs write"


def test_the_header_declares_what_it_did():
    include = Path(__file__).parents[2] / "bindings/c/include"
    command = ["cc", "-std=c11", "-Wredundant-decls", "-fsyntax-only", f"-I{include}", "-xc", "-"]
    result = subprocess.run(command, input=DECLARED, text=True, capture_output=True, check=True)
    # The compiler remarks on each that the header has too.
    assert result.stderr.count("[-Wredundant-decls]") == DECLARED.count(");\n") - 3
