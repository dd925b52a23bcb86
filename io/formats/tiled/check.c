/* Finds what would keep Tiled or a game from loading a map as it was meant. */
#include "assets/tiled/schema.h"
#include "formats/tiled/cells.h"
#include "formats/tiled/hooks.h"
#include "formats/tiled/match.h"

/* Finding the line of a problem costs a pass over the file. Any more of one kind are counted. */
#define MAX_NAMED_PROBLEMS 100

typedef struct problem_tally {
    fell_error last_named; /* It is held back until the count is known. */
    size_t count;
} problem_tally;

typedef struct map_checker {
    const fell_context *ctx;
    const fell_tiled *tiled;
    fell_image_store *images;
    GHashTable *object_ids;
    GHashTable *reported; /* The paths of missing files. */
    GArray *tallies;      /* Of problem_tally, for each status and code. */

    /* Of the file at hand. */
    const fell_source *source;
    const char *folder;
    /* Of the layer at hand. */
    size_t stray_count;
    fell_point stray_cell;
    uint32_t stray_gid, sound_gid;
} map_checker;

static problem_tally *find_tally(const map_checker *c, fell_status status, fell_error_code code)
{
    for (guint i = 0; i < c->tallies->len; i++) {
        problem_tally *tally = &g_array_index(c->tallies, problem_tally, i);
        if (tally->last_named.status == status && tally->last_named.code == code)
            return tally;
    }
    g_array_append_val(c->tallies,
                       ((problem_tally){.last_named = {.status = status, .code = code}}));
    return &g_array_index(c->tallies, problem_tally, c->tallies->len - 1);
}

static void report_tallies(const map_checker *c)
{
    for (guint i = 0; i < c->tallies->len; i++) {
        problem_tally *tally = &g_array_index(c->tallies, problem_tally, i);
        if (tally->count < MAX_NAMED_PROBLEMS)
            continue;
        fell_error_set_count(&tally->last_named, tally->count - MAX_NAMED_PROBLEMS + 1);
        fell_context_warn(c->ctx, &tally->last_named);
    }
}

static void report(const map_checker *c, fell_status status, fell_error_code code,
                   const fell_node *node, const char *format, ...) FELL_PRINTF(5, 6);

static void report(const map_checker *c, fell_status status, fell_error_code code,
                   const fell_node *node, const char *format, ...)
{
    problem_tally *tally = find_tally(c, status, code);
    if (++tally->count > MAX_NAMED_PROBLEMS)
        return;

    fell_error problem;
    va_list args;
    va_start(args, format);
    fell_error_vset(&problem, status, format, args);
    va_end(args);
    fell_error_set_code(&problem, code);
    fell_error_locate(&problem, c->source, node->start);
    if (tally->count == MAX_NAMED_PROBLEMS)
        tally->last_named = problem;
    else
        fell_context_warn(c->ctx, &problem);
}

static void check_path(void *user, fell_node *node)
{
    const map_checker *c = user;
    const char *attribute = fell_node_is(node, "export") ? NULL : fell_node_path_attribute(node);
    const char *name = attribute ? fell_read_text(node, attribute) : NULL;
    g_autofree char *path =
        name && !strstr(name, ":/") ? fell_tiled_resolve(c->folder, name) : NULL;
    if (!path || g_file_test(path, G_FILE_TEST_EXISTS) ||
        !g_hash_table_add(c->reported, g_strdup(path)))
        return;

    /* A game may look for a property's file in its own way. */
    const bool is_property = strcmp(attribute, "value") == 0;
    report(c, is_property ? FELL_OK : FELL_ERROR_INPUT, FELL_CODE_MISSING_FILE, node,
           "the %s '%s' is missing",
           is_property                    ? "file"
           : fell_node_is(node, "object") ? "template"
                                          : node->name,
           name);
}

static void check_frames(const map_checker *c, const fell_tileset *tileset,
                         const fell_node *element)
{
    const fell_node *tile;
    const fell_node *frame;
    FELL_EACH_CHILD (tile, element) {
        FELL_EACH_CHILD (frame, fell_node_find(tile, "animation")) {
            const double id = fell_node_number(frame, "tileid", 0);
            if (!fell_image_store_may_have(c->images, tileset, (uint32_t)CLAMP(id, 0, UINT32_MAX)))
                report(c, FELL_ERROR_INPUT, FELL_CODE_STRAY_TILE, frame,
                       "an animation has tile %.0f, which the tileset \"%.40s\" lacks", id,
                       tileset->name);
        }
    }
}

static void check_file(map_checker c, const fell_source *source, fell_node *document)
{
    g_autofree char *folder = g_path_get_dirname(source->name);
    c.source = source;
    c.folder = folder;
    fell_node_walk(document, check_path, &c);
}

static void check_files(map_checker *c)
{
    const fell_tiled_parts *parts = c->tiled->parts;
    fell_node_walk(c->tiled->root, check_path, c);
    for (guint i = 0; i < parts->tilesets->len; i++) {
        const fell_tileset *tileset = parts->tilesets->pdata[i];
        map_checker inner = *c;
        inner.source = tileset->path ? &tileset->source : c->source;
        if (tileset->path && tileset->document)
            check_file(*c, &tileset->source, tileset->document);
        check_frames(&inner, tileset, fell_node_root(tileset->document));
    }

    /* In the order of the map, so that the report is the same each time. */
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < c->tiled->objects->len; i++) {
        const fell_tiled_template *template =
            fell_tiled_template_of(parts, fell_tiled_object_at(c->tiled, i)->node);
        if (template && template->document && g_hash_table_add(seen, (void *)template))
            check_file(*c, &template->source, template->document);
    }
}

static bool is_stray(const map_checker *c, uint32_t gid)
{
    const fell_tile_range *range = fell_tiled_range(c->tiled->parts, gid);
    return (gid & FELL_GID_MASK) &&
           (!range || !fell_image_store_may_have(c->images, range->tileset,
                                                 (gid & FELL_GID_MASK) - range->first_gid));
}

/* Free it with g_free. */
static char *describe_stray(const fell_tiled *tiled, uint32_t gid)
{
    const fell_tile_range *range = fell_tiled_range(tiled->parts, gid);
    gid &= FELL_GID_MASK;
    return range ? g_strdup_printf("tile %u, but the tileset \"%.40s\" has no tile %u", gid,
                                   range->tileset->name, gid - range->first_gid)
                 : g_strdup_printf("tile %u, which is in no tileset", gid);
}

static fell_status check_band(void *user, const fell_tiled_piece *piece, fell_rect band,
                              const uint32_t *gids, fell_error *err)
{
    (void)piece;
    (void)err;
    map_checker *c = user;
    for (int32_t i = 0; i < band.width * band.height; i++) {
        if (gids[i] == c->sound_gid || !is_stray(c, gids[i])) {
            c->sound_gid = gids[i];
        } else if (c->stray_count++ == 0) {
            c->stray_cell = (fell_point){band.x + i % band.width, band.y + i / band.width};
            c->stray_gid = gids[i];
        }
    }
    return FELL_OK;
}

static fell_status check_cells(map_checker *c, const fell_tiled_layer *layer, fell_error *err)
{
    c->stray_count = 0;
    if (layer->piece_count > 0)
        FELL_TRY(fell_tiled_decode(
            c->ctx, c->tiled,
            &g_array_index(c->tiled->pieces, fell_tiled_piece, layer->first_piece),
            layer->piece_count, check_band, c, err));
    if (c->stray_count == 0)
        return FELL_OK;

    g_autofree char *stray = describe_stray(c->tiled, c->stray_gid);
    fell_error problem;
    fell_error_set(&problem, FELL_ERROR_INPUT, "cell %d,%d of layer \"%.40s\" has %s",
                   c->stray_cell.x, c->stray_cell.y, layer->name, stray);
    fell_error_set_code(&problem, FELL_CODE_STRAY_TILE);
    fell_error_locate(&problem, c->source, layer->node->start);
    fell_error_set_count(&problem, c->stray_count);
    fell_context_warn(c->ctx, &problem);
    return FELL_OK;
}

static void check_id(const map_checker *c, GHashTable *ids, const fell_node *node,
                     const char *counter)
{
    const char *id = fell_read_text(node, "id");
    const char *kind = fell_node_is(node, "object") ? "object" : "layer";
    if (!id || strcmp(id, "0") == 0)
        return;
    if (!g_hash_table_add(ids, (void *)id))
        report(c, FELL_ERROR_INPUT, FELL_CODE_DUPLICATE_ID, node, "another %s has the id %s too",
               kind, id);
    else if (fell_node_number(node, "id", 0) >=
             fell_node_number(c->tiled->root, counter, G_MAXDOUBLE))
        report(c, FELL_OK, FELL_CODE_DUPLICATE_ID, node,
               "the map's \"%s\" is not past the id %s, so Tiled may give that to another %s",
               counter, id, kind);
}

static void check_reference(void *user, fell_node *node)
{
    const map_checker *c = user;
    const bool is_value = fell_node_is(node, "property") || fell_node_is(node, "item");
    const char *id = is_value && g_strcmp0(fell_node_get(node, "type"), "object") == 0
                         ? fell_read_text(node, "value")
                         : NULL;
    if (!id || strcmp(id, "0") == 0 || g_hash_table_contains(c->object_ids, id))
        return;
    g_autofree char *name = fell_node_describe(node);
    report(c, FELL_ERROR_INPUT, FELL_CODE_BROKEN_REFERENCE, node,
           "%s refers to object %s, which the map lacks", name, id);
}

fell_status fell_tiled_inspect(const fell_context *ctx, const fell_origin *origin, fell_error *err)
{
    fell_tiled_file *file = origin->state;
    const fell_tiled *tiled = file->tiled;
    g_autoptr(GHashTable) layer_ids = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) object_ids = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) reported = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) tallies = g_array_new(FALSE, FALSE, sizeof(problem_tally));
    map_checker c = {.ctx = ctx,
                     .tallies = tallies,
                     .tiled = tiled,
                     .images = file->images,
                     .object_ids = object_ids,
                     .reported = reported,
                     .source = &tiled->source,
                     .folder = tiled->parts->folder};
    check_files(&c);
    bool has_strays = false;
    for (guint i = 0; i < tiled->layers->len; i++) {
        check_id(&c, layer_ids, fell_tiled_layer_at(tiled, i)->node, "nextlayerid");
        if (!file->has_sound_cells)
            FELL_TRY(check_cells(&c, fell_tiled_layer_at(tiled, i), err));
        has_strays |= c.stray_count > 0;
    }
    file->has_sound_cells = !has_strays;

    for (guint i = 0; i < tiled->objects->len; i++) {
        const fell_node *object = fell_tiled_object_at(tiled, i)->node;
        const uint32_t gid = (uint32_t)fell_node_number(object, "gid", 0);
        check_id(&c, object_ids, object, "nextobjectid");
        if (is_stray(&c, gid)) {
            g_autofree char *name = fell_node_describe(object);
            g_autofree char *stray = describe_stray(tiled, gid);
            report(&c, FELL_ERROR_INPUT, FELL_CODE_STRAY_TILE, object, "%s has %s", name, stray);
        }
    }

    /* References in a tileset lead to its own collision shapes. */
    fell_node *child;
    FELL_EACH_CHILD (child, tiled->root)
        if (!fell_node_is(child, "tileset"))
            fell_node_walk(child, check_reference, &c);
    report_tallies(&c);
    return FELL_OK;
}
