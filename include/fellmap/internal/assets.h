/** How the terrain set and the art of a map are chosen. No other code chooses them. */
#ifndef FELL_INTERNAL_ASSETS_H
#define FELL_INTERNAL_ASSETS_H

#include <fellmap/assets.h>
#include <fellmap/internal/conventions.h>
#include <fellmap/internal/terrain_graphics.h>
#include <fellmap/recipe.h>

/** The description that the assets were made from. Its texts live as long as they do. */
FELL_API fell_assets_desc fell_assets_describe(const fell_assets *assets);

/**
 * A `terrain` for a fell_assets_desc that gives the same as these assets, from any working folder.
 * May be NULL. Free it with g_free.
 */
FELL_API char *fell_assets_lasting_name(const fell_assets *assets);

/** What is known of a map whose terrain set is wanted. */
typedef struct fell_terrain_query {
    const fell_view *view; /**< May be NULL if there is a `game`. */
    const char *game;      /**< That of its format, or NULL. */
    /** Its file, whose add-on counts: May be NULL.
     */
    const char *path;
    const char *fallback; /**< A file or folder that stands in for a missing add-on. May be NULL. */
    const fell_terrain_set *own; /**< What the file itself says about its terrain, or NULL. */
    bool own_is_whole;           /**< That is a copy of the set, and no mere list of tiles. */
    bool skips_addon;            /**< Saves reading the add-on if the core has all of the map. */
} fell_terrain_query;

/** `set` becomes the query's own, one that lives as long as the assets, or NULL. */
FELL_API fell_status fell_assets_resolve(const fell_context *ctx, fell_assets *assets,
                                         const fell_terrain_query *query,
                                         const fell_terrain_set **set, fell_error *err);

/** As fell_assets_terrain, with the icon sheets for both grids. */
FELL_API fell_status fell_assets_terrain_with_sheets(const fell_context *ctx, fell_assets *assets,
                                                     const fell_terrain_set **set, fell_error *err);

/**
 * If `set` is a database of these assets, replaces it by one that has its icon sheets for the grid.
 * With `is_for_copy` the built-in art is left out, since every fellmap has it.
 */
FELL_API fell_status fell_assets_add_sheets(const fell_context *ctx, fell_assets *assets,
                                            fell_grid grid, bool is_for_copy,
                                            const fell_terrain_set **set, fell_error *err);

/** Whether Wesnoth's terrain art was found. */
FELL_API bool fell_assets_have_art(const fell_assets *assets);
/**
 * Faults that the game would pass over become warnings, the first time. The art lives as long as
 * the assets.
 */
FELL_API fell_status fell_assets_art(const fell_context *ctx, fell_assets *assets,
                                     const fell_art_query *query, const fell_art **art,
                                     fell_error *err);

#endif
