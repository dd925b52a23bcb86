#include "map/draft.h"

#include "base/preferences.h"

#include <fellmap/icons.h>

enum {
    MAX_CELLS_COPIED_AT_ONCE = 1 << 24
};

int64_t view_cells(const fell_view *view)
{
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    return (int64_t)all.width * all.height;
}

bool has_game_terrain(const fell_document *document)
{
    const fell_conventions *conventions =
        fell_terrain_set_conventions(fell_document_terrain(document));
    return conventions->game &&
           conventions->grid == fell_view_grid(fell_map_view(fell_document_map(document)));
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

/* Puts the working copy in the place of the document's map. */
static fell_status use_copy(const fell_context *ctx, draft *d, const char *copy, fell_error *err)
{
    FELL_TRY(fell_world_open(ctx, copy, FELL_ACCESS_WRITE, &d->map, err));
    if (d->document)
        fell_document_replace_map(d->document, d->map);
    return FELL_OK;
}

static fell_status open_document(const fell_context *ctx, draft *d, fell_error *err)
{
    const fell_assets_desc desc = preferred_assets_with(d->origin.terrain);
    FELL_TRY(fell_assets_create(ctx, &desc, &d->assets, err));
    const fell_open_options options = {.load.layer = "", .assets = d->assets};

    /* Work is recovered even if its original is gone. */
    if (d->origin.path &&
        fell_document_open(ctx, d->origin.path, &options, &d->document, err) != FELL_OK && !d->copy)
        return err->status;
    if (d->copy)
        FELL_TRY(use_copy(ctx, d, d->copy, err));

    if (!d->document) {
        d->target = g_strdup(d->origin.path);
        return fell_document_adopt(ctx, g_steal_pointer(&d->map), d->origin.name, &options,
                                   &d->document, err);
    }
    fell_document_set_saved_motion(d->document, &d->origin.motion);
    fell_document_set_saved_moves(d->document, d->origin.moves);
    d->target = g_canonicalize_filename(fell_document_path(d->document), NULL);
    if (!d->copy)
        d->origin.stamp = file_stamp(d->target);
    return FELL_OK;
}

static fell_status open_level(const fell_context *ctx, draft *d, fell_error *err)
{
    FELL_TRY(fell_level_create(ctx, d->document, fell_map_view(d->map), &d->level, err));
    size_t count;
    d->lacks_tiles = true;
    for (const fell_level_layer *at = fell_level_layers(d->level, &count); count > 0; count--, at++)
        d->lacks_tiles &= at->kind != FELL_LAYER_TILES;
    if (draft_has_terrain(d))
        return FELL_OK;

    /* Listing them decodes all images, which is too slow for the main thread. */
    FELL_TRY(fell_level_create(ctx, d->document, fell_map_view(d->map), &d->brush_level, err));
    fell_level_brushes(d->brush_level, &count);
    return FELL_OK;
}

fell_status draft_open(const fell_context *ctx, draft *d, fell_error *err)
{
    FELL_TRY(open_document(ctx, d, err));
    d->map = fell_document_map(d->document);
    d->terrain = fell_document_terrain(d->document);
    d->is_mask = fell_document_is_mask(d->document);
    d->is_wesnoth = has_game_terrain(d->document);
    d->is_layer = fell_document_shows_layer(d->document);
    if (fell_document_needs_level(d->document))
        FELL_TRY(open_level(ctx, d, err));

    const bool is_small = view_cells(fell_map_view(d->map)) <= MAX_CELLS_COPIED_AT_ONCE;
    return draft_lacks_copy(d) && is_small ? draft_make_copy(ctx, d, err) : FELL_OK;
}

void draft_close(draft *d)
{
    fell_level_destroy(d->level);
    fell_level_destroy(d->brush_level);
    fell_styling_release(&d->icon_styling);
    if (!d->document)
        fell_map_destroy(d->map);
    fell_document_destroy(d->document);
    fell_assets_destroy(d->assets);
    fell_assets_destroy(d->earlier_assets);
    origin_clear(&d->origin);
    g_free(d->target);
    g_free(d->copy);
}

bool draft_has_terrain(const draft *d)
{
    return !d->is_layer && !d->lacks_tiles;
}

const fell_level_layer *draft_locked_layer(const draft *d)
{
    size_t count = 0;
    const fell_level_layer *layers = d->is_layer ? fell_level_layers(d->level, &count) : NULL;
    for (size_t i = 0; i < count; i++)
        if (layers[i].is_chosen && layers[i].is_locked)
            return &layers[i];
    return NULL;
}

fell_status draft_finish_edit(const fell_context *ctx, const draft *d, fell_edit *edit,
                              fell_level **level, fell_error *err)
{
    if (!d->level)
        return FELL_OK;
    FELL_TRY(fell_edit_settle_tiles(ctx, d->document, edit, err));
    return fell_level_create(ctx, d->document, fell_edit_view(edit), level, err);
}

void draft_note_motion(draft *d)
{
    fell_view_motion(fell_map_view(d->map), &d->origin.motion, NULL);
    g_free(d->origin.moves);
    fell_view_placement_moves(fell_map_view(d->map), &d->origin.moves, NULL);
}

bool draft_lacks_copy(const draft *d)
{
    return !d->copy && d->copy_failure.status == FELL_OK;
}

fell_status draft_make_copy(const fell_context *ctx, draft *d, fell_error *err)
{
    g_autofree char *copy = recovery_new_path(RECOVERY_MAP);
    fell_status status = d->level ? fell_document_save_working_copy(ctx, d->document, copy, err)
                                  : draft_save(ctx, d, copy, (fell_save_options){0}, err);
    if (status == FELL_OK)
        status = use_copy(ctx, d, copy, err);
    d->map = fell_document_map(d->document);

    if (status == FELL_OK)
        d->copy = g_steal_pointer(&copy);
    else
        recovery_discard(copy);
    if (status != FELL_OK && status != FELL_ERROR_CANCELED)
        d->copy_failure = *err;
    return status == FELL_ERROR_CANCELED ? status : FELL_OK;
}

fell_status draft_duplicate_copy(const fell_context *ctx, const draft *d, char **copy,
                                 fell_error *err)
{
    *copy = recovery_new_path(RECOVERY_MAP);
    if (!d->copy)
        return draft_save(ctx, d, *copy, (fell_save_options){0}, err);

    g_autoptr(GError) error = NULL;
    return recovery_duplicate(d->copy, *copy, &error)
               ? FELL_OK
               : FELL_FAIL(err, FELL_ERROR_IO, "%s", error->message);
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

bool draft_has_icons(const draft *d)
{
    return has_sheets(d->icons, fell_view_grid(fell_map_view(d->map)));
}

fell_status draft_icons(const fell_context *ctx, draft *d, const fell_terrain_set **set,
                        fell_error *err)
{
    const fell_view *view = fell_map_view(d->map);
    if (!d->icons) {
        fell_render_options options = {.style = FELL_STYLE_ICONS};
        FELL_TRY(
            fell_document_apply_style(ctx, d->document, view, &options, &d->icon_styling, err));
        d->icons = options.terrain;
    }
    *set = draft_has_icons(d) ? d->icons : NULL;
    return FELL_OK;
}

/* Its own map only holds the place of the draft's. */
static fell_status open_stand_in(const fell_context *ctx, const draft *d, draft_renewal *renewal,
                                 fell_error *err)
{
    const fell_open_options options = {.assets = renewal->assets};
    if (d->origin.path && g_file_test(d->origin.path, G_FILE_TEST_EXISTS))
        return fell_document_open(ctx, d->origin.path, &options, &renewal->document, err);

    fell_map *map;
    const fell_map_desc desc = {fell_view_grid(fell_map_view(d->map)), 1, 1,
                                .fill = draft_blank(d)};
    FELL_TRY(fell_map_create(NULL, &desc, &map, err));
    return fell_document_adopt(ctx, map, d->origin.name, &options, &renewal->document, err);
}

fell_status draft_prepare_renewal(const fell_context *ctx, const draft *d, draft_renewal *renewal,
                                  fell_error *err)
{
    const fell_assets_desc desc = fell_assets_describe(d->assets);
    FELL_TRY(fell_assets_create(ctx, &desc, &renewal->assets, err));
    FELL_TRY(open_stand_in(ctx, d, renewal, err));

    /* The assets keep the sheets, so that draft_icons is then quick and cannot fail. */
    const fell_terrain_set *set = fell_document_terrain(renewal->document);
    return fell_assets_add_sheets(ctx, renewal->assets, fell_view_grid(fell_map_view(d->map)),
                                  false, &set, err);
}

void draft_renew(draft *d, draft_renewal *renewal)
{
    fell_document_replace_map(renewal->document, fell_document_take_map(d->document));
    d->document = g_steal_pointer(&renewal->document);
    fell_document_set_saved_motion(d->document, &d->origin.motion);
    fell_document_set_saved_moves(d->document, d->origin.moves);

    fell_assets_destroy(d->earlier_assets);
    d->earlier_assets = d->assets;
    d->assets = g_steal_pointer(&renewal->assets);
    d->terrain = fell_document_terrain(d->document);
    d->icons = NULL;
}

void draft_renewal_release(draft_renewal *renewal)
{
    g_clear_pointer(&renewal->document, fell_document_destroy);
    g_clear_pointer(&renewal->assets, fell_assets_destroy);
}

fell_status draft_save(const fell_context *ctx, const draft *d, const char *path,
                       fell_save_options options, fell_error *err)
{
    /* Without a working copy, the steps are in no file. */
    options.keeps_history = d->copy_failure.status == FELL_OK;
    return fell_document_save(ctx, d->document, path, &options, err);
}

fell_palette_entry draft_blank(const draft *d)
{
    if (d->is_layer)
        return fell_level_empty_entry();
    const fell_conventions *conventions = fell_terrain_set_conventions(d->terrain);
    const char *name =
        d->is_mask && conventions->transparent ? conventions->transparent : conventions->ground;
    return d->terrain && fell_terrain_set_find(d->terrain, name)
               ? (fell_palette_entry){name, "", .texture = "", .background = ""}
               : fell_view_palette_entry(fell_map_view(d->map), 0);
}
