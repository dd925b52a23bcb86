/* A map as Tiled's tree, and saving it along with its tileset's image. */
#include "base/deflate.h"
#include "formats/json/json.h"
#include "formats/tiled/additions.h"
#include "formats/tiled/print.h"
#include "formats/tiled/roles.h"
#include "formats/tiled/write.h"
#include "image/png.h"

#include <string.h>

enum {
    BAND_CELLS = 1 << 17,
    SMALLEST_TILE = 6,
    LARGEST_TILE = 4096,
};

/* For `layer`: each cell's own ground, whichever layer shows that. */
#define OWN_GROUND SIZE_MAX

typedef struct exporter {
    const fell_writing *writing;
    const fell_renderer *renderer;
    fell_rect cells;
    bool is_hex;
    bool is_stacked;
    uint32_t corner_shift; /* From a tile's id in the first tileset to that in the second. */
    int next_id;

    /* For the layer at hand. */
    size_t layer;
    bool on_corners;
    fell_rect area;
    size_t band_rows;
    GByteArray *packed;
    gint has_tiles;
} exporter;

static fell_status fill_band(void *user, fell_band *band, fell_error *err)
{
    exporter *e = user;
    const fell_tiler *tiler = fell_renderer_tiler(e->renderer);
    const size_t top = band->number * e->band_rows;
    const fell_rect area = {0, (int32_t)top, e->area.width,
                            (int32_t)MIN(e->band_rows, (size_t)e->area.height - top)};
    const size_t width = (size_t)area.width;
    uint32_t *tiles = band->bytes;
    FELL_TRY(e->layer == OWN_GROUND ? fell_tiler_choose_own(tiler, false, area, tiles, width, err)
                                    : fell_tiler_choose(tiler, e->layer, area, tiles, width, err));

    uint32_t any = 0;
    const uint32_t shift = e->on_corners ? e->corner_shift : 0;
    for (size_t i = 0; i < width * (size_t)area.height; i++) {
        any |= tiles[i];
        tiles[i] = GUINT32_TO_LE(tiles[i] ? tiles[i] + shift : 0);
    }
    if (any)
        g_atomic_int_set(&e->has_tiles, TRUE);
    band->size = width * (size_t)area.height * sizeof *tiles;
    return FELL_OK;
}

static fell_status collect(void *user, const uint8_t *bytes, size_t size, fell_error *err)
{
    (void)err;
    g_byte_array_append(((exporter *)user)->packed, bytes, (guint)size);
    return FELL_OK;
}

/* A layer of the stack is left out if it is empty. */
static fell_status add_tile_layer(exporter *e, size_t layer, bool on_corners, const char *role,
                                  json_t *layers, fell_error *err)
{
    g_autoptr(GByteArray) packed = g_byte_array_new();
    e->layer = layer;
    e->on_corners = on_corners;
    e->area = (fell_rect){0, 0, e->cells.width + on_corners, e->cells.height + on_corners};
    e->band_rows = BAND_CELLS / (size_t)e->area.width;
    e->packed = packed;
    e->has_tiles = FALSE;
    const fell_deflation deflation = {.bands = ((size_t)e->area.height - 1) / e->band_rows + 1,
                                      .band_bytes = BAND_CELLS * sizeof(uint32_t),
                                      .fill = fill_band,
                                      .take = collect,
                                      .user = e,
                                      .stage = "writing"};
    FELL_TRY(fell_deflate(e->writing->ctx, &deflation, err));

    const bool is_terrain = strcmp(role, FELL_ROLE_TERRAIN) == 0;
    const bool is_in_stack = !is_terrain && strcmp(role, FELL_ROLE_OVERLAY) != 0;
    if (is_in_stack && !e->has_tiles)
        return FELL_OK;

    g_autofree char *name = fell_tiled_name_of_role(role);
    g_autofree char *data = g_base64_encode(packed->data, packed->len);
    json_array_append_new(
        layers,
        json_pack("{s:s, s:i, s:s, s:i, s:i, s:b, s:o*, s:s, s:s, s:o}", "type", "tilelayer", "id",
                  is_in_stack ? e->next_id++ : 2 - is_terrain, "name", name, "width", e->area.width,
                  "height", e->area.height, "visible", !(is_terrain && e->is_stacked), "properties",
                  is_in_stack
                      ? json_pack("[o]", fell_tiled_property("fellmap.layer", json_string(role)))
                      : NULL,
                  "encoding", "base64", "compression", "zlib", "data", json_string_nocheck(data)));
    return FELL_OK;
}

/* Where terrains stack, a hidden layer still says which one each cell has. */
static fell_status add_tile_layers(exporter *e, json_t *layers, fell_error *err)
{
    FELL_TRY(add_tile_layer(e, OWN_GROUND, false, FELL_ROLE_TERRAIN, layers, err));
    size_t count;
    const fell_tile_layer *all = fell_tiler_layers(fell_renderer_tiler(e->renderer), &count);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *role = fell_tiled_role_of(&all[i], e->is_stacked);
        if (strcmp(role, FELL_ROLE_TERRAIN) != 0)
            FELL_TRY(add_tile_layer(e, i, all[i].on_corners, role, layers, err));
    }
    return FELL_OK;
}

/* Hidden, since Tiled's pictures would show the markers. */
static json_t *describe_locations(const exporter *e)
{
    const fell_point size = fell_renderer_cell_size(e->renderer);
    const int32_t step = size.x - (e->is_hex ? size.x / 4 : 0);
    size_t count;
    const fell_location *locations = fell_view_locations(e->writing->view, &count);
    json_t *objects = json_array();
    for (size_t i = 0; objects && i < count; i++) {
        const fell_point cell = locations[i].cell;
        const int32_t down = e->is_hex && cell.x % 2 == 0 ? size.y : size.y / 2;
        if (json_array_append_new(
                objects, json_pack("{s:i, s:s, s:i, s:i, s:b, s:b}", "id", (int)i + 1, "name",
                                   locations[i].name, "x", cell.x * step + size.x / 2, "y",
                                   cell.y * size.y + down, "visible", true, "point", true)))
            g_clear_pointer(&objects, json_decref);
    }

    return json_pack("{s:s, s:i, s:s, s:i, s:i, s:i, s:b, s:o}", "type", "objectgroup", "id", 3,
                     "name", "locations", "x", 0, "y", 0, "opacity", 1, "visible", false, "objects",
                     objects);
}

static json_t *describe_map(const exporter *e, const char *image, fell_point origin)
{
    const fell_view *view = e->writing->view;
    const fell_point size = fell_renderer_cell_size(e->renderer);
    size_t locations;
    fell_view_locations(view, &locations);
    return json_pack(
        "{s:s, s:s, s:s, s:s, s:i, s:i, s:i, s:i, s:b, s:o*, s:s*, s:s*, s:i, s:i, s:[ooo o* o*], "
        "s:o, s:[]}",
        "type", "map", "version", "1.8", "orientation", e->is_hex ? "hexagonal" : "orthogonal",
        "renderorder", "right-down", "width", e->cells.width, "height", e->cells.height,
        "tilewidth", size.x, "tileheight", size.y, "infinite", false, "hexsidelength",
        e->is_hex ? json_integer(size.x - size.x / 4 * 2) : NULL, "staggeraxis",
        e->is_hex ? "x" : NULL, "staggerindex", e->is_hex ? "even" : NULL, "nextlayerid",
        e->next_id, "nextobjectid", (int)locations + 1, "properties",
        fell_tiled_property("fellmap.border", json_sprintf("%d", fell_view_border(view))),
        fell_tiled_json_property("fellmap.palette", fell_json_palette(view)),
        fell_tiled_property("fellmap.version", json_string(e->is_stacked ? "2" : "1")),
        e->writing->borrows_terrain ? fell_tiled_property("fellmap.borrowed", json_true()) : NULL,
        origin.x || origin.y
            ? fell_tiled_json_property("fellmap.origin", json_pack("[ii]", origin.x, origin.y))
            : NULL,
        "tilesets", fell_tilesets_describe(e->renderer, fell_view_grid(view), image), "layers");
}

/* It goes by the set and not by the map, so that any of its terrains can be painted later. */
static bool can_stack(const exporter *e)
{
    size_t count;
    const fell_tile_run *runs = fell_tiler_runs(fell_renderer_tiler(e->renderer), &count);
    for (size_t i = 0; !e->is_hex && i < count; i++)
        if ((runs[i].sheet && runs[i].sheet->matching >= FELL_MATCH_SIDES) ||
            (runs[i].terrain && runs[i].terrain->rank))
            return true;
    return false;
}

static fell_status print_tree(const exporter *e, const json_t *map, bool as_xml, fell_error *err)
{
    g_autofree char *dumped = json_dumps(map, JSON_COMPACT | JSON_REAL_PRECISION(7));
    if (!dumped)
        return FELL_FAIL_MEMORY(err);
    fell_node_reader r = {.ctx = e->writing->ctx,
                          .source = &(fell_source){e->writing->path, dumped, strlen(dumped)},
                          .err = err};
    g_autoptr(fell_node) document = fell_parse_tiled_json(&r, "map");
    FELL_TRY(r.status);

    fell_node *tileset;
    FELL_EACH_CHILD (tileset, fell_node_root(document)) {
        g_autofree char *sum =
            fell_node_is(tileset, "tileset") ? fell_tileset_checksum(tileset) : NULL;
        if (sum)
            fell_node_set_property(tileset, "fellmap.checksum", sum);
    }

    g_autoptr(GString) text = g_string_new(NULL);
    if (as_xml)
        FELL_TRY(fell_print_tiled_xml(document, text, err));
    else
        fell_print_tiled_json(document, NULL, text);
    return fell_output_write(e->writing->output, text->str, text->len, err);
}

static fell_status write_pair(exporter *e, bool as_xml, const fell_memory_file *png,
                              fell_error *err)
{
    fell_point origin;
    FELL_TRY(fell_view_origin(e->writing->view, &origin, err));
    g_autofree char *image = fell_tileset_choose_path(e->writing, png);
    g_autofree char *image_name = g_path_get_basename(image);
    e->is_stacked = can_stack(e);
    e->next_id = 4;
    json_auto_t *map = describe_map(e, image_name, origin);
    json_auto_t *locations = describe_locations(e);
    if (!map || !locations)
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "the map, or its file, has a name that is not UTF-8");

    const json_t *first = json_array_get(json_object_get(map, "tilesets"), 0);
    e->corner_shift = (uint32_t)json_integer_value(json_object_get(first, "tilecount"));
    FELL_TRY(add_tile_layers(e, json_object_get(map, "layers"), err));
    json_array_append(json_object_get(map, "layers"), locations);
    json_object_set_new(map, "nextlayerid", json_integer(e->next_id));

    FELL_TRY(print_tree(e, map, as_xml, err));
    return fell_output_write_companion(e->writing->output, image, png->bytes, png->size, err);
}

static fell_status export_map(exporter *e, bool as_xml, fell_error *err)
{
    const fell_point size = fell_renderer_cell_size(e->renderer);
    if (size.x < SMALLEST_TILE || MAX(size.x, size.y) > LARGEST_TILE ||
        (e->is_hex && (size.x | size.y) & 1))
        return FELL_FAIL(
            err, FELL_ERROR_LIMIT,
            "a tile for Tiled is %d to %d pixels a side, an even number on hexes; not %dx%d",
            SMALLEST_TILE, LARGEST_TILE, size.x, size.y);
    const fell_picture picture = fell_tileset_picture(e->renderer);
    if ((int64_t)picture.width * picture.height > FELL_TILED_MAX_CELLS)
        return FELL_FAIL(err, FELL_ERROR_LIMIT,
                         "the tileset's image would pass the limit of %d pixels; use smaller cells",
                         FELL_TILED_MAX_CELLS);

    g_autoptr(GArray) finished = g_array_new(FALSE, FALSE, sizeof(fell_memory_file));
    fell_output memory;
    fell_output_open_memory(&memory, "", finished);
    FELL_TRY(
        fell_output_close(&memory, fell_png_write(e->writing->ctx, &picture, &memory, err), err));

    const fell_memory_file *png = &g_array_index(finished, fell_memory_file, 0);
    const fell_status status = write_pair(e, as_xml, png, err);
    g_free(png->name);
    g_free(png->bytes);
    return status;
}

fell_status fell_tiled_export(const fell_writing *writing, bool as_xml, fell_error *err)
{
    exporter e = {writing, .cells = fell_view_bounds(writing->view, FELL_PLANE_TERRAIN),
                  .is_hex = fell_view_grid(writing->view) == FELL_GRID_HEX};
    if (fell_output_is_stream(writing->output))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                         "a Tiled map needs a file, since its tileset's image goes beside it");

    const fell_render_options *asked = &writing->options->picture;
    const fell_render_options options = {FELL_STYLE_ICONS,   asked->cell, {0, 0, 1, 1},
                                         asked->terrain,     asked->seed, .label = asked->label,
                                         .user = asked->user};
    fell_renderer *renderer;
    FELL_TRY(fell_renderer_create(writing->ctx, writing->view, &options, &renderer, err));
    e.renderer = renderer;

    const fell_status status = export_map(&e, as_xml, err);
    fell_renderer_destroy(renderer);
    return status;
}
