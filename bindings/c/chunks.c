/* Streams a row of chunks, as a game would while its player walks east.
 * Their samples go to standard output, as floats.   chunks [SOURCE [SEED]] > chunks.r32 */
#include <landwright.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 128, SIZE = 1024, CHUNKS = 4 };

int main(int count, char **arguments) {
    static float heights[SIDE * SIDE];
    lw_recipe *recipe = NULL;
    lw_world *world = NULL;

    lw_status status = lw_recipe_open(count > 1 ? arguments[1] : "endless", &recipe);
    if (!status && count > 2) status = lw_recipe_seed(recipe, strtoull(arguments[2], NULL, 10));
    if (!status) status = lw_world_new(recipe, 0, &world);
    lw_recipe_free(recipe);

    for (int chunk = 0; chunk < CHUNKS && !status; chunk++) {
        lw_window window = {.x = chunk * SIDE, .y = SIZE / 2, .width = SIDE, .height = SIDE, .size = SIZE};
        status = lw_world_layer(world, "height", window, heights, SIDE * SIDE);
        if (!status) fwrite(heights, sizeof heights, 1, stdout);
    }
    if (status) fprintf(stderr, "error: %s\n", lw_last_error());
    lw_world_free(world);
    return status;
}
