#include "assets/tiled/tileset.h"

enum {
    MAX_OFFSET = 1 << 20
};

static void clear_tileset(void *data)
{
    fell_tileset *tileset = data;
    g_hash_table_unref(tileset->tiles);
    g_ptr_array_unref(tileset->wang_sets);
    fell_node_destroy(tileset->document);
    fell_file_release(&tileset->source);
    g_string_chunk_free(tileset->strings);
}

static fell_tileset *create_tileset(const char *path)
{
    fell_tileset *tileset = g_atomic_rc_box_new0(fell_tileset);
    tileset->tiles = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    tileset->wang_sets = g_ptr_array_new_with_free_func((GDestroyNotify)fell_wang_set_destroy);
    tileset->strings = g_string_chunk_new(256);
    tileset->path = path ? g_string_chunk_insert(tileset->strings, path) : NULL;

    g_autofree char *file = g_path_get_basename(path ? path : "tile");
    tileset->name = g_string_chunk_insert_len(tileset->strings, file, (gssize)strcspn(file, "."));
    return tileset;
}

fell_tileset *fell_tileset_share(fell_tileset *tileset)
{
    return g_atomic_rc_box_acquire(tileset);
}

void fell_tileset_release(fell_tileset *tileset)
{
    if (tileset)
        g_atomic_rc_box_release_full(tileset, clear_tileset);
}

fell_tiled_image fell_tiled_read_image(fell_node_reader *r, const fell_node *node,
                                       const char *folder, GStringChunk *strings)
{
    const fell_node *image = fell_node_find(node, "image");
    const fell_node *data = fell_node_find(image, "data");
    g_autofree char *path = fell_tiled_resolve(folder, fell_node_get(image, "source"));
    return (fell_tiled_image){.path = path ? g_string_chunk_insert_const(strings, path) : NULL,
                              .embedded = data ? data->text : NULL,
                              .clear = fell_tiled_parse_color(fell_node_get(image, "trans")),
                              .width = fell_read_count(r, image, "width"),
                              .height = fell_read_count(r, image, "height")};
}

fell_tiled_tile *fell_tileset_name_tile(fell_node_reader *r, fell_tileset *tileset,
                                        const fell_node *node, const char *attribute, int32_t *id)
{
    *id = fell_read_whole(r, node, attribute, 0, FELL_GID_MASK);
    fell_tiled_tile *tile = g_hash_table_lookup(tileset->tiles, GINT_TO_POINTER(*id));
    if (!tile) {
        tile = g_memdup2(fell_tileset_tile(tileset, (uint32_t)*id), sizeof *tile);
        g_hash_table_insert(tileset->tiles, GINT_TO_POINTER(*id), tile);
    }
    return tile;
}

/* Other people's numbers, flags and enums of the same name mean something else. */
static const char *text_property(const fell_node *node, const char *name, const char *otherwise)
{
    const fell_node *property = fell_node_property(node, name);
    const char *type = fell_read_text(property, "type");
    const char *value = fell_property_value(property);
    const bool is_text =
        (!type || strcmp(type, "string") == 0) && !fell_read_text(property, "propertytype");
    return is_text && value && *value ? value : otherwise;
}

static bool is_true(const char *value)
{
    return value && (g_ascii_strcasecmp(value, "true") == 0 ||
                     g_ascii_strcasecmp(value, "yes") == 0 || strcmp(value, "1") == 0);
}

static void read_tile(fell_node_reader *r, fell_tileset *tileset, const fell_node *node,
                      const char *folder)
{
    int32_t id;
    fell_tiled_tile *tile = fell_tileset_name_tile(r, tileset, node, "id", &id);
    const char *type = fell_read_text(node, fell_read_text(node, "type") ? "type" : "class");
    tile->type = type ? type : tile->type;
    tile->probability = MAX(fell_read_number(r, node, "probability", tile->probability), 0);
    if (fell_node_find(node, "image")) {
        tile->image = fell_tiled_read_image(r, node, folder, tileset->strings);
        tile->part =
            (fell_rect){fell_read_count(r, node, "x"), fell_read_count(r, node, "y"),
                        fell_read_count(r, node, "width"), fell_read_count(r, node, "height")};
    }

    const fell_node *frame = fell_node_find(fell_node_find(node, "animation"), "frame");
    if (frame)
        tile->first_frame = fell_read_count(r, frame, "tileid");

    fell_palette_entry *entry = &tile->entry;
    entry->terrain = text_property(node, "terrain", entry->terrain);
    entry->overlay = text_property(node, "overlay", entry->overlay);
    if (entry->terrain) {
        entry->texture = text_property(node, "texture", entry->texture);
        entry->underground |= is_true(fell_property_value(fell_node_property(node, "underground")));
    }
}

static void read_placing(fell_node_reader *r, fell_tileset *tileset, const fell_node *node)
{
    const fell_node *offset = fell_node_find(node, "tileoffset");
    tileset->offset =
        (fell_point){(int32_t)CLAMP(fell_read_number(r, offset, "x", 0), -MAX_OFFSET, MAX_OFFSET),
                     (int32_t)CLAMP(fell_read_number(r, offset, "y", 0), -MAX_OFFSET, MAX_OFFSET)};
    tileset->fits_grid = g_strcmp0(fell_node_get(node, "tilerendersize"), "grid") == 0;
    tileset->keeps_aspect = g_strcmp0(fell_node_get(node, "fillmode"), "preserve-aspect-fit") == 0;
    tileset->is_isometric =
        g_strcmp0(fell_node_get(fell_node_find(node, "grid"), "orientation"), "isometric") == 0;

    const char *anchor = fell_read_text(node, "objectalignment");
    tileset->has_anchor = anchor && strcmp(anchor, "unspecified") != 0;
    if (tileset->has_anchor) {
        tileset->anchor_x = (1 + !!strstr(anchor, "right") - !!strstr(anchor, "left")) / 2.0;
        tileset->anchor_y = (1 + !!strstr(anchor, "bottom") - !!strstr(anchor, "top")) / 2.0;
    }

    const fell_node *allowed = fell_node_find(node, "transformations");
    tileset->may_flip_x = fell_read_flag(r, allowed, "hflip", false);
    tileset->may_flip_y = fell_read_flag(r, allowed, "vflip", false);
    tileset->may_turn = fell_read_flag(r, allowed, "rotate", false);
}

static void read_tileset(fell_node_reader *r, fell_tileset *tileset, const char *folder)
{
    const fell_node *node = fell_node_root(tileset->document);
    tileset->name = fell_read_text(node, "name") ? fell_read_text(node, "name") : tileset->name;
    tileset->tile_width = fell_read_count(r, node, "tilewidth");
    tileset->tile_height = fell_read_count(r, node, "tileheight");
    tileset->margin = fell_read_count(r, node, "margin");
    tileset->spacing = fell_read_count(r, node, "spacing");
    tileset->count = fell_read_count(r, node, "tilecount");
    tileset->image = fell_tiled_read_image(r, node, folder, tileset->strings);
    tileset->terrain = text_property(node, "fellmap.terrain", NULL);
    tileset->is_for_corners = fell_node_property(node, "fellmap.corners") != NULL;
    read_placing(r, tileset, node);

    const fell_node *child;
    FELL_EACH_CHILD (child, node)
        if (fell_node_is(child, "tile"))
            read_tile(r, tileset, child, folder);
    fell_tileset_read_wang_sets(r, tileset, node);
}

fell_tileset *fell_tileset_read(fell_node_reader *r, const fell_node *node, const char *folder)
{
    fell_tileset *tileset = create_tileset(NULL);
    tileset->document = fell_node_create(FELL_NODE_DOCUMENT);
    fell_node_insert(tileset->document, 0, fell_node_copy(node));
    read_tileset(r, tileset, folder);
    return tileset;
}

fell_status fell_tileset_load(const fell_context *ctx, const char *path, fell_tileset **tileset,
                              fell_error *err)
{
    fell_tileset *made = *tileset = create_tileset(path);
    made->is_missing = !g_file_test(path, G_FILE_TEST_IS_REGULAR);
    if (made->is_missing)
        return FELL_OK;

    FELL_TRY(fell_read_tiled_file(ctx, made->path, "tileset", &made->source, &made->document, err));
    g_autofree char *folder = g_path_get_dirname(path);
    fell_node_reader r = {.ctx = ctx, .source = &made->source, .err = err};
    read_tileset(&r, made, folder);
    return r.status;
}

bool fell_path_is_tileset(const char *path)
{
    return fell_path_ends_in(path, ".tsx") || fell_path_ends_in(path, ".tsj");
}

const fell_tiled_tile *fell_tileset_tile(const fell_tileset *tileset, uint32_t id)
{
    static const fell_tiled_tile blank = {.probability = 1, .first_frame = -1};
    const fell_tiled_tile *tile = g_hash_table_lookup(tileset->tiles, GUINT_TO_POINTER(id));
    return tile ? tile : &blank;
}

static bool is_collection(const fell_tileset *tileset)
{
    return !tileset->image.path && !tileset->image.embedded;
}

/* Files from before Tiled 0.13 do not state it. */
static uint32_t count_in_image(const fell_tileset *t)
{
    if (t->count > 0 || t->tile_width == 0 || t->tile_height == 0)
        return (uint32_t)t->count;
    const int64_t columns =
        ((int64_t)t->image.width - t->margin + t->spacing) / (t->tile_width + t->spacing);
    const int64_t rows =
        ((int64_t)t->image.height - t->margin + t->spacing) / (t->tile_height + t->spacing);
    return (uint32_t)CLAMP(MAX(columns, 0) * rows, 0, FELL_GID_MASK);
}

uint32_t fell_tileset_span(const fell_tileset *tileset)
{
    if (!is_collection(tileset))
        return count_in_image(tileset);

    uint32_t span = 0;
    GHashTableIter all;
    g_hash_table_iter_init(&all, tileset->tiles);
    for (void *id; g_hash_table_iter_next(&all, &id, NULL);)
        span = MAX(span, GPOINTER_TO_UINT(id) + 1);
    return span;
}

bool fell_tileset_may_have(const fell_tileset *tileset, uint32_t id)
{
    if (!is_collection(tileset))
        return count_in_image(tileset) == 0 || id < count_in_image(tileset);
    return tileset->count == 0 || g_hash_table_contains(tileset->tiles, GUINT_TO_POINTER(id));
}
