/* Documents that are levels, which today are Tiled's maps. */
#include "formats/tiled/level.h"
#include "workspace/document.h"

bool fell_document_is_level(const fell_document *document)
{
    return fell_tiled_file_of(&document->origin) != NULL;
}

bool fell_document_shows_layer(const fell_document *document)
{
    return document->origin.shows_layer;
}

const fell_palette_entry *fell_document_filler(const fell_document *document)
{
    static const fell_palette_entry no_tile = {.terrain = FELL_NO_TILE};
    return document->origin.shows_layer ? &no_tile : NULL;
}

bool fell_document_needs_level(const fell_document *document)
{
    const bool has_other_terrain = fell_assets_describe(document->assets).terrain != NULL;
    return fell_document_is_level(document) &&
           (document->origin.shows_layer || (document->origin.extras && !has_other_terrain));
}

fell_palette_entry fell_level_empty_entry(void)
{
    return (fell_palette_entry){
        .terrain = FELL_NO_TILE, .overlay = "", .texture = "", .background = ""};
}

static fell_status need_level(const fell_document *document, fell_error *err)
{
    return fell_document_is_level(document)
               ? FELL_OK
               : FELL_FAIL(err, FELL_ERROR_ARGUMENT, "the map has no layers");
}

fell_status fell_level_create(const fell_context *ctx, const fell_document *document,
                              const fell_view *view, fell_level **level, fell_error *err)
{
    *level = NULL;
    FELL_TRY(need_level(document, err));
    FELL_TRY(fell_level_start(ctx, &document->origin, NULL, view, 0, level, err));
    fell_level_cover_all_cells(*level);
    return FELL_OK;
}

/* The core's own styles are the only ones with these. */
static bool needs_core(const fell_render_options *picture)
{
    return picture->coordinates || picture->outlines || picture->locations || picture->highlight ||
           picture->shrink > 1 || picture->as_played || picture->time_of_day ||
           (picture->style != FELL_STYLE_AUTO && picture->style != FELL_STYLE_ICONS);
}

static bool has_images(const fell_tiled *tiled)
{
    for (guint i = 0; i < tiled->parts->tilesets->len; i++) {
        const fell_tileset *tileset = tiled->parts->tilesets->pdata[i];
        const char *path = tileset->image.path;
        if (path ? g_file_test(path, G_FILE_TEST_IS_REGULAR)
                 : tileset->image.embedded || tileset->count > 0)
            return true;
    }
    for (guint i = 0; i < tiled->layers->len; i++)
        if (fell_tiled_layer_at(tiled, i)->image.path)
            return true;
    return tiled->objects->len > 0 && tiled->version == 0;
}

fell_status fell_document_draw_level(const fell_document *document, const fell_writing *writing,
                                     fell_level **level, fell_picture *picture, fell_error *err)
{
    const fell_render_options *options = &writing->options->picture;
    const fell_tiled_file *file = fell_tiled_file_of(&document->origin);
    const fell_tileset *tileset = fell_assets_tileset(document->assets, options->terrain);
    const bool has_land =
        fell_view_has_plane(writing->view, FELL_PLANE_HEIGHT) && options->style == FELL_STYLE_AUTO;
    const bool has_own_art = file && !writing->has_other_terrain &&
                             !(options->seed && file->tiled->version > 0) &&
                             (options->style == FELL_STYLE_ICONS || has_images(file->tiled));
    *level = NULL;
    if (needs_core(options) || !(has_own_art || (tileset && !has_land)))
        return FELL_OK;

    FELL_TRY(fell_level_start(writing->ctx, &document->origin, has_own_art ? NULL : tileset,
                              writing->view, options->seed, level, err));
    return fell_level_picture(writing->ctx, *level, options, picture, err);
}

/* Gives the file as the edit's map has left it. */
static fell_status start_draft(const fell_context *ctx, const fell_document *document,
                               const fell_edit *edit, fell_tiled_draft *draft, fell_error *err)
{
    *draft = (fell_tiled_draft){.ctx = ctx, .view = fell_edit_view(edit)};
    FELL_TRY(need_level(document, err));
    return fell_tiled_draft_apply(draft, &document->origin, err);
}

static bool has_changes(const fell_tiled_draft *draft)
{
    for (size_t i = 0; i < (size_t)draft->size.x * (size_t)draft->size.y; i++)
        if (draft->changes[i])
            return true;
    return draft->is_reshaped;
}

static fell_status need_unlocked(const fell_tiled *tiled, guint index, fell_error *err)
{
    const fell_tiled_layer *layer = fell_tiled_layer_at(tiled, index);
    return layer->is_locked
               ? FELL_FAIL(err, FELL_ERROR_REFUSED, "the layer '%.160s' is locked", layer->name)
               : FELL_OK;
}

fell_status fell_edit_settle_tiles(const fell_context *ctx, const fell_document *document,
                                   fell_edit *edit, fell_error *err)
{
    if (!document->origin.shows_layer)
        return FELL_OK;
    g_auto(fell_tiled_draft) draft = {0};
    FELL_TRY(start_draft(ctx, document, edit, &draft, err));
    if (!has_changes(&draft))
        return FELL_OK;

    /* As in Tiled, a locked layer is resized with the rest. */
    if (!draft.is_reshaped)
        FELL_TRY(need_unlocked(draft.tiled, (guint)draft.flat.layer, err));
    return fell_tiled_draft_keep(&draft, &document->origin, draft.flat.layer, edit, err);
}

static fell_status save_with_record(const fell_context *ctx, const fell_document *document,
                                    fell_edit *edit, const char *path, fell_error *err)
{
    g_auto(fell_tiled_draft) draft = {0};
    FELL_TRY(start_draft(ctx, document, edit, &draft, err));
    FELL_TRY(fell_tiled_draft_keep(&draft, &document->origin, draft.flat.layer, edit, err));

    /* Without its file it is not flattened, and nothing counts as dropped. */
    const fell_document bare = {.map = document->map,
                                .assets = document->assets,
                                .terrain = document->terrain,
                                .is_resolved = true};
    return fell_document_save_view(ctx, &bare, fell_edit_view(edit), path, NULL, err);
}

fell_status fell_document_save_working_copy(const fell_context *ctx, const fell_document *document,
                                            const char *path, fell_error *err)
{
    fell_edit *edit;
    FELL_TRY(fell_edit_begin(document->map, NULL, &edit, err));
    const fell_status status = save_with_record(ctx, document, edit, path, err);
    fell_edit_abort(edit);
    return status;
}

fell_status fell_edit_choose_layer(const fell_context *ctx, const fell_document *document,
                                   fell_edit *edit, size_t layer, fell_error *err)
{
    g_auto(fell_tiled_draft) draft = {0};
    FELL_TRY(start_draft(ctx, document, edit, &draft, err));
    if (!document->origin.shows_layer)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a map that was opened flattened stays so");
    if (layer >= draft.tiled->layers->len ||
        fell_tiled_layer_at(draft.tiled, (guint)layer)->kind != FELL_LAYER_TILES)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "there is no tile layer %zu", layer);
    return fell_tiled_draft_keep(&draft, &document->origin, (int)layer, edit, err);
}

/* A `value` of NULL leaves the default. */
static fell_status set_layer_attribute(const fell_context *ctx, const fell_document *document,
                                       fell_edit *edit, size_t layer, const char *name,
                                       const char *value, fell_error *err)
{
    g_auto(fell_tiled_draft) draft = {0};
    FELL_TRY(start_draft(ctx, document, edit, &draft, err));
    if (layer >= draft.tiled->layers->len)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "there is no layer %zu", layer);
    fell_node_set(fell_tiled_layer_at(draft.tiled, (guint)layer)->node, name, value);
    return fell_tiled_draft_keep(&draft, &document->origin, draft.flat.layer, edit, err);
}

fell_status fell_edit_show_layer(const fell_context *ctx, const fell_document *document,
                                 fell_edit *edit, size_t layer, bool is_visible, fell_error *err)
{
    return set_layer_attribute(ctx, document, edit, layer, "visible", is_visible ? NULL : "0", err);
}

fell_status fell_edit_lock_layer(const fell_context *ctx, const fell_document *document,
                                 fell_edit *edit, size_t layer, bool is_locked, fell_error *err)
{
    return set_layer_attribute(ctx, document, edit, layer, "locked", is_locked ? "1" : NULL, err);
}

fell_status fell_edit_move_object(const fell_context *ctx, const fell_document *document,
                                  fell_edit *edit, size_t object, fell_position by, fell_error *err)
{
    g_auto(fell_tiled_draft) draft = {0};
    FELL_TRY(start_draft(ctx, document, edit, &draft, err));
    if (object >= draft.tiled->objects->len)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "there is no object %zu", object);
    FELL_TRY(
        need_unlocked(draft.tiled, fell_tiled_object_at(draft.tiled, (guint)object)->layer, err));
    fell_object_shift(draft.tiled, fell_tiled_object_at(draft.tiled, (guint)object), by);
    return fell_tiled_draft_keep(&draft, &document->origin, draft.flat.layer, edit, err);
}

fell_status fell_document_diff_levels(const fell_context *ctx, const fell_document *before,
                                      const fell_document *after,
                                      void (*changed)(void *user, const fell_level_change *change),
                                      void *user, bool *has_cells, fell_error *err)
{
    FELL_TRY(need_level(before, err));
    FELL_TRY(need_level(after, err));
    return fell_tiled_diff(ctx, fell_tiled_file_of(&before->origin)->tiled,
                           fell_tiled_file_of(&after->origin)->tiled, changed, user, has_cells,
                           err);
}
