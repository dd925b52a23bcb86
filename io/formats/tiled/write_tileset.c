/*
 * The tileset of an exported map: its image, what each tile is, and the Wang sets for the brush.
 * Corner sheets get a second tileset of the same image, which Tiled draws half a tile up and left.
 */
#include "assets/terrdb/look.h"
#include "formats/tiled/write.h"

#include <fellmap/internal/database.h>
#include <fellmap/internal/entry.h>
#include <fellmap/internal/sheets.h>

#include <string.h>

enum {
    COLUMNS = 32,
    MAX_WANG_COLORS = 254,
};

static int32_t count_tiles(const fell_renderer *renderer)
{
    return (int32_t)fell_tiler_tile_count(fell_renderer_tiler(renderer));
}

static fell_matching matching_of(const fell_tile_run *run)
{
    return run->sheet ? run->sheet->matching : FELL_MATCH_NONE;
}

static bool is_joining_strip(const fell_tile_run *run)
{
    return matching_of(run) == FELL_MATCH_BY_TYPE && fell_graphic_joins(run->terrain->graphic);
}

/* The id of the tile that stands for a run. */
static json_int_t fill_tile(const fell_tile_run *run)
{
    return (json_int_t)run->first - 1 +
           (run->sheet ? fell_sheet_fill_icon(run->sheet, run->terrain) : 0);
}

/* NULL for the usual 1. */
static json_t *probability_of(const fell_tile_run *run, uint32_t icon)
{
    /* The brush takes an icon that joins nothing for plain ground, and would strew it. */
    if (is_joining_strip(run) && icon < 2)
        return json_integer(0);
    if (!run->sheet || !run->sheet->labels || icon >= (uint32_t)run->sheet->count)
        return NULL;
    const uint32_t weight = run->sheet->labels[icon].weight;
    if (weight == FELL_WEIGHT_ONE)
        return NULL;
    return weight ? json_real((double)weight / FELL_WEIGHT_ONE) : json_integer(0);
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

static json_t *describe_tiles(const fell_tile_run *run, const fell_tile_run *end, bool on_corners)
{
    json_t *tiles = json_array();
    for (; run < end; run++) {
        if (on_corners && matching_of(run) != FELL_MATCH_CORNERS)
            continue;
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
        for (uint32_t icon = 0; icon < run->count; icon++)
            json_array_append_new(tiles,
                                  json_pack("{s:I, s:o*, s:O}", "id",
                                            (json_int_t)run->first - 1 + icon, "probability",
                                            probability_of(run, icon), "properties", properties));
        json_decref(properties);
    }
    return tiles;
}

static json_t *color_text(uint32_t color, bool with_alpha)
{
    return with_alpha ? json_sprintf("#%08x", color) : json_sprintf("#%06x", color & 0xFFFFFF);
}

/* `run` is NULL for a terrain that has no tiles. */
static json_t *describe_terrain(const fell_terrain *terrain, const fell_tile_run *run)
{
    const bool has_own_color = run && (run->color || *run->entry.overlay);
    json_t *item =
        json_pack("{s:s, s:s, s:s*, s:o, s:s, s:s, s:s, s:i, s:o*}", "id", terrain->id, "name",
                  terrain->name, "letter", terrain->letter ? (char[]){terrain->letter, '\0'} : NULL,
                  "color", color_text(has_own_color ? run->color : terrain->color, true), "type",
                  fell_graphic_name(terrain->graphic), "sisters", terrain->sisters, "themes",
                  terrain->themes, "icons", terrain->icon_count, "tile",
                  run && run->sheet ? json_integer(run->first - 1) : NULL);
    json_object_update_new(item, fell_look_to_json(terrain, run ? run->sheet : NULL));
    return item;
}

/* A terrain may take its costs from its aliases, so those join the list, and theirs in turn. */
static void add_aliases(json_t *list, const fell_terrain_set *set, GHashTable *seen)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *item = json_array_get(list, i);
        const char *id = json_string_value(json_object_get(item, "id"));
        const fell_terrain *terrain = id ? fell_terrain_set_find(set, id) : NULL;
        if (!terrain || !*terrain->move_aliases)
            continue;

        json_object_set_new(item, "aliases", json_string(terrain->move_aliases));
        g_auto(GStrv) aliases = g_strsplit(terrain->move_aliases, ",", 0);
        for (char **alias = aliases; *alias; alias++) {
            fell_entry_text storage;
            const fell_palette_entry entry = fell_entry_split(g_strstrip(*alias), &storage);
            const fell_terrain_facts facts = fell_terrain_set_describe(set, &entry);
            const fell_terrain *const layers[] = {facts.base, facts.overlay};
            for (size_t layer = 0; layer < G_N_ELEMENTS(layers); layer++)
                if (layers[layer] && g_hash_table_add(seen, (void *)layers[layer]))
                    json_array_append_new(list, describe_terrain(layers[layer], NULL));
        }
    }
}

/* What an import needs to rebuild the terrain set. */
static json_t *describe_terrains(const fell_tiler *tiler)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    json_t *list = json_array();
    size_t count;
    for (const fell_tile_run *run = fell_tiler_runs(tiler, &count); count > 0; count--, run++)
        if (run->terrain && g_hash_table_add(seen, (void *)run->terrain))
            json_array_append_new(list, describe_terrain(run->terrain, run));

    if (fell_terrain_set_has_costs(fell_tiler_terrain(tiler)))
        add_aliases(list, fell_tiler_terrain(tiler), seen);
    return list;
}

static bool is_ground(const fell_tile_run *run)
{
    if (!run->sheet || !*run->entry.terrain || strcmp(run->entry.terrain, "Unexplored") == 0)
        return false;
    const fell_graphic graphic = run->terrain->graphic;
    return run->sheet->labels ? matching_of(run) == FELL_MATCH_NONE
                              : graphic == FELL_GRAPHIC_OTHER || graphic == FELL_GRAPHIC_LAND;
}

static json_t *wang_color(const char *name, uint32_t color, int64_t tile)
{
    return json_pack("{s:s, s:o, s:I, s:i}", "name", name, "color", color_text(color, false),
                     "tile", (json_int_t)tile, "probability", 1);
}

/* A side has the run's color where its icon joins, else the ground's, which is color 1. */
static void add_wang_tiles(json_t *tiles, const fell_tile_run *run, fell_grid grid, int color)
{
    const bool joins = is_joining_strip(run);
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

/* For all the terrains that share a layer, since they have no outline. */
static json_t *describe_shared_set(const fell_tile_run *runs, const fell_tile_run *end,
                                   fell_grid grid)
{
    const fell_tile_run *ground = runs;
    while (ground < end && !is_ground(ground))
        ground++;

    json_t *tiles = json_array();
    json_t *colors = json_pack(
        "[o]", ground < end ? wang_color(ground->terrain->name, ground->color, fill_tile(ground))
                            : wang_color("Ground", 0x808080, -1));
    for (const fell_tile_run *run = runs; run < end && json_array_size(colors) < MAX_WANG_COLORS;
         run++) {
        if (*run->entry.overlay || matching_of(run) >= FELL_MATCH_SIDES ||
            (run->sheet && run->terrain->graphic == FELL_GRAPHIC_EDGE))
            continue;
        if (run != ground)
            json_array_append_new(colors,
                                  wang_color(run->terrain ? run->terrain->name : run->entry.terrain,
                                             run->color, fill_tile(run)));
        add_wang_tiles(tiles, run, grid, run == ground ? 1 : (int)json_array_size(colors));
    }
    return json_pack("{s:s, s:s, s:i, s:o, s:o}", "name", "Terrain", "type", "edge", "tile", -1,
                     "colors", colors, "wangtiles", tiles);
}

/* One color on nothing, for the terrain's own layer. */
static json_t *describe_own_set(const fell_tile_run *run)
{
    static const char *const types[] = {
        [FELL_MATCH_SIDES] = "edge", [FELL_MATCH_BLOB] = "mixed", [FELL_MATCH_CORNERS] = "corner"};
    const fell_icon_sheet *sheet = run->sheet;
    json_t *tiles = json_array();
    for (int32_t icon = 0; icon < sheet->count; icon++) {
        const uint32_t neighbors = fell_mask_neighbors(sheet->matching, sheet->labels[icon].mask) &
                                   (sheet->matching == FELL_MATCH_SIDES ? 0x55 : 0xFF);
        if (neighbors == 0)
            continue;
        json_t *sides = json_array();
        for (int side = 0; side < FELL_WANG_SIDES; side++)
            json_array_append_new(sides, json_integer(neighbors >> side & 1));
        json_array_append_new(tiles, json_pack("{s:I, s:o}", "tileid",
                                               (json_int_t)run->first - 1 + icon, "wangid", sides));
    }
    return json_pack("{s:s, s:s, s:I, s:[o], s:o}", "name", run->terrain->id, "type",
                     types[sheet->matching], "tile", fill_tile(run), "colors",
                     wang_color(run->terrain->name, run->color, fill_tile(run)), "wangtiles",
                     tiles);
}

static json_t *describe_wang_sets(const fell_tile_run *runs, const fell_tile_run *end,
                                  fell_grid grid, bool on_corners)
{
    json_t *sets =
        on_corners ? json_array() : json_pack("[o]", describe_shared_set(runs, end, grid));
    for (const fell_tile_run *run = runs; run < end; run++)
        if (matching_of(run) >= FELL_MATCH_SIDES && !*run->entry.texture &&
            !run->entry.underground && on_corners == (matching_of(run) == FELL_MATCH_CORNERS))
            json_array_append_new(sets, describe_own_set(run));
    return sets;
}

static json_t *describe_tileset(const fell_renderer *renderer, fell_grid grid, const char *image,
                                bool on_corners)
{
    size_t count;
    const fell_tile_run *runs = fell_tiler_runs(fell_renderer_tiler(renderer), &count);
    const fell_point size = fell_renderer_cell_size(renderer);
    const fell_picture picture = fell_tileset_picture(renderer);
    const int32_t tiles = picture.height / size.y * COLUMNS;
    return json_pack(
        "{s:i, s:s, s:i, s:i, s:i, s:i, s:i, s:i, s:o*, s:s, s:i, s:i, s:[o], s:o, s:o}",
        "firstgid", on_corners ? 1 + tiles : 1, "name", on_corners ? "corners" : "terrain",
        "tilewidth", size.x, "tileheight", size.y, "spacing", 0, "margin", 0, "tilecount", tiles,
        "columns", COLUMNS, "tileoffset",
        on_corners ? json_pack("{s:i, s:i}", "x", -size.x / 2, "y", -size.y / 2) : NULL, "image",
        image, "imagewidth", picture.width, "imageheight", picture.height, "properties",
        on_corners ? fell_tiled_property("fellmap.corners", json_true())
                   : fell_tiled_json_property("fellmap.terrain",
                                              describe_terrains(fell_renderer_tiler(renderer))),
        "tiles", describe_tiles(runs, runs + count, on_corners), "wangsets",
        describe_wang_sets(runs, runs + count, grid, on_corners));
}

json_t *fell_tilesets_describe(const fell_renderer *renderer, fell_grid grid, const char *image)
{
    size_t count;
    const fell_tile_run *runs = fell_tiler_runs(fell_renderer_tiler(renderer), &count);
    bool has_corners = false;
    for (size_t i = 0; i < count; i++)
        has_corners |= matching_of(&runs[i]) == FELL_MATCH_CORNERS;
    return json_pack("[oo*]", describe_tileset(renderer, grid, image, false),
                     has_corners ? describe_tileset(renderer, grid, image, true) : NULL);
}
