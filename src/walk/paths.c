/* The cheapest path by A*, and the cells within reach by Dijkstra's search. */
#include "paint/cells.h"
#include "walk/walker.h"

#include <stdlib.h>

enum {
    MAX_MOVES = 8,
    /* From a cell that costs no more than this, no step overflows. */
    MAX_COST = INT32_MAX - FELL_IMPASSABLE * FELL_DIAGONAL_COST,
};

/* The ways out of a cell: across its sides, and then across its corners. */
typedef struct move_table {
    int count;
    fell_point steps[2][MAX_MOVES]; /* From an even column, and from an odd one. */
    uint32_t offsets[2][MAX_MOVES];
} move_table;

static move_table moves_of(const fell_walker *walker)
{
    static const fell_point corners[4] = {{1, -1}, {1, 1}, {-1, 1}, {-1, -1}};
    const fell_cost_grid *grid = &walker->grid;
    move_table moves = {.count = walker->has_diagonals ? MAX_MOVES : grid->sides};
    for (int32_t column = 0; column < 2; column++) {
        for (int i = 0; i < moves.count; i++) {
            fell_point step = corners[i % 4];
            if (i < grid->sides) {
                step = fell_grid_neighbor(grid->grid, (fell_point){column, 0}, i);
                step.x -= column;
            }
            moves.steps[column][i] = step;
            moves.offsets[column][i] = (uint32_t)step.y * grid->stride + (uint32_t)step.x;
        }
    }
    return moves;
}

/* What a move multiplies a cell's cost by, or 0 if it would cut a corner. */
static inline uint32_t length_of(const fell_cost_grid *grid, uint32_t from, int move)
{
    if (move < grid->sides)
        return FELL_STEP_COST;
    const bool is_clear = fell_cost_grid_is_open(grid, from + grid->offsets[0][move % 4]) &&
                          fell_cost_grid_is_open(grid, from + grid->offsets[0][(move + 1) % 4]);
    return is_clear ? FELL_DIAGONAL_COST : 0;
}

/* The cost if all cells were of the cheapest kind. No step lowers it by more than it costs. */
static inline uint32_t estimate(const fell_walker *walker, fell_point from, fell_point to)
{
    const int32_t across = abs(to.x - from.x);
    const int32_t down = abs(to.y - from.y);
    int32_t length = FELL_STEP_COST * (across + down);
    if (walker->has_diagonals) {
        length -= (2 * FELL_STEP_COST - FELL_DIAGONAL_COST) * fell_min(across, down);
    } else if (walker->grid.grid == FELL_GRID_HEX) {
        const int32_t halves = abs(2 * (to.y - from.y) - (to.x & 1) + (from.x & 1));
        length = FELL_STEP_COST * (across + fell_max(0, halves - across) / 2);
    }
    return walker->min_cost * (uint32_t)length;
}

/* Offers each move from a cell that stays within the budget. `goal` may be NULL. */
static inline void expand(fell_walker *walker, const move_table *moves, uint32_t index,
                          const fell_point *goal, uint32_t budget)
{
    const fell_cost_grid *grid = &walker->grid;
    fell_search *search = &walker->search;
    const fell_point cell = fell_cost_grid_cell(grid, index);
    const fell_point *steps = moves->steps[cell.x & 1];
    const uint32_t *offsets = moves->offsets[cell.x & 1];
    const uint32_t so_far = search->costs[index];

    for (int move = 0; move < moves->count; move++) {
        const uint32_t next = index + offsets[move];
        const uint32_t points = grid->costs[next];
        const uint32_t cost =
            so_far + points * (move < grid->sides ? FELL_STEP_COST : FELL_DIAGONAL_COST);
        if (cost >= search->costs[next] || points >= FELL_IMPASSABLE || cost > budget ||
            !length_of(grid, index, move))
            continue;
        const fell_point there = {cell.x + steps[move].x, cell.y + steps[move].y};
        fell_search_offer(search, next, cost, cost + (goal ? estimate(walker, there, *goal) : 0));
    }
}

static fell_status check_cell(const fell_walker *walker, fell_point cell, fell_error *err)
{
    const fell_rect all = walker->grid.bounds;
    if (fell_rect_has_point(all, cell))
        return FELL_OK;
    return FELL_FAIL(err, FELL_ERROR_ARGUMENT,
                     "%d,%d is outside the map, which goes from 0,0 to %d,%d", cell.x, cell.y,
                     all.width - 1, all.height - 1);
}

static bool start_search(fell_walker *walker, fell_point from, uint32_t priority)
{
    walker->steps.count = 0;
    fell_search_reset(&walker->search);
    if (!fell_search_reserve(&walker->search, 1))
        return false;
    fell_search_offer(&walker->search, fell_cost_grid_index(&walker->grid, from), 0, priority);
    return true;
}

static bool add_step(fell_walker *walker, uint32_t index)
{
    if (walker->steps.count == walker->steps.capacity &&
        !FELL_RESERVE(&walker->grid.allocator, &walker->steps, 1))
        return false;
    walker->steps.items[walker->steps.count++] = (fell_path_step){
        fell_cost_grid_cell(&walker->grid, index), (int32_t)walker->search.costs[index]};
    return true;
}

/* A neighbor whose cost and move add up to this cell's cost, so the search need not record it. */
static uint32_t step_back(const fell_walker *walker, const move_table *moves, uint32_t index)
{
    const fell_cost_grid *grid = &walker->grid;
    const uint32_t *costs = walker->search.costs;
    const uint32_t *offsets = moves->offsets[fell_cost_grid_cell(grid, index).x & 1];
    for (int move = 0;; move++) {
        assert(move < moves->count);
        const uint32_t before = index + offsets[move];
        if (costs[before] < costs[index] &&
            costs[index] - costs[before] == grid->costs[index] * length_of(grid, index, move))
            return before;
    }
}

static bool trace_path(fell_walker *walker, const move_table *moves, uint32_t index)
{
    for (;; index = step_back(walker, moves, index)) {
        if (!add_step(walker, index))
            return false;
        if (walker->search.costs[index] == 0)
            break;
    }

    fell_path_step *first = walker->steps.items;
    for (fell_path_step *last = first + walker->steps.count - 1; first < last; first++, last--) {
        const fell_path_step kept = *first;
        *first = *last;
        *last = kept;
    }
    return true;
}

fell_status fell_walker_find_path(fell_walker *walker, fell_point from, fell_point to,
                                  const fell_path_step **steps, size_t *count, fell_error *err)
{
    *steps = NULL;
    *count = 0;
    FELL_TRY(check_cell(walker, from, err));
    FELL_TRY(check_cell(walker, to, err));
    const uint32_t goal = fell_cost_grid_index(&walker->grid, to);
    if (!fell_cost_grid_is_open(&walker->grid, goal) && !fell_point_equal(from, to))
        return FELL_OK;

    const move_table moves = moves_of(walker);
    if (!start_search(walker, from, estimate(walker, from, to)))
        return FELL_FAIL_MEMORY(err);
    for (uint32_t index; fell_search_next(&walker->search, &index);) {
        if (index == goal) {
            if (!trace_path(walker, &moves, goal))
                return FELL_FAIL_MEMORY(err);
            *steps = walker->steps.items;
            *count = walker->steps.count;
            break;
        }
        if (walker->search.costs[index] > MAX_COST)
            return FELL_FAIL(err, FELL_ERROR_LIMIT, "a path costs at most %d movement points",
                             MAX_COST / FELL_STEP_COST);
        if (!fell_search_reserve(&walker->search, MAX_MOVES))
            return FELL_FAIL_MEMORY(err);
        expand(walker, &moves, index, &to, INT32_MAX);
    }
    return FELL_OK;
}

fell_status fell_walker_find_reach(fell_walker *walker, fell_point from, int32_t budget,
                                   const fell_path_step **cells, size_t *count, fell_error *err)
{
    *cells = NULL;
    *count = 0;
    FELL_TRY(check_cell(walker, from, err));
    if (budget < 0)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a budget is 0 or more, not %d", budget);

    const move_table moves = moves_of(walker);
    if (!start_search(walker, from, 0))
        return FELL_FAIL_MEMORY(err);
    for (uint32_t index; fell_search_next(&walker->search, &index);) {
        if (!add_step(walker, index) || !fell_search_reserve(&walker->search, MAX_MOVES))
            return FELL_FAIL_MEMORY(err);
        expand(walker, &moves, index, NULL, (uint32_t)budget);
    }

    *cells = walker->steps.items;
    *count = walker->steps.count;
    return FELL_OK;
}
