/* Reads what a map names: its tilesets, its templates, and the terrain of our own export. */
#include "assets/terrdb/look.h"
#include "formats/tiled/model.h"

#include <fellmap/internal/database.h>

static void destroy_template(void *data)
{
    fell_tiled_template *template = data;
    fell_node_destroy(template->document);
    fell_file_release(&template->source);
    g_free(template);
}

static void clear_parts(void *data)
{
    fell_tiled_parts *parts = data;
    g_array_unref(parts->ranges);
    g_hash_table_unref(parts->templates);
    g_hash_table_unref(parts->by_path);
    g_ptr_array_unref(parts->tilesets);
    g_string_chunk_free(parts->strings);
    fell_terrain_set_destroy(parts->own_set);
    g_free(parts->first_tiles);
    g_free(parts->folder);
}

void fell_tiled_parts_release(fell_tiled_parts *parts)
{
    if (parts)
        g_atomic_rc_box_release_full(parts, clear_parts);
}

/* A file that is named twice is one tileset. */
static fell_tileset *add_tileset(fell_node_reader *r, fell_tiled_parts *parts,
                                 const fell_node *node, const char *folder)
{
    g_autofree char *path = fell_tiled_resolve(folder, fell_node_get(node, "source"));
    g_autofree char *key = path ? g_canonicalize_filename(path, NULL) : NULL;
    fell_tileset *tileset = key ? g_hash_table_lookup(parts->by_path, key) : NULL;
    if (tileset)
        return tileset;

    if (path) {
        const fell_status status =
            fell_tileset_load(r->ctx, path, &tileset, r->status ? NULL : r->err);
        r->status = r->status ? r->status : status;
        g_hash_table_insert(parts->by_path, g_steal_pointer(&key), tileset);
    } else {
        tileset = fell_tileset_read(r, node, folder);
    }
    g_ptr_array_add(parts->tilesets, tileset);
    return tileset;
}

static const char *choose_stem(fell_tiled_parts *parts, const fell_tileset *tileset,
                               GHashTable *owners)
{
    const char *stem =
        g_string_chunk_insert_const(parts->strings, fell_tiled_make_id(tileset->name).text);
    while (g_hash_table_contains(owners, stem) && g_hash_table_lookup(owners, stem) != tileset) {
        g_autofree char *numbered = g_strdup_printf("%s-%u", stem, parts->tilesets->len);
        stem = g_string_chunk_insert_const(parts->strings, numbered);
    }
    g_hash_table_insert(owners, (void *)stem, (void *)tileset);
    return stem;
}

static int by_first_gid(const void *a, const void *b)
{
    return (int)((const fell_tile_range *)a)->first_gid -
           (int)((const fell_tile_range *)b)->first_gid;
}

static void read_ranges(fell_node_reader *r, fell_tiled_parts *parts, const fell_node *root)
{
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    const fell_node *child;
    FELL_EACH_CHILD (child, root) {
        if (!fell_node_is(child, "tileset") || r->status)
            continue;
        fell_tile_range range = {
            .first_gid = (uint32_t)fell_read_whole(r, child, "firstgid", 1, FELL_GID_MASK)};
        range.tileset = add_tileset(r, parts, child, parts->folder);
        range.stem = choose_stem(parts, range.tileset, owners);
        g_array_append_val(parts->ranges, range);
    }
    g_array_sort(parts->ranges, by_first_gid);
}

typedef struct template_reader {
    fell_node_reader *r;
    fell_tiled_parts *parts;
} template_reader;

static void read_template(void *user, fell_node *object)
{
    fell_node_reader *r = ((template_reader *)user)->r;
    fell_tiled_parts *parts = ((template_reader *)user)->parts;
    const char *name = fell_node_is(object, "object") ? fell_read_text(object, "template") : NULL;
    if (!name || r->status || g_hash_table_contains(parts->templates, name))
        return;
    fell_tiled_template *template = g_new0(fell_tiled_template, 1);
    g_hash_table_insert(parts->templates, g_string_chunk_insert(parts->strings, name), template);

    g_autofree char *joined = fell_tiled_resolve(parts->folder, name);
    const char *path = g_string_chunk_insert(parts->strings, joined);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        r->status = fell_read_tiled_file(r->ctx, path, "template", &template->source,
                                         &template->document, r->err);
    const fell_node *tileset = fell_node_find(fell_node_root(template->document), "tileset");
    if (!tileset || !fell_read_text(tileset, "source"))
        return;

    g_autofree char *folder = g_path_get_dirname(path);
    const double first = fell_node_number(tileset, "firstgid", 1);
    template->first_gid = (uint32_t)CLAMP(first, 1, FELL_GID_MASK);
    template->tileset = add_tileset(r, parts, tileset, folder);
}

const fell_tiled_template *fell_tiled_template_of(const fell_tiled_parts *parts,
                                                  const fell_node *object)
{
    const char *name = fell_read_text(object, "template");
    return name ? g_hash_table_lookup(parts->templates, name) : NULL;
}

static fell_status put_blank_sheet(fell_terrain_set *set, const fell_terrain *terrain,
                                   const json_t *item, fell_grid grid, fell_error *err)
{
    static const uint32_t pixels[FELL_MAX_ICONS];
    fell_icon_sheet sheet = {
        .width = 1, .height = 1, .count = fell_icon_count(terrain, grid), .pixels = pixels};
    g_autofree fell_icon_label *labels = fell_labels_from_json(item, &sheet);
    (void)labels;
    if (sheet.count < 1 || sheet.count > FELL_MAX_ICONS)
        return FELL_OK;
    return fell_terrain_set_put_sheet(set, terrain->id, grid, &sheet, err);
}

static fell_status put_own_terrain(fell_tiled_parts *parts, json_t *item, size_t index,
                                   fell_grid grid, fell_error *err)
{
    json_error_t problem = {.text = "a field has the wrong type"};
    fell_terrain terrain = {0};
    const char *letter = "";
    const char *color = NULL;
    const char *type = fell_graphic_name(FELL_GRAPHIC_NONE);
    int first = -1;
    if (!fell_look_from_json(item, &terrain) ||
        json_unpack_ex(item, &problem, 0, "{s:s, s?s, s?s, s?s, s?s, s?s, s?s, s?i, s?i, s?s}",
                       "id", &terrain.id, "name", &terrain.name, "letter", &letter, "color", &color,
                       "type", &type, "sisters", &terrain.sisters, "themes", &terrain.themes,
                       "icons", &terrain.icon_count, "tile", &first, "aliases",
                       &terrain.move_aliases))
        return FELL_FAIL(err, FELL_ERROR_INPUT, "\"fellmap.terrain\", entry %zu: %s", index,
                         problem.text);

    terrain.letter = *letter;
    terrain.color = fell_tiled_parse_color(color);
    while (strcmp(type, fell_graphic_name(terrain.graphic)) != 0)
        if (++terrain.graphic > FELL_GRAPHIC_EDGE)
            return FELL_FAIL(err, FELL_ERROR_INPUT,
                             "\"fellmap.terrain\", entry %zu: there is no type '%.40s'", index,
                             type);
    FELL_TRY(fell_terrain_set_put(parts->own_set, &terrain, err));

    size_t count;
    const fell_terrain *list = fell_terrain_set_list(parts->own_set, &count);
    parts->first_tiles[fell_terrain_set_find(parts->own_set, terrain.id) - list] =
        MIN(first, (int)FELL_GID_MASK);
    return first < 0 ? FELL_OK : put_blank_sheet(parts->own_set, &terrain, item, grid, err);
}

static fell_status read_own_terrain(const fell_context *ctx, fell_tiled_parts *parts,
                                    fell_grid grid, fell_error *err)
{
    for (guint i = parts->ranges->len; i-- > 0;) {
        const fell_tile_range *range = &g_array_index(parts->ranges, fell_tile_range, i);
        parts->own_range = range->tileset->terrain ? range : parts->own_range;
        parts->corner_range = range->tileset->is_for_corners ? range : parts->corner_range;
    }
    if (!parts->own_range)
        return FELL_OK;

    json_error_t problem;
    json_auto_t *list = json_loads(parts->own_range->tileset->terrain, 0, &problem);
    if (!json_is_array(list))
        return FELL_FAIL(err, FELL_ERROR_INPUT, "\"fellmap.terrain\" is no JSON list: %s",
                         list ? "it is an object" : problem.text);
    parts->first_tiles = g_new0(int32_t, json_array_size(list) + 1);
    FELL_TRY(fell_terrain_set_create(ctx, NULL, &parts->own_set, err));
    for (size_t i = 0; i < json_array_size(list); i++)
        FELL_TRY(put_own_terrain(parts, json_array_get(list, i), i, grid, err));
    return FELL_OK;
}

fell_tiled_parts *fell_tiled_read_parts(fell_node_reader *r, const fell_node *root,
                                        const char *path)
{
    fell_tiled_parts *parts = g_atomic_rc_box_new0(fell_tiled_parts);
    parts->ranges = g_array_new(FALSE, FALSE, sizeof(fell_tile_range));
    parts->tilesets = g_ptr_array_new_with_free_func((GDestroyNotify)fell_tileset_release);
    parts->by_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    parts->templates = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, destroy_template);
    parts->strings = g_string_chunk_new(256);
    parts->folder = g_path_get_dirname(path);

    read_ranges(r, parts, root);
    fell_node_walk((fell_node *)root, read_template, &(template_reader){r, parts});
    const char *orientation = fell_node_get(root, "orientation");
    const bool is_hex = orientation && g_ascii_strcasecmp(orientation, "hexagonal") == 0;
    if (!r->status)
        r->status =
            read_own_terrain(r->ctx, parts, is_hex ? FELL_GRID_HEX : FELL_GRID_SQUARE, r->err);
    return parts;
}

const fell_tile_range *fell_tiled_range(const fell_tiled_parts *parts, uint32_t gid)
{
    const fell_tile_range *ranges = (const void *)parts->ranges->data;
    size_t low = 0;
    for (size_t high = parts->ranges->len; low < high;) {
        const size_t middle = (low + high) / 2;
        if (ranges[middle].first_gid <= (gid & FELL_GID_MASK))
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &ranges[low - 1] : NULL;
}
