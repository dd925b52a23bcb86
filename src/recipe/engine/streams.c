/*
 * Streams for maps without heights. Each comes in over the map's edge, as far from the starts as it
 * can, and winds through a landscape of noise to water, to the far edge or to its own image.
 */
#include "recipe/engine/play_grid.h"
#include "walk/search.h"

enum {
    MAX_STREAMS = 64,
    STEP = 4,
    HILL = 120,      /* The toll on the highest noise. */
    KEEP_AWAY = 4,   /* Cells from a start. */
    TRESPASS = 2000, /* The toll there, and on what is built. */
    STRAIGHT = 40,   /* The toll on a third step in one direction. */
    MARGIN = 4,      /* Cells along the edge, where the toll rises toward it. */
    BEND_CELLS = 3,
};

typedef struct stream_layer {
    fell_play_grid play;
    fell_palette_entry water;
    fell_point starts[FELL_MAX_LOCATIONS];
    size_t start_count;
    fell_point sources[MAX_STREAMS];
    int count;

    /* For each cell. */
    uint8_t *sides;  /* By which the cheapest way enters it. */
    uint8_t *margin; /* MARGIN at the edge, and 1 less for each cell inward. */
    bool *is_stream;

    fell_search search;
} stream_layer;

static int64_t distance(const stream_layer *s, fell_point a, fell_point b)
{
    return fell_grid_distance(s->play.m->cells.grid, a, b);
}

static int64_t distance_to_any(const stream_layer *s, fell_point cell, const fell_point *others,
                               size_t count)
{
    int64_t nearest = INT32_MAX;
    for (size_t i = 0; i < count; i++)
        nearest = fell_min64(nearest, distance(s, cell, others[i]));
    return nearest;
}

/* For a cell at the edge: false if the symmetry cuts off a cell beside it. */
static bool is_at_border(const stream_layer *s, fell_point cell)
{
    for (int side = 0; side < s->play.sides; side++) {
        const fell_point near = fell_grid_neighbor(s->play.m->cells.grid, cell, side);
        if (fell_rect_has_point(s->play.playable, near) &&
            !fell_play_grid_is_in_play(&s->play, near))
            return false;
    }
    return true;
}

/* How far it is along the border to a corner. */
static int32_t distance_to_corner(const stream_layer *s, fell_point cell)
{
    const fell_rect area = s->play.playable;
    return fell_max(fell_min(cell.x - area.x, area.x + area.width - 1 - cell.x),
                    fell_min(cell.y - area.y, area.y + area.height - 1 - cell.y));
}

/* False if no cell is for play. */
static bool choose_source(const stream_layer *s, uint32_t seed, fell_point *source)
{
    const fell_rect area = s->play.playable;
    const int64_t enough = fell_min(area.width, area.height) / 2;
    float best = -1;
    for (fell_point at = {0, area.y}; at.y < area.y + area.height; at.y++) {
        for (at.x = area.x; at.x < area.x + area.width; at.x++) {
            fell_point images[FELL_MAX_IMAGES];
            const int count = fell_mapgen_orbit(s->play.m, at, images);
            if (count == 0 || s->margin[fell_play_grid_index(&s->play, at)] < MARGIN)
                continue;
            int64_t room = fell_min64(enough, distance_to_any(s, at, s->starts, s->start_count));
            room = fell_min64(room, 2 * (int64_t)distance_to_corner(s, at));
            room = fell_min64(room, fell_play_grid_distance_to_image(&s->play, at));
            bool crosses_border = true;
            for (int i = 0; i < count; i++) {
                room =
                    fell_min64(room, distance_to_any(s, images[i], s->sources, (size_t)s->count));
                crosses_border &= is_at_border(s, images[i]);
            }
            const float score = (float)room * (crosses_border ? 8.0F : 1.0F) *
                                (1 + fell_share_of(fell_hash_place(seed, at.x, at.y)));
            if (score > best) {
                best = score;
                *source = at;
            }
        }
    }
    return best >= 0;
}

static uint32_t toll_of(const stream_layer *s, uint32_t seed, fell_point cell)
{
    const fell_mapgen *m = s->play.m;
    const fell_move_info info = fell_play_grid_move_info(&s->play, cell);
    if (info.is_built || distance_to_any(s, cell, s->starts, s->start_count) < KEEP_AWAY)
        return TRESPASS;

    const float height =
        fell_play_grid_meander(&s->play, seed, BEND_CELLS * m->cells.pitch.y, cell);
    const uint32_t margin = s->margin[fell_play_grid_index(&s->play, cell)];
    const bool is_uphill = !info.is_water && info.cost > 1;
    return STEP + (uint32_t)(HILL * height * height) + margin * HILL / 2 +
           (is_uphill ? HILL / 4 : 0) +
           (fell_play_grid_distance_to_image(&s->play, cell) < MARGIN ? HILL : 0);
}

/* Whether the cell or one beside it is its own image under all of the symmetry. */
static bool is_center(const stream_layer *s, fell_point cell)
{
    fell_point images[FELL_MAX_IMAGES];
    const int count = fell_mapgen_orbit(s->play.m, cell, images);
    for (int i = 1; i < count; i++)
        if (distance(s, cell, images[i]) > 1)
            return false;
    return true;
}

/* A puddle will not do. */
static bool is_lake(const stream_layer *s, fell_point cell)
{
    int wet = 0;
    for (int side = 0; side < s->play.sides; side++) {
        const fell_point near = fell_grid_neighbor(s->play.m->cells.grid, cell, side);
        wet += fell_rect_has_point(s->play.playable, near) &&
               fell_play_grid_move_info(&s->play, near).is_water;
    }
    return 2 * wet > s->play.sides && fell_play_grid_move_info(&s->play, cell).is_water;
}

static bool is_mouth(const stream_layer *s, fell_point source, fell_point cell)
{
    const fell_rect area = s->play.playable;
    const int64_t side = fell_min(area.width, area.height);
    const int64_t length = distance(s, source, cell);
    if (s->is_stream[fell_play_grid_index(&s->play, cell)])
        return true;
    if (length < side / 3)
        return false;

    const fell_point opposite = {2 * area.x + area.width - 1 - source.x,
                                 2 * area.y + area.height - 1 - source.y};
    return is_lake(s, cell) || (s->play.m->images.count > 1 && is_center(s, cell)) ||
           (distance(s, cell, opposite) <= side / 2 && fell_play_grid_is_at_edge(&s->play, cell));
}

/* Whether the way to a cell came by its last two steps in this direction. */
static bool runs_straight(const stream_layer *s, fell_point source, fell_point cell, int side)
{
    for (int steps = 0; steps < 2; steps++) {
        if (fell_point_equal(cell, source) ||
            s->sides[fell_play_grid_index(&s->play, cell)] != side)
            return false;
        cell = fell_grid_neighbor(s->play.m->cells.grid, cell, side + s->play.sides / 2);
    }
    return true;
}

/* Dijkstra's search. `mouth` stays at the source if there is none. */
static fell_status find_mouth(stream_layer *s, uint32_t seed, fell_point source, fell_point *mouth,
                              fell_error *err)
{
    const fell_play_grid *play = &s->play;
    const fell_lattice *cells = &play->m->cells;
    fell_search *search = &s->search;
    fell_search_reset(search);
    if (!fell_search_reserve(search, 1))
        return FELL_FAIL_MEMORY(err);
    fell_search_offer(search, (uint32_t)fell_play_grid_index(play, source), 0, 0);
    *mouth = source;

    for (uint32_t here; fell_search_next(search, &here);) {
        const fell_point at = {(int32_t)(here % (uint32_t)cells->width),
                               (int32_t)(here / (uint32_t)cells->width)};
        if (is_mouth(s, source, at)) {
            *mouth = at;
            break;
        }
        if (at.x == 1 && fell_context_canceled(play->m->ctx))
            return FELL_FAIL_CANCELED(err);
        if (!fell_search_reserve(search, 6))
            return FELL_FAIL_MEMORY(err);

        for (int side = 0; side < play->sides; side++) {
            const fell_point next = fell_grid_neighbor(cells->grid, at, side);
            /* A toll is nearly the same from any side, so the first way to a cell will do. */
            if (!fell_play_grid_is_in_play(play, next) ||
                search->costs[fell_play_grid_index(play, next)] != FELL_UNREACHED)
                continue;
            const size_t index = fell_play_grid_index(play, next);
            const uint32_t cost = search->costs[here] + toll_of(s, seed, next) +
                                  (runs_straight(s, source, at, side) ? STRAIGHT : 0);
            s->sides[index] = (uint8_t)side;
            fell_search_offer(search, (uint32_t)index, cost, cost);
        }
    }
    return FELL_OK;
}

static fell_status fill_bed(stream_layer *s, fell_point source, fell_point at, fell_error *err)
{
    for (;;) {
        fell_point images[FELL_MAX_IMAGES];
        for (int i = fell_mapgen_orbit(s->play.m, at, images); i-- > 0;)
            s->is_stream[fell_play_grid_index(&s->play, images[i])] = true;
        if (!fell_play_grid_move_info(&s->play, at).is_water)
            FELL_TRY(fell_play_grid_paint(&s->play, at, &s->water, err));
        if (fell_point_equal(at, source))
            return FELL_OK;
        at = fell_grid_neighbor(s->play.m->cells.grid, at,
                                s->sides[fell_play_grid_index(&s->play, at)] + s->play.sides / 2);
    }
}

/* The border is not for play, but a stream should be seen to go on there. */
static void cross_border(const stream_layer *s)
{
    const fell_play_grid *play = &s->play;
    const fell_rect area = play->playable;
    for (fell_point at = {0, 0}; at.y < play->m->cells.height; at.y++) {
        for (at.x = 0; at.x < play->m->cells.width; at.x++) {
            const size_t inner = fell_play_grid_index(
                play, (fell_point){fell_clamp(at.x, area.x, area.x + area.width - 1),
                                   fell_clamp(at.y, area.y, area.y + area.height - 1)});
            if (s->is_stream[inner])
                play->cells[fell_play_grid_index(play, at)] = play->cells[inner];
        }
    }
}

static fell_status lay(stream_layer *s, const fell_part *step, fell_error *err)
{
    const fell_mapgen *m = s->play.m;
    const size_t cells = fell_coarse_count(fell_coarse_of(&m->cells, 1));
    const float wanted = fell_part_number(m, step, FELL_ATTR_NUMBER, 1);
    fell_entry_text storage;
    if (wanted > MAX_STREAMS)
        return FELL_PART_FAIL(m, step, FELL_ATTR_NUMBER, FELL_ERROR_LIMIT, NULL, err,
                              "one step lays at most %d streams", MAX_STREAMS);
    FELL_TRY(fell_mapgen_entry(m, step, FELL_ATTR_MATERIAL, "River", &storage, &s->water, err));
    s->sides = fell_alloc(&m->allocator, cells, sizeof *s->sides);
    s->is_stream = fell_alloc_zeroed(&m->allocator, cells, sizeof *s->is_stream);
    s->margin = fell_alloc_zeroed(&m->allocator, cells, sizeof *s->margin);
    if (!s->sides || !s->is_stream || !s->margin ||
        !fell_search_init(&s->search, &m->allocator, cells, FELL_SEARCH_HEAP))
        return FELL_FAIL_MEMORY(err);

    fell_play_grid_mark_edge(&s->play, s->margin, MARGIN);
    fell_play_grid_spread(&s->play, s->margin, MARGIN);
    s->start_count = fell_play_grid_starts(&s->play, s->starts);
    for (fell_point source = {0}; s->count * m->images.count < (int)wanted;
         s->sources[s->count++] = source) {
        const uint32_t seed = (uint32_t)fell_mix(step->seed + (uint64_t)s->count);
        fell_point mouth;
        if (!choose_source(s, seed, &source))
            break;
        FELL_TRY(find_mouth(s, seed, source, &mouth, err));
        FELL_TRY(fill_bed(s, source, mouth, err));
    }
    cross_border(s);
    return FELL_OK;
}

fell_status fell_mapgen_lay_streams(fell_mapgen *m, const fell_part *step, fell_error *err)
{
    stream_layer *s = fell_alloc_zeroed(&m->allocator, 1, sizeof *s);
    if (!s)
        return FELL_FAIL_MEMORY(err);
    fell_status status = fell_play_grid_open(m, step, &s->play, err);
    if (status == FELL_OK)
        status = lay(s, step, err);
    status = fell_play_grid_close(&s->play, status, err);
    fell_search_release(&s->search);
    FELL_FREE_ALL(&m->allocator, s->sides, s->margin, s->is_stream, s);
    return status;
}
