/* Reads a map's tree into the index of its layers, pieces and objects. */
#include "formats/tiled/model.h"

#include "assets/tiled/schema.h"

#include <fellmap/internal/rect.h>

#define REFUSE(r, node, ...) FELL_NODE_REFUSE(r, FELL_ERROR_INPUT, (node)->start, __VA_ARGS__)

enum {
    FARTHEST_CHUNK = 1 << 29
};

typedef struct map_indexer {
    fell_node_reader *r;
    fell_tiled *tiled;
    bool has_terrain, has_overlay; /* A layer with that role has been met. */
} map_indexer;

static void read_grid(fell_node_reader *r, fell_tiled *tiled)
{
    const fell_node *root = tiled->root;
    if (!fell_read_text(root, "orientation"))
        REFUSE(r, root, "this is no Tiled map: it lacks \"orientation\"");
    fell_tiled_grid *grid = &tiled->grid;
    *grid = (fell_tiled_grid){
        .orientation = (fell_orientation)fell_read_choice(
            r, root, "orientation", "orthogonal, isometric, staggered, hexagonal, oblique", 0)};

    tiled->is_infinite = fell_read_flag(r, root, "infinite", false);
    grid->width = tiled->is_infinite ? fell_read_count(r, root, "width")
                                     : fell_read_whole(r, root, "width", 1, FELL_MAX_SIDE);
    grid->height = tiled->is_infinite ? fell_read_count(r, root, "height")
                                      : fell_read_whole(r, root, "height", 1, FELL_MAX_SIDE);
    grid->tile_width = fell_read_whole(r, root, "tilewidth", 1, FELL_GID_MASK);
    grid->tile_height = fell_read_whole(r, root, "tileheight", 1, FELL_GID_MASK);
    if (grid->orientation == FELL_HEXAGONAL)
        grid->hex_side = fell_read_count(r, root, "hexsidelength");
    if (grid->orientation == FELL_OBLIQUE)
        grid->skew = (fell_position){fell_read_number(r, root, "skewx", 0),
                                     fell_read_number(r, root, "skewy", 0)};
    if (fell_is_staggered(grid)) {
        grid->staggers_rows = fell_read_choice(r, root, "staggeraxis", "x, y", 1);
        grid->staggers_odd = fell_read_choice(r, root, "staggerindex", "even, odd", 1);
    }
}

static int32_t whole_property(fell_node_reader *r, const fell_node *root, const char *name,
                              int32_t min, int32_t max)
{
    const fell_node *property = fell_node_property(root, name);
    return property ? (int32_t)fell_read_whole_text(r, property, name,
                                                    fell_property_value(property), min, max)
                    : 0;
}

static void read_our_properties(fell_node_reader *r, fell_tiled *tiled)
{
    tiled->version = whole_property(r, tiled->root, "fellmap.version", 1, INT32_MAX);
    if (tiled->version > FELL_TILED_VERSION)
        REFUSE(r, fell_node_property(tiled->root, "fellmap.version"),
               "the map has format version %d; this fellmap reads up to version %d", tiled->version,
               FELL_TILED_VERSION);
    tiled->border = whole_property(r, tiled->root, "fellmap.border", 0, FELL_MAX_SIDE);
    tiled->borrows_terrain =
        fell_read_flag(r, fell_node_property(tiled->root, "fellmap.borrowed"), "value", false);
}

/* A layer keeps its id when it is renamed in Tiled. */
static const char *find_role(map_indexer *m, const fell_tiled_layer *layer)
{
    const char *stated = fell_property_value(fell_node_property(layer->node, "fellmap.layer"));
    if (m->tiled->version == 0 || stated)
        return m->tiled->version ? stated : NULL;

    const double id = fell_node_number(layer->node, "id", 0);
    if (!m->has_terrain && (id == 1 || strcmp(layer->name, FELL_ROLE_TERRAIN) == 0)) {
        m->has_terrain = true;
        return FELL_ROLE_TERRAIN;
    }
    if (!m->has_overlay && (id == 2 || strcmp(layer->name, FELL_ROLE_OVERLAY) == 0)) {
        m->has_overlay = true;
        return FELL_ROLE_OVERLAY;
    }
    return NULL;
}

static void add_piece(const map_indexer *m, fell_tiled_layer *layer, fell_node *node,
                      fell_rect area)
{
    if (node->has_tile_elements && layer->packing != FELL_PACKING_NUMBERS)
        REFUSE(m->r, node, "base64 data cannot hold <tile>");
    const fell_tiled_piece piece = {node, m->tiled->layers->len, area, layer->packing};
    g_array_append_val(m->tiled->pieces, piece);
    layer->piece_count++;
}

static void read_chunk(const map_indexer *m, fell_tiled_layer *layer, fell_node *chunk)
{
    fell_node_reader *r = m->r;
    const fell_rect area = {fell_read_whole(r, chunk, "x", -FARTHEST_CHUNK, FARTHEST_CHUNK),
                            fell_read_whole(r, chunk, "y", -FARTHEST_CHUNK, FARTHEST_CHUNK),
                            fell_read_whole(r, chunk, "width", 1, FELL_MAX_SIDE),
                            fell_read_whole(r, chunk, "height", 1, FELL_MAX_SIDE)};
    if (!m->tiled->is_infinite && !fell_rect_contains(layer->area, area))
        REFUSE(r, chunk, "this chunk lies outside the map, which is not infinite");
    add_piece(m, layer, chunk, area);
}

static void read_tile_layer(map_indexer *m, fell_tiled_layer *layer)
{
    fell_node_reader *r = m->r;
    const fell_tiled_grid *grid = &m->tiled->grid;
    const fell_node *node = layer->node;
    layer->role = find_role(m, layer);
    layer->area.width =
        fell_read_text(node, "width") ? fell_read_count(r, node, "width") : grid->width;
    layer->area.height =
        fell_read_text(node, "height") ? fell_read_count(r, node, "height") : grid->height;

    /* Our layers on the corners have a column and a row more. */
    const int32_t extra = layer->role && layer->area.width > grid->width;
    if (!m->tiled->is_infinite &&
        (layer->area.width != grid->width + extra || layer->area.height != grid->height + extra))
        REFUSE(r, node, "layer \"%.40s\" is %dx%d, but the map is %dx%d", layer->name,
               layer->area.width, layer->area.height, grid->width, grid->height);

    fell_node *data = fell_node_find(node, "data");
    fell_node *child;
    if (!data && !m->tiled->is_infinite)
        REFUSE(r, node, "layer \"%.40s\" has no data", layer->name);
    FELL_EACH_CHILD (child, node)
        if (fell_node_is(child, "data") && child != data)
            REFUSE(r, child, "layer \"%.40s\" has its data twice", layer->name);
    if (fell_read_choice(r, data, "encoding", "csv, base64", 0))
        layer->packing =
            (fell_packing)(FELL_PACKING_ZLIB +
                           fell_read_choice(r, data, "compression", "zlib, gzip, zstd", -1));

    FELL_EACH_CHILD (child, data)
        if (fell_node_is(child, "chunk"))
            read_chunk(m, layer, child);
    if (data && layer->piece_count == 0 &&
        (!m->tiled->is_infinite || (data->text && data->text[strspn(data->text, " \t\r\n")])))
        add_piece(m, layer, data, layer->area);
}

/* The object itself if it has the attribute, and else its template's. */
static const fell_node *owner_of(const fell_tiled_object *object, const char *name)
{
    return fell_node_get(object->node, name) || !object->pattern ? object->node : object->pattern;
}

static double object_number(fell_node_reader *r, const fell_tiled_object *object, const char *name,
                            double otherwise)
{
    return fell_read_number(r, object->node, name,
                            fell_node_number(object->pattern, name, otherwise));
}

static const fell_node *find_shape(const fell_node *object)
{
    const fell_node *child;
    FELL_EACH_CHILD (child, object)
        if (fell_words_have("ellipse capsule point polygon polyline text", child->name))
            break;
    return child;
}

static void read_object_tile(const map_indexer *m, fell_tiled_object *object,
                             const fell_tiled_template *template)
{
    const char *text = fell_read_text(object->node, "gid");
    const double inherited = fell_node_number(object->pattern, "gid", 0);
    const uint32_t gid =
        text ? (uint32_t)fell_read_whole_text(m->r, object->node, "gid", text, 0, UINT32_MAX)
             : (uint32_t)CLAMP(inherited, 0, UINT32_MAX);
    const fell_tile_range *range = text ? fell_tiled_range(m->tiled->parts, gid) : NULL;
    if (range) {
        object->tileset = range->tileset;
        object->tile = gid - range->first_gid;
    } else if (!text && template && template->tileset &&
               (gid & FELL_GID_MASK) >= template->first_gid) {
        object->tileset = template->tileset;
        object->tile = gid - template->first_gid;
    }
}

static void read_object(const map_indexer *m, fell_node *node)
{
    fell_node_reader *r = m->r;
    const fell_tiled_template *template = fell_tiled_template_of(m->tiled->parts, node);
    fell_tiled_object object = {
        .node = node,
        .pattern = template ? fell_node_find(fell_node_root(template->document), "object") : NULL,
        .layer = m->tiled->layers->len};
    object.shape = find_shape(node) ? find_shape(node) : find_shape(object.pattern);
    object.name = fell_read_text(owner_of(&object, "name"), "name");
    object.type = fell_read_text(owner_of(&object, "type"), "type");
    object.type = object.type ? object.type : fell_read_text(owner_of(&object, "class"), "class");
    object.is_hidden =
        !fell_read_flag(r, node, "visible", fell_node_number(object.pattern, "visible", 1) != 0);
    object.place =
        (fell_position){fell_read_number(r, node, "x", 0), fell_read_number(r, node, "y", 0)};
    object.size = (fell_position){object_number(r, &object, "width", 0),
                                  object_number(r, &object, "height", 0)};
    object.degrees = object_number(r, &object, "rotation", 0);
    object.opacity = object_number(r, &object, "opacity", 1);
    read_object_tile(m, &object, template);
    g_array_append_val(m->tiled->objects, object);
}

static fell_tiled_layer start_layer(fell_node_reader *r, fell_node *node,
                                    const fell_tiled_layer *group)
{
    static const char *const kinds[] = {"layer", "objectgroup", "imagelayer", "group"};
    const double opacity = fell_read_number(r, node, "opacity", 1);
    fell_tiled_layer layer = {
        .node = node,
        .name = fell_node_get(node, "name") ? fell_node_get(node, "name") : "",
        .depth = group->depth + 1,
        .is_hidden = !fell_read_flag(r, node, "visible", true) || group->is_hidden,
        .is_locked = fell_node_number(node, "locked", 0) != 0 || group->is_locked,
        .offset = {group->offset.x + fell_read_number(r, node, "offsetx", 0),
                   group->offset.y + fell_read_number(r, node, "offsety", 0)},
        .opacity = group->opacity * CLAMP(opacity, 0, 1)};
    while (!fell_node_is(node, kinds[layer.kind]))
        layer.kind++;

    const char *tint = fell_read_text(node, "tintcolor");
    for (int i = 0; i < 4; i++)
        layer.tint[i] =
            group->tint[i] * (tint ? (fell_tiled_parse_color(tint) >> 8 * i & 255) / 255.0 : 1);

    /* Before Tiled 0.15, this is how an image had its place. Tiled tells by offsetx alone. */
    if (layer.kind == FELL_LAYER_IMAGE && !fell_node_get(node, "offsetx"))
        layer.offset = (fell_position){group->offset.x + fell_read_number(r, node, "x", 0),
                                       group->offset.y + fell_read_number(r, node, "y", 0)};
    return layer;
}

static void read_layers(map_indexer *m, const fell_node *parent, const fell_tiled_layer *group)
{
    fell_node *node;
    fell_node *child;
    FELL_EACH_CHILD (node, parent) {
        if (!fell_node_is_layer(node) || m->r->status)
            continue;
        fell_tiled_layer layer = start_layer(m->r, node, group);
        layer.first_piece = m->tiled->pieces->len;
        if (layer.kind == FELL_LAYER_TILES)
            read_tile_layer(m, &layer);
        if (layer.kind == FELL_LAYER_IMAGE)
            layer.image =
                fell_tiled_read_image(m->r, node, m->tiled->parts->folder, m->tiled->strings);
        FELL_EACH_CHILD (child, layer.kind == FELL_LAYER_OBJECTS ? node : NULL)
            if (fell_node_is(child, "object"))
                read_object(m, child);

        g_array_append_val(m->tiled->layers, layer);
        if (layer.kind == FELL_LAYER_GROUP)
            read_layers(m, node, &layer);
    }
}

static void find_area(fell_node_reader *r, fell_tiled *tiled)
{
    tiled->area = (fell_rect){0, 0, MAX(tiled->grid.width, 1), MAX(tiled->grid.height, 1)};
    if (!tiled->is_infinite)
        return;

    fell_point low = {INT32_MAX, INT32_MAX};
    fell_point high = {INT32_MIN, INT32_MIN};
    for (guint i = 0; i < tiled->pieces->len; i++) {
        const fell_rect area = g_array_index(tiled->pieces, fell_tiled_piece, i).area;
        low = (fell_point){MIN(low.x, area.x), MIN(low.y, area.y)};
        high = (fell_point){MAX(high.x, area.x + area.width), MAX(high.y, area.y + area.height)};
    }
    if (tiled->pieces->len > 0)
        tiled->area = (fell_rect){low.x, low.y, high.x - low.x, high.y - low.y};

    /* Cells that have been decoded may have been resized since. */
    for (guint i = 0; i < tiled->layers->len; i++)
        if (fell_tiled_layer_at(tiled, i)->node->cells)
            tiled->area = fell_tiled_layer_at(tiled, i)->node->cells->area;
    for (guint i = 0; i < tiled->layers->len; i++)
        fell_tiled_layer_at(tiled, i)->area = tiled->area;

    const fell_rect area = tiled->area;
    if (MIN(area.width, area.height) < 1 || MAX(area.width, area.height) > FELL_MAX_SIDE)
        FELL_NODE_REFUSE(r, FELL_ERROR_LIMIT, tiled->root->start,
                         "a map is 1 to %d cells a side, not %dx%d", FELL_MAX_SIDE, area.width,
                         area.height);
}

fell_status fell_tiled_index(const fell_context *ctx, fell_tiled *tiled, fell_error *err)
{
    static const fell_tiled_layer top = {.depth = -1, .opacity = 1, .tint = {1, 1, 1, 1}};
    fell_node_reader r = {.ctx = ctx, .source = &tiled->source, .err = err};
    g_array_set_size(tiled->layers, 0);
    g_array_set_size(tiled->pieces, 0);
    g_array_set_size(tiled->objects, 0);

    read_grid(&r, tiled);
    read_our_properties(&r, tiled);
    read_layers(&(map_indexer){.r = &r, .tiled = tiled}, tiled->root, &top);
    if (!r.status)
        find_area(&r, tiled);
    return r.status;
}

static fell_tiled *create_model(const fell_source *source)
{
    fell_tiled *tiled = g_atomic_rc_box_new0(fell_tiled);
    tiled->strings = g_string_chunk_new(256);
    tiled->source = *source;
    tiled->source.name = g_string_chunk_insert(tiled->strings, source->name);
    tiled->layers = g_array_new(FALSE, FALSE, sizeof(fell_tiled_layer));
    tiled->pieces = g_array_new(FALSE, FALSE, sizeof(fell_tiled_piece));
    tiled->objects = g_array_new(FALSE, FALSE, sizeof(fell_tiled_object));
    return tiled;
}

fell_status fell_tiled_read(const fell_context *ctx, const char *path, const fell_source *source,
                            bool owns_text, fell_node *(*syntax)(fell_node_reader *, const char *),
                            fell_tiled **tiled, fell_error *err)
{
    g_autoptr(fell_tiled) made = create_model(source);
    fell_node_reader r = {.ctx = ctx, .source = &made->source, .err = err};
    *tiled = NULL;
    made->owns_text = owns_text;
    made->document = syntax(&r, "map");
    made->root = fell_node_root(made->document);
    FELL_TRY(r.status);

    /* A newer file may break the rules in any way, so its version counts before other faults. */
    read_our_properties(&r, made);
    if (!r.status)
        made->parts = fell_tiled_read_parts(&r, made->root, path);
    if (r.status == FELL_ERROR_ARGUMENT || (r.status == FELL_ERROR_INPUT && err && !*err->file)) {
        r.status = FELL_ERROR_INPUT;
        fell_error_locate(err, &made->source, made->root->start);
    }
    FELL_TRY(r.status);
    FELL_TRY(fell_tiled_index(ctx, made, err));
    *tiled = g_steal_pointer(&made);
    return FELL_OK;
}

fell_status fell_tiled_copy(const fell_context *ctx, fell_tiled *original, fell_tiled **copy,
                            fell_error *err)
{
    fell_tiled *made = *copy = create_model(&original->source);
    made->original = fell_tiled_share(original);
    made->parts = g_atomic_rc_box_acquire(original->parts);
    made->document = fell_node_copy(original->document);
    made->root = fell_node_root(made->document);
    return fell_tiled_index(ctx, made, err);
}

fell_tiled *fell_tiled_share(fell_tiled *tiled)
{
    return g_atomic_rc_box_acquire(tiled);
}

static void clear_model(void *data)
{
    fell_tiled *tiled = data;
    g_array_unref(tiled->layers);
    g_array_unref(tiled->pieces);
    g_array_unref(tiled->objects);
    fell_node_destroy(tiled->document);
    fell_tiled_parts_release(tiled->parts);
    fell_tiled_release(tiled->original);
    g_string_chunk_free(tiled->strings);
    if (tiled->owns_text)
        g_free((void *)tiled->source.text);
}

void fell_tiled_release(fell_tiled *tiled)
{
    if (tiled)
        g_atomic_rc_box_release_full(tiled, clear_model);
}

int fell_tiled_ground_layer(const fell_tiled *tiled)
{
    int lowest = FELL_NO_TILED_LAYER;
    int shown = FELL_NO_TILED_LAYER;
    for (guint i = tiled->layers->len; i-- > 0;) {
        const fell_tiled_layer *layer = fell_tiled_layer_at(tiled, i);
        if (layer->kind == FELL_LAYER_TILES) {
            lowest = (int)i;
            shown = layer->is_hidden ? shown : (int)i;
        }
    }
    return shown == FELL_NO_TILED_LAYER ? lowest : shown;
}

typedef struct id_search {
    bool of_objects;
    double next;
} id_search;

static void pass_id(void *user, fell_node *node)
{
    id_search *search = user;
    if (search->of_objects ? fell_node_is(node, "object") : fell_node_is_layer(node))
        search->next = MAX(search->next, fell_node_number(node, "id", 0) + 1);
}

void fell_tiled_give_id(fell_node *root, fell_node *node, const char *counter)
{
    id_search search = {fell_node_is(node, "object"), fell_node_number(root, counter, 0)};
    if (search.next < 1) {
        search.next = 1;
        fell_node_walk(root, pass_id, &search);
    }
    fell_node_set_number(node, "id", search.next);
    fell_node_set_number(root, counter, search.next + 1);
}
