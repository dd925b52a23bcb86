/* Dijkstra's search from each start, on the time of arrival in movement points. */
#include "analyze/board.h"

#include <fellmap/internal/heap.h>

#include <string.h>

#define NEVER UINT32_MAX

typedef struct arrival {
    uint32_t time, exposure, steps;
} arrival;

typedef struct surveyor {
    const fell_context *ctx;
    fell_balance *balance;
    fell_board board;
    uint32_t moves;
    arrival *arrivals;
    uint32_t *fewest_turns;
    uint8_t *marks;
    fell_heap heap; /* The cells to search on from, by time of arrival. */
} surveyor;

/* Ties are broken by values alone, so that mirrored sides get equal figures. */
static bool is_better(arrival a, arrival b)
{
    return a.time != b.time           ? a.time < b.time
           : a.exposure != b.exposure ? a.exposure < b.exposure
                                      : a.steps < b.steps;
}

static void step_from(surveyor *s, uint32_t index)
{
    const fell_terrain_copy *map = &s->board.map;
    const arrival here = s->arrivals[index];
    const uint32_t left = s->moves - here.time % s->moves;
    const fell_point cell = {(int32_t)index % map->bounds.width,
                             (int32_t)index / map->bounds.width};
    for (int side = 0; side < fell_grid_sides(map->grid); side++) {
        const fell_point next = fell_grid_neighbor(map->grid, cell, side);
        if (!fell_rect_has_point(s->board.playable, next))
            continue;
        const fell_footing footing = fell_ground_at(&s->board, next)->footing;
        const uint32_t cost = (uint32_t)footing.cost;
        assert(cost > 0); /* So the order among cells of equal time has no effect. */
        const arrival there = {here.time + cost + (cost > left ? left : 0),
                               here.exposure + 100 - (uint32_t)footing.defense, here.steps + 1};
        arrival *known = &s->arrivals[fell_cell_index(map, next)];
        if (cost > s->moves || !is_better(there, *known))
            continue;
        if (there.time < known->time)
            fell_heap_push(&s->heap, fell_heap_key(there.time, fell_cell_index(map, next)));
        *known = there;
    }
}

static fell_status walk_from(surveyor *s, fell_point start, fell_error *err)
{
    memset(s->arrivals, 0xFF, s->board.cell_count * sizeof *s->arrivals);
    uint64_t next = fell_heap_key(0, fell_cell_index(&s->board.map, start));
    s->arrivals[fell_heap_key_index(next)] = (arrival){0};

    for (uint32_t count = 0;; next = fell_heap_pop(&s->heap)) {
        if (count++ % 65536 == 0 && fell_context_canceled(s->ctx))
            return FELL_FAIL_CANCELED(err);
        if (!FELL_RESERVE(&s->board.map.allocator, &s->heap, 6))
            return FELL_FAIL_MEMORY(err);

        const uint32_t index = fell_heap_key_index(next);
        if (fell_heap_key_priority(next) == s->arrivals[index].time)
            step_from(s, index);
        if (s->heap.count == 0)
            return FELL_OK;
    }
}

static uint32_t turns_for(const surveyor *s, uint32_t time)
{
    return time == NEVER ? NEVER : (time + s->moves - 1) / s->moves;
}

static fell_trip trip_to(const surveyor *s, fell_point cell)
{
    const arrival there = s->arrivals[fell_cell_index(&s->board.map, cell)];
    if (there.time == NEVER)
        return (fell_trip){.turns = -1};
    return (fell_trip){(int32_t)turns_for(s, there.time), (int32_t)there.steps,
                       there.steps ? 100 - (double)there.exposure / there.steps
                                   : fell_ground_at(&s->board, cell)->footing.defense};
}

static bool is_castle(const fell_board_terrain *ground)
{
    return ground->facts.traits & FELL_TRAIT_CASTLE;
}

static fell_status survey_side(surveyor *s, size_t number, fell_error *err)
{
    fell_balance *balance = s->balance;
    fell_side *side = &balance->sides[number];
    side->to_villages = fell_alloc(&balance->allocator,
                                   balance->village_count + balance->side_count, sizeof(fell_trip));
    memset(s->marks, 0, s->board.cell_count);
    if (!side->to_villages ||
        (fell_ground_at(&s->board, side->start)->facts.traits & FELL_TRAIT_KEEP &&
         !fell_board_spread(&s->board, side->start, is_castle, s->marks, 1, &side->castle)))
        return FELL_FAIL_MEMORY(err);

    side->to_sides = side->to_villages + balance->village_count;
    FELL_TRY(walk_from(s, side->start, err));
    for (size_t i = 0; i < balance->village_count; i++)
        side->to_villages[i] = trip_to(s, balance->villages[i]);
    for (size_t i = 0; i < balance->side_count; i++)
        side->to_sides[i] = trip_to(s, balance->sides[i].start);
    for (size_t i = 0; i < s->board.cell_count; i++) {
        const uint32_t turns = turns_for(s, s->arrivals[i].time);
        if (turns == NEVER || turns > s->fewest_turns[i])
            continue;
        balance->owners[i] = (int8_t)(turns == s->fewest_turns[i] ? FELL_CONTESTED : (int)number);
        s->fewest_turns[i] = turns;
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

static fell_status survey_all(surveyor *s, fell_error *err)
{
    fell_balance *balance = s->balance;
    const size_t cells = s->board.cell_count;
    FELL_TRY(list_places(s, err));
    balance->owners = fell_alloc(&balance->allocator, cells, 1);
    s->marks = fell_alloc(&balance->allocator, cells, 1);
    s->arrivals = fell_alloc(&balance->allocator, cells, sizeof *s->arrivals);
    s->fewest_turns = fell_alloc(&balance->allocator, cells, sizeof *s->fewest_turns);
    if (!balance->owners || !s->marks || !s->arrivals || !s->fewest_turns)
        return FELL_FAIL_MEMORY(err);

    memset(balance->owners, FELL_NOBODY, cells);
    memset(s->fewest_turns, 0xFF, cells * sizeof *s->fewest_turns);
    for (size_t i = 0; i < balance->side_count; i++) {
        fell_context_progress(s->ctx, "weighing", i, balance->side_count);
        FELL_TRY(survey_side(s, i, err));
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
    if (status == FELL_OK) {
        fell_board_choose_movement(&s.board, movement);
        status = survey_all(&s, err);
    }

    fell_free(&balance->allocator, s.marks);
    fell_free(&balance->allocator, s.arrivals);
    fell_free(&balance->allocator, s.fewest_turns);
    fell_free(&balance->allocator, s.heap.items);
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
