#include "formats/tiled/model.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void destroy_tileset(void *data)
{
    fell_tileset *tileset = data;
    g_hash_table_unref(tileset->tiles);
    g_ptr_array_unref(tileset->colors);
    g_free(tileset);
}

fell_tiled fell_tiled_start(const fell_context *ctx, const fell_source *source)
{
    return (fell_tiled){
        .ctx = ctx,
        .source = source,
        .tilesets = g_ptr_array_new_with_free_func(destroy_tileset),
        .tilesets_by_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .ranges = g_array_new(FALSE, FALSE, sizeof(fell_tile_range)),
        .pieces = g_array_new(FALSE, FALSE, sizeof(fell_tiled_piece)),
        .objects = g_array_new(FALSE, FALSE, sizeof(fell_tiled_object)),
        .cells = g_string_new(NULL),
        .additions = g_ptr_array_new_with_free_func(g_free),
        .strings = g_string_chunk_new(4096),
    };
}

void fell_tiled_release(fell_tiled *tiled)
{
    g_ptr_array_unref(tiled->tilesets);
    g_hash_table_unref(tiled->tilesets_by_path);
    g_array_unref(tiled->ranges);
    g_array_unref(tiled->pieces);
    g_array_unref(tiled->objects);
    g_string_free(tiled->cells, TRUE);
    g_ptr_array_unref(tiled->additions);
    g_string_chunk_free(tiled->strings);
}

fell_tileset *fell_tiled_add_tileset(fell_tiled *tiled, uint32_t first_gid, const char *path)
{
    g_autofree char *key = path ? g_canonicalize_filename(path, NULL) : NULL;
    fell_tileset *tileset = key ? g_hash_table_lookup(tiled->tilesets_by_path, key) : NULL;
    if (!tileset) {
        tileset = g_new(fell_tileset, 1);
        *tileset = (fell_tileset){path, .anchor_y = 1,
                                  .tiles = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                                  .colors = g_ptr_array_new_with_free_func(g_free)};
        g_ptr_array_add(tiled->tilesets, tileset);
        if (key)
            g_hash_table_insert(tiled->tilesets_by_path, g_steal_pointer(&key), tileset);
    }
    g_array_append_val(tiled->ranges, ((fell_tile_range){first_gid, tileset}));
    return tileset;
}

static int by_first_gid(const void *a, const void *b)
{
    return (int)((const fell_tile_range *)a)->first_gid -
           (int)((const fell_tile_range *)b)->first_gid;
}

void fell_tiled_index_tilesets(fell_tiled *tiled)
{
    g_array_sort(tiled->ranges, by_first_gid);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < tiled->tilesets->len; i++) {
        fell_tileset *tileset = tiled->tilesets->pdata[i];
        if (!tileset->name) {
            g_autofree char *file = g_path_get_basename(tileset->path ? tileset->path : "tile");
            tileset->name =
                g_string_chunk_insert_len(tiled->strings, file, (gssize)strcspn(file, "."));
        }
        tileset->stem = fell_tiled_make_id(tiled, tileset->name);
        while (g_hash_table_contains(taken, tileset->stem)) {
            g_autofree char *numbered = g_strdup_printf("%s-%u", tileset->stem, i + 1);
            tileset->stem = g_string_chunk_insert(tiled->strings, numbered);
        }
        g_hash_table_add(taken, (void *)tileset->stem);
    }
}

const fell_tile_range *fell_tiled_range(const fell_tiled *tiled, uint32_t gid)
{
    const fell_tile_range *ranges = (const void *)tiled->ranges->data;
    size_t low = 0;
    for (size_t high = tiled->ranges->len; low < high;) {
        const size_t middle = (low + high) / 2;
        if (ranges[middle].first_gid <= gid)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &ranges[low - 1] : NULL;
}

const fell_tiled_tile *fell_tileset_tile(const fell_tileset *tileset, uint32_t id)
{
    static const fell_tiled_tile blank;
    const fell_tiled_tile *tile = g_hash_table_lookup(tileset->tiles, GUINT_TO_POINTER(id));
    return tile ? tile : &blank;
}

const char *fell_tiled_make_id(fell_tiled *tiled, const char *name)
{
    char id[FELL_MAX_NAME - 32];
    const char *end;
    g_utf8_validate(name, (gssize)strnlen(name, sizeof id - 1), &end);
    size_t length = 0;
    for (; name < end; name++) {
        id[length++] = *name;
        if (g_ascii_iscntrl(*name) || strchr(" ,^*![];\"", *name))
            id[length - 1] = '_';
    }
    id[length] = '\0';
    return g_string_chunk_insert_const(tiled->strings, length ? id : "tile");
}

uint32_t fell_tiled_parse_color(const char *text)
{
    text = text ? text + (*text == '#') : "";
    const size_t digits = strspn(text, "0123456789abcdefABCDEF");
    if (text[digits] || (digits != 6 && digits != 8))
        return 0;
    return (uint32_t)strtoul(text, NULL, 16) | (digits == 6 ? 0xFF000000 : 0);
}

void fell_tiled_warn(const fell_tiled *tiled, const char *format, ...)
{
    fell_error warning;
    va_list args;
    va_start(args, format);
    fell_error_vset(&warning, FELL_OK, format, args);
    va_end(args);
    fell_error_set_file(&warning, tiled->source->name);
    fell_context_warn(tiled->ctx, &warning);
}

const char *fell_loss_name(fell_loss loss)
{
    static const char *const names[FELL_LOSS_COUNT] = {
        [FELL_LOSS_HIDDEN_LAYERS] = "hidden layers",
        [FELL_LOSS_COVERED_TILES] = "covered tiles",
        [FELL_LOSS_FLIPS] = "flipped tiles",
        [FELL_LOSS_OFFSETS] = "offsets",
        [FELL_LOSS_IMAGE_LAYERS] = "image layers",
        [FELL_LOSS_UNNAMED_OBJECTS] = "objects without a name",
        [FELL_LOSS_OUTSIDE_OBJECTS] = "objects outside the map",
        [FELL_LOSS_SHAPES] = "shapes",
        [FELL_LOSS_OBJECT_NAMES] = "objects of one name",
        [FELL_LOSS_PROPERTIES] = "custom properties",
        [FELL_LOSS_ANIMATIONS] = "animations",
        [FELL_LOSS_COLLISIONS] = "collision shapes",
        [FELL_LOSS_STRAY_TILES] = "tiles past the end of a tileset",
        [FELL_LOSS_ICONS] = "art, which could not be read",
    };
    return names[loss];
}

void fell_tiled_report_losses(const fell_tiled *tiled)
{
    static const struct {
        const char *before, *one, *many, *after;
    } words[FELL_LOSS_COUNT] = {
        [FELL_LOSS_HIDDEN_LAYERS] = {"dropped", "hidden tile layer", "hidden tile layers", ""},
        [FELL_LOSS_COVERED_TILES] = {"dropped", "covered tile", "covered tiles",
                                     ": a cell holds one terrain and one overlay"},
        [FELL_LOSS_FLIPS] = {"dropped the flip or turn of", "tile", "tiles", ""},
        [FELL_LOSS_OFFSETS] = {"dropped the offset of", "tile layer", "tile layers", ""},
        [FELL_LOSS_IMAGE_LAYERS] = {"dropped", "image layer", "image layers", ""},
        [FELL_LOSS_UNNAMED_OBJECTS] = {"dropped", "object", "objects", " without a name"},
        [FELL_LOSS_OUTSIDE_OBJECTS] = {"dropped", "object", "objects", " outside the map"},
        [FELL_LOSS_SHAPES] = {"dropped the shape of", "object", "objects",
                              ": a location is one cell"},
        [FELL_LOSS_OBJECT_NAMES] = {"added a number to the name of", "object", "objects",
                                    ": no two locations share a name"},
        [FELL_LOSS_PROPERTIES] = {"dropped", "custom property", "custom properties", ""},
        [FELL_LOSS_ANIMATIONS] = {"dropped the animation of", "tile", "tiles", ""},
        [FELL_LOSS_COLLISIONS] = {"dropped the collision shapes of", "tile", "tiles", ""},
        [FELL_LOSS_STRAY_TILES] = {"the map has", "tile", "tiles",
                                   " past the end of a tileset, named by number"},
        [FELL_LOSS_ICONS] = {"dropped the icons of", "terrain", "terrains",
                             ": the tileset's image is missing, damaged or too large"},
    };
    for (size_t i = 0; i < FELL_LOSS_COUNT; i++)
        if (tiled->losses[i])
            fell_tiled_warn(tiled, "%s %" PRIu64 " %s%s", words[i].before, tiled->losses[i],
                            tiled->losses[i] == 1 ? words[i].one : words[i].many, words[i].after);
}
