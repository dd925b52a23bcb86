/* Reads a tileset's Wang sets, in the forms of all versions of Tiled. */
#include "assets/tiled/tileset.h"

#define REFUSE(r, node, ...) FELL_NODE_REFUSE(r, FELL_ERROR_INPUT, (node)->start, __VA_ARGS__)

typedef struct set_reader {
    fell_node_reader *r;
    fell_tileset *tileset;
    fell_wang_set *set;
    /* Before Tiled 1.5, edges and corners counted their colors apart. These give the set's number
     * for each of theirs. */
    uint8_t numbers[2][FELL_MAX_WANG_COLORS + 1];
    unsigned counts[2];
} set_reader;

void fell_wang_set_destroy(fell_wang_set *set)
{
    g_ptr_array_unref(set->colors);
    g_array_unref(set->tiles);
    g_hash_table_unref(set->by_tile);
    g_free(set);
}

static set_reader start_set(fell_node_reader *r, fell_tileset *tileset, const char *name)
{
    fell_wang_set *set = g_new(fell_wang_set, 1);
    *set = (fell_wang_set){.name = name ? name : tileset->name,
                           .colors = g_ptr_array_new_with_free_func(g_free),
                           .tiles = g_array_new(FALSE, FALSE, sizeof(fell_wang_tile)),
                           .by_tile = g_hash_table_new(NULL, NULL)};
    g_ptr_array_add(tileset->wang_sets, set);
    return (set_reader){.r = r, .tileset = tileset, .set = set};
}

static void add_color(set_reader *s, const fell_node *node)
{
    if (s->set->colors->len == FELL_MAX_WANG_COLORS) {
        FELL_NODE_REFUSE(s->r, FELL_ERROR_LIMIT, node->start, "a Wang set has at most %d colors",
                         FELL_MAX_WANG_COLORS);
        return;
    }
    const fell_wang_color color = {.name = fell_read_text(node, "name"),
                                   .color = fell_tiled_parse_color(fell_node_get(node, "color")),
                                   .tile =
                                       fell_read_text(node, "tile")
                                           ? fell_read_whole(s->r, node, "tile", -1, FELL_GID_MASK)
                                           : -1,
                                   .probability = fell_read_number(s->r, node, "probability", 1)};
    g_ptr_array_add(s->set->colors, g_memdup2(&color, sizeof color));

    for (int is_corner = 0; is_corner < 2; is_corner++)
        if (!strstr(node->name, is_corner ? "edge" : "corner"))
            s->numbers[is_corner][++s->counts[is_corner]] = (uint8_t)s->set->colors->len;
}

/* The tile's own colors are those of the first set that has it. */
static void note_sides(const set_reader *s, fell_tiled_tile *tile, int32_t id, fell_wang_id sides)
{
    for (size_t i = 0; i < FELL_WANG_SIDES; i++)
        if (tile->sides[i])
            return;

    fell_wang_color *last = NULL;
    int run = 0;
    for (int i = 0; i < FELL_WANG_SIDES; i++) {
        if (fell_wang_side(sides, i) == 0)
            continue;
        fell_wang_color *color = s->set->colors->pdata[fell_wang_side(sides, i) - 1];
        run = !last || color == last ? run + 1 : -FELL_WANG_SIDES;
        tile->sides[i] = last = color;
        color->uses++;
    }
    if (run >= 4 && last->tile < 0)
        last->tile = id;
}

static void add_tile(const set_reader *s, const fell_node *node, const char *attribute,
                     const int64_t numbers[FELL_WANG_SIDES])
{
    int32_t id;
    fell_tiled_tile *tile = fell_tileset_name_tile(s->r, s->tileset, node, attribute, &id);
    fell_wang_tile added = {.tile = (uint32_t)id};
    for (int i = 0; i < FELL_WANG_SIDES && !s->r->status; i++) {
        if (numbers[i] > s->counts[i % 2])
            REFUSE(s->r, node, "tile %d has a Wang color or terrain type that its tileset lacks",
                   id);
        else
            added.sides |= (fell_wang_id)s->numbers[i % 2][numbers[i]] << 8 * i;
        s->set->used_sides |= (unsigned)(numbers[i] != 0) << i;
    }

    /* Old files list a tile again for each way that it may be flipped. */
    if (s->r->status || added.sides == 0 ||
        g_hash_table_contains(s->set->by_tile, GINT_TO_POINTER(id)))
        return;
    g_array_append_val(s->set->tiles, added);
    g_hash_table_insert(s->set->by_tile, GINT_TO_POINTER(id), GUINT_TO_POINTER(s->set->tiles->len));
    note_sides(s, tile, id, added.sides);
}

/* Reads `count` numbers between commas, and adds `shift`. One that is left out gives 0. */
static void read_list(fell_node_reader *r, const fell_node *node, const char *name, int64_t shift,
                      int64_t *numbers, guint count)
{
    const char *text = fell_node_get(node, name);
    g_auto(GStrv) items = g_strsplit(text ? text : "", ",", (int)count + 1);
    if (g_strv_length(items) != count)
        REFUSE(r, node, "\"%s\" must hold %u numbers", name, count);
    for (guint i = 0; i < count && !r->status; i++)
        numbers[i] = *items[i]
                         ? fell_read_whole_text(r, node, name, items[i], -shift, INT32_MAX) + shift
                         : 0;
}

static void read_wang_tile(const set_reader *s, const fell_node *node)
{
    const char *text = fell_node_get(node, "wangid");
    int64_t numbers[FELL_WANG_SIDES] = {0};
    if (text && g_str_has_prefix(text, "0x")) { /* Before Tiled 1.5, a digit for each side. */
        const int64_t digits = fell_read_whole_text(s->r, node, "wangid", text, 0, UINT32_MAX);
        for (size_t i = 0; i < FELL_WANG_SIDES; i++)
            numbers[i] = digits >> 4 * i & 15;
    } else {
        read_list(s->r, node, "wangid", 0, numbers, FELL_WANG_SIDES);
    }
    add_tile(s, node, "tileid", numbers);
}

static void read_terrain_types(fell_node_reader *r, fell_tileset *tileset, const fell_node *node)
{
    const fell_node *types = fell_node_find(node, "terraintypes");
    const fell_node *child;
    set_reader s = start_set(r, tileset, NULL);
    FELL_EACH_CHILD (child, types)
        if (fell_node_is(child, "terrain"))
            add_color(&s, child);

    FELL_EACH_CHILD (child, node) {
        if (!fell_node_is(child, "tile") || !fell_read_text(child, "terrain"))
            continue;
        int64_t corners[4] = {0}; /* In reading order. */
        read_list(r, child, "terrain", 1, corners, 4);
        add_tile(&s, child, "id",
                 (int64_t[]){0, corners[1], 0, corners[3], 0, corners[2], 0, corners[0]});
    }
}

static void read_set(fell_node_reader *r, fell_tileset *tileset, const fell_node *node)
{
    const fell_node *child;
    set_reader s = start_set(r, tileset, fell_read_text(node, "name"));
    FELL_EACH_CHILD (child, node)
        if (g_str_has_prefix(child->name, "wang") && g_str_has_suffix(child->name, "color"))
            add_color(&s, child);
    FELL_EACH_CHILD (child, node)
        if (fell_node_is(child, "wangtile"))
            read_wang_tile(&s, child);
}

void fell_tileset_read_wang_sets(fell_node_reader *r, fell_tileset *tileset, const fell_node *node)
{
    const fell_node *sets = fell_node_find(node, "wangsets");
    const fell_node *child;
    if (fell_node_find(node, "terraintypes"))
        read_terrain_types(r, tileset, node);
    FELL_EACH_CHILD (child, sets)
        if (fell_node_is(child, "wangset"))
            read_set(r, tileset, child);
}

bool fell_wang_set_find(const fell_wang_set *set, uint32_t tile, fell_wang_id *sides)
{
    const guint number =
        GPOINTER_TO_UINT(g_hash_table_lookup(set->by_tile, GUINT_TO_POINTER(tile & FELL_GID_MASK)));
    *sides = 0;
    for (int from = 0; number && from < FELL_WANG_SIDES; from++) {
        int to = tile & FELL_GID_DIAGONAL ? 14 - from : from + 8;
        to = tile & FELL_GID_HORIZONTAL ? 16 - to % 8 : to;
        to = tile & FELL_GID_VERTICAL ? 12 - to % 8 : to;
        *sides |= (fell_wang_id)fell_wang_side(
                      g_array_index(set->tiles, fell_wang_tile, number - 1).sides, from)
                  << 8 * (to % 8);
    }
    return number != 0;
}

const fell_wang_color *fell_wang_set_solid_color(const fell_wang_set *set, uint32_t tile)
{
    fell_wang_id sides;
    if (!fell_wang_set_find(set, tile, &sides))
        return NULL;
    const unsigned color = fell_wang_side(sides, g_bit_nth_lsf(set->used_sides, -1));
    for (int i = 0; i < FELL_WANG_SIDES; i++)
        if (set->used_sides >> i & 1 && fell_wang_side(sides, i) != color)
            return NULL;
    return set->colors->pdata[color - 1];
}
