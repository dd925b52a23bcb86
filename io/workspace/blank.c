/* Documents that have no file yet. */
#include "workspace/document.h"

#include <fellmap/internal/history.h>
#include <fellmap/internal/inspect.h>
#include <fellmap/internal/landscaping.h>

enum {
    LARGE_SIDE = 8192
};

fell_status fell_map_size_check(const fell_context *ctx, int32_t width, int32_t height,
                                bool has_heights, fell_error *err)
{
    const int min = has_heights ? FELL_MIN_VERTEX_SIDE : 1;
    const char *units = has_heights ? "vertices" : "cells";
    if (MIN(width, height) < min || MAX(width, height) > FELL_MAX_SIDE)
        return FELL_FAIL(err, FELL_ERROR_LIMIT,
                         "the size %dx%d is outside the limit of %d to %d %s a side", width, height,
                         min, FELL_MAX_SIDE, units);
    if (MAX(width, height) <= LARGE_SIDE)
        return FELL_OK;

    fell_error warning;
    fell_error_set(&warning, FELL_OK, "%dx%d is over %d %s a side", width, height, LARGE_SIDE,
                   units);
    if (!has_heights)
        fell_error_hint(&warning, "it may take up to %.0f MiB",
                        1 + 2.0 * ((width + 255) & ~255) * height / (1 << 20));
    fell_context_warn(ctx, &warning);
    return FELL_OK;
}

void fell_land_warn_of_height(const fell_context *ctx, int32_t highest)
{
    if (highest <= FELL_GREAT_HEIGHT)
        return;
    fell_error warning;
    fell_error_set(&warning, FELL_OK, "the land reaches %.1f m, which is above 1024 m",
                   highest / 10.0);
    fell_error_advise(&warning, FELL_HINT_ACCEPT_HEIGHT, "few games can show land this high");
    fell_context_warn(ctx, &warning);
}

/* Notes where a document without a file is meant to go. Both may be NULL. */
static fell_status aim_at(fell_document *document, const char *path, const char *format,
                          fell_error *err)
{
    fell_origin *origin = &document->origin;
    origin->path = g_strdup(path);
    origin->format = path ? fell_format_of_path(path) : NULL;
    origin->is_mask = origin->format && origin->format->mask_suffix &&
                      fell_path_ends_in(path, origin->format->mask_suffix);
    return format ? fell_format_find("", format, &origin->format, err) : FELL_OK;
}

static fell_status add_heights(const fell_context *ctx, fell_map *map, const fell_blank_desc *desc,
                               fell_error *err)
{
    const fell_rect all = fell_view_bounds(fell_map_view(map), FELL_PLANE_HEIGHT);
    fell_edit *edit;
    FELL_TRY(fell_edit_begin(map, NULL, &edit, err));
    FELL_TRY(fell_edit_fill(edit, FELL_PLANE_HEIGHT, all, (uint16_t)desc->land_height, err));
    FELL_TRY(fell_land_flood(ctx, edit, desc->sea, err));
    FELL_TRY(fell_edit_commit(edit, err));

    if (!desc->no_height_warning)
        fell_land_warn_of_height(ctx, desc->land_height);
    return fell_map_clear_history(map, err);
}

static fell_status make_blank(const fell_context *ctx, fell_document *document,
                              const fell_blank_desc *desc, fell_error *err)
{
    const fell_format *format = document->origin.format;
    const fell_conventions *conventions =
        fell_assets_conventions(document->assets, format ? format->game : NULL);
    const fell_grid grid = desc->has_grid ? desc->grid : conventions->grid;
    if (desc->has_heights && grid == FELL_GRID_HEX) {
        fell_error_set(err, FELL_ERROR_ARGUMENT, "only a square map has heights");
        fell_error_set_code(err, FELL_CODE_NEEDS_SQUARES);
        return FELL_ERROR_ARGUMENT;
    }
    FELL_TRY(fell_map_size_check(NULL, desc->width, desc->height, desc->has_heights, err));
    if (desc->has_heights && (desc->land_height < 0 || desc->land_height > UINT16_MAX))
        return FELL_FAIL(err, FELL_ERROR_LIMIT, "a height is 0 to 6553.5 m");

    /* There is one cell fewer than vertices each way. */
    const int32_t border = grid == FELL_GRID_HEX;
    const int32_t extra = desc->has_heights ? -1 : 2 * border;
    FELL_TRY(fell_format_check_size(format, desc->width + extra, desc->height + extra, err));
    /* Only a size that will be made deserves the warning. */
    FELL_TRY(fell_map_size_check(ctx, desc->width, desc->height, desc->has_heights, err));

    fell_entry_text storage;
    const fell_map_desc map_desc = {
        .grid = grid,
        .width = desc->width + extra,
        .height = desc->height + extra,
        .border = border,
        .fill = fell_entry_split(desc->fill ? desc->fill : conventions->ground, &storage)};
    fell_map *map;
    FELL_TRY(fell_map_create_spilling(ctx, &map_desc, &map, err));
    fell_document_set_map(document, map);
    return desc->has_heights ? add_heights(ctx, map, desc, err) : FELL_OK;
}

fell_status fell_document_create(const fell_context *ctx, const fell_blank_desc *desc,
                                 fell_document **document, fell_error *err)
{
    g_autoptr(fell_document) made = NULL;
    *document = NULL;
    FELL_TRY(fell_document_start(ctx, desc->assets, &desc->assets_desc, &made, err));
    FELL_TRY(aim_at(made, desc->path, desc->format, err));
    FELL_TRY(make_blank(ctx, made, desc, err));
    FELL_TRY(fell_document_resolve(ctx, made, NULL, err));

    fell_view_warn_of_unknown(ctx, fell_map_view(made->map), made->terrain);
    *document = g_steal_pointer(&made);
    return FELL_OK;
}

fell_status fell_document_adopt(const fell_context *ctx, fell_map *map, const char *path,
                                const fell_open_options *options, fell_document **document,
                                fell_error *err)
{
    g_autoptr(fell_map) taken = map;
    g_autoptr(fell_document) made = NULL;
    *document = NULL;
    FELL_TRY(fell_document_start(ctx, options->assets, &options->assets_desc, &made, err));
    fell_document_set_map(made, g_steal_pointer(&taken));

    FELL_TRY(aim_at(made, path, options->load.format, err));
    FELL_TRY(fell_world_terrain(ctx, fell_map_view(map), false, &made->origin.terrain, err));
    FELL_TRY(fell_document_resolve(ctx, made, NULL, err));
    *document = g_steal_pointer(&made);
    return FELL_OK;
}
