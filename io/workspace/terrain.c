#include "workspace/terrain.h"

#include "assets/wesnoth/game.h"

#include <fellmap/internal/entry.h>
#include <fellmap/internal/history.h>

#include <string.h>

fell_status fell_terrain_set_load_for(const fell_context *ctx, const char *path,
                                      fell_database_use use, fell_terrain_set **set,
                                      fell_error *err)
{
    fell_database *database;
    *set = NULL;
    FELL_TRY(fell_database_open(ctx, path, &database, err));
    const fell_status status = fell_database_terrain(database, use, set, err);
    fell_database_close(database);
    return status;
}

fell_status fell_terrain_set_load(const fell_context *ctx, const char *path, fell_terrain_set **set,
                                  fell_error *err)
{
    if (strcmp(path, "wesnoth") != 0)
        return fell_terrain_set_load_for(ctx, path, FELL_USE_WITH_ICONS, set, err);
    fell_game *game;
    const fell_terrain_set *core;
    *set = NULL;
    FELL_TRY(fell_game_create(ctx, &(fell_game_desc){.terrain = path}, &game, err));
    fell_status status = fell_game_terrain(game, NULL, NULL, &core, err);
    if (status == FELL_OK)
        status = fell_terrain_set_create(ctx, core, set, err);
    fell_game_destroy(game);
    return status;
}

static fell_database_use use_of(fell_grid grid)
{
    return grid == FELL_GRID_HEX ? FELL_USE_WITH_HEX_ICONS : FELL_USE_WITH_SQUARE_ICONS;
}

fell_database_use fell_format_use(const fell_format *format, const fell_save_options *options,
                                  fell_grid grid)
{
    if (format->family != FELL_FAMILY_TILED &&
        (format->family != FELL_FAMILY_PICTURE || options->picture.style != FELL_STYLE_ICONS))
        return FELL_USE_WITHOUT_ICONS;
    return use_of(grid);
}

fell_status fell_game_add_sheets(fell_game *game, const fell_view *view, const char *path,
                                 fell_save_options *options, fell_error *err)
{
    const fell_format *format;
    const fell_terrain_set *plain;
    options->material_folder =
        options->material_folder ? options->material_folder : fell_game_material_folder(game);
    FELL_TRY(fell_format_find(path, options->format, &format, err));
    /* A world keeps the sheets of any set but the built-in one. */
    const bool keeps_sheets = format->family == FELL_FAMILY_WORLD && fell_game_has_own_art(game);
    const fell_database_use use = keeps_sheets
                                      ? use_of(fell_view_grid(view))
                                      : fell_format_use(format, options, fell_view_grid(view));
    if (use == FELL_USE_WITHOUT_ICONS)
        return FELL_OK;
    FELL_TRY(fell_game_database(game, FELL_USE_WITHOUT_ICONS, &plain, err));
    return options->picture.terrain == plain
               ? fell_game_database(game, use, &options->picture.terrain, err)
               : FELL_OK;
}

/* Wesnoth's rows have commas, or in the oldest dialect a digit for the first start. */
const fell_format *fell_format_of_plain_text(const fell_source *source, bool is_txt,
                                             const fell_game *game)
{
    const bool has_database = game && fell_game_has_named_database(game);
    const bool is_wesnoth = strpbrk(source->text, has_database ? "," : ",1") &&
                            !(has_database && is_txt) &&
                            (fell_map_text_is_likely(source) || strstr(source->text, "map_data"));
    return (is_txt || has_database) && !is_wesnoth ? fell_format_of("", "text") : NULL;
}

/* Clonk has Water and Snow too, but also sky, textures and an underground. */
static bool knows_most(const fell_terrain_set *set, const fell_view *view)
{
    size_t known = 0;
    for (size_t i = 0; i < fell_view_palette_size(view); i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        if (*entry.texture || entry.underground)
            return false;
        known += fell_terrain_set_knows(set, &entry);
    }
    return 2 * known >= fell_view_palette_size(view);
}

static fell_status find_terrain(fell_game *game, const char *fallback, const fell_reading *reading,
                                const fell_terrain_set **terrain, fell_error *err)
{
    const fell_view *view = fell_map_view(reading->map);
    *terrain = reading->own_terrain;
    if (*terrain && fell_map_is_world(reading->map) && !(game && fell_game_has_named_terrain(game)))
        return FELL_OK;
    if (fell_game_material_folder(game))
        return FELL_OK;
    if (game && fell_game_recognizes(game, view))
        return fell_game_terrain(game, reading->path, fallback, terrain, err);
    if (!game || *terrain)
        return FELL_OK;
    FELL_TRY(fell_game_database(game, FELL_USE_WITHOUT_ICONS, terrain, err));
    *terrain = knows_most(*terrain, view) ? *terrain : NULL;
    return FELL_OK;
}

fell_status fell_game_find_terrain(fell_game *game, const fell_map *map, const char *path,
                                   const fell_terrain_set **set, fell_error *err)
{
    return find_terrain(game, NULL, &(fell_reading){.path = path, .map = (fell_map *)map}, set,
                        err);
}

fell_status fell_format_read(const fell_format *format, fell_game *game, const char *fallback,
                             fell_reading *reading, const fell_terrain_set **terrain,
                             fell_error *err)
{
    const fell_load_options *asked = reading->options;
    fell_load_options full = *asked;
    full.material_folder =
        full.material_folder ? full.material_folder : fell_game_material_folder(game);
    fell_terrain_set *builtin = NULL;
    if (format->has_letters && game && fell_game_has_named_terrain(game))
        FELL_TRY(fell_game_terrain(game, NULL, NULL, &full.terrain, err));
    if (format->has_letters && !full.terrain) {
        FELL_TRY(fell_terrain_set_load_for(reading->ctx, FELL_DEFAULT_DATABASE,
                                           FELL_USE_WITHOUT_ICONS, &builtin, err));
        full.terrain = builtin;
    }
    reading->options = &full;
    const fell_status status = format->read(reading, err);
    reading->options = asked;
    fell_terrain_set_destroy(builtin);
    return status == FELL_OK ? find_terrain(game, fallback, reading, terrain, err) : status;
}
