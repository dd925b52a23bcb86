/*
 * A* over the ends of lines. Without a beam, two ends are the same only if their node, heading, leg
 * and height are. With one, similar heights count as the same too, and only the first few ends to
 * come up at each distance from the goal are followed on. That bounds the work by the line's
 * length.
 */
#include "land/routes/search.h"

#include <fellmap/internal/heap.h>

#include <stdlib.h>

enum {
    CORRIDOR = 14, /* Nodes to either side of a guide. */
    SPINE = 3,     /* So near to it, a line is on it. */
    HOME_STRETCH =
        8, /* So near the goal the beam is wider, since few lines can still turn to hit it. */
    LOOP_TURNS = 5, /* A line cannot come back to itself before it has made so many to one side. */
    LOOP_MEMORY = 48, /* Bends that it looks back. */
    LOOP_COST = 200000,
    DETOUR =
        3, /* Without a guide, a line may get so many times as far from the goal as its start is. */
    CATCH_UP_COST =
        1200, /* Of a tile that a line is to wind, in order to get back to its guide's heights. */
};

typedef struct search_state {
    fell_line_end end;
    uint32_t parent; /* A start is its own. */
    uint32_t bend;   /* The last state that a bend has followed, or the start. */
    uint32_t place;  /* On the guide. */
    uint32_t to_go;  /* In nodes. It picks the beam. */
    uint8_t left,
        right; /* The most turns to that side, less the others, up to here. LOOP_TURNS sticks. */
    bool has_looped, is_outdone;
    bool has_gone_straight; /* Its bends wait in the heap, since most never become worth their cost.
                             */
    bool is_on_guide;       /* Near it, and heading its way. */
} search_state;

/* One for each node's length along a guide. */
typedef struct guide_place {
    fell_point node;
    int32_t lowest, highest; /* From these heights, the rest of the guide can be followed. */
    uint8_t leg;
} guide_place;

typedef struct line_searcher {
    const fell_line_search *search;
    const fell_line_model *model;
    const fell_allocator *allocator;
    FELL_ARRAY(search_state) states;
    fell_heap heap;
    fell_table best; /* For each kind of end, the heap's key of the best. */
    FELL_ARRAY(guide_place) guide;
    uint32_t *followed; /* For each distance to go. */
    uint32_t max_to_go;
    /* From each waypoint to the last: nodes, and the cost of their length. */
    uint32_t rest[FELL_MAX_FOUND_WAYPOINTS + 1];
    uint64_t rest_cost[FELL_MAX_FOUND_WAYPOINTS + 1];
} line_searcher;

static int32_t steps_between(fell_point a, fell_point b)
{
    return fell_max(abs(a.x - b.x), abs(a.y - b.y));
}

static int64_t squared_distance(fell_point a, fell_point b)
{
    return (int64_t)(a.x - b.x) * (a.x - b.x) + (int64_t)(a.y - b.y) * (a.y - b.y);
}

static uint64_t length_cost(const fell_line_model *model, fell_point a, fell_point b)
{
    const int32_t diagonal = fell_min(abs(a.x - b.x), abs(a.y - b.y));
    return (uint64_t)diagonal * model->lengths[1] +
           (uint64_t)(steps_between(a, b) - diagonal) * model->lengths[0];
}

static bool extend_guide(line_searcher *s, fell_point node, int32_t height, uint8_t leg)
{
    const guide_place from = s->guide.count ? s->guide.items[s->guide.count - 1]
                                            : (guide_place){node, height, height, leg};
    const int32_t steps = fell_max(steps_between(from.node, node), s->guide.count == 0);
    if (!FELL_RESERVE(s->allocator, &s->guide, (size_t)steps))
        return false;

    for (int32_t i = 1; i <= steps; i++) {
        const int32_t between =
            from.lowest + (int32_t)((int64_t)(height - from.lowest) * i / steps);
        s->guide.items[s->guide.count++] =
            (guide_place){{from.node.x + (node.x - from.node.x) * i / steps,
                           from.node.y + (node.y - from.node.y) * i / steps},
                          between,
                          between,
                          leg};
    }
    return true;
}

/* The guide's heights are those of a smoothed land, so they only hold within some slack. */
static void find_reach(line_searcher *s)
{
    const int32_t slack = s->search->guide->pitch * 3 * FELL_LINE_FINE;
    guide_place *places = s->guide.items;
    assert(places);
    places[s->guide.count - 1].lowest = places[s->guide.count - 1].highest = s->model->end_height;
    for (size_t i = s->guide.count - 1; i-- > 0;) {
        const int32_t rise = s->model->rises[places[i].node.x != places[i + 1].node.x &&
                                             places[i].node.y != places[i + 1].node.y];
        places[i].lowest = fell_max(places[i].lowest - slack, places[i + 1].lowest - rise);
        places[i].highest = fell_min(places[i].highest + slack, places[i + 1].highest + rise);
    }
}

static bool trace_guide(line_searcher *s)
{
    const fell_line *guide = s->search->guide;
    const int32_t ratio = guide->pitch / s->model->survey->pitch;
    uint8_t leg = 0;
    for (const fell_line_end *end = guide->ends.items; end < guide->ends.items + guide->ends.count;
         end++) {
        const bool passes_waypoints = leg < end->leg;
        for (; leg < end->leg; leg++) {
            if (!extend_guide(s, s->model->waypoints[leg], end->height, leg))
                return false;
            s->rest[leg] = (uint32_t)s->guide.count - 1;
        }
        if (!passes_waypoints &&
            !extend_guide(
                s, (fell_point){end->node.x * ratio + ratio / 2, end->node.y * ratio + ratio / 2},
                end->height, leg))
            return false;
    }

    for (size_t i = 0; i < s->model->count; i++)
        s->rest[i] = (uint32_t)s->guide.count - 1 - s->rest[i];
    find_reach(s);
    return true;
}

/* Sets the place and the distance to go, and estimates the rest's cost. False if it leaves the
 * corridor. */
static bool follow_guide(const line_searcher *s, search_state *state, uint64_t *estimate)
{
    const fell_line_model *model = s->model;
    const fell_line_end *end = &state->end;
    const guide_place *places = s->guide.items;
    const uint32_t last = (uint32_t)s->guide.count - 1;
    const uint32_t limit = last - s->rest[end->leg];
    uint32_t place = (uint32_t)fell_max64(state->place, last - s->rest[end->leg - 1]);
    int64_t distance = squared_distance(places[place].node, end->node);
    for (uint32_t next = place + 1; next <= limit && next <= place + 2; next++) {
        const int64_t other = squared_distance(places[next].node, end->node);
        place = other <= distance ? next : place;
        distance = fell_min64(distance, other);
    }

    const fell_point ahead = places[fell_min64(place + SPINE, last)].node;
    state->place = place;
    state->is_on_guide = distance <= (int64_t)SPINE * SPINE &&
                         squared_distance(fell_go(end->node, end->heading), ahead) <
                             squared_distance(end->node, ahead);
    state->to_go =
        (uint32_t)fell_max64(last - place, steps_between(end->node, model->waypoints[end->leg]) +
                                               (int64_t)s->rest[end->leg]);
    const int64_t lag = fell_max(
        fell_max(places[place].lowest - end->height, end->height - places[place].highest), 0);
    const int64_t catching_up =
        lag * CATCH_UP_COST * model->survey->pitch / fell_max(model->rises[0], 1);
    *estimate = (uint64_t)state->to_go * model->lengths[0] +
                (uint64_t)fell_min64(catching_up, lag * FELL_MISS_COST);
    return distance <= (int64_t)CORRIDOR * CORRIDOR;
}

/* The same without a guide. The estimate is never too high. */
static void head_for_goal(const line_searcher *s, search_state *state, uint64_t *estimate)
{
    const fell_line_model *model = s->model;
    const fell_line_end *end = &state->end;
    const fell_point next = model->waypoints[end->leg];
    const int64_t climb = abs(end->height - model->end_height);
    const int64_t rise = fell_max(model->rises[0], 1);
    const int64_t climbing = fell_min64(climb * model->lengths[0] / rise, climb * FELL_MISS_COST);
    state->to_go = (uint32_t)fell_max64(steps_between(end->node, next) + (int64_t)s->rest[end->leg],
                                        model->rises[0] ? climb / rise : 0);
    *estimate = (uint64_t)fell_max64(
        (int64_t)(length_cost(model, end->node, next) + s->rest_cost[end->leg]), climbing);
}

/* Near the ground each step's rise is a class of its own, and farther off they grow wider. */
static uint32_t height_class(const line_searcher *s, const fell_line_end *end)
{
    const int32_t off =
        end->height - fell_route_survey_site(s->model->survey, end->node)->ground * FELL_LINE_FINE;
    const int32_t unit = fell_max(s->model->rises[1], 4 * FELL_LINE_FINE);
    uint32_t size = 0;
    for (int32_t rest = (abs(off) + unit / 2) / unit; rest > 0; rest /= 2)
        size++;
    return 2 * size + (off < 0 && size > 0);
}

static uint64_t key_of(const line_searcher *s, const fell_line_end *end)
{
    const bool scouts = s->search->scouts && end->leg < s->model->count &&
                        steps_between(end->node, s->model->waypoints[end->leg]) > HOME_STRETCH;
    const bool has_classes = s->search->beam || s->search->scouts;
    const uint64_t heading = scouts ? 0 : end->heading;
    uint64_t height = (uint32_t)end->height;
    if (has_classes)
        height = scouts ? 0 : height_class(s, end);
    return UINT64_C(1) << 63 | height << 43 | (uint64_t)end->leg << 35 | heading << 32 |
           (uint64_t)end->node.y << 16 | (uint64_t)end->node.x;
}

/* Lines on the guide have a narrow beam of their own, since the cheapest may all run into a dead
 * end. */
static uint32_t *beam_of(const line_searcher *s, const search_state *state)
{
    return &s->followed[2 * (size_t)state->to_go + state->is_on_guide];
}

static bool is_beam_full(const line_searcher *s, const search_state *state)
{
    const uint32_t width = s->search->beam * (state->to_go <= HOME_STRETCH ? 3 : 1);
    return width && (state->to_go > s->max_to_go ||
                     *beam_of(s, state) >= (state->is_on_guide ? width / 3 : width));
}

/* Room for it has been reserved. */
static void offer(line_searcher *s, search_state state)
{
    uint64_t estimate = 0;
    if (state.end.leg < s->model->count) {
        if (!s->search->guide)
            head_for_goal(s, &state, &estimate);
        else if (!follow_guide(s, &state, &estimate))
            return;
        if (is_beam_full(s, &state))
            return;
    }

    const uint32_t priority = fell_cost_sum(state.end.cost, estimate);
    const uint64_t key = key_of(s, &state.end);
    const uint64_t known = fell_table_get(&s->best, key);
    if (known && fell_heap_key_priority(known) <= priority)
        return;
    if (known)
        s->states.items[UINT32_MAX - fell_heap_key_index(known)].is_outdone = true;

    /* Of equal ones the newest comes first, so that open land is crossed without a look aside. */
    const uint64_t entry = fell_heap_key(priority, UINT32_MAX - s->states.count);
    fell_table_set(&s->best, key, entry);
    fell_heap_push(&s->heap, entry);
    s->states.items[s->states.count++] = state;
}

static bool reserve(line_searcher *s)
{
    enum {
        MAX_OFFERS = 3 * FELL_CLIMBS
    };
    return FELL_RESERVE(s->allocator, &s->states, MAX_OFFERS) &&
           FELL_RESERVE(s->allocator, &s->heap, MAX_OFFERS) &&
           fell_table_reserve(&s->best, s->allocator, MAX_OFFERS);
}

static uint8_t count_turn(uint8_t turns, int turn)
{
    return turns == LOOP_TURNS ? turns : (uint8_t)fell_max(turns + turn, 0);
}

static void follow_on(line_searcher *s, uint32_t index)
{
    const search_state from = s->states.items[index];
    for (int turn = from.has_gone_straight ? -1 : 0; turn <= 1; turn += 2) {
        search_state next = {.parent = index,
                             .bend = turn ? index : from.bend,
                             .place = from.place,
                             .left = count_turn(from.left, -turn),
                             .right = count_turn(from.right, turn)};
        fell_line_end ends[FELL_CLIMBS];
        for (int i = fell_line_move(s->model, &from.end, turn, ends); i-- > 0;) {
            next.end = ends[i];
            offer(s, next);
        }
    }
}

static bool is_near_stretch(fell_point node, fell_point from, fell_point to, int32_t reach)
{
    const int64_t length = squared_distance(from, to);
    const int64_t along =
        (int64_t)(node.x - from.x) * (to.x - from.x) + (int64_t)(node.y - from.y) * (to.y - from.y);
    if (along <= 0 || along >= length)
        return squared_distance(node, along <= 0 ? from : to) <= (int64_t)reach * reach;
    const int64_t across =
        (int64_t)(node.x - from.x) * (to.y - from.y) - (int64_t)(node.y - from.y) * (to.x - from.x);
    return llabs(across) <= (int64_t)reach * steps_between(from, to) *
                                (from.x != to.x && from.y != to.y ? 3 : 2) / 2;
}

/* The model knows nothing of a line's own earthworks, so it must keep away from them. */
static bool meets_itself(const line_searcher *s, const search_state *state)
{
    if (state->has_looped || (state->left < LOOP_TURNS && state->right < LOOP_TURNS))
        return false;

    const search_state *to = &s->states.items[state->bend];
    for (int bends = 1; bends < LOOP_MEMORY && to != &s->states.items[to->bend]; bends++) {
        const search_state *from = &s->states.items[to->bend];
        if (bends >= LOOP_TURNS - 1 &&
            is_near_stretch(state->end.node, from->end.node, to->end.node, s->model->run / 2 + 1))
            return true;
        to = from;
    }
    return false;
}

static fell_status take_line(const line_searcher *s, uint32_t last, fell_line *line,
                             fell_error *err)
{
    size_t count = 1;
    for (uint32_t at = last; s->states.items[at].parent != at; at = s->states.items[at].parent)
        count++;
    if (!FELL_RESERVE(s->allocator, &line->ends, count))
        return FELL_FAIL_MEMORY(err);

    line->ends.count = count;
    for (uint32_t at = last; count > 0; at = s->states.items[at].parent)
        line->ends.items[--count] = s->states.items[at].end;
    return FELL_OK;
}

static bool start(line_searcher *s)
{
    const fell_line_model *model = s->model;
    for (size_t i = model->count - 1; i-- > 0;) {
        s->rest[i] =
            s->rest[i + 1] + (uint32_t)steps_between(model->waypoints[i], model->waypoints[i + 1]);
        s->rest_cost[i] =
            s->rest_cost[i + 1] + length_cost(model, model->waypoints[i], model->waypoints[i + 1]);
    }
    if ((s->search->guide && !trace_guide(s)) || !reserve(s))
        return false;

    const uint32_t climb =
        model->rises[0] ? (uint32_t)(abs(model->start_height - model->end_height) / model->rises[0])
                        : 0;
    s->max_to_go =
        (s->search->guide ? s->rest[0] : DETOUR * (uint32_t)fell_max64(s->rest[0], climb)) +
        4 * CORRIDOR;
    s->followed = fell_alloc_zeroed(s->allocator, s->max_to_go + 1, 2 * sizeof *s->followed);
    for (int heading = 0; s->followed && heading < FELL_WAYS; heading++) {
        const uint32_t index = (uint32_t)s->states.count;
        offer(s, (search_state){
                     .end = fell_line_start(model, heading), .parent = index, .bend = index});
    }
    return s->followed != NULL;
}

/* Puts a state back into the heap, behind where it was. */
static void postpone(line_searcher *s, uint64_t entry, uint64_t cost)
{
    fell_heap_push(&s->heap, fell_heap_key(fell_cost_sum(fell_heap_key_priority(entry), cost),
                                           fell_heap_key_index(entry)));
}

/* Returns whether it has followed on a line that is new. */
static bool take_up(line_searcher *s, uint64_t entry)
{
    const uint32_t index = UINT32_MAX - fell_heap_key_index(entry);
    search_state *state = &s->states.items[index];
    if (state->has_gone_straight) {
        const search_state ahead = {
            .to_go = (uint32_t)fell_max64((int64_t)state->to_go - s->model->run, 0),
            .is_on_guide = state->is_on_guide};
        if (!is_beam_full(s, &ahead))
            follow_on(s, index);
        return false;
    }
    if (is_beam_full(s, state))
        return false;

    if (meets_itself(s, state)) {
        const uint64_t cost = (uint64_t)LOOP_COST * (uint64_t)s->model->survey->pitch;
        state->has_looped = true;
        state->end.cost = fell_cost_sum(state->end.cost, cost);
        postpone(s, entry, cost);
        return false;
    }

    if (s->search->beam)
        ++*beam_of(s, state);
    follow_on(s, index);
    state->has_gone_straight = true;
    postpone(s, entry, s->model->bend_cost);
    return true;
}

static fell_status run(line_searcher *s, fell_line *line, fell_error *err)
{
    const fell_route_survey *survey = s->model->survey;
    if (!start(s))
        return FELL_FAIL_MEMORY(err);

    for (size_t done = 0;
         s->heap.count > 0 && done < s->search->effort && survey->status == FELL_OK;) {
        const uint64_t entry = fell_heap_pop(&s->heap);
        const uint32_t index = UINT32_MAX - fell_heap_key_index(entry);
        if (s->states.items[index].end.leg == s->model->count)
            return take_line(s, index, line, err);
        if (s->states.items[index].is_outdone)
            continue;

        if (!reserve(s))
            return FELL_FAIL_MEMORY(err);
        if (take_up(s, entry) && ++done % 1024 == 0 && fell_context_canceled(survey->job->ctx))
            return FELL_FAIL_CANCELED(err);
    }
    return FELL_OK;
}

fell_status fell_line_find(const fell_line_search *search, fell_line *line, fell_error *err)
{
    const fell_route_survey *survey = search->model->survey;
    line_searcher s = {
        .search = search, .model = search->model, .allocator = &survey->job->allocator};
    *line = (fell_line){.pitch = survey->pitch};

    const fell_status status = run(&s, line, err);
    FELL_FREE_ALL(s.allocator, s.states.items, s.heap.items, s.guide.items, s.followed);
    fell_table_release(&s.best, s.allocator);
    return status == FELL_OK ? fell_route_survey_check(survey, err) : status;
}
