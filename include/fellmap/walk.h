/**
 * Pathfinding: the cheapest path, the cells within reach, connected regions and line of sight.
 *
 * A walker holds what each cell costs one movement type, in about 6 bytes a cell. It keeps its
 * buffers, so a query takes time for the cells that it visits and not for the whole map. One thread
 * at a time may use it.
 */
#ifndef FELL_WALK_H
#define FELL_WALK_H

#include <fellmap/map.h>
#include <fellmap/terrain_set.h>

FELL_BEGIN_DECLS

#define FELL_MAX_WALK_CELLS (1 << 28)

/** The cost of a straight step, for each movement point of the cell that it enters. */
#define FELL_STEP_COST 100
/** The cost of a diagonal step, for each movement point of the cell that it enters. */
#define FELL_DIAGONAL_COST 141

/** A pathfinder for one map and one movement type. */
typedef struct fell_walker fell_walker;

/** The settings of a new walker. */
typedef struct fell_walker_desc {
    /**
     * Gives the movement costs, and must outlive the walker. If it is NULL, terrain names mean what
     * they do in the default set.
     */
    const fell_terrain_set *terrain;
    /**
     * One of the set's movement types. Default: on foot, which in a set without costs is judged by
     * each terrain's themes.
     */
    const char *movement;
    /**
     * On squares 4, the default, or 8; hexes always have 6. A diagonal step needs both cells beside
     * it to be open.
     */
    int neighbors;
} fell_walker_desc;

/**
 * Creates a walker, and reads the cost of every cell. The view must outlive it, and `desc` may be
 * NULL. Free it with fell_walker_destroy.
 *
 * The map's border is impassable, and terrain that the set lacks costs 1. On land with heights, a
 * cell with water at its northwest corner counts as deep water, unless it holds a road, a bridge or
 * a building.
 */
FELL_API fell_status fell_walker_create(const fell_context *ctx, const fell_view *view,
                                        const fell_walker_desc *desc, fell_walker **walker,
                                        fell_error *err);
/** Frees a walker, with the result of its last search. Accepts NULL. */
FELL_API void fell_walker_destroy(fell_walker *walker);

/**
 * Rereads the costs of an area after an edit or an undo. Any area from fell_view_changes will do.
 * After a failure, some costs may be out of date until the call is repeated. A map that was resized
 * needs a new walker.
 */
FELL_API fell_status fell_walker_update(fell_walker *walker, fell_rect area, fell_error *err);

/**
 * Blocks a cell, as for a unit that stands there, or unblocks it. A block lasts across updates, and
 * does not affect sight. A cell outside the map is ignored.
 */
FELL_API void fell_walker_set_blocked(fell_walker *walker, fell_point cell, bool is_blocked);

/**
 * Returns the movement points needed to enter a cell, or FELL_IMPASSABLE if it is blocked or
 * outside the map.
 */
FELL_API int32_t fell_walker_cost(const fell_walker *walker, fell_point cell);

/** A cell that a search has found, and the cost of getting there. */
typedef struct fell_path_step {
    fell_point cell;
    int32_t cost; /**< Of the cheapest way here from the start; see FELL_STEP_COST. */
} fell_path_step;

/**
 * Finds the cheapest path, with both of its ends. `count` becomes 0 if there is none. The start
 * itself may be blocked or impassable. The steps belong to the walker, and last until its next
 * search. A search whose costs outgrow 31 bits fails with FELL_ERROR_LIMIT.
 */
FELL_API fell_status fell_walker_find_path(fell_walker *walker, fell_point from, fell_point to,
                                           const fell_path_step **steps, size_t *count,
                                           fell_error *err);

/**
 * Lists the cells that cost at most `budget` to get to, the start first and then by rising cost.
 * For 5 movement points, pass 5 * FELL_STEP_COST. The list lasts as a path does.
 */
FELL_API fell_status fell_walker_find_reach(fell_walker *walker, fell_point from, int32_t budget,
                                            const fell_path_step **cells, size_t *count,
                                            fell_error *err);

/**
 * Numbers the connected regions of the map, and returns how many there are. `regions` must have
 * room for a value for each cell, row by row. Passable cells get the same number if a path joins
 * them, counting from 1 in reading order. Other cells get 0.
 */
FELL_API uint32_t fell_walker_find_regions(const fell_walker *walker, uint32_t *regions);

/**
 * Tests the line of sight between two cells. It is clear if no cell between them has
 * FELL_TRAIT_BLOCKS_SIGHT. The ends do not count, and swapping them gives the same answer. Where
 * the line passes exactly between two cells, it takes both to block it. Heights are ignored.
 * Returns false if an end is outside the map.
 */
FELL_API bool fell_walker_can_see(const fell_walker *walker, fell_point from, fell_point to);

FELL_END_DECLS

#endif
