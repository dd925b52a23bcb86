/** The installed Wesnoth and its add-ons: terrain, old WML, preferences and the user's maps. */
#ifndef FELL_INTERNAL_WESNOTH_H
#define FELL_INTERNAL_WESNOTH_H

#include <fellmap/internal/paint.h>
#include <fellmap/internal/terrain_graphics.h>
#include <fellmap/io.h>

/** Loads terrain when it is first asked for, and keeps it. Threads may share it, once the terrain
 * that its description names has been asked for: loading that may warn. */
typedef struct fell_game fell_game;

typedef struct fell_game_desc {
    /** The game's data folder, or "none" for the built-in table. Default: the usual places. */
    const char *data;
    /** "wesnoth" for core terrain alone, a file or folder of WML to add, or a terrain database to
     * use instead. Default: each map's add-on. */
    const char *terrain;

} fell_game_desc;

FELL_API fell_status fell_game_create(const fell_context *ctx, const fell_game_desc *desc,
                                      fell_game **game, fell_error *err);
FELL_API void fell_game_destroy(fell_game *game);

/**
 * The terrain for the file at `path`. Its add-on is the nearest folder above it with a _main.cfg,
 * or failing that `fallback`, a file or a folder. Both may be NULL. The set lives as long as the
 * game.
 */
FELL_API fell_status fell_game_terrain(fell_game *game, const char *path, const char *fallback,
                                       const fell_terrain_set **set, fell_error *err);

/** Whether a game with terrain art was found. */
FELL_API bool fell_game_has_art(const fell_game *game);

/**
 * The art for the map at `path`, with the rules of its add-on and those inside `scenario`, a WML
 * file. Both may be NULL. Faults that the game would pass over become warnings, the first time. The
 * art lives as long as the game.
 */
FELL_API fell_status fell_game_art(fell_game *game, const char *path, const char *scenario,
                                   const fell_art **art, fell_error *err);

/** The set that opening the map from `path` would give it, or NULL. */
FELL_API fell_status fell_game_find_terrain(fell_game *game, const fell_map *map, const char *path,
                                            const fell_terrain_set **set, fell_error *err);

/** Where saving draws icons from the game's database, swaps the options' set for one with sheets.
 */
FELL_API fell_status fell_game_add_sheets(fell_game *game, const fell_view *view, const char *path,
                                          fell_save_options *options, fell_error *err);

/** Mask rules, with all that they point to. */
typedef struct fell_rules fell_rules;

/** Each text is the keys of a [rule], joined by ';', or the path of a .cfg with [rule] tags. */
FELL_API fell_status fell_rules_parse(const fell_context *ctx, const char *const *texts,
                                      fell_rules **rules, fell_error *err);
FELL_API const fell_mask_rule *fell_rules_list(const fell_rules *rules, size_t *count);
FELL_API void fell_rules_destroy(fell_rules *rules);

/**
 * The codes that a preferences file lists as encountered. Those of `additions` that are new are
 * written to it. Free `codes` with g_strfreev.
 */
FELL_API fell_status fell_encountered(const fell_context *ctx, const char *path,
                                      const char *const *additions, char ***codes, fell_error *err);

/** The game's folder for the user's own files. Free it with g_free. NULL if there is none. */
FELL_API char *fell_game_user_folder(void);

typedef struct fell_installation {
    const char *user_folder;
    const char *addon; /**< Its folder's name. NULL puts the maps with the editor's. */
    const fell_view *const *maps;
    const char *const *names; /**< For each map, without an extension. */
    size_t count;
    bool overwrite;
} fell_installation;

/** Writes nothing if any map is in the way. Free `paths`, the files written, with g_strfreev. */
FELL_API fell_status fell_install(const fell_context *ctx, const fell_installation *installation,
                                  char ***paths, fell_error *err);

#endif
