/* A map as Tiled's tree, and saving it along with its tileset's image. */
#include "base/deflate.h"
#include "formats/json/json.h"
#include "formats/tiled/write.h"
#include "image/png.h"

#include <string.h>

enum {
    BAND_CELLS = 1 << 16,
    SMALLEST_TILE = 6,
    LARGEST_TILE = 4096,
};

typedef struct exporter {
    const fell_writing *writing;
    const fell_renderer *renderer;
    fell_rect cells;
    bool is_hex;
    /* For the layer at hand. */
    bool is_overlay;
    size_t band_rows;
    GByteArray *packed;
} exporter;

static fell_status fill_band(void *user, fell_band *band, fell_error *err)
{
    const exporter *e = user;
    const size_t width = (size_t)e->cells.width;
    const size_t top = band->number * e->band_rows;
    const size_t rows = MIN(e->band_rows, (size_t)e->cells.height - top);
    uint32_t *tiles = band->bytes;
    for (size_t y = top; y < top + rows; y++, tiles += width) {
        FELL_TRY(fell_tiler_choose_own(fell_renderer_tiler(e->renderer), e->is_overlay,
                                       (fell_rect){0, (int32_t)y, e->cells.width, 1}, tiles, width,
                                       err));
        for (size_t x = 0; x < width; x++)
            tiles[x] = GUINT32_TO_LE(tiles[x]);
    }
    band->size = rows * width * sizeof *tiles;
    return FELL_OK;
}

static fell_status collect(void *user, const uint8_t *bytes, size_t size, fell_error *err)
{
    (void)err;
    g_byte_array_append(((exporter *)user)->packed, bytes, (guint)size);
    return FELL_OK;
}

static fell_status add_tile_layer(exporter *e, bool is_overlay, json_t *layers, fell_error *err)
{
    g_autoptr(GByteArray) packed = g_byte_array_new();
    e->is_overlay = is_overlay;
    e->band_rows = BAND_CELLS / (size_t)e->cells.width;
    e->packed = packed;

    const fell_deflation deflation = {((size_t)e->cells.height - 1) / e->band_rows + 1,
                                      BAND_CELLS * sizeof(uint32_t),
                                      0,
                                      fill_band,
                                      collect,
                                      e,
                                      "writing"};
    FELL_TRY(fell_deflate(e->writing->ctx, &deflation, err));

    g_autofree char *data = g_base64_encode(packed->data, packed->len);
    json_array_append_new(layers,
                          json_pack("{s:s, s:i, s:s, s:i, s:i, s:i, s:i, s:i, s:b, s:s, s:s, s:o}",
                                    "type", "tilelayer", "id", 1 + is_overlay, "name",
                                    is_overlay ? "overlay" : "terrain", "width", e->cells.width,
                                    "height", e->cells.height, "x", 0, "y", 0, "opacity", 1,
                                    "visible", true, "encoding", "base64", "compression", "zlib",
                                    "data", json_string_nocheck(data)));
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

static json_t *describe_map(const exporter *e, const char *image)
{
    const fell_view *view = e->writing->view;
    const fell_point size = fell_renderer_cell_size(e->renderer);
    size_t locations;
    fell_view_locations(view, &locations);
    return json_pack(
        "{s:s, s:s, s:s, s:s, s:i, s:i, s:i, s:i, s:b, s:o*, s:s*, s:s*, s:i, s:i, s:[oooo*], "
        "s:o, "
        "s:[o]}",
        "type", "map", "version", "1.8", "orientation", e->is_hex ? "hexagonal" : "orthogonal",
        "renderorder", "right-down", "width", e->cells.width, "height", e->cells.height,
        "tilewidth", size.x, "tileheight", size.y, "infinite", false, "hexsidelength",
        e->is_hex ? json_integer(size.x - size.x / 4 * 2) : NULL, "staggeraxis",
        e->is_hex ? "x" : NULL, "staggerindex", e->is_hex ? "even" : NULL, "nextlayerid", 4,
        "nextobjectid", (int)locations + 1, "properties",
        fell_tiled_property("fellmap.border", json_sprintf("%d", fell_view_border(view))),
        fell_tiled_json_property("fellmap.palette", fell_json_palette(view)),
        fell_tiled_property("fellmap.version", json_string("1")),
        e->writing->borrows_terrain ? fell_tiled_property("fellmap.borrowed", json_true()) : NULL,
        "tilesets", fell_tilesets_describe(e->renderer, fell_view_grid(view), image), "layers",
        describe_locations(e));
}

static bool has_overlays(const fell_view *view)
{
    for (size_t i = 0; i < fell_view_palette_size(view); i++)
        if (*fell_view_palette_entry(view, i).overlay)
            return true;
    return false;
}

static fell_status write_tree(exporter *e, json_t *map, bool as_xml, fell_error *err)
{
    json_t *layers = json_object_get(map, "layers");
    FELL_TRY(add_tile_layer(e, false, layers, err));
    if (has_overlays(e->writing->view))
        FELL_TRY(add_tile_layer(e, true, layers, err));

    /* The locations go on top. */
    json_array_append(layers, json_array_get(layers, 0));
    json_array_remove(layers, 0);

    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *dumped = as_xml ? NULL : json_dumps(map, 0);
    if (as_xml)
        FELL_TRY(fell_tmx_format(map, text, err));
    else if (!dumped)
        return FELL_FAIL_MEMORY(err);
    else
        g_string_append_c(g_string_append(text, dumped), '\n');
    return fell_output_write(e->writing->output, text->str, text->len, err);
}

static fell_status write_pair(exporter *e, bool as_xml, const fell_memory_file *png,
                              fell_error *err)
{
    g_autofree char *image = fell_tileset_choose_path(e->writing, png);
    g_autofree char *image_name = g_path_get_basename(image);
    json_auto_t *map = describe_map(e, image_name);
    if (!map)
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "the map, or its file, has a name that is not UTF-8");

    FELL_TRY(write_tree(e, map, as_xml, err));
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

static fell_status write_map(const fell_writing *writing, bool as_xml, fell_error *err)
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

fell_status fell_tmx_write(const fell_writing *writing, fell_error *err)
{
    return write_map(writing, true, err);
}

fell_status fell_tmj_write(const fell_writing *writing, fell_error *err)
{
    return write_map(writing, false, err);
}
