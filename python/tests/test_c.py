"""The C library that is built beside the program in LANDWRIGHT_BIN."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

SOURCES = Path(__file__).parents[2] / "bindings/c"

MISUSE = r"""
#include <assert.h>
#include <landwright.h>
#include <string.h>
#define REFUSED(call, words) assert(call == LW_BAD_INPUT && strstr(lw_last_error(), words))

int main(void) {
    lw_recipe *recipe = NULL;
    lw_world *world = NULL;
    float values[4];
    double extent[2];
    lw_window window = {0, 0, 2, 2, 2};
    REFUSED(lw_recipe_open("iland", &recipe), "`island`");
    REFUSED(lw_recipe_open("\xff", &recipe), "UTF-8");
    REFUSED(lw_recipe_parse(NULL, &recipe), "NULL");
    REFUSED(lw_world_new(recipe, 1, &world), "NULL");
    assert(!lw_recipe_parse("format=1\nnodes.a={op='expr',expr=1}\noutputs.height='a'", &recipe));
    REFUSED(lw_recipe_set(recipe, "nonsense"), "NODE.PARAM");
    assert(!lw_recipe_set(recipe, "a.expr=x") && !lw_world_new(recipe, 1, &world));
    REFUSED(lw_world_layer(world, "height", window, values, 3), "do not fit");
    REFUSED(lw_world_layer(world, "depth", window, values, 4), "no output");
    const double area[4] = {0, 0, 80, 40};
    lw_window found;
    assert(!lw_world_window(world, area, 20, &found));
    assert(found.x == 0 && found.width == 4 && found.height == 2);
    REFUSED(lw_world_window(world, area, 0, &found), "a cell cannot be");
    assert(!lw_world_layer(world, "height", window, values, 4) && !lw_world_extent(world, extent));
    assert(values[3] == 0.75 * extent[0]);

    lw_stream *stream = NULL;
    lw_chunk *chunk = NULL;
    uint64_t tickets[3], ticket;
    assert(!lw_stream_new(world, 0, &stream));
    for (int i = 0; i < 3; i++) assert(!lw_stream_ask(stream, window, LW_ALL, i, &tickets[i]));
    assert(!lw_stream_cancel(stream, tickets[2]) && !lw_stream_set_priority(stream, tickets[0], 9));
    assert(!lw_stream_next(stream, false, &ticket, &chunk) && !chunk);
    assert(!lw_stream_next(stream, true, &ticket, &chunk) && ticket == tickets[0]);
    assert(chunk->width == 3 && chunk->heights_m[4] == values[3] && !chunk->plants);
    assert(chunk->water_m[0] == 0 && !strcmp(chunk->materials[0], "grass"));
    lw_chunk_free(chunk), lw_stream_free(stream);
    assert(!lw_world_chunk(world, window, 0, &chunk) && !chunk->water_m && !chunk->weights);
    lw_chunk_free(chunk);
    lw_recipe_free(recipe), lw_world_free(world), lw_world_free(NULL);
}
"""


@pytest.fixture
def run(tmp_path):
    def compiled_and_run(source, *arguments):
        library = Path(os.environ["LANDWRIGHT_BIN"]).absolute().parent
        flags = ["-std=c99", "-Wall", "-Wextra", "-Werror", f"-I{SOURCES}/include", f"-L{library}"]
        subprocess.run(
            [
                "cc",
                source,
                *flags,
                f"-Wl,-rpath,{library}",
                "-llandwright_c",
                "-o",
                tmp_path / "it",
            ],
            check=True,
        )
        return subprocess.run(
            [tmp_path / "it", *arguments], check=True, stdout=subprocess.PIPE
        ).stdout

    return compiled_and_run


@pytest.mark.parametrize("preset", ["endless", "island"])
def test_the_examples_chunks_have_the_command_lines_bits(run, generated, preset):
    chunks = np.frombuffer(run(SOURCES / "chunks.c", preset, "31"), "<f4").reshape(4, 128, 128)
    assert (
        np.hstack(chunks).tobytes()
        == generated(preset, "--seed", 31, "--window", "0,512,512,128").tobytes()
    )


def test_misuse_gives_a_code_and_a_message(run, tmp_path):
    (tmp_path / "misuse.c").write_text(MISUSE)
    assert run(tmp_path / "misuse.c") == b""
