/* The rules that fell_icon_choose and the tiler share. */
#ifndef FELL_TILING_CHOICE_H
#define FELL_TILING_CHOICE_H

#include "base/integer.h"

#include <fellmap/icons.h>
#include <fellmap/internal/motion.h>

#define FELL_EDGE_ICONS 30
#define FELL_LEVELS_PER_RANK (INT64_C(1) << 28)
/* The most terrains that lie in a chain of bases, the top one included. */
#define FELL_MAX_BASES 8

/* The eight neighbors of a square in a blob's order, clockwise from north. */
extern const fell_point fell_blob_steps[8];
/* From a point to its four cells, in the order of a corner mask. */
extern const fell_point fell_corner_steps[4];

/*
 * Where a ground is drawn among the others: by rank, and then those with an outline in the set's
 * order. Those without one have the same level, and none of them lies beneath another. `terrain`
 * and `set` may be NULL.
 */
int64_t fell_terrain_level(const fell_terrain_set *set, const fell_terrain *terrain,
                           fell_grid grid);
/* The terrain that always lies beneath it, or NULL. */
const fell_terrain *fell_terrain_base(const fell_terrain_set *set, const fell_terrain *terrain,
                                      fell_grid grid);
/* Whether it goes on beneath its higher neighbors. */
bool fell_terrain_spreads(const fell_terrain *terrain);

/* Whether the neighbor is the same terrain, a sister, or one of the two that join everything. */
bool fell_icon_joins(const fell_terrain *terrain, const fell_icon_sheet *sheet, fell_grid grid,
                     const fell_palette_entry *neighbor);

/* The icon for a mask, from a sheet that a set keeps and that has labels. */
int32_t fell_sheet_pick(const fell_icon_sheet *sheet, uint32_t mask, uint32_t chance);

/* The random number behind a cell's variant. */
static inline uint32_t fell_icon_chance(fell_grid grid, fell_point cell, fell_point origin,
                                        uint32_t seed)
{
    const fell_point point = fell_to_lattice(grid, cell);
    const fell_point shift = fell_to_lattice(grid, origin);
    cell = fell_from_lattice(grid, (fell_point){point.x - shift.x, point.y - shift.y});
    const uint64_t place = (uint64_t)(uint32_t)cell.y << 32 | (uint32_t)cell.x;
    return (uint32_t)(fell_mix(fell_mix(place + 1) + seed) >> 32);
}

#endif
