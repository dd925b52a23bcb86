/*
 * Forward keeps: small castles on the way to the enemy. They are placed in rounds, in each of which
 * every side gets one, or else none does.
 */
#include "analyze/fairness.h"
#include "recipe/engine/play_grid.h"

enum {
    MAX_ROUNDS = 8,
    CLEARANCE = 4, /* Steps from a new keep to all that is built, so that no castles join. */
    ROOM = 9,      /* Two keeps that are nearer than this are in each other's way. */
};

typedef struct keep_placer {
    fell_play_grid play;
    fell_balance survey;
    fell_palette_entry keep, castle;
    fell_entry_text texts[2];
    uint8_t *crowding; /* For each cell, by how many steps it is too near to what is built. */
    fell_point keeps[MAX_ROUNDS * FELL_MAX_BALANCE_SIDES * FELL_MAX_IMAGES];
    size_t count;
} keep_placer;

static int64_t distance(const keep_placer *k, fell_point a, fell_point b)
{
    return fell_grid_distance(k->play.m->cells.grid, a, b);
}

static int64_t distance_to_enemy(const keep_placer *k, size_t side, fell_point cell)
{
    int64_t nearest = INT32_MAX;
    for (size_t other = 0; other < k->survey.side_count; other++)
        if (other != side)
            nearest = fell_min64(nearest, distance(k, cell, k->survey.sides[other].start));
    return nearest;
}

static bool is_ground(const keep_placer *k, fell_point cell)
{
    const fell_move_info info = fell_play_grid_move_info(&k->play, cell);
    return info.cost < FELL_IMPASSABLE && (!info.is_water || info.cost == 1);
}

/* The lower the better. Below 0 if it will not do. */
static float flaws_of(const keep_placer *k, size_t side, fell_point cell, float wanted)
{
    const fell_play_grid *play = &k->play;
    const size_t index = fell_play_grid_index(play, cell);
    if (k->survey.owners[index] != (int)side || k->crowding[index] > 0 ||
        !(play->pattern ? fell_play_grid_move_info(play, cell).matches : is_ground(k, cell)) ||
        !fell_play_grid_is_in_play(play, cell) || fell_play_grid_is_at_edge(play, cell))
        return -1;

    int64_t nearest = fell_min64(ROOM, fell_play_grid_distance_to_image(play, cell));
    for (size_t i = 0; i < k->count; i++)
        nearest = fell_min64(nearest, distance(k, cell, k->keeps[i]));
    if (nearest <= CLEARANCE)
        return -1;

    return 1.5F * fabsf((float)distance(k, cell, k->survey.sides[side].start) - wanted) +
           (float)(ROOM - nearest) + (float)distance_to_enemy(k, side, cell) / 3 +
           fell_share_of(fell_hash_place((uint32_t)play->step->seed, cell.x, cell.y));
}

/* Adds the side's best place to the keeps, with its images. False if it has none. */
static bool choose(keep_placer *k, size_t side)
{
    const fell_rect area = k->play.playable;
    const float wanted = fell_part_number(k->play.m, k->play.step, FELL_ATTR_A, 33) / 100 *
                         (float)distance_to_enemy(k, side, k->survey.sides[side].start);
    fell_point chosen = {-1, -1};
    float best = FELL_FAR;
    for (fell_point at = {0, area.y}; at.y < area.y + area.height; at.y++) {
        for (at.x = area.x; at.x < area.x + area.width; at.x++) {
            const float flaws = flaws_of(k, side, at, wanted);
            if (flaws >= 0 && flaws < best) {
                best = flaws;
                chosen = at;
            }
        }
    }

    if (chosen.x >= 0)
        k->count += (size_t)fell_mapgen_orbit(k->play.m, chosen, k->keeps + k->count);
    return chosen.x >= 0;
}

/* Whether one of the keeps from `first` on is the side's, as the image of another's may be. */
static bool has_keep(const keep_placer *k, size_t side, size_t first)
{
    for (size_t i = first; i < k->count; i++)
        if (k->survey.owners[fell_play_grid_index(&k->play, k->keeps[i])] == (int)side)
            return true;
    return false;
}

static bool choose_round(keep_placer *k)
{
    const size_t first = k->count;
    for (size_t side = 0; side < k->survey.side_count; side++) {
        if (!has_keep(k, side, first) && !choose(k, side)) {
            k->count = first;
            return false;
        }
    }
    return true;
}

/* The castle goes around the keep, first onto the terrain of `of` and then onto other ground. */
static fell_status build(keep_placer *k, fell_point keep, int size, fell_error *err)
{
    fell_play_grid *play = &k->play;
    const int first = (int)(fell_hash_place((uint32_t)play->step->seed, keep.y, keep.x) >> 24);
    unsigned built = 0; /* A bit for each side. */
    for (int i = 0; i < 3 * play->sides && size > 0; i++) {
        const int side = (first + i) % play->sides;
        const fell_point at = fell_grid_neighbor(play->m->cells.grid, keep, side);
        const fell_move_info info = fell_play_grid_move_info(play, at);
        const bool suits[] = {info.matches, is_ground(k, at), true};
        if (suits[i / play->sides] && !(built >> side & 1)) {
            built |= 1U << side;
            FELL_TRY(fell_play_grid_paint(play, at, &k->castle, err));
            size--;
        }
    }
    return fell_play_grid_paint(play, keep, &k->keep, err);
}

static void measure_crowding(const keep_placer *k)
{
    const fell_play_grid *play = &k->play;
    for (fell_point at = {0, 0}; at.y < play->m->cells.height; at.y++)
        for (at.x = 0; at.x < play->m->cells.width; at.x++)
            k->crowding[fell_play_grid_index(play, at)] =
                fell_play_grid_move_info(play, at).is_built ? CLEARANCE : 0;
    fell_play_grid_spread(play, k->crowding, CLEARANCE);
}

static fell_status place(keep_placer *k, fell_error *err)
{
    const fell_mapgen *m = k->play.m;
    const fell_part *step = k->play.step;
    const size_t cells = fell_coarse_count(fell_coarse_of(&m->cells, 1));
    const float rounds = fell_part_number(m, step, FELL_ATTR_NUMBER, 1);
    const float size = fell_part_number(m, step, FELL_ATTR_B, 2);
    if (rounds > MAX_ROUNDS)
        return FELL_PART_FAIL(m, step, FELL_ATTR_NUMBER, FELL_ERROR_LIMIT, NULL, err,
                              "one step gives a side at most %d keeps", MAX_ROUNDS);
    if (size < 0 || size > (float)k->play.sides)
        return FELL_PART_FAIL(m, step, FELL_ATTR_B, FELL_ERROR_LIMIT, NULL, err,
                              "the castle of such a keep has 0 to %d cells", k->play.sides);
    FELL_TRY(fell_mapgen_entry(m, step, FELL_ATTR_KEEP, "Keep", &k->texts[0], &k->keep, err));
    FELL_TRY(fell_mapgen_entry(m, step, FELL_ATTR_CASTLE, "Castle", &k->texts[1], &k->castle, err));

    FELL_TRY(fell_view_balance_on_foot(m->ctx, fell_mapgen_view(m), m->options.terrain, &k->survey,
                                       err));
    if (k->survey.side_count < 2)
        return FELL_PART_FAIL(m, step, FELL_ATTR_X, FELL_ERROR_INPUT,
                              "put a 'starts' step above it", err,
                              "there are no sides to give keeps to");
    k->crowding = fell_alloc(&m->allocator, cells, sizeof *k->crowding);
    if (!k->crowding)
        return FELL_FAIL_MEMORY(err);

    measure_crowding(k);
    for (int round = 0; round < (int)rounds && choose_round(k); round++)
        if (fell_context_canceled(m->ctx))
            return FELL_FAIL_CANCELED(err);

    for (size_t i = 0; i < k->count; i += (size_t)m->images.count)
        FELL_TRY(build(k, k->keeps[i], (int)size, err));
    return FELL_OK;
}

fell_status fell_mapgen_place_keeps(fell_mapgen *m, const fell_part *step, fell_error *err)
{
    keep_placer *k = fell_alloc_zeroed(&m->allocator, 1, sizeof *k);
    if (!k)
        return FELL_FAIL_MEMORY(err);
    fell_status status = fell_play_grid_open(m, step, &k->play, err);
    if (status == FELL_OK)
        status = place(k, err);
    status = fell_play_grid_close(&k->play, status, err);
    fell_balance_release(&k->survey);
    FELL_FREE_ALL(&m->allocator, k->crowding, k);
    return status;
}
