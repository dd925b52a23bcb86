#include "map/draft.h"

#include "base/preferences.h"

#include <fellmap/icons.h>
#include <fellmap/internal/blocks.h>
#include <fellmap/internal/history.h>
#include <fellmap/internal/scenario.h>

enum {
    MOST_CELLS_COPIED_AT_ONCE = 1 << 24
};

int64_t view_cells(const fell_view *view)
{
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    return (int64_t)all.width * all.height;
}

bool view_entry_at(const fell_view *view, fell_point cell, fell_palette_entry *entry)
{
    uint16_t value;
    if (fell_view_read(view, FELL_PLANE_TERRAIN, (fell_rect){cell.x, cell.y, 1, 1}, &value, 1,
                       NULL) != FELL_OK)
        return false;
    *entry = fell_view_palette_entry(view, value);
    return true;
}

static fell_status read_file(const fell_context *ctx, draft *d, fell_error *err)
{
    FELL_TRY(fell_document_open(ctx, d->origin.path, &(fell_open_options){.game = d->game},
                                &d->document, err));
    d->map = fell_document_map(d->document);
    d->terrain = fell_document_terrain(d->document);
    d->target = g_canonicalize_filename(fell_document_path(d->document), NULL);
    d->is_world =
        fell_map_is_world(d->map) && g_str_equal(fell_document_format(d->document), "fell");
    d->is_mask = fell_document_is_mask(d->document);
    if (!d->copy)
        d->origin.stamp = file_stamp(d->target);
    return FELL_OK;
}

static fell_status open_copy(const fell_context *ctx, draft *d, const char *copy, fell_error *err)
{
    fell_map *map;
    FELL_TRY(fell_world_open(ctx, copy, FELL_ACCESS_WRITE, &map, err));
    fell_map_destroy(d->own_map);
    if (d->document)
        fell_document_close_map(d->document);
    d->map = d->own_map = map;
    return FELL_OK;
}

static fell_status find_terrain(const fell_context *ctx, draft *d, fell_error *err)
{
    g_autofree char *lower = g_ascii_strdown(d->origin.name, -1);
    d->is_mask = g_str_has_suffix(lower, ".mask");
    d->target = g_strdup(d->origin.path);
    FELL_TRY(fell_world_terrain(ctx, fell_map_view(d->map), true, &d->own_icons, err));
    d->terrain = d->own_icons;
    if (d->terrain)
        return FELL_OK;
    return d->origin.terrain && !fell_path_is_materials(d->origin.terrain)
               ? fell_game_terrain(d->game, NULL, NULL, &d->terrain, err)
               : fell_game_find_terrain(d->game, d->map, d->origin.name, &d->terrain, err);
}

fell_status draft_open(const fell_context *ctx, draft *d, fell_error *err)
{
    FELL_TRY(fell_game_create(ctx, &(fell_game_desc){preferred_game.data, d->origin.terrain},
                              &d->game, err));
    d->map = d->own_map;
    /* Work is recovered even if its original is gone. */
    if (d->origin.path && read_file(ctx, d, err) != FELL_OK && !d->copy)
        return err->status;
    if (d->copy)
        FELL_TRY(open_copy(ctx, d, d->copy, err));
    if (!d->document)
        FELL_TRY(find_terrain(ctx, d, err));
    const fell_view *view = fell_map_view(d->map);
    d->is_wesnoth = fell_view_grid(view) == FELL_GRID_HEX && d->terrain &&
                    fell_terrain_set_find(d->terrain, "Gg");
    return draft_lacks_copy(d) && view_cells(view) <= MOST_CELLS_COPIED_AT_ONCE
               ? draft_make_copy(ctx, d, err)
               : FELL_OK;
}

void draft_close(draft *d)
{
    fell_map_destroy(d->own_map);
    fell_document_destroy(d->document);
    fell_terrain_set_destroy(d->own_icons);
    fell_game_destroy(d->game);
    origin_clear(&d->origin);
    g_free(d->target);
    g_free(d->copy);
}

bool draft_lacks_copy(const draft *d)
{
    return !d->copy && d->copy_failure.status == FELL_OK;
}

fell_status draft_make_copy(const fell_context *ctx, draft *d, fell_error *err)
{
    g_autofree char *copy = recovery_new_path(RECOVERY_MAP);
    fell_status status = d->is_world ? fell_world_clone(ctx, d->map, copy, err)
                                     : fell_view_save(ctx, fell_map_view(d->map), copy, NULL, err);
    if (status == FELL_OK)
        status = open_copy(ctx, d, copy, err);
    if (status == FELL_OK)
        d->copy = g_steal_pointer(&copy);
    else
        recovery_discard(copy);
    if (status != FELL_OK && status != FELL_ERROR_CANCELED)
        d->copy_failure = *err;
    return status == FELL_ERROR_CANCELED ? status : FELL_OK;
}

static bool has_sheets(const fell_terrain_set *set, fell_grid grid)
{
    size_t count = 0;
    const fell_terrain *terrains = set ? fell_terrain_set_list(set, &count) : NULL;
    for (size_t i = 0; i < count; i++)
        if (fell_terrain_set_sheet(set, &terrains[i], grid))
            return true;
    return false;
}

fell_status draft_icons(const fell_context *ctx, draft *d, const fell_terrain_set **set,
                        fell_error *err)
{
    const fell_view *view = fell_map_view(d->map);
    fell_save_options options = {"png", .picture = {FELL_STYLE_ICONS, .terrain = d->terrain}};
    FELL_TRY(fell_game_add_sheets(d->game, view, "", &options, err));
    *set = options.picture.terrain;
    if (!has_sheets(*set, fell_view_grid(view))) {
        if (!d->own_icons)
            FELL_TRY(fell_world_terrain(ctx, view, true, &d->own_icons, err));
        *set = has_sheets(d->own_icons, fell_view_grid(view)) ? d->own_icons : NULL;
    }
    return FELL_OK;
}

bool draft_has_art(const draft *d)
{
    return d->is_wesnoth && fell_game_has_art(d->game) &&
           view_cells(fell_map_view(d->map)) <= FELL_MAX_GRAPHICS_HEXES;
}

fell_status draft_art(const draft *d, const fell_art **art, fell_error *err)
{
    return d->document ? fell_document_art(d->document, art, err)
                       : fell_game_art(d->game, NULL, NULL, art, err);
}

fell_status draft_save(const fell_context *ctx, const draft *d, const char *path,
                       fell_save_options options, fell_error *err)
{
    const fell_view *view = fell_map_view(d->map);
    const char *format = "";
    fell_save_format(path, &options, &format, NULL);
    if (d->is_world && g_str_equal(format, "fell") && d->copy_failure.status == FELL_OK)
        return fell_world_clone(ctx, d->map, path, err);
    options.is_mask = d->is_mask;
    if (d->document)
        return fell_document_save(d->document, view, path, &options, err);
    options.picture.terrain = d->terrain;
    FELL_TRY(fell_game_add_sheets(d->game, view, path, &options, err));
    return fell_view_save(ctx, view, path, &options, err);
}

fell_palette_entry draft_blank(const draft *d)
{
    const char *name = d->is_mask ? "_f" : d->is_wesnoth ? "Gg" : "Grass";
    return d->terrain && fell_terrain_set_find(d->terrain, name)
               ? (fell_palette_entry){name, "", .texture = "", .background = ""}
               : fell_view_palette_entry(fell_map_view(d->map), 0);
}
