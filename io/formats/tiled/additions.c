#include "formats/tiled/additions.h"

#include <string.h>

enum {
    MAX_LISTED = 4
};

#define LAYER "id x=0 y=0 opacity=1 locked=0 locked=false type "

/*
 * Each element that our export has, with its attributes: also those that Tiled adds when it saves
 * the map unchanged, in TMX or in JSON. After a '=' comes a value that is no addition.
 * The checksum covers the values in a tileset that differ from map to map.
 */
static const struct {
    const char *element, *attributes;
} ours[] = {
    {"map",
     "version tiledversion type orientation renderorder=right-down compressionlevel width height "
     "tilewidth tileheight infinite hexsidelength staggeraxis=x staggerindex=even nextlayerid "
     "nextobjectid"},
    {"properties", ""},
    {"property", "name type value"},
    {"tileset", "firstgid name=terrain tilewidth tileheight tilecount columns spacing=0 margin=0 "
                "image imagewidth imageheight"},
    {"image", "source width height"},
    {"tile", "id gid probability=0"},
    {"wangsets", ""},
    {"wangset", "name=Terrain type=edge tile=-1"},
    {"wangcolor", "name color tile probability=1"},
    {"wangtile", "tileid wangid"},
    {"layer", LAYER "visible=1 visible=true name width height encoding compression data"},
    /* The locations must be shown to be moved, so that is no addition. */
    {"objectgroup", LAYER "visible name=locations draworder=topdown"},
    {"object", "id name x y width=0 height=0 rotation=0 point visible=true visible=1"},
    {"point", ""},
};

void fell_tiled_note_addition(fell_tiled *tiled, const char *what)
{
    if (tiled->additions->len <= MAX_LISTED &&
        !g_ptr_array_find_with_equal_func(tiled->additions, what, g_str_equal, NULL))
        g_ptr_array_add(tiled->additions, g_strdup(what));
}

static void note_named(fell_tiled *tiled, const char *kind, const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, (gssize)MIN(strlen(name), 32));
    g_autofree char *what = g_strdup_printf("%s \"%s\"", kind, valid);
    fell_tiled_note_addition(tiled, what);
}

static bool is_listed(const char *list, const char *name, const char *value)
{
    const size_t length = strlen(name);
    for (const char *at = list; *at; at += strspn(at, " ")) {
        const size_t word = strcspn(at, " ");
        if (word >= length && strncmp(at, name, length) == 0 &&
            (word == length || (at[length] == '=' && strlen(value) == word - length - 1 &&
                                strncmp(at + length + 1, value, word - length - 1) == 0)))
            return true;
        at += word;
    }
    return false;
}

/* The export has the layers terrain, overlay and locations, in that order and once each. */
static void check_layer(fell_tiled *tiled, const char *element, const char *const *attributes)
{
    static const char *const names[] = {"terrain", "overlay", "locations"};
    const char *name = "";
    for (const char *const *at = attributes; *at; at += 2)
        name = strcmp(at[0], "name") == 0 ? at[1] : name;

    for (unsigned i = 0; i < G_N_ELEMENTS(names); i++) {
        const bool is_of_kind = strcmp(element, i < 2 ? "layer" : "objectgroup") == 0;
        if (is_of_kind && strcmp(name, names[i]) == 0 && tiled->own_layers >> i == 0) {
            tiled->own_layers |= 1U << i;
            return;
        }
    }
    note_named(tiled, "layer", name);
}

void fell_tiled_check_element(fell_tiled *tiled, const char *element, const char *const *attributes)
{
    /* A layer's cells are written anew, in any encoding. */
    if (tiled->additions->len > MAX_LISTED || strcmp(element, "data") == 0)
        return;
    if (g_strv_contains((const char *[]){"layer", "objectgroup", "imagelayer", "group", NULL},
                        element)) {
        const guint before = tiled->additions->len;
        check_layer(tiled, element, attributes);
        if (tiled->additions->len > before)
            return;
    }

    for (size_t i = 0; i < G_N_ELEMENTS(ours); i++) {
        if (strcmp(element, ours[i].element) != 0)
            continue;
        for (const char *const *at = attributes; *at; at += 2) {
            const bool is_name = strcmp(at[0], "name") == 0;
            if (*at[1] && !is_listed(ours[i].attributes, at[0], at[1]))
                note_named(tiled, is_name ? element : "setting", is_name ? at[1] : at[0]);
        }
        return;
    }
    note_named(tiled, "element", element);
}

void fell_tiled_add_to_checksum(uint32_t *checksum, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *fact = g_strdup_vprintf(format, args);
    va_end(args);

    /* FNV-1a. The shift keeps two facts that swap their last digits from giving the same sum. */
    uint32_t hash = 2166136261U;
    for (const char *at = fact; *at; at++)
        hash = (hash ^ (unsigned char)*at) * 16777619U;
    *checksum += (hash ^ hash >> 15) * 16777619U;
}

char *fell_tiled_list_additions(const fell_tiled *tiled)
{
    bool has_other_tileset = tiled->tilesets->len != 1;
    bool has_changed_tiles = false;
    bool has_other_size = tiled->grid == FELL_GRID_HEX &&
                          tiled->hex_side != tiled->tile_width - tiled->tile_width / 4 * 2;
    for (guint i = 0; i < tiled->tilesets->len; i++) {
        const fell_tileset *tileset = tiled->tilesets->pdata[i];
        has_other_tileset |= !tileset->terrain || tileset->path;
        has_changed_tiles |= tileset->has_checksum && tileset->checksum != tileset->stated_checksum;
        has_other_size |= tileset->terrain && (tileset->tile_width != tiled->tile_width ||
                                               tileset->tile_height != tiled->tile_height);
    }
    if (!tiled->is_ours)
        return g_strdup("its tilesets, layers and objects");

    GString *list = g_string_new(has_other_tileset ? ", tilesets" : "");
    g_string_append(list, has_changed_tiles ? ", changes to the tiles or their Wang set" : "");
    g_string_append(list, has_other_size ? ", tile size" : "");
    g_string_append(list, tiled->infinite ? ", infinite size" : "");
    for (guint i = 0; i < MIN(tiled->additions->len, MAX_LISTED); i++)
        g_string_append_printf(list, ", %s", (const char *)tiled->additions->pdata[i]);
    for (fell_loss loss = 0; loss < FELL_LOSS_COUNT; loss++)
        if (tiled->losses[loss] > 0 && loss != FELL_LOSS_IMAGE_LAYERS &&
            loss != FELL_LOSS_HIDDEN_LAYERS && loss != FELL_LOSS_ICONS)
            g_string_append_printf(list, ", %s", fell_loss_name(loss));
    if (tiled->additions->len > MAX_LISTED)
        g_string_append(list, " and more");

    if (list->len == 0)
        return g_string_free(list, TRUE);
    return g_string_free(g_string_prepend(g_string_erase(list, 0, 1), "its"), FALSE);
}
