#include "formats/tiled/elements.h"

#include "formats/tiled/additions.h"
#include "formats/tiled/read.h"

#include <fellmap/internal/work.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef fell_tiled_builder builder;

typedef enum element_kind {
    DOCUMENT = 1 << 0,
    MAP = 1 << 1,
    GROUP = 1 << 2,
    LAYER = 1 << 3,
    DATA = 1 << 4,
    CHUNK = 1 << 5,
    OBJECTS = 1 << 6,
    OBJECT = 1 << 7,
    TILESET = 1 << 8,
    TILE = 1 << 9,
    WANG_SET = 1 << 10,
    PROPERTY = 1 << 11,
    LEAF = 1 << 12,
    LIST = 1 << 13, /* Its children count as its parent's. */
} element_kind;

typedef struct fell_element_rule {
    const char *name;
    unsigned parents;
    element_kind kind;
    void (*open)(builder *b);
    void (*close)(builder *b);
} rule;

enum {
    FARTHEST_CHUNK = 1 << 29
};

#define REFUSE(b, ...) FELL_TILED_REFUSE(b, FELL_ERROR_INPUT, (b)->offset, __VA_ARGS__)

/* The kind of the element at that depth, or 0 if it is passed over. */
static unsigned kind_at(const builder *b, size_t depth)
{
    while (b->open[depth].rule && b->open[depth].rule->kind == LIST)
        depth--;
    return depth == 0 ? DOCUMENT : b->open[depth].rule ? b->open[depth].rule->kind : 0;
}

/* An empty attribute counts as none. */
static const char *text_of(const builder *b, const char *name)
{
    for (const char *const *at = b->attributes; *at; at += 2)
        if (strcmp(at[0], name) == 0 && *at[1])
            return at[1];
    return NULL;
}

static const char *keep(builder *b, const char *text)
{
    return text && *text ? g_string_chunk_insert(b->tiled->strings, text) : NULL;
}

static const char *path_of(builder *b, const char *name)
{
    const char *text = text_of(b, name);
    g_autofree char *joined =
        text && !g_path_is_absolute(text) ? g_build_filename(b->folder, text, NULL) : NULL;
    return keep(b, joined ? joined : text);
}

static double parse_number(builder *b, const char *name, const char *text)
{
    char *end;
    const double number = g_ascii_strtod(text, &end);
    if (end > text && !end[strspn(end, " \t\r\n")] && isfinite(number))
        return number;
    REFUSE(b, "\"%s\" must be a number, not '%.40s'", name, text);
    return 0;
}

static int64_t parse_whole(builder *b, const char *name, const char *text, int64_t min, int64_t max)
{
    if (!text)
        REFUSE(b, "the %s lacks \"%s\"", b->open[b->depth].rule->name, name);
    const double number = text ? parse_number(b, name, text) : 0;
    if (number >= (double)min && number <= (double)max && number == floor(number))
        return (int64_t)number;
    FELL_TILED_REFUSE(b, number > (double)max ? FELL_ERROR_LIMIT : FELL_ERROR_INPUT, b->offset,
                      "\"%s\" must be a whole number from %lld to %lld, not %.40s", name,
                      (long long)min, (long long)max, text ? text : "");
    return min;
}

static double number_of(builder *b, const char *name)
{
    return text_of(b, name) ? parse_number(b, name, text_of(b, name)) : 0;
}

static int32_t whole_of(builder *b, const char *name, int32_t min, int32_t max)
{
    return (int32_t)parse_whole(b, name, text_of(b, name), min, max);
}

static int32_t count_of(builder *b, const char *name)
{
    return text_of(b, name) ? whole_of(b, name, 0, FELL_GID_MASK) : 0;
}

static uint32_t gid_of(builder *b)
{
    return text_of(b, "gid") ? (uint32_t)parse_whole(b, "gid", text_of(b, "gid"), 0, UINT32_MAX)
                             : 0;
}

/* Gives the index of `text` among choices that are joined by ", ". */
static int choose(builder *b, const char *name, const char *text, const char *choices)
{
    g_auto(GStrv) list = g_strsplit(choices, ", ", -1);
    for (int i = 0; list[i]; i++)
        if (g_ascii_strcasecmp(text, list[i]) == 0)
            return i;
    REFUSE(b, "\"%s\" must be one of %s, not '%.40s'", name, choices, text);
    return 0;
}

static int choice_of(builder *b, const char *name, const char *choices, int otherwise)
{
    return text_of(b, name) ? choose(b, name, text_of(b, name), choices) : otherwise;
}

#define FLAGS "0, 1, false, true"

static void open_map(builder *b)
{
    fell_tiled *tiled = b->tiled;
    const char *orientation = text_of(b, "orientation");
    if (!orientation)
        REFUSE(b, "this is no Tiled map: it lacks \"orientation\"");
    else if (g_ascii_strcasecmp(orientation, "hexagonal") == 0)
        tiled->grid = FELL_GRID_HEX;
    else if (g_ascii_strcasecmp(orientation, "orthogonal") != 0)
        REFUSE(b, "the map's orientation is %.40s; only orthogonal and hexagonal maps can be read",
               orientation);
    tiled->offset = b->offset;
    tiled->infinite = choice_of(b, "infinite", FLAGS, 0) & 1;
    tiled->width = tiled->infinite ? count_of(b, "width") : whole_of(b, "width", 1, FELL_MAX_SIDE);
    tiled->height =
        tiled->infinite ? count_of(b, "height") : whole_of(b, "height", 1, FELL_MAX_SIDE);
    tiled->tile_width = whole_of(b, "tilewidth", 1, FELL_GID_MASK);
    tiled->tile_height = whole_of(b, "tileheight", 1, FELL_GID_MASK);
    if (tiled->grid == FELL_GRID_HEX) {
        tiled->hex_side = count_of(b, "hexsidelength");
        tiled->staggers_rows = choice_of(b, "staggeraxis", "x, y", 1);
        tiled->staggers_odd = choice_of(b, "staggerindex", "even, odd", 1);
    }
}

static void open_group(builder *b)
{
    fell_element *element = &b->open[b->depth];
    element->hidden |= !(choice_of(b, "visible", FLAGS, 1) & 1);
    element->x += number_of(b, "offsetx");
    element->y += number_of(b, "offsety");
}

static void open_layer(builder *b)
{
    open_group(b);
    fell_tiled *tiled = b->tiled;
    const fell_element *element = &b->open[b->depth];
    const char *name = text_of(b, "name");
    /* Each layer has its own copy of its name, which tells its pieces from the next one's. */
    b->piece = (fell_tiled_piece){g_string_chunk_insert(tiled->strings, name ? name : ""),
                                  element->hidden, .offset = b->offset};

    fell_rect *area = &b->piece.area;
    area->width = text_of(b, "width") ? count_of(b, "width") : tiled->width;
    area->height = text_of(b, "height") ? count_of(b, "height") : tiled->height;
    if (!tiled->infinite && (area->width != tiled->width || area->height != tiled->height))
        REFUSE(b, "layer \"%.40s\" is %dx%d, but the map is %dx%d", b->piece.layer, area->width,
               area->height, tiled->width, tiled->height);
    tiled->losses[FELL_LOSS_OFFSETS] +=
        element->x != 0 || element->y != 0 || number_of(b, "x") != 0 || number_of(b, "y") != 0;
    b->has_data = false;
}

static void close_layer(builder *b)
{
    if (!b->has_data && !b->tiled->infinite)
        FELL_TILED_REFUSE(b, FELL_ERROR_INPUT, b->piece.offset, "layer \"%.40s\" has no data",
                          b->piece.layer);
}

static void start_piece(builder *b)
{
    b->piece.text = b->tiled->cells->len;
    b->piece.offset = b->offset;
}

static void end_piece(builder *b)
{
    g_string_append_c(b->tiled->cells, '\0');
    g_array_append_val(b->tiled->pieces, b->piece);
}

static void open_data(builder *b)
{
    static const fell_packing packings[] = {FELL_PACKING_BASE64, FELL_PACKING_DEFLATE,
                                            FELL_PACKING_DEFLATE, FELL_PACKING_ZSTD};
    if (b->has_data)
        REFUSE(b, "layer \"%.40s\" has its data twice", b->piece.layer);
    if (choice_of(b, "encoding", "csv, base64", 0))
        b->piece.packing = packings[1 + choice_of(b, "compression", "zlib, gzip, zstd", -1)];
    b->has_data = true;
    b->has_chunks = false;
    start_piece(b);
}

static void close_data(builder *b)
{
    const char *text = b->tiled->cells->str + b->piece.text;
    if (!b->has_chunks && (!b->tiled->infinite || text[strspn(text, " \t\r\n")]))
        end_piece(b);
}

static void open_chunk(builder *b)
{
    fell_rect *area = &b->piece.area;
    area->x = whole_of(b, "x", -FARTHEST_CHUNK, FARTHEST_CHUNK);
    area->y = whole_of(b, "y", -FARTHEST_CHUNK, FARTHEST_CHUNK);
    area->width = whole_of(b, "width", 1, FELL_MAX_SIDE);
    area->height = whole_of(b, "height", 1, FELL_MAX_SIDE);
    if (!b->tiled->infinite &&
        (MIN(area->x, area->y) < 0 || area->x + area->width > b->tiled->width ||
         area->y + area->height > b->tiled->height))
        REFUSE(b, "this chunk lies outside the map, which is not infinite");
    b->has_chunks = true;
    start_piece(b);
}

static void open_cell(builder *b)
{
    char number[16];
    if (b->piece.packing != FELL_PACKING_NUMBERS)
        REFUSE(b, "base64 data cannot hold <tile>");
    g_string_append_len(b->tiled->cells, number,
                        g_snprintf(number, sizeof number, "%u,", gid_of(b)));
}

static void open_object(builder *b)
{
    const fell_tiled_object object = {
        .name = keep(b, text_of(b, "name")),
        .x = number_of(b, "x") + b->open[b->depth].x,
        .y = number_of(b, "y") + b->open[b->depth].y,
        .width = number_of(b, "width"),
        .height = number_of(b, "height"),
        .degrees = number_of(b, "rotation"),
        .gid = gid_of(b) & FELL_GID_MASK,
    };
    if (object.name && strlen(object.name) > FELL_MAX_NAME)
        FELL_TILED_REFUSE(b, FELL_ERROR_LIMIT, b->offset, "an object's name has at most %d bytes",
                          FELL_MAX_NAME);
    if (object.name)
        g_array_append_val(b->tiled->objects, object);
    b->tiled->losses[FELL_LOSS_UNNAMED_OBJECTS] += !object.name;
    b->is_point = object.name && object.width == 0 && object.height == 0;
    b->tiled->losses[FELL_LOSS_SHAPES] += object.name && !b->is_point;
}

static void open_polygon(builder *b)
{
    b->tiled->losses[FELL_LOSS_SHAPES] += b->is_point;
}

static void open_image_layer(builder *b)
{
    b->tiled->losses[FELL_LOSS_IMAGE_LAYERS]++;
}

static void open_animation(builder *b)
{
    b->tiled->losses[FELL_LOSS_ANIMATIONS]++;
}

static void open_collision(builder *b)
{
    b->tiled->losses[FELL_LOSS_COLLISIONS]++;
}

static void forget_colors(builder *b)
{
    g_ptr_array_set_size(b->colors[0], 0);
    g_ptr_array_set_size(b->colors[1], 0);
}

static void open_tileset(builder *b)
{
    if (kind_at(b, b->depth - 1) == MAP)
        b->tileset = fell_tiled_add_tileset(
            b->tiled, (uint32_t)whole_of(b, "firstgid", 1, FELL_GID_MASK), path_of(b, "source"));

    fell_tileset *tileset = b->tileset;
    tileset->name = keep(b, text_of(b, "name"));
    tileset->tile_width = count_of(b, "tilewidth");
    tileset->tile_height = count_of(b, "tileheight");
    tileset->margin = count_of(b, "margin");
    tileset->spacing = count_of(b, "spacing");
    tileset->count = count_of(b, "tilecount");

    const char *anchor = text_of(b, "objectalignment");
    if (anchor && strcmp(anchor, "unspecified") != 0) {
        tileset->anchor_x = strstr(anchor, "left") ? 0 : strstr(anchor, "right") ? 1 : 0.5;
        tileset->anchor_y = strstr(anchor, "top") ? 0 : strstr(anchor, "bottom") ? 1 : 0.5;
    }
    forget_colors(b);
}

static void open_image(builder *b)
{
    *(kind_at(b, b->depth - 1) == TILE ? &b->tile->image : &b->tileset->image) =
        (fell_tiled_image){path_of(b, "source"), fell_tiled_parse_color(text_of(b, "trans"))};
}

/* Makes it the current tile, and returns its id. */
static int32_t select_tile(builder *b, const char *attribute)
{
    const int32_t id = whole_of(b, attribute, 0, FELL_GID_MASK);
    b->tile = g_hash_table_lookup(b->tileset->tiles, GINT_TO_POINTER(id));
    if (!b->tile)
        g_hash_table_insert(b->tileset->tiles, GINT_TO_POINTER(id),
                            b->tile = g_new0(fell_tiled_tile, 1));
    b->tile_id = id;
    return id;
}

/* Colors count from 1. Of several Wang sets, the first that has the tile counts. */
static void set_sides(builder *b, int32_t id, const int64_t numbers[FELL_WANG_SIDES])
{
    for (size_t i = 0; i < FELL_WANG_SIDES; i++)
        if (b->tile->sides[i])
            return;

    fell_wang_color *last = NULL;
    int run = 0;
    for (size_t i = 0; i < FELL_WANG_SIDES; i++) {
        if (numbers[i] > b->colors[i % 2]->len)
            REFUSE(b, "tile %d has a Wang color or terrain type that its tileset lacks", id);
        if (numbers[i] == 0 || b->status)
            continue;
        fell_wang_color *color = b->colors[i % 2]->pdata[numbers[i] - 1];
        run = !last || color == last ? run + 1 : -FELL_WANG_SIDES;
        b->tile->sides[i] = last = color;
        color->uses++;
    }
    if (run >= 4 && last->tile < 0)
        last->tile = id;
}

/* Reads `count` numbers between commas, and adds `shift`. One that is left out gives 0. */
static void parse_list(builder *b, const char *name, int64_t shift, int64_t *numbers, guint count)
{
    g_auto(GStrv) items = g_strsplit(text_of(b, name) ? text_of(b, name) : "", ",", (int)count + 1);
    if (g_strv_length(items) != count)
        REFUSE(b, "\"%s\" must hold %u numbers", name, count);
    for (guint i = 0; i < count && !b->status; i++)
        numbers[i] = *items[i] ? parse_whole(b, name, items[i], -shift, INT32_MAX) + shift : 0;
}

static void open_tile(builder *b)
{
    const int32_t id = select_tile(b, "id");
    const char *type = text_of(b, "type") ? text_of(b, "type") : text_of(b, "class");
    b->tile->type = type ? keep(b, type) : b->tile->type;
    b->tile->part = (fell_rect){count_of(b, "x"), count_of(b, "y"), count_of(b, "width"),
                                count_of(b, "height")};
    if (g_strcmp0(text_of(b, "probability"), "0") == 0)
        fell_tiled_add_to_checksum(&b->tileset->checksum, FELL_FACT_UNLIKELY, id);
    if (text_of(b, "terrain")) {
        int64_t corners[4] = {0}; /* In reading order. */
        parse_list(b, "terrain", 1, corners, 4);
        set_sides(b, id, (int64_t[]){0, corners[1], 0, corners[3], 0, corners[2], 0, corners[0]});
    }
}

static void open_wang_tile(builder *b)
{
    const int32_t id = select_tile(b, "tileid");
    const char *text = text_of(b, "wangid");
    int64_t numbers[FELL_WANG_SIDES] = {0};
    if (text && g_str_has_prefix(text, "0x")) { /* Before Tiled 1.5, a digit for each side. */
        const int64_t digits = parse_whole(b, "wangid", text, 0, UINT32_MAX);
        for (size_t i = 0; i < FELL_WANG_SIDES; i++)
            numbers[i] = digits >> 4 * i & 15;
    } else {
        parse_list(b, "wangid", 0, numbers, FELL_WANG_SIDES);
    }
    for (int side = 0; side < FELL_WANG_SIDES; side++)
        if (numbers[side])
            fell_tiled_add_to_checksum(&b->tileset->checksum, FELL_FACT_SIDE, id, side,
                                       (int)numbers[side]);
    set_sides(b, id, numbers);
}

static void open_color(builder *b)
{
    fell_wang_color *color = g_new(fell_wang_color, 1);
    *color =
        (fell_wang_color){keep(b, text_of(b, "name")), fell_tiled_parse_color(text_of(b, "color")),
                          text_of(b, "tile") ? whole_of(b, "tile", -1, FELL_GID_MASK) : -1, 0};
    g_ptr_array_add(b->tileset->colors, color);
    fell_tiled_add_to_checksum(&b->tileset->checksum, FELL_FACT_COLOR, (int)b->tileset->colors->len,
                               color->name ? color->name : "", color->color & 0xFFFFFF,
                               color->tile);

    const char *element = b->open[b->depth].rule->name;
    if (!strstr(element, "corner"))
        g_ptr_array_add(b->colors[0], color);
    if (!strstr(element, "edge"))
        g_ptr_array_add(b->colors[1], color);
}

static void open_property(builder *b)
{
    b->property = keep(b, text_of(b, "name"));
    b->has_value = text_of(b, "value") != NULL;
    g_string_assign(b->value, b->has_value ? text_of(b, "value") : "");
}

static bool is_property(const builder *b, element_kind owner, const char *name)
{
    return kind_at(b, b->depth - 1) == owner && b->property &&
           g_ascii_strcasecmp(b->property, name) == 0;
}

static void check_version(builder *b, const char *text)
{
    const int64_t version = parse_whole(b, b->property, text, 1, INT32_MAX);
    if (version > FELL_TILED_VERSION)
        REFUSE(b, "the map has format version %lld; this fellmap reads up to version %d",
               (long long)version, FELL_TILED_VERSION);
    b->tiled->is_ours = true;
}

static void state_checksum(builder *b, const char *text)
{
    b->tileset->has_checksum = true;
    b->tileset->stated_checksum = (uint32_t)g_ascii_strtoull(text, NULL, 16);
}

static void close_property(builder *b)
{
    const char *value = b->value->str;
    if (kind_at(b, b->depth - 1) == TILE && b->property)
        fell_tiled_add_to_checksum(&b->tileset->checksum, FELL_FACT_PROPERTY, b->tile_id,
                                   b->property, value);

    if (is_property(b, MAP, "fellmap.version"))
        check_version(b, value);
    else if (is_property(b, MAP, "fellmap.border"))
        b->tiled->border = (int32_t)parse_whole(b, b->property, value, 0, FELL_MAX_SIDE);
    else if (is_property(b, MAP, "fellmap.borrowed"))
        b->tiled->borrows_terrain = choose(b, b->property, value, FLAGS) & 1;
    else if (is_property(b, MAP, "fellmap.palette"))
        b->tiled->palette = keep(b, value);
    else if (is_property(b, TILESET, "fellmap.terrain"))
        b->tileset->terrain = keep(b, value);
    else if (is_property(b, TILESET, "fellmap.checksum"))
        state_checksum(b, value);
    else if (is_property(b, TILE, "terrain"))
        b->tile->entry.terrain = keep(b, value);
    else if (is_property(b, TILE, "overlay"))
        b->tile->entry.overlay = keep(b, value);
    else if (is_property(b, TILE, "texture"))
        b->tile->entry.texture = keep(b, value);
    else if (is_property(b, TILE, "underground"))
        b->tile->entry.underground = *value && choose(b, b->property, value, FLAGS ", no, yes") & 1;
    else
        b->tiled->losses[FELL_LOSS_PROPERTIES]++;
}

#define OWNERS (MAP | GROUP | LAYER | OBJECTS | OBJECT | TILESET | TILE | WANG_SET | LEAF)

static const rule rules[] = {
    {"tile", DATA | CHUNK, LEAF, open_cell, NULL},
    {"map", DOCUMENT, MAP, open_map, NULL},
    {"group", MAP | GROUP, GROUP, open_group, NULL},
    {"layer", MAP | GROUP, LAYER, open_layer, close_layer},
    {"data", LAYER, DATA, open_data, close_data},
    {"chunk", DATA, CHUNK, open_chunk, end_piece},
    {"imagelayer", MAP | GROUP, LEAF, open_image_layer, NULL},
    {"objectgroup", MAP | GROUP, OBJECTS, open_group, NULL},
    {"object", OBJECTS, OBJECT, open_object, NULL},
    {"polygon", OBJECT, LEAF, open_polygon, NULL},
    {"polyline", OBJECT, LEAF, open_polygon, NULL},
    {"tileset", DOCUMENT | MAP, TILESET, open_tileset, NULL},
    {"image", TILESET | TILE, LEAF, open_image, NULL},
    {"tile", TILESET, TILE, open_tile, NULL},
    {"animation", TILE, LEAF, open_animation, NULL},
    {"objectgroup", TILE, LEAF, open_collision, NULL},
    {"terraintypes", TILESET, LIST, NULL, NULL},
    {"terrain", TILESET, LEAF, open_color, NULL},
    {"wangsets", TILESET, LIST, NULL, NULL},
    {"wangset", TILESET, WANG_SET, forget_colors, NULL},
    {"wangcolor", WANG_SET, LEAF, open_color, NULL},
    {"wangedgecolor", WANG_SET, LEAF, open_color, NULL},
    {"wangcornercolor", WANG_SET, LEAF, open_color, NULL},
    {"wangtile", WANG_SET, LEAF, open_wang_tile, NULL},
    {"properties", OWNERS, LIST, NULL, NULL},
    {"property", OWNERS, PROPERTY, open_property, close_property},
};

void fell_tiled_open(builder *b, const char *name, const char *const *attributes, size_t offset)
{
    b->attributes = attributes;
    b->offset = offset;
    const char *root = b->tileset ? "tileset" : "map";
    if (b->depth == 0 && strcmp(name, root) != 0)
        REFUSE(b, "this is no Tiled %s: it holds a \"%.40s\"", root, name);
    if (b->depth == FELL_TILED_MAX_DEPTH)
        FELL_TILED_REFUSE(b, FELL_ERROR_LIMIT, offset, "the file is nested more than %d deep",
                          FELL_TILED_MAX_DEPTH);
    if (!b->status && fell_context_canceled(b->tiled->ctx))
        b->status = FELL_FAIL_CANCELED(b->err);
    if (b->status)
        return;

    fell_tiled_check_element(b->tiled, name, attributes);
    const unsigned parent = kind_at(b, b->depth);
    fell_element *element = &b->open[++b->depth];
    *element = element[-1];
    element->rule = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(rules) && !element->rule; i++)
        if (rules[i].parents & parent && strcmp(rules[i].name, name) == 0)
            element->rule = &rules[i];
    if (element->rule && element->rule->open)
        element->rule->open(b);
}

void fell_tiled_text(builder *b, const char *text, size_t size)
{
    const unsigned kind = kind_at(b, b->depth);
    if (kind & (DATA | CHUNK))
        g_string_append_len(b->tiled->cells, text, (gssize)size);
    else if (kind == PROPERTY && !b->has_value)
        g_string_append_len(b->value, text, (gssize)size);
}

void fell_tiled_close(builder *b)
{
    if (b->status)
        return;
    const rule *closing = b->open[b->depth].rule;
    if (closing && closing->close)
        closing->close(b);
    b->depth--;
}

fell_status fell_tiled_build(fell_tiled *tiled, fell_tiled_parser *parse, const char *path,
                             const fell_source *source, fell_tileset *tileset, fell_error *err)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GPtrArray) edges = g_ptr_array_new();
    g_autoptr(GPtrArray) corners = g_ptr_array_new();
    g_autoptr(GString) value = g_string_new(NULL);
    builder b = {tiled, source, folder, tileset, err, .colors = {edges, corners}, .value = value};
    parse(&b);
    return b.status;
}
