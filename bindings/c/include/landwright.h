/* Landwright, a procedural world generator. Link with -llandwright_c. See docs/bindings.md.
 *
 * Text is UTF-8. A function that fails writes nothing through its pointers. */
#ifndef LANDWRIGHT_H
#define LANDWRIGHT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lw_recipe lw_recipe; /* For one thread at a time. */
typedef struct lw_world lw_world;   /* Any number of threads may share one. */
typedef struct lw_stream lw_stream; /* Likewise. */

typedef int32_t lw_status;
enum {
    LW_OK = 0,
    LW_FAILURE = 1,   /* Anything else, such as a fault in the library. */
    LW_BAD_INPUT = 2  /* A recipe, a file or an argument is wrong, or a pointer is NULL. */
};

/* Some samples, of `size` across the world's width. (0, 0) is the north-west corner. */
typedef struct lw_window {
    int64_t x, y;
    uint32_t width, height, size;
} lw_window;

/* This thread's last error, with its place and its mend. It lasts until the thread's next error. */
const char *lw_last_error(void);

/* A preset's name, or the path of a recipe or an elevation file. */
lw_status lw_recipe_open(const char *source, lw_recipe **recipe);
/* TOML. Its paths start from the current folder. */
lw_status lw_recipe_parse(const char *text, lw_recipe **recipe);
lw_status lw_recipe_seed(lw_recipe *recipe, uint64_t seed);
/* CONTROL=VALUE, or NODE.PARAM=VALUE */
lw_status lw_recipe_set(lw_recipe *recipe, const char *assignment);
/* It takes NULL too. */
void lw_recipe_free(lw_recipe *recipe);

/* Checks the recipe, which may then be freed. With 0 threads, worlds share one for each core. */
lw_status lw_world_new(const lw_recipe *recipe, uint32_t threads, lw_world **world);
/* The width and the height, in metres. */
lw_status lw_world_extent(const lw_world *world, double extent_m[2]);
/* The samples that cover some ground, on cells of about `cell_m`. `area_m` is west, south, width and height. */
lw_status lw_world_window(const lw_world *world, const double area_m[4], double cell_m, lw_window *window);
/* An output's samples, in rows from north to south. `values` has room for `count` of them. */
lw_status lw_world_layer(const lw_world *world, const char *name, lw_window window, float *values, size_t count);
/* It takes NULL too. No thread may still use the world. */
void lw_world_free(lw_world *world);

/* The parts of a chunk beside its heights. */
enum { LW_WATER = 1, LW_MATERIALS = 2, LW_PLANTS = 4, LW_ALL = 7 };

typedef struct lw_plant {
    double position_m[3]; /* East, north and up. */
    float yaw_deg;        /* Anticlockwise from above. */
    float scale;
    float up[3];          /* The way that it leans. */
    const char *model;    /* As in an export's plants.csv. */
} lw_plant;

/* Only the library makes one. Samples are in rows from north to south, and what is left out is NULL. */
typedef struct lw_chunk {
    uint32_t width, height; /* One more than the window: the last column and row are the neighbours' first. */
    double cell_size_m;
    double north_west_m[2];
    const float *heights_m;
    const float *water_m; /* Its depth. */
    size_t material_count;
    const char *const *materials;
    const uint8_t *weights; /* For each sample, one for each material. They add up to 255. */
    size_t plant_count;
    const lw_plant *plants;
} lw_chunk;

lw_status lw_world_chunk(const lw_world *world, lw_window window, uint32_t parts, lw_chunk **chunk);
/* It takes NULL too. */
void lw_chunk_free(lw_chunk *chunk);

/* A queue of chunks with threads of its own. With 0, lw_stream_next does the work when it waits. */
lw_status lw_stream_new(const lw_world *world, uint32_t threads, lw_stream **stream);
/* A greater priority goes first. No ticket is 0. */
lw_status lw_stream_ask(const lw_stream *stream, lw_window window, uint32_t parts, double priority, uint64_t *ticket);
lw_status lw_stream_set_priority(const lw_stream *stream, uint64_t ticket, double priority);
/* That chunk never comes. */
lw_status lw_stream_cancel(const lw_stream *stream, uint64_t ticket);
/* A finished chunk, or NULL if there is none. If a chunk fails, this fails and still writes its ticket. */
lw_status lw_stream_next(const lw_stream *stream, bool waits, uint64_t *ticket, lw_chunk **chunk);
/* Cancels its chunks. It takes NULL too. */
void lw_stream_free(lw_stream *stream);

#ifdef __cplusplus
}
#endif

#endif
