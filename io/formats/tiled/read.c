/* Opens a Tiled map as a document. docs/tiled.md says what becomes of it. */
#include "assets/tiled/schema.h"
#include "formats/tiled/additions.h"
#include "formats/tiled/hooks.h"

static void note_parts(const fell_tiled *tiled, fell_origin *origin)
{
    for (guint i = 0; i < tiled->parts->tilesets->len; i++) {
        const fell_tileset *tileset = tiled->parts->tilesets->pdata[i];
        if (tileset->path)
            fell_origin_add_part(origin, tileset->path);
        if (tileset->image.path)
            fell_origin_add_part(origin, tileset->image.path);

        GHashTableIter all;
        g_hash_table_iter_init(&all, tileset->tiles);
        for (const fell_tiled_tile *tile; g_hash_table_iter_next(&all, NULL, (void **)&tile);)
            if (tile->image.path)
                fell_origin_add_part(origin, tile->image.path);
    }
    for (guint i = 0; i < tiled->layers->len; i++)
        if (fell_tiled_layer_at(tiled, i)->image.path)
            fell_origin_add_part(origin, fell_tiled_layer_at(tiled, i)->image.path);
}

/* With its groups, as in "House/Roof". Free it with g_free. */
static char *path_of(const fell_node *layer)
{
    const char *name = fell_node_get(layer, "name") ? fell_node_get(layer, "name") : "";
    g_autofree char *groups = fell_node_is(layer->parent, "group") ? path_of(layer->parent) : NULL;
    return groups ? g_strconcat(groups, "/", name, NULL) : g_strdup(name);
}

/* How well the text names the layer: 0 for not at all. */
static int rate_name(const fell_tiled_layer *layer, const char *text)
{
    g_autofree char *path = path_of(layer->node);
    if (layer->kind != FELL_LAYER_TILES)
        return 0;
    if (strcmp(path, text) == 0 || strcmp(layer->name, text) == 0)
        return strcmp(path, text) == 0 ? 4 : 3;
    if (g_ascii_strcasecmp(path, text) == 0 || g_ascii_strcasecmp(layer->name, text) == 0)
        return 2;
    return g_strcmp0(fell_node_get(layer->node, "id"), text) == 0;
}

static fell_status refuse_layer(const fell_tiled *tiled, const char *text, bool is_ambiguous,
                                fell_error *err)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < tiled->layers->len; i++) {
        const fell_tiled_layer *layer = fell_tiled_layer_at(tiled, i);
        g_autofree char *path = path_of(layer->node);
        const char *id = is_ambiguous ? fell_node_get(layer->node, "id") : NULL;
        if (is_ambiguous ? rate_name(layer, text) > 0 : layer->kind == FELL_LAYER_TILES)
            g_string_append_printf(names, id ? "%s'%s' (id %s)" : "%s'%s'", names->len ? ", " : "",
                                   path, id);
    }
    fell_error_set(err, FELL_ERROR_INPUT, "the map has %s '%s'",
                   is_ambiguous ? "several tile layers called" : "no tile layer", text);
    fell_error_set_file(err, tiled->source.name);
    if (names->len > 0)
        fell_error_hint(err, "name one of %s", names->str);
    return FELL_ERROR_INPUT;
}

/* Our own layers are edited together, as terrain. A brush's layers stand for the default. */
static fell_status find_layer(const fell_tiled *tiled, const char *text, int *layer,
                              fell_error *err)
{
    const bool is_export = tiled->version > 0 && tiled->parts->own_set;
    *layer = FELL_NO_TILED_LAYER;
    if (!text || (is_export && (!*text || strcmp(text, FELL_ROLE_TERRAIN) == 0 ||
                                strcmp(text, FELL_ROLE_OVERLAY) == 0)))
        return FELL_OK;
    if (!*text) {
        *layer = fell_tiled_ground_layer(tiled);
        return FELL_OK;
    }

    int best = 0;
    bool is_ambiguous = false;
    for (guint i = 0; i < tiled->layers->len; i++) {
        const int rate = rate_name(fell_tiled_layer_at(tiled, i), text);
        is_ambiguous = rate > best ? false : is_ambiguous || (rate > 0 && rate == best);
        *layer = rate > best ? (int)i : *layer;
        best = MAX(best, rate);
    }
    if (best == 0 && fell_words_have("both base overlay", text))
        return find_layer(tiled, strcmp(text, "overlay") == 0 ? NULL : "", layer, err);
    return best > 0 && !is_ambiguous ? FELL_OK : refuse_layer(tiled, text, is_ambiguous, err);
}

static fell_status read_map(fell_reading *reading,
                            fell_node *(*syntax)(fell_node_reader *, const char *), fell_error *err)
{
    const fell_context *ctx = reading->ctx;
    fell_origin *origin = reading->origin;
    fell_tiled_file *file = origin->state = g_new0(fell_tiled_file, 1);
    file->images = fell_image_store_create();
    FELL_TRY(
        fell_tiled_read(ctx, reading->path, reading->source, false, syntax, &file->tiled, err));

    const fell_tiled *tiled = file->tiled;
    int layer;
    g_auto(fell_legend) legend = fell_legend_start(tiled);
    FELL_TRY(find_layer(tiled, reading->options->layer, &layer, err));
    FELL_TRY(fell_flattening_plan(tiled, layer, &file->flat, err));
    file->flat.is_forgiving = reading->is_checked;
    FELL_TRY(fell_tiled_flatten(ctx, &legend, &file->flat, &reading->map, err));

    origin->shows_layer = layer != FELL_NO_TILED_LAYER;
    if (!tiled->borrows_terrain ||
        tiled->parts->tilesets->len > 1U + (tiled->parts->corner_range != NULL) ||
        origin->shows_layer)
        FELL_TRY(fell_legend_make_set(ctx, &legend, fell_map_view(reading->map), file->images,
                                      origin->shows_layer, &origin->terrain,
                                      &file->flat.losses.counts[FELL_LOSS_ICONS], err));
    fell_tiled_count_losses(tiled, &file->flat.losses);
    origin->extras = fell_tiled_list_additions(tiled, &file->flat.losses);
    origin->is_plain = !origin->extras;
    origin->has_placements = true;
    note_parts(tiled, origin);
    return FELL_OK;
}

fell_status fell_tmx_read(fell_reading *reading, fell_error *err)
{
    return read_map(reading, fell_parse_tiled_xml, err);
}

fell_status fell_tmj_read(fell_reading *reading, fell_error *err)
{
    return read_map(reading, fell_parse_tiled_json, err);
}

void fell_tiled_warn_of_extras(const fell_writing *writing)
{
    const fell_context *ctx = writing->ctx;
    const fell_tiled_file *file = fell_tiled_file_of(writing->origin);
    const fell_tiled *tiled = file->tiled;
    if (fell_format_has(writing->format, FELL_HOLDS_LAYERS))
        return;

    for (guint i = 0; i < tiled->parts->tilesets->len; i++) {
        const fell_tileset *tileset = tiled->parts->tilesets->pdata[i];
        if (tileset->is_missing)
            fell_tiled_warn(ctx, tiled,
                            "the tileset %.160s is missing, so its tiles are named by their "
                            "numbers and not by their terrain",
                            tileset->path);
    }
    if (tiled->area.x != 0 || tiled->area.y != 0)
        fell_tiled_warn(ctx, tiled, "the map is infinite: it now starts at Tiled's cell %d,%d",
                        tiled->area.x, tiled->area.y);
    if (file->flat.is_transposed)
        fell_tiled_warn(ctx, tiled,
                        "the hexes lie in rows and fellmap's stand in columns, so the map is "
                        "transposed: x and y swap");
    if (file->flat.has_new_column)
        fell_tiled_warn(ctx, tiled,
                        "added a column of Unexplored on the left, so that the same hexes touch: "
                        "fellmap's even columns are the low ones");
    if (tiled->grid.orientation == FELL_STAGGERED)
        fell_tiled_warn(ctx, tiled,
                        "the map is staggered, so other cells touch in a grid of squares");
    fell_tiled_report_losses(ctx, tiled, &file->flat.losses);
}

/* A flattened map has the named ones as its locations already. */
fell_status fell_tiled_list_placements(const fell_placing *placing, fell_error *err)
{
    g_auto(fell_tiled_draft) draft = {.ctx = placing->ctx, .view = placing->view, .is_lossy = true};
    FELL_TRY(fell_tiled_draft_apply(&draft, placing->origin, err));
    const fell_tiled *tiled = draft.tiled;
    const char *text = tiled->source.text;
    size_t counted = 0;
    int line = 1;
    for (guint i = 0; i < tiled->objects->len; i++) {
        const fell_tiled_object *object = fell_tiled_object_at(tiled, i);
        if (object->name && draft.flat.layer == FELL_NO_TILED_LAYER)
            continue;
        for (; counted < object->node->start; counted++)
            line += text[counted] == '\n';
        const fell_point cell = fell_cell_from_tiled(
            &draft.flat, fell_cell_at(&tiled->grid, fell_object_center(tiled, object)));
        placing->visit(placing->user,
                       &(fell_placement){.kind = "object",
                                         .cells = &cell,
                                         .count = 1,
                                         .name = object->name ? object->name
                                                              : fell_node_get(object->node, "id"),
                                         .file = placing->origin->path,
                                         .line = line});
    }
    return FELL_OK;
}
