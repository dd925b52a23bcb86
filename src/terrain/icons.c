#include "terrain/choice.h"
#include "terrain/list.h"
#include "terrain/set.h"

#include <fellmap/icons.h>
#include <fellmap/internal/error.h>

enum {
    EDGE_ICONS = 30,
    MAX_ICON_SIDE = 4096,
};

enum {
    NORTH,
    EAST,
    SOUTH,
    WEST
};

int32_t fell_icon_count(const fell_terrain *terrain, fell_grid grid)
{
    switch (terrain->graphic) {
    case FELL_GRAPHIC_NONE:
        return 0;
    case FELL_GRAPHIC_OTHER:
        return fell_max(terrain->icon_count, 2);
    case FELL_GRAPHIC_EDGE:
        return grid == FELL_GRID_HEX ? 2 : EDGE_ICONS;
    default:
        return 2 << fell_grid_sides(grid);
    }
}

static uint64_t sheet_key(const fell_terrain_set *set, const fell_terrain *terrain, fell_grid grid)
{
    return (uint64_t)(terrain - set->terrains.items) * 2 + (grid == FELL_GRID_HEX) + 1;
}

fell_status fell_terrain_set_put_sheet(fell_terrain_set *set, const char *id, fell_grid grid,
                                       const fell_icon_sheet *sheet, fell_error *err)
{
    const fell_terrain *terrain = fell_terrain_set_find(set, id);
    if (!terrain || sheet->count == 0 || sheet->count != fell_icon_count(terrain, grid))
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "the set has no terrain '%s' with %d icons", id,
                         sheet->count);
    if (fell_min(sheet->width, sheet->height) < 1 ||
        fell_max(sheet->width, sheet->height) > MAX_ICON_SIDE)
        return FELL_FAIL(err, FELL_ERROR_LIMIT, "an icon is 1 to %d pixels a side", MAX_ICON_SIDE);

    const size_t bytes = (size_t)sheet->width * (size_t)sheet->height * sizeof(uint32_t);
    void *pixels = FELL_RESERVE(&set->allocator, &set->sheets, 1) &&
                           fell_table_reserve(&set->sheet_numbers, &set->allocator, 1)
                       ? fell_alloc(&set->allocator, (size_t)sheet->count, bytes)
                       : NULL;
    if (!pixels)
        return FELL_FAIL_MEMORY(err);

    set->sheets.items[set->sheets.count++] =
        (fell_icon_sheet){sheet->width, sheet->height, sheet->count,
                          memcpy(pixels, sheet->pixels, (size_t)sheet->count * bytes)};
    fell_table_set(&set->sheet_numbers, sheet_key(set, terrain, grid), set->sheets.count);
    return FELL_OK;
}

const fell_icon_sheet *fell_terrain_set_sheet(const fell_terrain_set *set,
                                              const fell_terrain *terrain, fell_grid grid)
{
    const uint64_t number = fell_table_get(&set->sheet_numbers, sheet_key(set, terrain, grid));
    const fell_icon_sheet *sheet = number ? &set->sheets.items[number - 1] : NULL;
    /* The terrain may have been put again, with another graphic type. */
    return sheet && sheet->count == fell_icon_count(terrain, grid) ? sheet : NULL;
}

static bool is_layer_of(fell_item id, const fell_palette_entry *entry)
{
    const bool is_overlay = id.text[0] == '^';
    const char *name = is_overlay ? entry->overlay : entry->terrain;
    return name && fell_item_is((fell_item){id.text + is_overlay, id.length - is_overlay}, name);
}

bool fell_icon_joins(const fell_terrain *terrain, const fell_palette_entry *neighbor)
{
    bool joined = is_layer_of((fell_item){terrain->id, strlen(terrain->id)}, neighbor) ||
                  (neighbor->terrain && strcmp(neighbor->terrain, "Unexplored") == 0);
    fell_item sister;
    for (const char *rest = terrain->sisters; !joined && fell_list_next(&rest, &sister);)
        joined = is_layer_of(sister, neighbor);
    return joined;
}

static bool joins(const fell_terrain *terrain, const fell_surroundings *around, int side)
{
    fell_palette_entry entry;
    return !around->look(around->user, fell_grid_neighbor(around->grid, around->cell, side),
                         &entry) ||
           fell_icon_joins(terrain, &entry);
}

typedef enum ground {
    FRAME,
    WATER,
    LAND
} ground;

static ground ground_at(const fell_terrain_set *set, const fell_surroundings *around,
                        fell_point cell)
{
    fell_palette_entry entry;
    if (!around->look(around->user, cell, &entry))
        return FRAME;
    const fell_terrain *terrain = fell_terrain_set_find(set, entry.terrain ? entry.terrain : "");
    const fell_graphic graphic = terrain ? terrain->graphic : FELL_GRAPHIC_NONE;
    return graphic == FELL_GRAPHIC_EDGE                                       ? FRAME
           : graphic == FELL_GRAPHIC_WATER || graphic == FELL_GRAPHIC_SHALLOW ? WATER
                                                                              : LAND;
}

/* The sheet has 15 icons for the north and south sides, then 15 for the west and east. */
static int32_t choose_edge(const fell_terrain_set *set, const fell_surroundings *around,
                           int32_t variant)
{
    int inward = 0;
    int touched = 0;
    for (int side = NORTH; side <= WEST; side++) {
        if (ground_at(set, around, fell_grid_neighbor(FELL_GRID_SQUARE, around->cell, side)) !=
            FRAME) {
            inward = side;
            touched++;
        }
    }
    if (touched != 1)
        return variant * EDGE_ICONS / 2;

    const fell_point beside = fell_grid_neighbor(FELL_GRID_SQUARE, around->cell, inward);
    const bool is_upright = inward == EAST || inward == WEST;
    const int32_t block = is_upright ? EDGE_ICONS / 2 : 0;
    const int32_t far = inward == NORTH || inward == WEST; /* The frame's south or east side. */
    const bool first =
        ground_at(set, around,
                  fell_grid_neighbor(FELL_GRID_SQUARE, beside, is_upright ? NORTH : EAST)) == LAND;
    const bool second =
        ground_at(set, around,
                  fell_grid_neighbor(FELL_GRID_SQUARE, beside, is_upright ? SOUTH : WEST)) == LAND;
    if (ground_at(set, around, beside) == LAND)
        return block + 5 + 2 * far + variant;

    return block + (first && second   ? 13 + far
                    : first || second ? 9 + 2 * far + second
                                      : 1 + 2 * far + variant);
}

int32_t fell_icon_choose(const fell_terrain_set *set, const fell_terrain *terrain,
                         const fell_surroundings *around)
{
    const uint32_t chance = fell_icon_chance(around->cell, around->seed);
    const int32_t variant = (int32_t)(chance & 1);
    if (terrain->graphic == FELL_GRAPHIC_NONE || terrain->graphic == FELL_GRAPHIC_OTHER)
        return (int32_t)(chance % (uint32_t)fell_max(fell_icon_count(terrain, around->grid), 1));
    if (terrain->graphic == FELL_GRAPHIC_EDGE)
        return around->grid == FELL_GRID_HEX ? variant : choose_edge(set, around, variant);
    int32_t mask = 0;
    for (int side = 0; side < fell_grid_sides(around->grid); side++)
        mask |= joins(terrain, around, side) << side;
    return 2 * mask + variant;
}
