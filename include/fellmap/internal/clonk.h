/** What Clonk does around a Landscape.txt: its sizes, the simple map, and the zoom to a landscape.
 */
#ifndef FELL_INTERNAL_CLONK_H
#define FELL_INTERNAL_CLONK_H

#include <fellmap/internal/evaluator.h>
#include <fellmap/internal/script_set.h>

#define FELL_MAX_VEINS 10

/** `base`, give or take `spread`, but from `min` to `max`. */
typedef struct fell_clonk_range {
    int32_t base, spread, min, max;
} fell_clonk_range;

typedef struct fell_clonk_vein {
    fell_palette_entry entry;
    int32_t count; /**< For each 15,000 cells. */
} fell_clonk_vein;

/** The [Landscape] of a Scenario.txt. */
typedef struct fell_clonk_settings {
    fell_engine engine;
    fell_clonk_range width, height, zoom;
    int32_t widening; /**< What the players multiply the width by. */
    /* For the simple map. */
    fell_clonk_range amplitude, phase, period, random, liquid_level;
    fell_palette_entry ground, liquid;
    fell_clonk_vein veins[FELL_MAX_VEINS];
    size_t vein_count;
} fell_clonk_settings;

/** All that a scenario's map is made from. */
typedef struct fell_clonk_job {
    const fell_clonk_settings *settings;
    const fell_view *bitmap; /**< The static map, or NULL. */
    const fell_recipe
        *recipe;           /**< Or this. Without both and a map script, the simple map is made. */
    bool has_empty_recipe; /**< There is a Landscape.txt, but no map in it. */
    const fell_script_set *scripts;       /**< May be NULL. */
    const fell_generate_options *options; /**< Their size and program are not used. */
    fell_evaluator evaluator;
    /** An error that the game only logs goes to the context, and the map is made all the same. */
    bool survives_errors;
} fell_clonk_job;

/** Whether Map.c or Script.c has an InitializeMap. It needs only the settings and the scripts, and
 * tells of what is wrong with Map.c outside its functions. */
FELL_API fell_status fell_clonk_find_map_script(const fell_context *ctx, const fell_clonk_job *job,
                                                bool *has_one, fell_error *err);
/** Makes the map, and then draws the zoom. */
FELL_API fell_status fell_clonk_generate(const fell_context *ctx, const fell_clonk_job *job,
                                         fell_map **map, int32_t *zoom, fell_error *err);
/** Checks the recipe, compiles all of Map.c, and runs the map script if there is one. */
FELL_API fell_status fell_clonk_check(const fell_context *ctx, const fell_clonk_job *job,
                                      fell_error *err);

/** In the order of LegacyClonk's numbers. */
typedef enum fell_chunk_shape {
    FELL_CHUNK_FLAT,
    FELL_CHUNK_TOP_FLAT,
    FELL_CHUNK_SMOOTH,
    FELL_CHUNK_ROUGH,
    FELL_CHUNK_OCTAGON,
    FELL_CHUNK_SMOOTHER,
} fell_chunk_shape;

/** A texture's shape: a tile that repeats over the landscape, cut into pieces. */
typedef struct fell_clonk_stamp {
    int32_t width, height;
    const uint8_t *pieces; /**< For each pixel: its piece, from 1, or 0. */
    int32_t min_overlap;   /**< How much of a piece the cells must cover for it to be drawn, in
                              percent. */
} fell_clonk_stamp;

/** How the cells of one palette entry are zoomed. */
typedef struct fell_clonk_ink {
    uint8_t turn; /**< From 1. Entries of one foreground index share theirs, and sky has 0. */
    fell_chunk_shape shape;
    fell_clonk_stamp stamp; /**< Its pieces are NULL if there is none. */
} fell_clonk_ink;

/** `inks` has one for each palette entry. The landscape has the map's palette, and sky. */
FELL_API fell_status fell_clonk_zoom(const fell_context *ctx, const fell_view *map,
                                     const fell_clonk_ink *inks, fell_engine engine, int32_t zoom,
                                     int32_t seed, fell_evaluator evaluator, fell_map **landscape,
                                     fell_error *err);

/** Whether the text has a `map` at file level. Without one, the games draw the simple map. */
FELL_API bool fell_recipe_has_map(const char *text, size_t size);

FELL_API bool fell_recipe_has_script_layer(const fell_recipe *recipe);

/** A material and texture that a recipe names. `texture` may be "". */
typedef struct fell_recipe_paint {
    const char *material, *texture;
    size_t material_place, texture_place; /**< For fell_recipe_locate. */
} fell_recipe_paint;

/** Goes through them in the order in which the games look them up. Start `next` at 0. False at the
 * end. */
FELL_API bool fell_recipe_next_paint(const fell_recipe *recipe, size_t *next,
                                     fell_recipe_paint *paint);
/** Gives `err` the file, line and column of a place in a recipe. */
FELL_API void fell_recipe_locate(const fell_recipe *recipe, size_t offset, fell_error *err);

#endif
