/* The map model in both stores, against plain arrays that are copied for every step. */
#include "support.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/history.h>

enum {
    ENTRIES = 5,
    STEPS = 120,
    PLANES = 2
};

static const fell_plane planes[PLANES] = {FELL_PLANE_TERRAIN, FELL_PLANE_HEIGHT};

static bool uses_worlds;

static fell_map *stored(fell_map *map)
{
    return uses_worlds ? as_world(map) : map;
}

typedef struct model {
    int32_t width, height; /* In cells. Plane 1 is at vertices, so it is 1 larger. */
    uint16_t *values[PLANES];
    bool has_spot;
    fell_point spot;
} model;

static uint16_t *value_at(const model *m, int plane, int32_t x, int32_t y)
{
    return &m->values[plane][y * (m->width + plane) + x];
}

static void release(model *m)
{
    for (int plane = 0; plane < PLANES; plane++)
        g_clear_pointer(&m->values[plane], g_free);
}

static model resized(const model *old, fell_margins by, uint16_t terrain)
{
    model m = {old->width + by.left + by.right, old->height + by.top + by.bottom,
               .spot = {old->spot.x + by.left, old->spot.y + by.top}};
    m.has_spot = old->has_spot && m.spot.x >= 0 && m.spot.y >= 0 && m.spot.x < m.width &&
                 m.spot.y < m.height;
    for (int plane = 0; plane < PLANES; plane++) {
        m.values[plane] = g_new0(uint16_t, (size_t)((m.width + 1) * (m.height + 1)));
        for (int32_t y = 0; y < m.height + plane; y++) {
            for (int32_t x = 0; x < m.width + plane; x++) {
                const fell_point was = {x - by.left, y - by.top};
                const bool kept = old->values[plane] && was.x >= 0 && was.y >= 0 &&
                                  was.x < old->width + plane && was.y < old->height + plane;
                *value_at(&m, plane, x, y) = kept    ? *value_at(old, plane, was.x, was.y)
                                             : plane ? 0
                                                     : terrain;
            }
        }
    }
    return m;
}

static void assert_samples(const fell_view *view, const model *m, int32_t step, fell_point origin)
{
    enum {
        SIDE = 12
    };
    uint16_t samples[SIDE][SIDE];
    assert_ok(fell_view_sample(view, planes[1], step, (fell_rect){-1, -1, SIDE, SIDE}, samples[0],
                               SIDE, NULL));
    const fell_point first = {-origin.x & (step - 1), -origin.y & (step - 1)};
    for (int32_t y = 0; y < SIDE; y++)
        for (int32_t x = 0; x < SIDE; x++)
            require(samples[y][x] ==
                    *value_at(m, 1, first.x + CLAMP(x - 1, 0, (m->width - first.x) / step) * step,
                              first.y + CLAMP(y - 1, 0, (m->height - first.y) / step) * step));
}

static void assert_shows(const fell_view *view, const model *m)
{
    for (int plane = 0; plane < PLANES; plane++) {
        const fell_rect all = fell_view_bounds(view, planes[plane]);
        require(all.width == m->width + plane && all.height == m->height + plane);
        g_autofree uint16_t *values = read_plane(view, planes[plane]);
        require(m->values[plane] && memcmp(values, m->values[plane],
                                           (size_t)(all.width * all.height) * sizeof *values) == 0);
    }
    const fell_point corner = fell_view_blocks(view, planes[1], FELL_CHUNK_SIDE, NULL).corner;
    for (int32_t step = 1; step <= 64; step *= 4)
        assert_samples(view, m, step, (fell_point){-corner.x, -corner.y});
    size_t count;
    const fell_location *locations = fell_view_locations(view, &count);
    assert_int_equal(count, m->has_spot);
    if (count)
        assert_memory_equal(&locations->cell, &m->spot, sizeof m->spot);
}

/* Copying only the listed changes must turn the earlier state into the view's. */
static void assert_changes_cover(const fell_view *view, const model *earlier, const model *now)
{
    fell_change changes[64];
    const size_t count = fell_view_changes(view, changes, G_N_ELEMENTS(changes));
    require(count <= G_N_ELEMENTS(changes));
    model redrawn = resized(
        earlier, (fell_margins){0, 0, now->width - earlier->width, now->height - earlier->height},
        0);
    redrawn.has_spot = now->has_spot;
    redrawn.spot = now->spot;
    for (const fell_change *at = changes; at < changes + count; at++) {
        const int plane = at->plane == planes[1];
        assert_ok(fell_view_read(view, at->plane, at->area,
                                 value_at(&redrawn, plane, at->area.x, at->area.y),
                                 (size_t)now->width + (size_t)plane, NULL));
    }
    assert_shows(view, &redrawn);
    release(&redrawn);
}

static void paint_at_random(GRand *random, fell_edit *edit, model *m)
{
    const int plane = pick(random, 0, 1);
    fell_rect area = {0, 0, m->width + plane, m->height + plane};
    if (chance(random, 85)) {
        area.x = pick(random, 0, area.width - 1);
        area.y = pick(random, 0, area.height - 1);
        area.width = pick(random, 0, area.width - area.x);
        area.height = pick(random, 0, area.height - area.y);
    }
    const bool flat = chance(random, 50);
    const int32_t first = pick(random, 0, 65535);
    const int32_t range = plane ? 65536 : ENTRIES;
    for (int32_t y = area.y; y < area.y + area.height; y++)
        for (int32_t x = area.x; x < area.x + area.width; x++)
            *value_at(m, plane, x, y) = (uint16_t)((first + (flat ? 0 : x * 7 + y / 3)) % range);
    if (flat)
        assert_ok(fell_edit_fill(edit, planes[plane], area, (uint16_t)(first % range), NULL));
    else
        assert_ok(fell_edit_write(edit, planes[plane], area, value_at(m, plane, area.x, area.y),
                                  (size_t)m->width + (size_t)plane, NULL));
}

static void change_at_random(GRand *random, fell_edit *edit, model *m)
{
    if (chance(random, 70)) {
        paint_at_random(random, edit, m);
    } else if (chance(random, 50)) {
        m->has_spot = chance(random, 80);
        m->spot.x = pick(random, 0, m->width - 1);
        m->spot.y = pick(random, 0, m->height - 1);
        assert_ok(fell_edit_set_location(edit, "1", m->has_spot ? &m->spot : NULL, NULL));
    } else {
        fell_margins by;
        by.left = pick(random, -280, 280);
        by.top = pick(random, -280, 280);
        by.right = pick(random, 127, 600) - m->width - by.left;
        by.bottom = pick(random, 127, 530) - m->height - by.top;
        const uint16_t terrain = (uint16_t)pick(random, 0, ENTRIES - 1);
        assert_ok(fell_edit_resize(edit, by, terrain, NULL));
        model old = *m;
        *m = resized(&old, by, terrain);
        release(&old);
    }
}

typedef struct timeline {
    model states[STEPS + 1];
    int position, last;
} timeline;

static void edit_at_random(GRand *random, fell_map *map, timeline *t, const char *label)
{
    const fell_view *view = fell_map_view(map);
    const model *before = &t->states[t->position];
    model next = resized(before, (fell_margins){0}, 0);
    fell_edit *edit;
    assert_ok(fell_edit_begin(map, label, &edit, NULL));
    for (int count = pick(random, 1, 4); count > 0; count--)
        change_at_random(random, edit, &next);
    assert_shows(fell_edit_view(edit), &next);
    assert_changes_cover(fell_edit_view(edit), before, &next);
    assert_shows(view, before);
    if (chance(random, 20)) {
        fell_edit_abort(edit);
    } else {
        assert_ok(fell_edit_commit(edit, NULL));
        assert_changes_cover(view, before, &next);
    }
    if (g_strcmp0(fell_map_undo_label(map), label) != 0) {
        release(&next);
        return;
    }
    while (t->last > t->position)
        release(&t->states[t->last--]);
    t->last = ++t->position;
    t->states[t->position] = next;
}

static void travel(fell_map *map, timeline *t, int direction)
{
    const bool possible = direction < 0 ? t->position > 0 : t->position < t->last;
    assert_int_equal((direction < 0 ? fell_map_undo : fell_map_redo)(map, NULL),
                     possible ? FELL_OK : FELL_ERROR_ARGUMENT);
    if (!possible)
        return;
    t->position += direction;
    assert_changes_cover(fell_map_view(map), &t->states[t->position - direction],
                         &t->states[t->position]);
}

TEST(edits_undo_and_redo_equal_plain_arrays)
{
    for (uint32_t seed = 1; seed <= 3; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        fell_map *map =
            stored(random_map(random, (fell_map_desc){.width = 300, .height = 257}, ENTRIES));
        assert_ok(fell_map_clear_history(map, NULL));
        timeline t = {.states = {resized(&(model){0}, (fell_margins){0, 0, 300, 257}, 0)}};
        g_free(t.states[0].values[0]);
        t.states[0].values[0] = read_plane(fell_map_view(map), FELL_PLANE_TERRAIN);
        for (int step = 0; step < STEPS; step++) {
            g_autofree char *label = g_strdup_printf("step %d", step);
            if (chance(random, 50))
                edit_at_random(random, map, &t, label);
            else
                travel(map, &t, chance(random, 55) ? -1 : 1);
            map = uses_worlds && chance(random, 20) ? reopened(map) : map;
            assert_shows(fell_map_view(map), &t.states[t.position]);
        }
        while (t.last >= 0)
            release(&t.states[t.last--]);
        fell_map_destroy(map);
    }
}

TEST(the_largest_map_works_at_its_far_corner)
{
    fell_map *map;
    fell_edit *edit;
    assert_ok(fell_map_create(NULL, &(fell_map_desc){.width = 65535, .height = 65535}, &map, NULL));
    map = stored(map);
    assert_ok(fell_edit_begin(map, NULL, &edit, NULL));
    const fell_rect all = fell_view_bounds(fell_map_view(map), FELL_PLANE_HEIGHT);
    assert_ok(fell_edit_fill(edit, FELL_PLANE_HEIGHT, all, 320, NULL));
    assert_ok(fell_edit_fill(edit, FELL_PLANE_HEIGHT, (fell_rect){65535, 65535, 1, 1}, 7, NULL));
    assert_ok(fell_edit_commit(edit, NULL));
    uint16_t values[2];
    assert_ok(fell_view_read(fell_map_view(map), FELL_PLANE_HEIGHT, (fell_rect){65534, 65535, 2, 1},
                             values, 2, NULL));
    assert_int_equal(values[0], 320);
    assert_int_equal(values[1], 7);
    fell_map_destroy(map);
}

TEST(an_edit_larger_than_its_open_chunks_spills)
{
    enum {
        LENGTH = 65536
    };
    fell_map *map;
    fell_edit *edit;
    assert_ok(fell_map_create(NULL, &(fell_map_desc){.width = LENGTH, .height = 1000}, &map, NULL));
    map = stored(map);
    assert_ok(fell_edit_begin(map, NULL, &edit, NULL));
    for (int32_t y = 0; y < 1000; y += 199)
        assert_ok(fell_edit_fill(edit, FELL_PLANE_OBJECTS, (fell_rect){0, y, LENGTH, 1},
                                 (uint16_t)(y + 1), NULL));
    assert_ok(fell_edit_fill(edit, FELL_PLANE_OBJECTS, (fell_rect){0, 1, LENGTH, 1}, 2, NULL));
    assert_ok(fell_edit_commit(edit, NULL));
    uint16_t column[1000];
    assert_ok(fell_view_read(fell_map_view(map), FELL_PLANE_OBJECTS, (fell_rect){300, 0, 1, 1000},
                             column, 1, NULL));
    for (int32_t y = 0; y < 1000; y++)
        assert_int_equal(column[y], y % 199 == 0 || y == 1 ? y + 1 : 0);
    fell_map_destroy(map);
}

TEST(history_forgets_its_oldest_steps_past_the_cap)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    /* A chunk of noise is 128 KiB, or in a file some 65 with its overviews, so the cap holds
     * three. */
    const fell_map_desc desc = {.width = 256, .height = 256, .history_bytes = 450 << 10};
    fell_map *map = stored(random_map(random, desc, 256));
    if (uses_worlds)
        assert_ok(fell_world_limit_history(map, 230 << 10, NULL));
    for (uint16_t i = 0; i < 20; i++) {
        fell_edit *edit;
        assert_ok(fell_edit_begin(map, "stripe", &edit, NULL));
        assert_ok(fell_edit_fill(edit, FELL_PLANE_TERRAIN, (fell_rect){i, 0, 1, 256}, 1, NULL));
        assert_ok(fell_edit_commit(edit, NULL));
    }
    int steps = 0;
    while (fell_map_undo(map, NULL) == FELL_OK)
        steps++;
    assert_int_equal(steps, 3);
    fell_map_destroy(map);
}

TEST(an_edit_that_changes_nothing_is_no_step)
{
    fell_map *map;
    fell_edit *edit;
    uint16_t index;
    assert_ok(fell_map_create(NULL, &(fell_map_desc){.width = 9, .height = 9}, &map, NULL));
    map = stored(map);
    assert_ok(fell_edit_begin(map, "same", &edit, NULL));
    assert_ok(fell_edit_intern(edit, &(fell_palette_entry){.terrain = "Gg"}, &index, NULL));
    assert_ok(fell_edit_fill(edit, FELL_PLANE_TERRAIN, (fell_rect){1, 1, 3, 3}, index, NULL));
    assert_ok(fell_edit_fill(edit, FELL_PLANE_TERRAIN, (fell_rect){0, 0, 5, 5}, 0, NULL));
    assert_ok(fell_edit_commit(edit, NULL));
    assert_null(fell_map_undo_label(map));
    assert_int_equal(fell_view_changes(fell_map_view(map), NULL, 0), 0);
    fell_map_destroy(map);
}

TEST(moving_only_a_location_is_a_step)
{
    fell_map *map;
    assert_ok(fell_map_create(NULL, &(fell_map_desc){.width = 9, .height = 9}, &map, NULL));
    map = stored(map);
    static const char *const labels[] = {"add", "move", "leave"};
    for (int32_t i = 0; i < 3; i++) {
        fell_edit *edit;
        assert_ok(fell_edit_begin(map, labels[i], &edit, NULL));
        assert_ok(fell_edit_set_location(edit, "1", &(fell_point){0, MIN(i, 1)}, NULL));
        assert_ok(fell_edit_commit(edit, NULL));
    }
    assert_ok(fell_map_undo(map, NULL));
    assert_string_equal(fell_map_redo_label(map), "move");
    fell_map_destroy(map);
}

TEST(a_full_palette_takes_no_more)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    fell_map *map = random_map(random, (fell_map_desc){.width = 9, .height = 9}, FELL_MAX_PALETTE);
    fell_edit *edit;
    uint16_t index;
    assert_ok(fell_edit_begin(map, NULL, &edit, NULL));
    assert_int_equal(fell_edit_intern(edit, &(fell_palette_entry){.terrain = "New"}, &index, NULL),
                     FELL_ERROR_LIMIT);
    assert_ok(fell_edit_intern(edit, &(fell_palette_entry){.terrain = "Unexplored"}, &index, NULL));
    assert_int_equal(index, 0);
    fell_map_destroy(map);
}

TEST(bad_arguments_are_refused_and_change_nothing)
{
    fell_map *map;
    fell_edit *edit;
    fell_edit *second;
    fell_error err;
    assert_int_equal(
        fell_map_create(NULL, &(fell_map_desc){.width = 65537, .height = 1}, &map, &err),
        FELL_ERROR_LIMIT);
    assert_contains(err.message, "65536");
    const fell_map_desc desc = {.grid = FELL_GRID_HEX, .width = 200, .height = 200};
    assert_ok(fell_map_create(NULL, &desc, &map, NULL));
    map = stored(map);
    assert_ok(fell_edit_begin(map, NULL, &edit, NULL));
    const fell_status refusals[] = {
        fell_edit_begin(map, NULL, &second, NULL),
        fell_map_undo(map, NULL),
        fell_edit_fill(edit, FELL_PLANE_HEIGHT, (fell_rect){0, 0, 1, 1}, 1, NULL),
        fell_edit_fill(edit, FELL_PLANE_TERRAIN, (fell_rect){0, 0, 1, 1}, 1, NULL),
        fell_edit_fill(edit, FELL_PLANE_OBJECTS, (fell_rect){199, 0, 2, 1}, 1, NULL),
        fell_edit_fill(edit, FELL_PLANE_OBJECTS, (fell_rect){INT32_MAX, 0, INT32_MAX, 1}, 1, NULL),
        fell_edit_resize(edit, (fell_margins){.left = 1}, 0, NULL),
        fell_edit_set_location(edit, "1", &(fell_point){-1, 0}, NULL),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++)
        assert_int_equal(refusals[i], FELL_ERROR_ARGUMENT);
    assert_ok(fell_edit_commit(edit, NULL));
    assert_null(fell_map_undo_label(map));
    fell_map_destroy(map);
}

TEST(locations_sort_numbers_first)
{
    static const char *const sorted[] = {"1", "2", "10", "altar", "gate"};
    fell_map *map;
    fell_edit *edit;
    assert_ok(fell_map_create(NULL, &(fell_map_desc){.width = 9, .height = 9}, &map, NULL));
    map = stored(map);
    assert_ok(fell_edit_begin(map, NULL, &edit, NULL));
    for (int32_t i = 0; i < 5; i++)
        assert_ok(fell_edit_set_location(edit, sorted[(i * 3 + 4) % 5], &(fell_point){i, i}, NULL));
    size_t count;
    const fell_location *locations = fell_view_locations(fell_edit_view(edit), &count);
    require(count == 5);
    for (size_t i = 0; i < count; i++)
        assert_string_equal(locations[i].name, sorted[i]);
    fell_map_destroy(map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edits_undo_and_redo_equal_plain_arrays),
        cmocka_unit_test(the_largest_map_works_at_its_far_corner),
        cmocka_unit_test(an_edit_larger_than_its_open_chunks_spills),
        cmocka_unit_test(history_forgets_its_oldest_steps_past_the_cap),
        cmocka_unit_test(an_edit_that_changes_nothing_is_no_step),
        cmocka_unit_test(moving_only_a_location_is_a_step),
        cmocka_unit_test(a_full_palette_takes_no_more),
        cmocka_unit_test(bad_arguments_are_refused_and_change_nothing),
        cmocka_unit_test(locations_sort_numbers_first),
    };
    const int failed = cmocka_run_group_tests_name("in memory", tests, NULL, NULL);
    uses_worlds = true;
    return failed + cmocka_run_group_tests_name("in a world file", tests, NULL, NULL);
}
