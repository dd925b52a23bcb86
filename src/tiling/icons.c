/* The icon of one cell, for a game that keeps its map in its own way. */
#include "tiling/choice.h"

#include <fellmap/internal/sheets.h>

#include <string.h>

enum {
    NORTH,
    EAST,
    SOUTH,
    WEST
};

typedef struct icon_query {
    const fell_terrain_set *set;
    const fell_terrain *terrain;
    const fell_icon_sheet *sheet; /* May be NULL. */
    const fell_surroundings *around;
} icon_query;

static const fell_terrain *ground_of(const icon_query *q, const fell_palette_entry *entry)
{
    return fell_terrain_set_find(q->set, entry->terrain ? entry->terrain : "");
}

/* Whether a cell has the terrain: itself, or as a base. */
static bool has_terrain(const icon_query *q, const fell_palette_entry *entry)
{
    if (*q->terrain->id == '^')
        return entry->overlay && strcmp(entry->overlay, q->terrain->id + 1) == 0;
    const fell_terrain *at = ground_of(q, entry);
    for (int depth = 1; depth < FELL_MAX_BASES && at && at != q->terrain; depth++)
        at = fell_terrain_base(q->set, at, q->around->grid);
    return at == q->terrain;
}

static bool look_at(const icon_query *q, fell_point cell, fell_palette_entry *entry)
{
    return q->around->look(q->around->user, cell, entry);
}

/* Negative if a cell's ground lies below the other terrain or is missing, positive if above. */
static int compare_level(const icon_query *q, fell_point cell, const fell_terrain *other)
{
    fell_palette_entry entry;
    if (!look_at(q, cell, &entry) || !entry.terrain || !*entry.terrain)
        return -1;
    const int64_t level = fell_terrain_level(q->set, ground_of(q, &entry), q->around->grid);
    const int64_t other_level = fell_terrain_level(q->set, other, q->around->grid);
    return (level > other_level) - (level < other_level);
}

/* Whether the terrain spreads beneath a cell from one around it, by the rule of patch.c. */
static bool spreads_to(const icon_query *q, fell_point cell)
{
    for (int i = 0; i < 8 && fell_terrain_spreads(q->terrain); i++) {
        const fell_point from = {cell.x + fell_blob_steps[i].x, cell.y + fell_blob_steps[i].y};
        fell_palette_entry entry;
        if (!look_at(q, from, &entry) || !has_terrain(q, &entry))
            continue;
        const fell_terrain *own = ground_of(q, &entry);
        if (compare_level(q, cell, own) > 0 &&
            compare_level(q, (fell_point){from.x, cell.y}, own) >= 0 &&
            compare_level(q, (fell_point){cell.x, from.y}, own) >= 0)
            return true;
    }
    return false;
}

static bool holds(const icon_query *q, fell_point cell, const fell_palette_entry *entry)
{
    return q->sheet &&
           (has_terrain(q, entry) || (q->around->grid == FELL_GRID_SQUARE && spreads_to(q, cell)));
}

static uint32_t joins(const icon_query *q, fell_point neighbor)
{
    fell_palette_entry entry;
    return !look_at(q, neighbor, &entry) ||
           fell_icon_joins(q->terrain, q->sheet, q->around->grid, &entry) ||
           holds(q, neighbor, &entry);
}

/* Beyond the map, its edge repeats: a cell takes the place of its twin across the point. */
static bool look_at_corner(const icon_query *q, int corner, fell_point *cell,
                           fell_palette_entry *entry)
{
    static const int twins[4][4] = {{0, 1, 3, 2}, {1, 0, 2, 3}, {2, 3, 1, 0}, {3, 2, 0, 1}};
    for (int i = 0; i < 4; i++) {
        const fell_point step = fell_corner_steps[twins[corner][i]];
        *cell = (fell_point){q->around->cell.x + step.x, q->around->cell.y + step.y};
        if (look_at(q, *cell, entry))
            return true;
    }
    return false;
}

static uint32_t corner_mask(const icon_query *q)
{
    uint32_t held = 0;
    uint32_t joined = 0;
    for (int i = 0; i < 4; i++) {
        fell_point cell;
        fell_palette_entry entry;
        if (!look_at_corner(q, i, &cell, &entry))
            return 0;
        held |= (uint32_t)holds(q, cell, &entry) << i;
        joined |= (uint32_t)fell_icon_joins(q->terrain, q->sheet, q->around->grid, &entry) << i;
    }
    return held ? held | joined : 0;
}

static uint32_t mask_of(const icon_query *q, fell_matching matching)
{
    const fell_point cell = q->around->cell;
    if (matching == FELL_MATCH_CORNERS)
        return corner_mask(q);

    uint32_t mask = 0;
    for (int i = 0; matching == FELL_MATCH_BLOB && i < 8; i++)
        mask |= joins(q, (fell_point){cell.x + fell_blob_steps[i].x, cell.y + fell_blob_steps[i].y})
                << i;
    for (int side = 0; matching == FELL_MATCH_SIDES && side < fell_grid_sides(q->around->grid);
         side++)
        mask |= joins(q, fell_grid_neighbor(q->around->grid, cell, side)) << side;
    return matching == FELL_MATCH_BLOB ? fell_blob_mask(mask) : mask;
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
        return variant * FELL_EDGE_ICONS / 2;

    const fell_point beside = fell_grid_neighbor(FELL_GRID_SQUARE, around->cell, inward);
    const bool is_upright = inward == EAST || inward == WEST;
    const int32_t block = is_upright ? FELL_EDGE_ICONS / 2 : 0;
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
    const uint32_t chance =
        fell_icon_chance(around->grid, around->cell, around->origin, around->seed);
    const fell_terrain *kept = fell_terrain_set_find(set, terrain->id);
    const fell_icon_sheet *sheet = kept ? fell_terrain_set_sheet(set, kept, around->grid) : NULL;
    const icon_query query = {set, sheet ? kept : terrain, sheet, around};
    if (sheet && sheet->labels) {
        const uint32_t mask = mask_of(&query, sheet->matching);
        const bool is_absent = sheet->matching == FELL_MATCH_CORNERS && mask == 0;
        return is_absent ? -1 : fell_sheet_pick(sheet, mask, chance);
    }

    const int32_t variant = (int32_t)(chance & 1);
    if (terrain->graphic == FELL_GRAPHIC_NONE || terrain->graphic == FELL_GRAPHIC_OTHER)
        return (int32_t)(chance % (uint32_t)fell_max(fell_icon_count(terrain, around->grid), 1));
    if (terrain->graphic == FELL_GRAPHIC_EDGE)
        return around->grid == FELL_GRID_HEX ? variant : choose_edge(set, around, variant);
    return 2 * (int32_t)mask_of(&query, FELL_MATCH_SIDES) + variant;
}
