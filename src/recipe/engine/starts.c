/* Starts with keeps and castles: evenly around a ring, each moved to the nearest place that suits
 * it. */
#include "recipe/engine/play_grid.h"

#include <fellmap/paint.h>

#include <stdio.h>
#include <string.h>

enum {
    MARGIN = 2, /* From a keep to the edge of play. */
};

typedef struct start_placer {
    fell_play_grid play;
    const fell_part *step;
    uint32_t *lands; /* For each cell, the size of the land that can be walked from it. */
    uint32_t largest;
    int sides, count;
    fell_point starts[FELL_MAX_STARTS];
} start_placer;

static void measure_lands(start_placer *s, fell_point *queue)
{
    const fell_play_grid *play = &s->play;
    const fell_rect area = play->playable;
    for (int32_t i = 0; i < area.width * area.height; i++) {
        uint32_t count = 0;
        queue[0] = (fell_point){area.x + i % area.width, area.y + i / area.width};
        if (!s->lands[fell_play_grid_index(play, *queue)] &&
            fell_play_grid_move_info(play, *queue).cost < FELL_IMPASSABLE)
            s->lands[fell_play_grid_index(play, queue[count++])] = 1;
        for (uint32_t done = 0; done < count; done++) {
            for (int side = 0; side < play->sides; side++) {
                const fell_point next = fell_grid_neighbor(play->m->cells.grid, queue[done], side);
                if (fell_rect_has_point(area, next) &&
                    !s->lands[fell_play_grid_index(play, next)] &&
                    fell_play_grid_move_info(play, next).cost < FELL_IMPASSABLE)
                    s->lands[fell_play_grid_index(play, queue[count++] = next)] = 1;
            }
        }
        for (uint32_t n = 0; n < count; n++)
            s->lands[fell_play_grid_index(play, queue[n])] = count;
        s->largest = count > s->largest ? count : s->largest;
    }
}

/* Under a mirror the sides lie to both sides of each axis, and under a turn anywhere. */
static fell_vec2 ideal_place(const start_placer *s, int side)
{
    const fell_mapgen *m = s->play.m;
    const fell_symmetry_kind kind = m->recipe->symmetry;
    const bool is_mirrored = kind == FELL_SYMMETRY_MIRROR || kind == FELL_SYMMETRY_MIRROR4;
    const float chance = fell_draw(s->step->seed, 0);
    float turns = (is_mirrored ? 0.25F : chance) +
                  ((float)side + 0.5F + (is_mirrored ? (chance - 0.5F) / 3 : 0)) / (float)s->sides;
    if (fell_part_has(s->step, FELL_ATTR_ROTATE))
        turns = fell_part_number(m, s->step, FELL_ATTR_ROTATE, 0) / 360 - 0.25F +
                (float)side / (float)s->sides;
    const float radius = fell_part_number(m, s->step, FELL_ATTR_A, 75) / 200;
    fell_vec2 way = {fell_cosine(turns), fell_sine(turns)};
    /* Few sides go toward the corners, which a ring would leave empty. */
    const float reach =
        s->sides <= 4 && kind < FELL_SYMMETRY_TURN3 ? fell_maxf(fabsf(way.x), fabsf(way.y)) : 1;
    const float shorter = fell_minf(m->extent.x, m->extent.y);
    const fell_vec2 span = kind >= FELL_SYMMETRY_TURN3 ? (fell_vec2){shorter, shorter} : m->extent;
    return (fell_vec2){m->extent.x / 2 + way.x / reach * radius * span.x,
                       m->extent.y / 2 + way.y / reach * radius * span.y};
}

/* 0 for a good place, and more for each preference that it misses. Below 0 if it will not do. */
static float flaws_of(const start_placer *s, fell_point cell)
{
    const fell_play_grid *play = &s->play;
    const fell_grid grid = play->m->cells.grid;
    fell_point images[FELL_MAX_IMAGES];
    if (fell_mapgen_orbit(play->m, cell, images) != play->m->images.count)
        return -1;

    int64_t nearest = INT32_MAX;
    for (int i = 1; i < play->m->images.count; i++)
        nearest = fell_min64(nearest, fell_grid_distance(grid, cell, images[i]));
    for (int i = 0; i < s->count; i++)
        nearest = fell_min64(nearest, fell_grid_distance(grid, cell, s->starts[i]));

    const fell_move_info info = fell_play_grid_move_info(play, cell);
    const bool is_unfit =
        play->pattern ? !info.matches : info.is_water || info.cost >= FELL_IMPASSABLE;
    float flaws = (is_unfit ? 4.0F : 0) +
                  (s->lands[fell_play_grid_index(play, cell)] < s->largest / 2 ? 2.0F : 0);
    for (int side = 0; side < play->sides; side++) {
        fell_point near = cell;
        for (int steps = 1; steps <= MARGIN; steps++) {
            near = fell_grid_neighbor(grid, near, side);
            if (!fell_play_grid_is_in_play(play, near) && steps == 1)
                return -1;
            flaws += !fell_play_grid_is_in_play(play, near) ||
                             fell_play_grid_move_info(play, near).is_water
                         ? 0.03F
                         : 0;
        }
    }
    const float room = sqrtf((float)s->largest / (float)s->sides) * 0.8F;
    return nearest < 4 ? -1 : flaws + fell_maxf(1 - (float)nearest / fell_maxf(room, 1), 0) * 2;
}

static bool choose(start_placer *s, int side)
{
    const fell_mapgen *m = s->play.m;
    const fell_rect area = s->play.playable;
    const fell_vec2 ideal = ideal_place(s, side);
    fell_point chosen = {-1, -1};
    float best = FELL_FAR;
    for (fell_point at = {0, area.y}; at.y < area.y + area.height; at.y++) {
        for (at.x = area.x; at.x < area.x + area.width; at.x++) {
            const fell_vec2 place = fell_lattice_position(&m->cells, at);
            const fell_vec2 away = {(place.x - ideal.x) / m->extent.x,
                                    (place.y - ideal.y) / m->extent.y};
            const float distance = sqrtf(away.x * away.x + away.y * away.y);
            const float flaws = distance < best ? flaws_of(s, at) : -1;
            if (flaws >= 0 && flaws + distance < best) {
                best = flaws + distance;
                chosen = at;
            }
        }
    }

    if (chosen.x >= 0)
        s->count += fell_mapgen_orbit(m, chosen, s->starts + s->count);
    return chosen.x >= 0;
}

static fell_status clear_ground(start_placer *s, fell_point start, fell_error *err)
{
    const fell_mapgen *m = s->play.m;
    fell_entry_text storage;
    fell_palette_entry ground;
    FELL_TRY(fell_mapgen_entry(m, s->step, FELL_ATTR_MATERIAL, NULL, &storage, &ground, err));

    const int32_t reach = fell_floor(fell_minf(
        fell_part_size(m, s->step, FELL_ATTR_WITHIN, 2 * m->cells.pitch.y) / m->cells.pitch.y +
            0.5F,
        FELL_MAX_SIDE));
    const fell_rect near =
        fell_rect_intersection(s->play.playable, (fell_rect){start.x - reach, start.y - reach,
                                                             2 * reach + 1, 2 * reach + 1});
    for (fell_point at = {0, near.y}; at.y < near.y + near.height; at.y++)
        for (at.x = near.x; at.x < near.x + near.width; at.x++)
            if (m->cells.grid == FELL_GRID_HEX
                    ? fell_grid_distance(FELL_GRID_HEX, start, at) <= reach
                    : (int64_t)(at.x - start.x) * (at.x - start.x) +
                              (int64_t)(at.y - start.y) * (at.y - start.y) <=
                          (int64_t)reach * (reach + 1))
                FELL_TRY(fell_play_grid_paint(&s->play, at, &ground, err));
    return FELL_OK;
}

/* The castle grows from the keep, always onto the nearest cell beside it. */
static fell_status build(start_placer *s, fell_point start, fell_error *err)
{
    const fell_mapgen *m = s->play.m;
    fell_entry_text storage;
    fell_palette_entry entry;
    FELL_TRY(fell_mapgen_entry(m, s->step, FELL_ATTR_CASTLE, "Castle", &storage, &entry, err));

    const int size = (int)fell_part_number(m, s->step, FELL_ATTR_B, s->play.sides == 6 ? 6 : 8);
    const fell_vec2 center = fell_lattice_position(&m->cells, start);
    fell_point castle[FELL_MAX_CASTLE + 1] = {start};
    for (int count = 1; count <= size; count++) {
        float best = FELL_FAR;
        for (int i = 0; i < count * s->play.sides; i++) {
            const fell_point next =
                fell_grid_neighbor(m->cells.grid, castle[i / s->play.sides], i % s->play.sides);
            const fell_vec2 place = fell_lattice_position(&m->cells, next);
            const float square = (place.x - center.x) * (place.x - center.x) +
                                 (place.y - center.y) * (place.y - center.y);
            bool is_free = square < best * 0.99F && fell_play_grid_is_in_play(&s->play, next);
            for (int n = 0; is_free && n < count; n++)
                is_free = castle[n].x != next.x || castle[n].y != next.y;
            castle[count] = is_free ? next : castle[count];
            best = is_free ? square : best;
        }
        if (best == FELL_FAR)
            break;
        FELL_TRY(fell_play_grid_paint(&s->play, castle[count], &entry, err));
    }
    return FELL_OK;
}

static fell_status name_starts(start_placer *s, fell_error *err)
{
    const fell_mapgen *m = s->play.m;
    size_t count;
    for (const fell_location *at = fell_view_locations(fell_mapgen_view(m), &count); count > 0;
         count--, at++)
        if (fell_location_side(at->name))
            FELL_TRY(fell_edit_set_location(s->play.edit, at->name, NULL, err));

    fell_entry_text storage;
    fell_palette_entry keep;
    FELL_TRY(fell_mapgen_entry(m, s->step, FELL_ATTR_KEEP, "Keep", &storage, &keep, err));
    for (int i = 0; i < s->count; i++) {
        char name[16];
        snprintf(name, sizeof name, "%d", i + 1);
        FELL_TRY(fell_play_grid_paint(&s->play, s->starts[i], &keep, err));
        FELL_TRY(fell_edit_set_location(s->play.edit, name, &s->starts[i], err));
    }
    return FELL_OK;
}

static void warn_of_misfits(const start_placer *s)
{
    int misfits = 0;
    for (int i = 0; s->play.pattern && i < s->count; i++)
        misfits += !fell_play_grid_move_info(&s->play, s->starts[i]).matches;
    fell_error warning;
    if (misfits > 0)
        (void)FELL_PART_FAIL(
            s->play.m, s->step, FELL_ATTR_OF, FELL_OK, NULL, &warning,
            "this terrain has no room for %d of the %d keeps, so they stand elsewhere", misfits,
            s->count);
}

static fell_status settle(start_placer *s, fell_error *err)
{
    const fell_mapgen *m = s->play.m;
    const size_t cells = fell_coarse_count(fell_coarse_of(&m->cells, 1));
    fell_point *queue = fell_alloc(&m->allocator, cells, sizeof *queue);
    s->lands = fell_alloc_zeroed(&m->allocator, cells, sizeof *s->lands);
    if (queue && s->lands)
        measure_lands(s, queue);
    fell_free(&m->allocator, queue);
    if (!queue || !s->lands)
        return FELL_FAIL_MEMORY(err);

    for (int side = 0; s->count < s->sides; side++)
        if (!choose(s, side))
            return FELL_PART_FAIL(m, s->step, FELL_ATTR_NUMBER, FELL_ERROR_INPUT,
                                  "make the map larger", err, "the map has no room for %d starts",
                                  s->sides);

    warn_of_misfits(s);
    for (int i = 0; i < s->count && fell_part_has(s->step, FELL_ATTR_MATERIAL);
         i += m->images.count)
        FELL_TRY(clear_ground(s, s->starts[i], err));
    for (int i = 0; i < s->count; i += m->images.count)
        FELL_TRY(build(s, s->starts[i], err));
    return name_starts(s, err);
}

fell_status fell_mapgen_place_starts(fell_mapgen *m, const fell_part *step, fell_error *err)
{
    start_placer s = {.step = step, .sides = fell_part_sides(m, step)};
    fell_status status = fell_play_grid_open(m, step, &s.play, err);
    if (status == FELL_OK)
        status = settle(&s, err);
    fell_free(&m->allocator, s.lands);
    return fell_play_grid_close(&s.play, status, err);
}
