/* The tileset of an exported map: its image, what each tile is, and the Wang set for the brush. */
#include "formats/tiled/additions.h"
#include "formats/tiled/write.h"

#include <fellmap/internal/database.h>
#include <fellmap/internal/entry.h>

#include <string.h>

enum {
    COLUMNS = 32,
    MAX_WANG_COLORS = 254,
};

static int32_t count_tiles(const fell_renderer *renderer)
{
    size_t count;
    const fell_tile_run *runs = fell_renderer_tile_runs(renderer, &count);
    return (int32_t)(runs[count - 1].first + runs[count - 1].count - 1);
}

/* Areas are whole rows. */
static fell_status draw_rows(const void *source, fell_rect area, void *pixels, size_t stride,
                             fell_error *err)
{
    (void)err;
    const fell_point size = fell_renderer_cell_size(source);
    const int32_t count = count_tiles(source);
    for (int32_t y = area.y; y < area.y + area.height; y++) {
        uint32_t *row = (uint32_t *)pixels + (size_t)(y - area.y) * stride;
        memset(row, 0, (size_t)area.width * sizeof *row);
        const int32_t first = y / size.y * COLUMNS;
        for (int32_t tile = first; tile < MIN(first + COLUMNS, count); tile++, row += size.x)
            fell_renderer_draw_tile(source, (uint32_t)tile + 1, y % size.y, row);
    }
    return FELL_OK;
}

fell_picture fell_tileset_picture(const fell_renderer *renderer)
{
    const fell_point size = fell_renderer_cell_size(renderer);
    const int64_t rows = (count_tiles(renderer) + COLUMNS - 1) / COLUMNS;
    return (fell_picture){(int32_t)MIN((int64_t)COLUMNS * size.x, INT32_MAX),
                          (int32_t)MIN(rows * size.y, INT32_MAX), .repeats = true,
                          .draw = draw_rows, .source = renderer};
}

json_t *fell_tiled_property(const char *name, json_t *value)
{
    return json_pack("{s:s, s:s, s:o}", "name", name, "type",
                     json_is_boolean(value) ? "bool" : "string", "value", value);
}

json_t *fell_tiled_json_property(const char *name, json_t *value)
{
    g_autofree char *text = json_dumps(value, 0);
    json_decref(value);
    return fell_tiled_property(name, json_string(text));
}

static json_t *describe_tiles(const fell_tile_run *run, const fell_tile_run *end)
{
    json_t *tiles = json_array();
    for (; run < end; run++) {
        const char *const texts[][2] = {{"overlay", run->entry.overlay},
                                        {"terrain", run->entry.terrain},
                                        {"texture", run->entry.texture}};
        json_t *properties = json_array();
        for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
            if (*texts[i][1])
                json_array_append_new(properties,
                                      fell_tiled_property(texts[i][0], json_string(texts[i][1])));
        if (run->entry.underground)
            json_array_append_new(properties, fell_tiled_property("underground", json_true()));
        for (uint32_t icon = 0; icon < run->count; icon++) {
            /* The brush takes an icon that joins nothing for plain ground, and would strew it. */
            const bool is_lone =
                run->has_icons && fell_graphic_joins(run->terrain->graphic) && icon < 2;
            json_array_append_new(tiles, json_pack("{s:I, s:o*, s:O}", "id",
                                                   (json_int_t)run->first - 1 + icon, "probability",
                                                   is_lone ? json_integer(0) : NULL, "properties",
                                                   properties));
        }
        json_decref(properties);
    }
    return tiles;
}

static json_t *color_text(uint32_t color, bool with_alpha)
{
    return with_alpha ? json_sprintf("#%08x", color) : json_sprintf("#%06x", color & 0xFFFFFF);
}

/* What an import needs to rebuild the terrain set. */
static json_t *describe_terrains(const fell_tile_run *run, const fell_tile_run *end)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    json_t *list = json_array();
    for (; run < end; run++) {
        const fell_terrain *terrain = run->terrain;
        if (!terrain || !g_hash_table_add(seen, (void *)terrain))
            continue;
        json_array_append_new(
            list, json_pack("{s:s, s:s, s:s*, s:o, s:s, s:s, s:s, s:i, s:o*}", "id", terrain->id,
                            "name", terrain->name, "letter",
                            terrain->letter ? (char[]){terrain->letter, '\0'} : NULL, "color",
                            color_text(run->color, true), "type",
                            fell_graphic_name(terrain->graphic), "sisters", terrain->sisters,
                            "themes", terrain->themes, "icons", terrain->icon_count, "tile",
                            run->has_icons ? json_integer(run->first - 1) : NULL));
    }
    return list;
}

static bool is_ground(const fell_tile_run *run)
{
    return run->has_icons &&
           (run->terrain->graphic == FELL_GRAPHIC_OTHER ||
            run->terrain->graphic == FELL_GRAPHIC_LAND) &&
           *run->entry.terrain && strcmp(run->entry.terrain, "Unexplored") != 0;
}

static json_t *wang_color(const char *name, uint32_t color, int64_t tile)
{
    return json_pack("{s:s, s:o, s:I, s:i}", "name", name, "color", color_text(color, false),
                     "tile", (json_int_t)tile, "probability", 1);
}

/* A side has the run's color where its icon joins, else the ground's, which is color 1. */
static void add_wang_tiles(json_t *tiles, const fell_tile_run *run, fell_grid grid, int color)
{
    const bool joins = run->has_icons && fell_graphic_joins(run->terrain->graphic);
    /* Of the ground, and of hexes, which four edges cannot describe: those that join all around. */
    for (uint32_t icon = joins && (color == 1 || grid == FELL_GRID_HEX) ? run->count - 2 : 0;
         icon < run->count; icon++) {
        json_t *sides = json_array();
        for (uint32_t side = 0; side < 4; side++) {
            json_array_append_new(sides,
                                  json_integer(!joins || icon >> (side + 1) & 1 ? color : 1));
            json_array_append_new(sides, json_integer(0));
        }
        json_array_append_new(tiles, json_pack("{s:I, s:o}", "tileid",
                                               (json_int_t)run->first - 1 + icon, "wangid", sides));
    }
}

static json_t *describe_wang_set(const fell_tile_run *runs, const fell_tile_run *end,
                                 fell_grid grid)
{
    const fell_tile_run *ground = runs;
    while (ground < end && !is_ground(ground))
        ground++;

    json_t *tiles = json_array();
    json_t *colors =
        json_pack("[o]", ground < end ? wang_color(ground->terrain->name, ground->color,
                                                   (int64_t)ground->first + ground->count - 2)
                                      : wang_color("Ground", 0x808080, -1));
    for (const fell_tile_run *run = runs; run < end && json_array_size(colors) < MAX_WANG_COLORS;
         run++) {
        if (*run->entry.overlay || (run->has_icons && run->terrain->graphic == FELL_GRAPHIC_EDGE))
            continue;
        if (run != ground)
            json_array_append_new(colors,
                                  wang_color(run->terrain ? run->terrain->name : run->entry.terrain,
                                             run->color, (int64_t)run->first + run->count - 2));
        add_wang_tiles(tiles, run, grid, run == ground ? 1 : (int)json_array_size(colors));
    }
    return json_pack("{s:s, s:s, s:i, s:o, s:o}", "name", "Terrain", "type", "edge", "tile", -1,
                     "colors", colors, "wangtiles", tiles);
}

static int number_in(const json_t *object, const char *key)
{
    return (int)json_integer_value(json_object_get(object, key));
}

/* A property's value is a string or true. */
static const char *text_in(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_string(value) ? json_string_value(value) : "true";
}

static uint32_t checksum_of(const json_t *tiles, const json_t *wang_set)
{
    uint32_t sum = 0;
    const json_t *item;
    const json_t *part;
    for (size_t i = 0; (item = json_array_get(tiles, i)) != NULL; i++) {
        if (json_object_get(item, "probability"))
            fell_tiled_add_to_checksum(&sum, FELL_FACT_UNLIKELY, number_in(item, "id"));
        const json_t *properties = json_object_get(item, "properties");
        for (size_t k = 0; (part = json_array_get(properties, k)) != NULL; k++)
            fell_tiled_add_to_checksum(&sum, FELL_FACT_PROPERTY, number_in(item, "id"),
                                       text_in(part, "name"), text_in(part, "value"));
    }

    const json_t *colors = json_object_get(wang_set, "colors");
    for (size_t i = 0; (item = json_array_get(colors, i)) != NULL; i++)
        fell_tiled_add_to_checksum(&sum, FELL_FACT_COLOR, (int)i + 1, text_in(item, "name"),
                                   fell_tiled_parse_color(text_in(item, "color")) & 0xFFFFFF,
                                   number_in(item, "tile"));

    const json_t *wang_tiles = json_object_get(wang_set, "wangtiles");
    for (size_t i = 0; (item = json_array_get(wang_tiles, i)) != NULL; i++)
        for (size_t k = 0; (part = json_array_get(json_object_get(item, "wangid"), k)) != NULL; k++)
            if (json_integer_value(part))
                fell_tiled_add_to_checksum(&sum, FELL_FACT_SIDE, number_in(item, "tileid"), (int)k,
                                           (int)json_integer_value(part));
    return sum;
}

json_t *fell_tileset_describe(const fell_renderer *renderer, fell_grid grid, const char *image)
{
    size_t count;
    const fell_tile_run *runs = fell_renderer_tile_runs(renderer, &count);
    const fell_point size = fell_renderer_cell_size(renderer);
    const fell_picture picture = fell_tileset_picture(renderer);
    json_t *tiles = describe_tiles(runs, runs + count);
    json_t *wang_set = describe_wang_set(runs, runs + count, grid);
    json_t *checksum = json_sprintf("%08x", checksum_of(tiles, wang_set));
    return json_pack(
        "{s:i, s:s, s:i, s:i, s:i, s:i, s:i, s:i, s:s, s:i, s:i, s:[oo], s:o, s:[o]}", "firstgid",
        1, "name", "terrain", "tilewidth", size.x, "tileheight", size.y, "spacing", 0, "margin", 0,
        "tilecount", count_tiles(renderer), "columns", COLUMNS, "image", image, "imagewidth",
        picture.width, "imageheight", picture.height, "properties",
        fell_tiled_property("fellmap.checksum", checksum),
        fell_tiled_json_property("fellmap.terrain", describe_terrains(runs, runs + count)), "tiles",
        tiles, "wangsets", wang_set);
}
