/* Which terrain lies on which, and which join. */
#include "terrain/list.h"
#include "terrain/set.h"
#include "tiling/choice.h"

#include <fellmap/internal/sheets.h>

const fell_point fell_blob_steps[8] = {{0, -1}, {1, -1}, {1, 0},  {1, 1},
                                       {0, 1},  {-1, 1}, {-1, 0}, {-1, -1}};
const fell_point fell_corner_steps[4] = {{0, -1}, {0, 0}, {-1, 0}, {-1, -1}};

/* These two cover the map and are no part of it, so they lie on top of all. */
static bool is_cover(const fell_terrain *terrain)
{
    return terrain->graphic == FELL_GRAPHIC_EDGE || strcmp(terrain->id, "Unexplored") == 0;
}

int64_t fell_terrain_level(const fell_terrain_set *set, const fell_terrain *terrain, fell_grid grid)
{
    if (!terrain || grid == FELL_GRID_HEX || !set->stacks)
        return 0;
    const fell_icon_sheet *sheet = fell_terrain_set_sheet(set, terrain, grid);
    const bool has_outline = sheet && sheet->matching >= FELL_MATCH_SIDES;
    const int64_t rank = is_cover(terrain) ? INT32_MAX : terrain->rank;
    return rank * FELL_LEVELS_PER_RANK + (has_outline ? terrain - set->terrains.items + 1 : 0);
}

bool fell_terrain_is_beneath(const fell_terrain_set *set, const fell_terrain *base,
                             const fell_terrain *terrain)
{
    return *base->id != '^' && *terrain->id != '^' &&
           fell_terrain_level(set, base, FELL_GRID_SQUARE) <
               fell_terrain_level(set, terrain, FELL_GRID_SQUARE);
}

const fell_terrain *fell_terrain_base(const fell_terrain_set *set, const fell_terrain *terrain,
                                      fell_grid grid)
{
    const fell_terrain *base = terrain && *terrain->base && grid == FELL_GRID_SQUARE
                                   ? fell_terrain_set_find(set, terrain->base)
                                   : NULL;
    return base && fell_terrain_is_beneath(set, base, terrain) ? base : NULL;
}

bool fell_terrain_spreads(const fell_terrain *terrain)
{
    return !terrain || (!terrain->no_spread && *terrain->id != '^' && !is_cover(terrain));
}

static bool is_layer_of(fell_item id, const fell_palette_entry *entry)
{
    const bool is_overlay = id.text[0] == '^';
    const char *name = is_overlay ? entry->overlay : entry->terrain;
    return name && fell_item_is((fell_item){id.text + is_overlay, id.length - is_overlay}, name);
}

bool fell_icon_joins(const fell_terrain *terrain, const fell_icon_sheet *sheet, fell_grid grid,
                     const fell_palette_entry *neighbor)
{
    const char *ground = neighbor->terrain ? neighbor->terrain : "";
    const fell_matching matching = sheet ? sheet->matching : FELL_MATCH_BY_TYPE;
    bool joined = is_layer_of((fell_item){terrain->id, strlen(terrain->id)}, neighbor);

    /* A corner icon would reach onto their cells, so it joins them only by spreading beneath. */
    if (matching != FELL_MATCH_CORNERS)
        joined |= strcmp(ground, "Unexplored") == 0 ||
                  (matching != FELL_MATCH_BY_TYPE && strcmp(ground, "Edge") == 0);

    const bool has_own_list =
        grid == FELL_GRID_HEX && terrain->hex_sisters && *terrain->hex_sisters;
    fell_item sister;
    for (const char *rest = has_own_list ? terrain->hex_sisters : terrain->sisters;
         !joined && fell_list_next(&rest, &sister);)
        joined = is_layer_of(sister, neighbor);
    return joined;
}
