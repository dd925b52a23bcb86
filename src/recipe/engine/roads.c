/*
 * Joins places by the cheapest roads: the network grows to whichever is nearest to it. Water is
 * crossed in one straight move from bank to bank, so that every bridge points along its road.
 * For more lanes, the places are joined again, with a toll near the roads that are there.
 */
#include "recipe/engine/play_grid.h"
#include "walk/search.h"

#include <assert.h>
#include <string.h>

enum {
    STEP = 10,
    ALONG_ROAD = 3,
    BRIDGE = 70,
    TUNNEL = 400,    /* Through what cannot be walked, if nothing else will do. */
    CROWDED = 20,    /* For each cell that a lane is too near to another. */
    OFF_COURSE = 50, /* The most for leaving the lines that a winding road follows. */
    MAX_LANES = 8,
    MAX_SPACING = 64,
    DEFAULT_SPACING = 6, /* Cells. */
    IS_GOAL = 1,
    IS_ROAD = 2,
    AXIS_SHIFT = 2, /* Above these, one more than the axis of a bridge. */
};

/* For one cell, the cheapest known way to it from the roads built so far. Those cost 0. */
typedef struct trail {
    uint16_t length; /* Of the move that led here, */
    uint8_t side;    /* and its direction. */
    uint8_t flags;
} trail;

/*
 * Dijkstra's search outward from the network. When it reaches a goal, the way back is built and
 * its cells are pushed again at no cost, so the same search goes on from the larger network.
 */
typedef struct road_builder {
    fell_play_grid play;
    const fell_part *step;
    fell_palette_entry road, bridge;
    fell_entry_text texts[2];
    trail *trails;     /* For each cell. */
    uint8_t *crowding; /* For each cell, by how much it is too near to a lane, an axis or the edge.
                          Or NULL. */
    float bend;        /* The width of bends in pixels, or 0. */
    fell_search search;
    uint32_t first_goal; /* The cell that the network grows from. */
    size_t goals;        /* That are not yet reached. */
    bool is_one_road;    /* Between two places that are each other's image. */
} road_builder;

static bool push(road_builder *b, fell_point cell, uint32_t cost, trail way)
{
    const size_t index = fell_play_grid_index(&b->play, cell);
    if (cost >= b->search.costs[index])
        return true;
    if (!fell_search_reserve(&b->search, 1))
        return false;

    way.flags = b->trails[index].flags;
    b->trails[index] = way;
    fell_search_offer(&b->search, (uint32_t)index, cost, cost);
    return true;
}

/* A road that winds must find the same tolls at all images of a cell, or it would miss its own. */
static fell_point original_of(const road_builder *b, fell_point cell)
{
    fell_point images[FELL_MAX_IMAGES];
    for (int i = b->bend > 0 ? fell_mapgen_orbit(b->play.m, cell, images) : 0; i-- > 0;)
        cell = fell_is_west_of(images[i], cell) ? images[i] : cell;
    return cell;
}

/* A little noise keeps a road from running dead straight. */
static uint32_t terrain_toll(const road_builder *b, fell_point cell)
{
    const fell_move_info info = fell_play_grid_move_info(&b->play, cell);
    if (b->trails[fell_play_grid_index(&b->play, cell)].flags & IS_ROAD)
        return ALONG_ROAD;

    const fell_point original = original_of(b, cell);
    const uint32_t noise = fell_hash_place((uint32_t)b->step->seed, original.x, original.y) >> 28;
    if (info.is_water && info.cost > 1)
        return noise + BRIDGE;
    if (info.cost >= FELL_IMPASSABLE)
        return noise + TUNNEL;
    return noise + (uint32_t)(STEP * fell_min(info.cost * info.cost, 16));
}

static uint32_t toll_of(const road_builder *b, fell_point cell)
{
    const size_t index = fell_play_grid_index(&b->play, cell);
    uint32_t toll = terrain_toll(b, cell);
    if (b->crowding)
        toll += CROWDED * b->crowding[index];
    if (b->bend > 0 && !(b->trails[index].flags & IS_ROAD))
        toll += (uint32_t)(OFF_COURSE * fell_play_grid_meander(&b->play, (uint32_t)b->step->seed,
                                                               b->bend, original_of(b, cell)));
    return toll;
}

/* A bridge on the axis of a mirror could not be its own image, so the road runs on land there. */
static bool is_crossed(const road_builder *b, fell_point cell)
{
    const fell_mapgen *m = b->play.m;
    const fell_move_info info = fell_play_grid_move_info(&b->play, cell);
    const bool is_mirrored =
        m->recipe->symmetry == FELL_SYMMETRY_MIRROR || m->recipe->symmetry == FELL_SYMMETRY_MIRROR4;
    fell_point images[FELL_MAX_IMAGES];
    return b->trails[fell_play_grid_index(&b->play, cell)].flags >> AXIS_SHIFT ||
           (info.is_water && info.cost > 1 && !info.is_built &&
            !(is_mirrored && fell_mapgen_orbit(m, cell, images) < m->images.count));
}

static bool look_around(road_builder *b, fell_point from, uint32_t so_far)
{
    const fell_play_grid *play = &b->play;
    for (int side = 0; side < play->sides; side++) {
        trail way = {.side = (uint8_t)side};
        uint32_t cost = so_far;
        for (fell_point at = from; fell_play_grid_is_in_play(
                 play, at = fell_grid_neighbor(play->m->cells.grid, at, side));) {
            const int axis = b->trails[fell_play_grid_index(play, at)].flags >> AXIS_SHIFT;
            cost = (uint32_t)fell_min64((int64_t)cost + toll_of(b, at), FELL_UNREACHED - 1);
            way.length++;
            if (axis && axis != 1 + side % (play->sides / 2))
                break;
            if (is_crossed(b, at))
                continue;
            if (!push(b, at, cost, way))
                return false;
            break;
        }
    }
    return true;
}

/* Wesnoth has a code for each direction of a bridge. */
static fell_palette_entry bridge_along(const road_builder *b, int side, fell_entry_text *storage)
{
    const fell_mapgen *m = b->play.m;
    fell_entry_text text = fell_entry_join(&b->bridge);
    const size_t length = strlen(text.text);
    char *mark = strpbrk(text.text, "|/\\");
    if (!mark && length + 1 < sizeof text.text)
        (mark = text.text + length)[1] = '\0';
    if (mark)
        *mark = "|/\\"[side % (b->play.sides / 2)];

    const fell_palette_entry turned = fell_entry_split(text.text, storage);
    return m->options.terrain && fell_terrain_set_knows(m->options.terrain, &turned) ? turned
                                                                                     : b->bridge;
}

static fell_status pave(road_builder *b, fell_point cell, int side, bool is_bridge, fell_error *err)
{
    const fell_mapgen *m = b->play.m;
    fell_entry_text storage;
    const fell_palette_entry paint = is_bridge ? bridge_along(b, side, &storage) : b->road;
    const uint8_t flags = b->trails[fell_play_grid_index(&b->play, cell)].flags;
    const fell_move_info info = fell_play_grid_move_info(&b->play, cell);
    const bool is_ford = info.is_water && info.cost == 1;
    if (!flags && !info.is_built && !info.matches && !is_ford)
        FELL_TRY(fell_play_grid_paint(&b->play, cell, &paint, err));

    for (int i = 0; i < m->images.count; i++) {
        const fell_motion *motion = &m->images.motions[i];
        const int axis = ((motion->mirrored ? b->play.sides - side : side) + motion->turns) %
                         (b->play.sides / 2);
        uint8_t *image =
            &b->trails[fell_play_grid_index(&b->play, fell_motion_of_cell(motion, cell))].flags;
        *image |= (uint8_t)(IS_ROAD |
                            (is_bridge && !(*image >> AXIS_SHIFT) ? (1 + axis) << AXIS_SHIFT : 0));
    }
    return FELL_OK;
}

/* Whether a road that has come this far touches its own image, which then does the rest of the way.
 */
static bool meets_image(const road_builder *b, fell_point at)
{
    const fell_mapgen *m = b->play.m;
    for (int side = 0; side < b->play.sides; side++) {
        const fell_point near = fell_grid_neighbor(m->cells.grid, at, side);
        if (!fell_play_grid_is_in_play(&b->play, near))
            continue;
        const size_t index = fell_play_grid_index(&b->play, near);
        if (b->trails[index].flags == IS_ROAD && b->search.costs[index] > 0)
            return true;
    }
    return false;
}

/* Builds the way back from a goal, all of which then joins the network. */
static fell_status build(road_builder *b, fell_point at, fell_error *err)
{
    while (b->search.costs[fell_play_grid_index(&b->play, at)] > 0) {
        const trail way = b->trails[fell_play_grid_index(&b->play, at)];
        assert(way.length > 0);
        if (!push(b, at, 0, (trail){0}))
            return FELL_FAIL_MEMORY(err);
        for (int i = 0; i < way.length; i++) {
            FELL_TRY(pave(b, at, way.side, i > 0, err));
            if (i == 0 && b->is_one_road && meets_image(b, at))
                return FELL_OK;
            at = fell_grid_neighbor(b->play.m->cells.grid, at, way.side + b->play.sides / 2);
        }
    }
    return FELL_OK;
}

static fell_status find_goals(road_builder *b, fell_error *err)
{
    const fell_play_grid *play = &b->play;
    fell_point *starts = fell_alloc(&play->m->allocator, FELL_MAX_LOCATIONS, sizeof *starts);
    if (!starts)
        return FELL_FAIL_MEMORY(err);
    for (size_t i = 0, count = fell_play_grid_starts(play, starts); i < count; i++)
        b->trails[fell_play_grid_index(play, starts[i])].flags |= IS_GOAL;
    fell_free(&play->m->allocator, starts);

    for (fell_point at = {0, 0}; at.y < play->m->cells.height; at.y++) {
        for (at.x = 0; at.x < play->m->cells.width; at.x++) {
            trail *way = &b->trails[fell_play_grid_index(play, at)];
            const bool is_goal =
                (way->flags & IS_GOAL || fell_play_grid_move_info(play, at).matches) &&
                fell_play_grid_is_in_play(play, at) && !is_crossed(b, at);
            *way = (trail){.flags = (uint8_t)((way->flags & ~IS_GOAL) | is_goal)};
            if (!is_goal || b->goals++ > 0)
                continue;
            b->first_goal = (uint32_t)fell_play_grid_index(play, at);
            if (!push(b, at, 0, (trail){0}))
                return FELL_FAIL_MEMORY(err);
        }
    }
    return FELL_OK;
}

/* Leads the first lane to where it meets its image. If it passed near there, the two would run side
 * by side. */
static void crowd_halfway(const road_builder *b)
{
    const fell_mapgen *m = b->play.m;
    const fell_point from = {(int32_t)(b->first_goal % (uint32_t)m->cells.width),
                             (int32_t)(b->first_goal / (uint32_t)m->cells.width)};
    for (fell_point at = {0, 0}; at.y < m->cells.height; at.y++) {
        for (at.x = 0; at.x < m->cells.width; at.x++) {
            const fell_point image = fell_motion_of_cell(&m->images.motions[1], at);
            const int64_t lead = fell_grid_distance(m->cells.grid, from, at) -
                                 fell_grid_distance(m->cells.grid, from, image);
            if (lead >= -1 && lead <= 1 && fell_grid_distance(m->cells.grid, at, image) > 1)
                b->crowding[fell_play_grid_index(&b->play, at)] = MAX_SPACING / 2;
        }
    }
}

/* Leaves `goals` above 0 if it has warned. */
static fell_status join(road_builder *b, int lane, fell_error *err)
{
    const fell_mapgen *m = b->play.m;
    fell_search_reset(&b->search);
    FELL_TRY(find_goals(b, err));
    b->is_one_road = lane == 0 && b->goals == 2 && m->images.count == 2 && !b->play.pattern;
    if (b->is_one_road && b->crowding)
        crowd_halfway(b);
    fell_error warning;
    if (b->goals < 2)
        return FELL_PART_FAIL(m, b->step, FELL_ATTR_OF, FELL_OK,
                              "roads join the starts, and the terrain that 'of' names", &warning,
                              "there is nothing for roads to join");

    for (uint32_t index; b->goals > 0 && fell_search_next(&b->search, &index);) {
        const fell_point at = {(int32_t)(index % (uint32_t)m->cells.width),
                               (int32_t)(index / (uint32_t)m->cells.width)};
        if (at.x == 1 && fell_context_canceled(m->ctx))
            return FELL_FAIL_CANCELED(err);

        if (b->trails[index].flags & IS_GOAL) {
            FELL_TRY(build(b, at, err));
            b->trails[index].flags &= (uint8_t)~IS_GOAL;
            b->goals--;
        }
        if (!look_around(b, at, b->search.costs[index]))
            return FELL_FAIL_MEMORY(err);
    }

    return b->goals == 0
               ? FELL_OK
               : FELL_PART_FAIL(m, b->step, FELL_ATTR_OF, FELL_OK, NULL, &warning,
                                "no straight bridge leads to %zu of the places", b->goals);
}

static void measure_crowding(const road_builder *b)
{
    const fell_mapgen *m = b->play.m;
    const float pitch = m->cells.pitch.y;
    const uint8_t spacing = (uint8_t)fell_minf(
        fell_part_size(m, b->step, FELL_ATTR_SPACING, DEFAULT_SPACING * pitch) / pitch + 0.5F,
        MAX_SPACING);
    for (fell_point at = {0, 0}; at.y < m->cells.height; at.y++) {
        for (at.x = 0; at.x < m->cells.width; at.x++) {
            const size_t index = fell_play_grid_index(&b->play, at);
            b->crowding[index] =
                fell_play_grid_distance_to_image(&b->play, at) <= 1 ? spacing / 2 : 0;
            if (b->trails[index].flags & IS_ROAD)
                b->crowding[index] = spacing;
        }
    }
    fell_play_grid_mark_edge(&b->play, b->crowding, (uint8_t)(spacing * 2 / 3));
    fell_play_grid_spread(&b->play, b->crowding, spacing);
}

static fell_status lay(road_builder *b, fell_error *err)
{
    const fell_mapgen *m = b->play.m;
    const size_t cells = fell_coarse_count(fell_coarse_of(&m->cells, 1));
    const int lanes = (int)fell_part_number(m, b->step, FELL_ATTR_NUMBER, 1);
    if (lanes > MAX_LANES)
        return FELL_PART_FAIL(m, b->step, FELL_ATTR_NUMBER, FELL_ERROR_LIMIT, NULL, err,
                              "one step lays at most %d lanes", MAX_LANES);
    FELL_TRY(
        fell_mapgen_entry(m, b->step, FELL_ATTR_MATERIAL, "Road", &b->texts[0], &b->road, err));
    FELL_TRY(
        fell_mapgen_entry(m, b->step, FELL_ATTR_BRIDGE, "Bridge", &b->texts[1], &b->bridge, err));
    b->bend = fell_part_size(m, b->step, FELL_ATTR_SCALE, 0);

    b->trails = fell_alloc_zeroed(&m->allocator, cells, sizeof *b->trails);
    if (lanes > 1)
        b->crowding = fell_alloc(&m->allocator, cells, sizeof *b->crowding);
    if (!b->trails || (lanes > 1 && !b->crowding) ||
        !fell_search_init(&b->search, &m->allocator, cells, FELL_SEARCH_HEAP))
        return FELL_FAIL_MEMORY(err);

    for (int lane = 0; lane < lanes && b->goals == 0; lane++) {
        if (b->crowding)
            measure_crowding(b);
        FELL_TRY(join(b, lane, err));
    }
    return FELL_OK;
}

fell_status fell_mapgen_lay_roads(fell_mapgen *m, const fell_part *step, fell_error *err)
{
    road_builder b = {.step = step};
    fell_status status = fell_play_grid_open(m, step, &b.play, err);
    if (status == FELL_OK)
        status = lay(&b, err);
    FELL_FREE_ALL(&m->allocator, b.trails, b.crowding);
    fell_search_release(&b.search);
    return fell_play_grid_close(&b.play, status, err);
}
