/**
 * Finding the terrain set and art for a map. They come from the built-in set, a terrain database,
 * the installed Wesnoth with its add-ons, or Clonk's materials. Each is loaded when a map first
 * needs it and then cached, so share one fell_assets among documents. Threads may share it too.
 */
#ifndef FELL_ASSETS_H
#define FELL_ASSETS_H

#include <fellmap/terrain_set.h>

FELL_BEGIN_DECLS

/** A cache of terrain sets and art. */
typedef struct fell_assets fell_assets;

/** Where to look for terrain and art. NULL means the default. */
typedef struct fell_assets_desc {
    /**
     * Wesnoth's data folder, or one with Clonk's groups, which is searched before the installed
     * game. "none" leaves only Wesnoth's built-in table. Default: where the games are installed.
     */
    const char *game_data;
    /**
     * The terrain set to use: "default", "wesnoth" for that game's core terrain alone, a terrain
     * database, a Material folder, a Tiled tileset, or a file or folder of WML to add to the core
     * terrain. Default: what suits each map.
     */
    const char *terrain;
    /** More files or folders of WML, if `terrain` is WML too. Ends with NULL, or is NULL. */
    const char *const *more_terrain;
    /**
     * Wesnoth's version, such as "1.16" or "1.18.2". The installed game of that series is used, or
     * else a built-in table of its terrain. Default: the newest that is installed, or else 1.18.
     */
    const char *game_version;
} fell_assets_desc;

/**
 * Creates a cache of terrain sets and art. `desc` is copied, and may be NULL. Free the cache with
 * fell_assets_destroy, after the documents that use it.
 */
FELL_API fell_status fell_assets_create(const fell_context *ctx, const fell_assets_desc *desc,
                                        fell_assets **assets, fell_error *err);
/** Frees the cache and all that it has loaded. Accepts NULL. */
FELL_API void fell_assets_destroy(fell_assets *assets);

/**
 * Gets the terrain set that fell_assets_desc named, or else Wesnoth's core terrain. The set has no
 * icon sheets, and belongs to the assets.
 */
FELL_API fell_status fell_assets_terrain(const fell_context *ctx, fell_assets *assets,
                                         const fell_terrain_set **set, fell_error *err);

FELL_END_DECLS

#endif
