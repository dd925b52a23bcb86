/** What Clonk does around a Landscape.txt: its sizes, the simple map, and the zoom to a landscape.
 */
#ifndef FELL_INTERNAL_CLONK_H
#define FELL_INTERNAL_CLONK_H

#include <fellmap/internal/evaluator.h>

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

/** Draws the recipe, or with NULL the simple map, and then the zoom. The options' size is not used.
 */
FELL_API fell_status fell_clonk_generate(const fell_context *ctx,
                                         const fell_clonk_settings *settings,
                                         const fell_recipe *recipe,
                                         const fell_generate_options *options,
                                         fell_evaluator evaluator, fell_map **map, int32_t *zoom,
                                         fell_error *err);
/** The size that a seed gives. */
FELL_API fell_point fell_clonk_size(const fell_clonk_settings *settings, int32_t seed);
/** The zoom that a seed gives a static map. */
FELL_API int32_t fell_clonk_static_zoom(const fell_clonk_settings *settings, int32_t seed);

/** In the order of LegacyClonk's numbers. */
typedef enum fell_chunk_shape {
    FELL_CHUNK_FLAT,
    FELL_CHUNK_TOP_FLAT,
    FELL_CHUNK_SMOOTH,
    FELL_CHUNK_ROUGH,
    FELL_CHUNK_OCTAGON,
    FELL_CHUNK_SMOOTHER,
} fell_chunk_shape;

/** How the cells of one palette entry are zoomed. */
typedef struct fell_clonk_ink {
    uint8_t turn; /**< From 1. Entries of one foreground index share theirs, and sky has 0. */
    fell_chunk_shape shape;
} fell_clonk_ink;

/** `inks` has one for each palette entry. The landscape has the map's palette, and sky. */
FELL_API fell_status fell_clonk_zoom(const fell_context *ctx, const fell_view *map,
                                     const fell_clonk_ink *inks, fell_engine engine, int32_t zoom,
                                     int32_t seed, fell_evaluator evaluator, fell_map **landscape,
                                     fell_error *err);

/** Whether the text has a `map` at file level. Without one, the games draw the simple map. */
FELL_API bool fell_recipe_has_map(const char *text, size_t size);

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
