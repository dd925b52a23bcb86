/* What the fuzz targets share. A target gives one input to a reader, and aborts on a fault. */
#ifndef FELL_FUZZ_H
#define FELL_FUZZ_H

#include <fellmap/check.h>
#include <fellmap/internal/assets.h>
#include <fellmap/internal/document.h>
#include <fellmap/internal/wesnoth.h>

#include <glib.h>

#define FUZZ_MAX_PARTS 4

typedef struct fuzz_bytes {
    const char *text; /* It has no terminator. */
    size_t size;
} fuzz_bytes;

typedef struct fuzz_input {
    const fell_context *ctx;
    fuzz_bytes whole;
    /* For readers of several files: the input, cut at each line "--8<--". The rest are empty. */
    fuzz_bytes parts[FUZZ_MAX_PARTS];
    size_t variant;
} fuzz_input;

/* Changes bytes in place, and gives their new size. */
typedef size_t fuzz_mutator(uint8_t *data, size_t size, size_t room);

typedef struct fuzz_target {
    const char *name;
    void (*run)(const fuzz_input *input);
    size_t variants; /* Ways to read one input. Fuzzing picks by its size; a replay tries all. */
    /* For formats with checksums: mutates through `plain`, and keeps them right. May be NULL. */
    size_t (*mutate)(uint8_t *data, size_t size, size_t room, unsigned seed, fuzz_mutator *plain);
} fuzz_target;

extern const fuzz_target fuzz_bmp, fuzz_graphics, fuzz_group, fuzz_heightmap, fuzz_json,
    fuzz_landscape, fuzz_map_script, fuzz_packed, fuzz_pattern, fuzz_recipe, fuzz_script,
    fuzz_terrdb, fuzz_tiled, fuzz_wesnoth, fuzz_wml, fuzz_world;

/* Finds the target, and makes a temporary folder that lasts until the program exits. */
const fuzz_target *fuzz_start(const char *name);
/*
 * Cancels the target after `patience` seconds of processor time, since a small file may rightly ask
 * for long work. Aborts if it still runs five seconds later.
 */
void fuzz_run(const fuzz_target *target, fuzz_bytes bytes, size_t variant, double patience);
/* Whether the last run was canceled. */
bool fuzz_was_canceled(void);

#define FUZZ_REQUIRE(condition)                                            \
    do {                                                                   \
        if (!(condition))                                                  \
            g_error("%s:%d: %s is false", __FILE__, __LINE__, #condition); \
    } while (0)

/* Whether a call went well. If not, it must have said why in `fuzz_error`. */
bool fuzz_ok(fell_status status);
extern fell_error fuzz_error;

/* A path in the temporary folder, whose own folders exist. It lives as long as the program. */
const char *fuzz_path(const char *name);
/* The same, but no file is there. */
const char *fuzz_vacant_path(const char *name);
const char *fuzz_write(const char *name, fuzz_bytes bytes);
/* Removes the file instead of leaving it empty. */
void fuzz_write_if_any(const char *name, fuzz_bytes bytes);
fuzz_bytes fuzz_text(const char *text);
/* Writes a PNG of a few colors, partly transparent. */
void fuzz_write_image(const char *name, int32_t width, int32_t height);

/* Reads the corners of each plane, draws one, and walks a small map. `terrain` may be NULL. */
void fuzz_look_at(const fell_context *ctx, const fell_view *view, const fell_terrain_set *terrain);
void fuzz_draw(const fell_context *ctx, const fell_view *view, const fell_render_options *options);
/* Asks for the looks and costs of the set's last terrains. */
void fuzz_use_terrain(const fell_terrain_set *set);
/* Plans some landscaping, and commits a small edit. */
void fuzz_change_land(const fell_context *ctx, fell_map *map);
bool fuzz_is_small(const fell_view *view);
void fuzz_require_same_cells(const fell_view *a, const fell_view *b);
/* If a small map can be saved under that name, it must load again with the same cells. */
void fuzz_round_trip(const fell_context *ctx, const fell_view *view, const char *name);

#endif
