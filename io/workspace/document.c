/* A document's life, and what it knows. */
#include "workspace/document.h"

#include "assets/renames.h"

#include <fellmap/generator.h>
#include <fellmap/internal/attachment.h>

#include <assert.h>
#include <string.h>

fell_status fell_document_start(const fell_context *ctx, fell_assets *shared,
                                const fell_assets_desc *desc, fell_document **document,
                                fell_error *err)
{
    fell_assets *own = NULL;
    *document = NULL;
    if (!shared)
        FELL_TRY(fell_assets_create(ctx, desc, &own, err));

    *document = g_new0(fell_document, 1);
    (*document)->assets = shared ? shared : own;
    (*document)->owns_assets = !shared;
    return FELL_OK;
}

void fell_document_set_map(fell_document *document, fell_map *map)
{
    assert(!document->map);
    document->map = map;
    if (map)
        fell_map_set_attachment(map, (fell_attachment){.data = document});
}

void fell_document_replace_map(fell_document *document, fell_map *map)
{
    g_clear_pointer(&document->map, fell_map_destroy);
    fell_document_set_map(document, map);
    document->is_live = false;
}

fell_map *fell_document_take_map(fell_document *document)
{
    fell_map *map = g_steal_pointer(&document->map);
    fell_map_set_attachment(map, (fell_attachment){0});
    fell_document_destroy(document);
    return map;
}

static void release_origin(fell_origin *origin)
{
    if (origin->state)
        origin->format->release(origin->state);
    fell_file_release(&origin->source);
    fell_file_release(&origin->container_source);
    fell_file_lock_destroy(origin->lock);
    fell_terrain_set_destroy(origin->terrain);
    g_clear_pointer(&origin->side_colors, g_array_unref);
    g_clear_pointer(&origin->parts, g_ptr_array_unref);
    g_free(origin->saved_moves);
    g_free(origin->extras);
    g_free(origin->container);
    g_free(origin->path);
}

void fell_document_destroy(fell_document *document)
{
    if (!document)
        return;
    fell_map_destroy(document->map);
    g_strfreev(document->letters);
    release_origin(&document->origin);
    if (document->owns_assets)
        fell_assets_destroy(document->assets);
    g_clear_pointer(&document->marks, g_array_unref);
    g_free(document);
}

fell_status fell_document_resolve(const fell_context *ctx, fell_document *document,
                                  const char *fallback, fell_error *err)
{
    const fell_origin *origin = &document->origin;
    const fell_terrain_query query = {.view = fell_map_view(document->map),
                                      .game = origin->format ? origin->format->game : NULL,
                                      .path = origin->container ? origin->container : origin->path,
                                      .fallback = fallback,
                                      .own = origin->terrain,
                                      .own_is_whole =
                                          !document->has_file ||
                                          fell_format_has(origin->format, FELL_HOLDS_TERRAIN_SET)};
    FELL_TRY(fell_assets_resolve(ctx, document->assets, &query, &document->terrain, err));
    document->is_resolved = true;
    return FELL_OK;
}

fell_map *fell_document_map(const fell_document *document)
{
    return document->map;
}

const fell_terrain_set *fell_document_terrain(const fell_document *document)
{
    assert(document->is_resolved);
    return document->terrain;
}

fell_assets *fell_document_assets(const fell_document *document)
{
    return document->assets;
}

const fell_format *fell_document_format(const fell_document *document)
{
    return document->origin.format;
}

const char *fell_document_path(const fell_document *document)
{
    const char *path = document->origin.path;
    return document->has_file && strcmp(path, FELL_NAMELESS) != 0 ? path : NULL;
}

const fell_marks *fell_document_marks(const fell_document *document, size_t *count)
{
    *count = document->marks ? document->marks->len : 0;
    return *count ? &g_array_index(document->marks, fell_marks, 0) : NULL;
}

bool fell_document_is_mask(const fell_document *document)
{
    return document->origin.is_mask;
}

fell_alignment fell_document_mask_alignment(const fell_document *document)
{
    const bool is_bare =
        document->origin.is_bare && fell_view_border(fell_map_view(document->map)) == 0;
    return is_bare ? FELL_ALIGN_ODD : FELL_ALIGN_BORDER;
}

fell_status fell_document_upgrade(const fell_context *ctx, fell_document *document, bool deprecated,
                                  fell_error *err)
{
    fell_renamer renamer = {.ctx = ctx,
                            .file = document->origin.source.name,
                            .terrain = document->terrain,
                            .deprecated = deprecated};
    return fell_renamer_edit(&renamer, document->map, err);
}

fell_status fell_document_list_placements(const fell_context *ctx, const fell_document *document,
                                          void (*visit)(void *user,
                                                        const fell_placement *placement),
                                          void *user, fell_error *err)
{
    const fell_view *view = fell_map_view(document->map);
    size_t count;
    for (const fell_location *at = fell_view_locations(view, &count); count > 0; count--, at++)
        visit(user, &(fell_placement){
                        .kind = "location", .cells = &at->cell, .count = 1, .name = at->name});

    const fell_origin *origin = &document->origin;
    if (!document->has_file || !origin->format->placements)
        return FELL_OK;
    fell_placing placing = {
        .ctx = ctx, .view = view, .origin = origin, .visit = visit, .user = user};
    FELL_TRY(fell_origin_motion(origin, view, &placing.motion, err));
    return origin->format->placements(&placing, err);
}

bool fell_document_can_move_placements(const fell_document *document)
{
    return document->has_file && document->origin.container &&
           document->origin.format->move_placement;
}

fell_status fell_edit_move_placement(const fell_context *ctx, const fell_document *document,
                                     fell_edit *edit, const fell_placement *placement,
                                     fell_point from, fell_point to, fell_error *err)
{
    if (!fell_document_can_move_placements(document))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "nothing on this map can be moved by itself");

    const fell_origin *origin = &document->origin;
    fell_placement_move move = {
        {.ctx = ctx, .view = fell_edit_view(edit), .origin = origin}, edit, placement, from, to};
    FELL_TRY(fell_origin_motion(origin, move.placing.view, &move.placing.motion, err));
    return origin->format->move_placement(&move, err);
}

void fell_document_set_saved_moves(fell_document *document, const char *moves)
{
    g_free(document->origin.saved_moves);
    document->origin.saved_moves = g_strdup(moves);
}

void fell_document_set_saved_motion(fell_document *document, const fell_motion *motion)
{
    document->origin.offset = *motion;
}
