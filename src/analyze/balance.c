/* Dijkstra's search from each start, on the time of arrival in movement points. */
#include "analyze/board.h"
#include "walk/costs.h"
#include "walk/grid.h"
#include "walk/search.h"

#include <string.h>

enum {
    SPAN = 256, /* A step takes its cost, and the points that were left of the turn before. */
    MAX_CELLS_AT_ONCE = 1 << 25, /* In the searches of all threads together. */
};

/* The search from one start. Its costs are times. */
typedef struct side_search {
    fell_search search;
    /*
     * For each cell that has a time: the sum of the exposures on the way there, and in the low half
     * the steps. The lowest breaks a tie, so that mirrored sides get equal figures.
     */
    uint64_t *ways;
} side_search;

typedef struct surveyor {
    const fell_context *ctx;
    fell_balance *balance;
    fell_board board;
    fell_cost_grid grid; /* Its extras are the exposures, in percent. */
    uint32_t moves;
    uint32_t *fewest_turns;
    uint8_t *marks;
    side_search *searches; /* For the sides that are walked at once, */
    size_t search_count;
    size_t first_side; /* from this one on. */
} surveyor;

static void step_from(const surveyor *s, side_search *own, uint32_t index)
{
    const fell_cost_grid *grid = &s->grid;
    const uint32_t *offsets = fell_cost_grid_offsets(grid, index);
    const uint32_t *times = own->search.costs;
    const uint32_t now = times[index];
    const uint64_t way_here = own->ways[index];
    const uint32_t left = s->moves - now % s->moves;

    for (int side = 0; side < grid->sides; side++) {
        const uint32_t next = index + offsets[side];
        const uint32_t cost = grid->costs[next];
        assert(cost > 0); /* So the order among cells of equal time has no effect. */
        const uint32_t time = now + cost + (cost > left ? left : 0);
        if (time > times[next] || cost > s->moves)
            continue;

        const uint64_t way = way_here + ((uint64_t)grid->extras[next] << 32 | 1);
        if (time < times[next]) {
            fell_search_offer(&own->search, next, time, time);
            own->ways[next] = way;
        } else if (way < own->ways[next]) {
            own->ways[next] = way;
        }
    }
}

static fell_status walk_from(const surveyor *s, side_search *own, fell_point start, fell_error *err)
{
    uint32_t index = fell_cost_grid_index(&s->grid, start);
    fell_search_reset(&own->search);
    if (!fell_search_reserve(&own->search, 1))
        return FELL_FAIL_MEMORY(err);
    fell_search_offer(&own->search, index, 0, 0);
    own->ways[index] = 0;

    for (uint32_t count = 0; fell_search_next(&own->search, &index); count++) {
        if (count % 65536 == 0 && fell_context_canceled(s->ctx))
            return FELL_FAIL_CANCELED(err);
        if (!fell_search_reserve(&own->search, 6))
            return FELL_FAIL_MEMORY(err);
        step_from(s, own, index);
    }
    return FELL_OK;
}

static uint32_t turns_for(const surveyor *s, uint32_t time)
{
    return (time + s->moves - 1) / s->moves;
}

static fell_trip trip_to(const surveyor *s, const side_search *own, fell_point cell)
{
    const uint32_t index = fell_cost_grid_index(&s->grid, cell);
    if (own->search.costs[index] == FELL_UNREACHED)
        return (fell_trip){.turns = -1};
    const uint32_t exposure = (uint32_t)(own->ways[index] >> 32);
    const uint32_t steps = (uint32_t)own->ways[index];
    return (fell_trip){(int32_t)turns_for(s, own->search.costs[index]), (int32_t)steps,
                       100 - (steps ? (double)exposure / steps : s->grid.extras[index])};
}

static bool is_castle(const fell_board_terrain *ground)
{
    return ground->facts.traits & FELL_TRAIT_CASTLE;
}

static bool prepare_side(const surveyor *s, fell_side *side)
{
    const fell_balance *balance = s->balance;
    side->to_villages = fell_alloc(&balance->allocator,
                                   balance->village_count + balance->side_count, sizeof(fell_trip));
    if (!side->to_villages)
        return false;
    side->to_sides = side->to_villages + balance->village_count;

    if (!(fell_ground_at(&s->board, side->start)->facts.traits & FELL_TRAIT_KEEP))
        return true;
    memset(s->marks, 0, s->board.cell_count);
    return fell_board_spread(&s->board, side->start, is_castle, s->marks, 1, &side->castle);
}

static fell_status survey_side(void *user, uint64_t item, int worker, fell_error *err)
{
    (void)worker;
    const surveyor *s = user;
    const fell_balance *balance = s->balance;
    const fell_side *side = &balance->sides[s->first_side + item];

    /* A copy, since the threads would otherwise write to the same cache lines. */
    side_search own = s->searches[item];
    const fell_status status = walk_from(s, &own, side->start, err);
    s->searches[item] = own;
    FELL_TRY(status);

    for (size_t i = 0; i < balance->village_count; i++)
        side->to_villages[i] = trip_to(s, &own, balance->villages[i]);
    for (size_t i = 0; i < balance->side_count; i++)
        side->to_sides[i] = trip_to(s, &own, balance->sides[i].start);
    return FELL_OK;
}

/* Lets the sides that were just walked claim the cells of one row. */
static fell_status claim_row(void *user, uint64_t row, int worker, fell_error *err)
{
    (void)worker;
    (void)err;
    const surveyor *s = user;
    const size_t width = (size_t)s->grid.bounds.width;
    const uint32_t first = fell_cost_grid_index(&s->grid, (fell_point){0, (int32_t)row});
    uint32_t *fewest = s->fewest_turns + row * width;
    int8_t *owners = s->balance->owners + row * width;

    for (size_t i = 0; i < s->search_count && s->first_side + i < s->balance->side_count; i++) {
        const uint32_t *times = s->searches[i].search.costs + first;
        for (size_t x = 0; x < width; x++) {
            const uint32_t turns = turns_for(s, times[x]);
            if (times[x] == FELL_UNREACHED || turns > fewest[x])
                continue;
            owners[x] = (int8_t)(turns == fewest[x] ? FELL_CONTESTED : (int)(s->first_side + i));
            fewest[x] = turns;
        }
    }
    return FELL_OK;
}

static void count_holdings(const surveyor *s)
{
    fell_balance *balance = s->balance;
    for (size_t i = 0; i < s->board.cell_count; i++)
        if (balance->owners[i] >= 0)
            balance->sides[balance->owners[i]].territory++;
    for (fell_side *side = balance->sides; side < balance->sides + balance->side_count; side++) {
        for (size_t i = 0; i < balance->village_count; i++) {
            const size_t index = fell_cell_index(&s->board.map, balance->villages[i]);
            const int32_t turns = side->to_villages[i].turns;
            if (turns >= 0 && (uint32_t)turns == s->fewest_turns[index])
                ++*(balance->owners[index] == FELL_CONTESTED ? &side->villages_shared
                                                             : &side->villages_first);
        }
    }
}

static fell_status list_places(surveyor *s, fell_error *err)
{
    fell_balance *balance = s->balance;
    const fell_board *board = &s->board;
    balance->sides =
        fell_alloc_zeroed(&balance->allocator, FELL_MAX_BALANCE_SIDES, sizeof(fell_side));
    if (!balance->sides)
        return FELL_FAIL_MEMORY(err);

    for (size_t i = 0; i < board->location_count; i++) {
        const fell_side side = {fell_location_side(board->locations[i].name),
                                .start = board->locations[i].cell};
        if (side.number && balance->side_count == FELL_MAX_BALANCE_SIDES)
            return FELL_FAIL(err, FELL_ERROR_LIMIT, "at most %d sides can be weighed",
                             FELL_MAX_BALANCE_SIDES);
        if (side.number)
            balance->sides[balance->side_count++] = side;
    }

    size_t capacity = 0;
    const fell_rect area = board->playable;
    for (fell_point at = {area.x, area.y}; at.y < area.y + area.height; at.y++) {
        for (at.x = area.x; at.x < area.x + area.width; at.x++) {
            if (!(fell_ground_at(board, at)->facts.traits & FELL_TRAIT_VILLAGE))
                continue;
            if (!fell_reserve(&balance->allocator, &balance->villages, &capacity,
                              balance->village_count + 1, sizeof at))
                return FELL_FAIL_MEMORY(err);
            balance->villages[balance->village_count++] = at;
        }
    }
    return FELL_OK;
}

static fell_status read_costs(surveyor *s, const char *movement, fell_error *err)
{
    const fell_view *view = s->board.map.view;
    const fell_terrain_set *set = s->board.terrain;
    fell_cost_grid *grid = &s->grid;
    if (!fell_cost_grid_init(grid, &s->balance->allocator, view) ||
        !FELL_RESERVE(&grid->allocator, &grid->palette, fell_view_palette_size(view)))
        return FELL_FAIL_MEMORY(err);

    /* The land's water plays no part in a game that knows no heights. */
    const bool floods = movement && fell_terrain_set_has_costs(set);
    for (size_t i = 0; i < fell_view_palette_size(view); i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        const int32_t dry = fell_entry_cost(set, movement, &entry);
        const int32_t flooded = floods ? fell_entry_flooded_cost(set, movement, &entry) : dry;
        const int32_t defense = movement && s->board.grounds[i].facts.known
                                    ? fell_terrain_set_footing(set, movement, &entry).defense
                                    : 0;
        grid->palette.items[grid->palette.count++] =
            (fell_cell_costs){(uint8_t)dry, (uint8_t)flooded, (uint8_t)(100 - defense)};
    }
    return fell_cost_grid_read(grid, grid->bounds, err);
}

static bool make_searches(surveyor *s)
{
    const fell_allocator *allocator = &s->balance->allocator;
    const size_t cells = s->grid.cell_count;
    const int32_t wanted = fell_min(fell_context_workers(s->ctx), (int32_t)s->balance->side_count);
    const size_t count =
        (size_t)fell_clamp((int64_t)(MAX_CELLS_AT_ONCE / cells), 1, fell_max(wanted, 1));
    s->searches = fell_alloc_zeroed(allocator, count, sizeof *s->searches);
    if (!s->searches)
        return false;

    while (s->search_count < count) {
        side_search *own = &s->searches[s->search_count++];
        own->ways = fell_alloc(allocator, cells, sizeof *own->ways);
        if (!fell_search_init(&own->search, allocator, cells, SPAN) || !own->ways)
            return false;
    }
    return true;
}

static fell_status survey_all(surveyor *s, fell_error *err)
{
    fell_balance *balance = s->balance;
    const size_t cells = s->board.cell_count;
    FELL_TRY(list_places(s, err));
    balance->owners = fell_alloc(&balance->allocator, cells, 1);
    s->marks = fell_alloc(&balance->allocator, cells, 1);
    s->fewest_turns = fell_alloc(&balance->allocator, cells, sizeof *s->fewest_turns);
    if (!balance->owners || !s->marks || !s->fewest_turns || !make_searches(s))
        return FELL_FAIL_MEMORY(err);
    for (size_t i = 0; i < balance->side_count; i++)
        if (!prepare_side(s, &balance->sides[i]))
            return FELL_FAIL_MEMORY(err);

    memset(balance->owners, FELL_NOBODY, cells);
    memset(s->fewest_turns, 0xFF, cells * sizeof *s->fewest_turns);
    for (; s->first_side < balance->side_count; s->first_side += s->search_count) {
        const size_t left = balance->side_count - s->first_side;
        const fell_work walking = {.run = survey_side,
                                   .user = s,
                                   .items = left < s->search_count ? left : s->search_count};
        const fell_work claiming = {
            .run = claim_row, .user = s, .items = (uint64_t)s->grid.bounds.height};
        fell_context_progress(s->ctx, "weighing", s->first_side, balance->side_count);
        FELL_TRY(fell_work_run(s->ctx, &walking, err));
        FELL_TRY(fell_work_run(s->ctx, &claiming, err));
    }
    count_holdings(s);
    return FELL_OK;
}

fell_status fell_view_balance(const fell_context *ctx, const fell_view *view,
                              const fell_terrain_set *terrain, const char *movement, int32_t moves,
                              fell_balance *balance, fell_error *err)
{
    *balance = (fell_balance){.allocator = fell_context_allocator(ctx)};
    const fell_rect all = fell_view_bounds(view, FELL_PLANE_TERRAIN);
    if ((int64_t)all.width * all.height > FELL_MAX_BALANCE_CELLS)
        return FELL_FAIL(err, FELL_ERROR_LIMIT, "at most %d cells can be weighed",
                         FELL_MAX_BALANCE_CELLS);
    if (moves < 1 || moves >= FELL_IMPASSABLE)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "a unit has 1 to %d moves", FELL_IMPASSABLE - 1);

    surveyor s = {ctx, balance, .moves = (uint32_t)moves};
    fell_status status = fell_board_read(ctx, view, terrain, &s.board, err);
    if (status == FELL_OK)
        status = read_costs(&s, movement, err);
    if (status == FELL_OK)
        status = survey_all(&s, err);

    for (size_t i = 0; i < s.search_count; i++) {
        fell_search_release(&s.searches[i].search);
        fell_free(&balance->allocator, s.searches[i].ways);
    }
    FELL_FREE_ALL(&balance->allocator, s.searches, s.marks, s.fewest_turns);
    fell_cost_grid_release(&s.grid);
    fell_board_release(&s.board);
    return status;
}

void fell_balance_release(fell_balance *balance)
{
    for (size_t i = 0; i < balance->side_count; i++)
        fell_free(&balance->allocator, balance->sides[i].to_villages);
    fell_free(&balance->allocator, balance->sides);
    fell_free(&balance->allocator, balance->villages);
    fell_free(&balance->allocator, balance->owners);
    *balance = (fell_balance){0};
}
