/* What a document's pictures are drawn with. */
#include "workspace/document.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/image.h>

bool fell_document_records_set(const fell_document *document, const fell_view *view,
                               const fell_terrain_set *set)
{
    return set && set == document->origin.terrain &&
           fell_view_has_record(view, FELL_RECORD_TERRAIN);
}

fell_status fell_document_add_sheets(const fell_context *ctx, const fell_document *document,
                                     const fell_view *view, const fell_terrain_set **set,
                                     fell_terrain_set **own, fell_error *err)
{
    const fell_document *base = document->base;
    if (base && *set == base->terrain)
        return fell_document_add_sheets(ctx, base, fell_map_view(base->map), set, own, err);
    if (!fell_document_records_set(document, view, *set))
        return fell_assets_add_sheets(ctx, document->assets, fell_view_grid(view), false, set, err);

    FELL_TRY(fell_world_terrain(ctx, view, true, own, err));
    *set = *own;
    return FELL_OK;
}

void fell_document_set_colors(const fell_document *document, fell_render_options *picture)
{
    const GArray *colors = document->origin.side_colors;
    if (!picture->terrain)
        picture->terrain = document->terrain;
    if (!picture->side_colors && colors) {
        picture->side_colors = (const uint32_t *)(void *)colors->data;
        picture->side_color_count = colors->len;
    }
}

static bool has_art_for(const fell_document *document, const fell_view *view)
{
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    return fell_view_grid(view) == FELL_GRID_HEX &&
           fell_terrain_set_conventions(document->terrain)->game &&
           (int64_t)all.width * all.height <= FELL_MAX_GRAPHICS_HEXES &&
           fell_assets_have_art(document->assets);
}

bool fell_document_has_art(const fell_document *document)
{
    return has_art_for(document, fell_map_view(document->map));
}

static fell_status find_art(const fell_context *ctx, const fell_document *document,
                            const fell_view *only_for, const fell_render_options *picture,
                            const fell_art **art, fell_error *err)
{
    const fell_origin *origin = &document->origin;
    const fell_art_query query = {.path = fell_document_path(document),
                                  .scenario = origin->is_in_memory ? NULL : origin->container,
                                  .as_played = picture->as_played || picture->time_of_day,
                                  .time_of_day = picture->time_of_day,
                                  .only_for = only_for};
    return fell_assets_art(ctx, document->assets, &query, art, err);
}

fell_status fell_document_art(const fell_context *ctx, const fell_document *document,
                              const fell_art **art, fell_error *err)
{
    return find_art(ctx, document, NULL, &(fell_render_options){0}, art, err);
}

/* A map in a game's own format looks as it does there, unless other terrain was asked for. */
static bool defaults_to_art(const fell_document *document, const fell_view *view,
                            const fell_render_options *picture)
{
    const fell_origin *origin = &document->origin;
    return origin->format && origin->format->game && !origin->is_mask &&
           picture->terrain == document->terrain && has_art_for(document, view);
}

static fell_status add_art(const fell_context *ctx, const fell_document *document,
                           const fell_view *view, fell_render_options *picture,
                           fell_styling *styling, fell_error *err)
{
    const fell_art *art;
    FELL_TRY(find_art(ctx, document, view, picture, &art, err));
    if (!picture->terrain)
        FELL_TRY(fell_assets_terrain(ctx, document->assets, &picture->terrain, err));
    FELL_TRY(fell_terrain_graphics_create(ctx, art, view, &styling->graphics, err));
    picture->art = fell_terrain_graphics_art(styling->graphics);
    return FELL_OK;
}

fell_status fell_document_apply_style(const fell_context *ctx, const fell_document *document,
                                      const fell_view *view, fell_render_options *picture,
                                      fell_styling *styling, fell_error *err)
{
    *styling = (fell_styling){0};
    fell_document_set_colors(document, picture);
    if (!picture->label)
        picture->label = fell_label_draw;
    const bool is_played = picture->as_played || picture->time_of_day;
    if (picture->style == FELL_STYLE_AUTO &&
        (is_played || defaults_to_art(document, view, picture)))
        picture->style = FELL_STYLE_GAME;
    if (is_played && (picture->style != FELL_STYLE_GAME || fell_view_grid(view) != FELL_GRID_HEX))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "only a Wesnoth map in the game style is drawn as it is played");

    if (picture->style == FELL_STYLE_ICONS)
        return fell_document_add_sheets(ctx, document, view, &picture->terrain, &styling->icons,
                                        err);
    if (picture->style == FELL_STYLE_GAME && fell_view_grid(view) == FELL_GRID_HEX &&
        !picture->art.draw)
        return add_art(ctx, document, view, picture, styling, err);
    return FELL_OK;
}

void fell_styling_release(fell_styling *styling)
{
    g_clear_pointer(&styling->graphics, fell_terrain_graphics_destroy);
    g_clear_pointer(&styling->icons, fell_terrain_set_destroy);
}
