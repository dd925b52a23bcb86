/* Stacked terrains, against a model that looks at one cell at a time. */
#include "starving.h"

#include <fellmap/internal/sheets.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_terrain_set, fell_terrain_set_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_renderer, fell_renderer_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fell_tiler, fell_tiler_destroy)

enum {
    TILE = 8,
    RIM = 2,
    KINDS = 6,
    NONE = -1,
    /* More than one patch each way. */
    WIDTH = 70,
    HEIGHT = 19,
    PLACES = (WIDTH + 1) * (HEIGHT + 1),
    PIXELS = WIDTH * HEIGHT * TILE * TILE,
};

/* Terrains are numbered from the lowest up, and each has a layer to itself. */
typedef struct scene {
    struct {
        fell_matching matching;
        int base, sister;
        bool no_spread;
    } kinds[KINDS];
    int cells[HEIGHT][WIDTH];
} scene;

static const char *const ids[KINDS] = {"A", "B", "C", "D", "E", "F"};
static const fell_point steps[8] = {{0, -1}, {1, -1}, {1, 0},  {1, 1},
                                    {0, 1},  {-1, 1}, {-1, 0}, {-1, -1}};
static const fell_point corner_steps[4] = {{0, -1}, {0, 0}, {-1, 0}, {-1, -1}};

static fell_point plus(fell_point a, fell_point b)
{
    return (fell_point){a.x + b.x, a.y + b.y};
}

/* Art that stays clear of all that it does not join. */
static bool is_painted(fell_matching matching, uint32_t mask, fell_point at)
{
    if (matching == FELL_MATCH_CORNERS) {
        const double east = (at.x + 0.5) / TILE;
        const double south = (at.y + 0.5) / TILE;
        return (1 - south) * (east * (mask & 1) + (1 - east) * (mask >> 3 & 1)) +
                   south * (east * (mask >> 1 & 1) + (1 - east) * (mask >> 2 & 1)) >
               0.6;
    }

    const fell_point side = {(at.x >= TILE - RIM) - (at.x < RIM),
                             (at.y >= TILE - RIM) - (at.y < RIM)};
    for (int i = 0; i < 8 && matching != FELL_MATCH_NONE; i++) {
        const bool faces =
            (!steps[i].x || steps[i].x == side.x) && (!steps[i].y || steps[i].y == side.y);
        const bool joins = matching == FELL_MATCH_BLOB ? mask >> i & 1 : i % 2 || mask >> i / 2 & 1;
        if (faces && !joins)
            return false;
    }
    return true;
}

/* Two variants of every mask. A pixel's color says its terrain, its icon and its place. */
static void put_art(fell_terrain_set *set, int kind, fell_matching matching)
{
    static fell_icon_label labels[512];
    static uint32_t pixels[512 * TILE * TILE];
    const int32_t count = 2 * ((int32_t)fell_full_mask(matching) + 1);
    for (int32_t icon = 0; icon < count; icon++) {
        labels[icon] = (fell_icon_label){(uint32_t)icon / 2, FELL_WEIGHT_ONE};
        for (int32_t i = 0; i < TILE * TILE; i++)
            pixels[(i / TILE * count + icon) * TILE + i % TILE] =
                is_painted(matching, labels[icon].mask, (fell_point){i % TILE, i / TILE})
                    ? 0xFF000000 | (uint32_t)(kind << 20 | icon << 8 | i)
                    : 0;
    }
    const fell_icon_sheet sheet = {TILE, TILE, count, pixels, matching, labels};
    assert_ok(fell_terrain_set_put_sheet(set, ids[kind], FELL_GRID_SQUARE, &sheet, NULL));
}

/* The set's order is against the ranks. */
static fell_terrain_set *set_of(const scene *s)
{
    fell_terrain_set *set;
    assert_ok(fell_terrain_set_create(NULL, NULL, &set, NULL));
    for (int i = KINDS - 1; i >= 0; i--) {
        const fell_terrain terrain = {
            .id = ids[i],
            .rank = 10 * i - 20,
            .base = s->kinds[i].base == NONE ? NULL : ids[s->kinds[i].base],
            .sisters = s->kinds[i].sister == NONE ? NULL : ids[s->kinds[i].sister],
            .no_spread = s->kinds[i].no_spread};
        assert_ok(fell_terrain_set_put(set, &terrain, NULL));
        put_art(set, i, s->kinds[i].matching);
    }
    return set;
}

static scene random_scene(GRand *random, bool has_relations)
{
    scene s;
    for (int i = 0; i < KINDS; i++) {
        s.kinds[i].matching = (fell_matching)pick(random, FELL_MATCH_NONE, FELL_MATCH_CORNERS);
        s.kinds[i].base = has_relations && chance(random, 40) ? pick(random, NONE, i - 1) : NONE;
        s.kinds[i].sister = has_relations ? pick(random, NONE, KINDS - 1) : NONE;
        s.kinds[i].no_spread = has_relations && chance(random, 25);
    }

    const int clumping = pick(random, 0, 90);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const int up = chance(random, 50);
            s.cells[y][x] = x && y && chance(random, clumping) ? s.cells[y - up][x - !up]
                                                               : pick(random, 0, KINDS - 1);
        }
    }
    return s;
}

/* Paints the cells in an order of its own, which is also that of the palette. */
static fell_map *map_of(const scene *s, GRand *random)
{
    fell_map *map;
    fell_edit *edit;
    const fell_map_desc desc = {
        .width = WIDTH, .height = HEIGHT, .fill.terrain = ids[pick(random, 0, KINDS - 1)]};
    assert_ok(fell_map_create(NULL, &desc, &map, NULL));
    assert_ok(fell_edit_begin(map, "paint", &edit, NULL));

    static const int32_t strides[] = {1, 3, 11, 101, 997}; /* All are coprime to the area. */
    const int32_t stride = strides[pick(random, 0, 4)];
    const int32_t first = pick(random, 0, WIDTH * HEIGHT);
    uint16_t value;
    for (int32_t i = first; i < first + WIDTH * HEIGHT; i++) {
        const fell_rect cell = {i * stride % WIDTH, i * stride / WIDTH % HEIGHT, 1, 1};
        const fell_palette_entry entry = {.terrain = ids[s->cells[cell.y][cell.x]]};
        assert_ok(fell_edit_intern(edit, &entry, &value, NULL));
        assert_ok(fell_edit_fill(edit, FELL_PLANE_TERRAIN, cell, value, NULL));
    }
    for (int i = 0; i < KINDS; i++)
        assert_ok(fell_edit_intern(edit, &(fell_palette_entry){.terrain = ids[i]}, &value, NULL));
    assert_ok(fell_edit_commit(edit, NULL));
    return map;
}

static bool is_on_map(fell_point cell)
{
    return cell.x >= 0 && cell.y >= 0 && cell.x < WIDTH && cell.y < HEIGHT;
}

static int top(const scene *s, fell_point cell)
{
    return s->cells[cell.y][cell.x];
}

static bool owns(const scene *s, int kind, fell_point cell)
{
    int at = top(s, cell);
    while (at > kind)
        at = s->kinds[at].base;
    return at == kind;
}

static bool holds(const scene *s, int kind, fell_point cell)
{
    for (int i = 0; i < 8 && !s->kinds[kind].no_spread; i++) {
        const fell_point from = plus(cell, steps[i]);
        if (is_on_map(from) && owns(s, kind, from) && top(s, from) < top(s, cell) &&
            top(s, from) <= top(s, (fell_point){from.x, cell.y}) &&
            top(s, from) <= top(s, (fell_point){cell.x, from.y}))
            return true;
    }
    return owns(s, kind, cell);
}

static int model_corner(const scene *s, int kind, fell_point point, unsigned *hidden)
{
    unsigned mask = 0;
    for (int i = 0; i < 4; i++) {
        const fell_point at = plus(point, corner_steps[i]);
        const fell_point cell = {CLAMP(at.x, 0, WIDTH - 1), CLAMP(at.y, 0, HEIGHT - 1)};
        if (holds(s, kind, cell))
            mask |= 1U << i;
        else if (top(s, cell) == s->kinds[kind].sister)
            *hidden |= 1U << i;
    }
    return mask ? (int)(mask | *hidden) : NONE;
}

/* The mask of a terrain's tile at a place, or NONE. */
static int model(const scene *s, int kind, fell_point place, unsigned *hidden)
{
    const fell_matching matching = s->kinds[kind].matching;
    *hidden = 0;
    if (matching == FELL_MATCH_CORNERS)
        return model_corner(s, kind, place, hidden);
    if (!holds(s, kind, place))
        return NONE;

    bool joins[8];
    for (int i = 0; i < 8; i++) {
        const fell_point to = plus(place, steps[i]);
        joins[i] = !is_on_map(to) || holds(s, kind, to) || top(s, to) == s->kinds[kind].sister;
    }
    int mask = 0;
    for (int i = 0; i < 8; i++) {
        if (matching == FELL_MATCH_BLOB)
            mask |= (joins[i] && (i % 2 == 0 || (joins[i - 1] && joins[(i + 1) % 8]))) << i;
        else if (matching == FELL_MATCH_SIDES && i % 2 == 0)
            mask |= joins[i] << i / 2;
    }
    return mask;
}

static bool look(void *user, fell_point cell, fell_palette_entry *entry)
{
    if (is_on_map(cell))
        *entry = (fell_palette_entry){.terrain = ids[top(user, cell)]};
    return is_on_map(cell);
}

static fell_rect bounds_of(const fell_tiler *tiler, size_t layer)
{
    size_t count;
    const bool on_corners = fell_tiler_layers(tiler, &count)[layer].on_corners;
    return (fell_rect){0, 0, WIDTH + on_corners, HEIGHT + on_corners};
}

static fell_rect random_part(GRand *random, fell_rect whole)
{
    const fell_point corner = {pick(random, 0, whole.width - 1), pick(random, 0, whole.height - 1)};
    return (fell_rect){corner.x, corner.y, pick(random, 1, whole.width - corner.x),
                       pick(random, 1, whole.height - corner.y)};
}

static void assert_as_modeled(const scene *s, const fell_tiler *tiler, int kind, fell_rect area)
{
    uint32_t tiles[PLACES];
    assert_ok(fell_tiler_choose(tiler, (size_t)kind, area, tiles, WIDTH + 1, NULL));
    for (int32_t y = 0; y < area.height; y++) {
        for (int32_t x = 0; x < area.width; x++) {
            unsigned hidden;
            const int mask = model(s, kind, (fell_point){area.x + x, area.y + y}, &hidden);
            const fell_tile_look tile = fell_tiler_describe(tiler, tiles[y * (WIDTH + 1) + x]);
            require((mask == NONE) == (tile.sheet == NULL));
            require(!tile.sheet ||
                    (strcmp(tile.terrain->id, ids[kind]) == 0 && tile.hidden == hidden &&
                     tile.sheet->labels[tile.icon].mask == (uint32_t)mask));
        }
    }
}

TEST(the_tiler_equals_the_model)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 60; round++) {
        const scene s = random_scene(random, true);
        g_autoptr(fell_terrain_set) set = set_of(&s);
        g_autoptr(fell_map) map = map_of(&s, random);
        g_autoptr(fell_tiler) tiler = NULL;
        assert_ok(fell_tiler_create(NULL, fell_map_view(map), set, 7, &tiler, NULL));

        for (int kind = 0; kind < KINDS; kind++) {
            const fell_rect whole = bounds_of(tiler, (size_t)kind);
            assert_as_modeled(&s, tiler, kind, whole);
            assert_as_modeled(&s, tiler, kind, random_part(random, whole));
            assert_as_modeled(&s, tiler, kind,
                              (fell_rect){whole.width - 1, whole.height - 1, 1, 1});
        }
    }
}

/* Asks for each cell's own ground, at the cell or at the point to its northwest. */
static void assert_same_icons(scene *s, const fell_terrain_set *set, const fell_tiler *tiler)
{
    for (fell_point at = {0, 0}; at.y < HEIGHT; at.y++) {
        for (at.x = 0; at.x < WIDTH; at.x++) {
            uint32_t tile;
            assert_ok(fell_tiler_choose(tiler, (size_t)top(s, at), (fell_rect){at.x, at.y, 1, 1},
                                        &tile, 1, NULL));
            const fell_surroundings around = {.cell = at, .seed = 7, .look = look, .user = s};
            const fell_terrain *terrain = fell_terrain_set_find(set, ids[top(s, at)]);
            assert_int_equal(fell_icon_choose(set, terrain, &around),
                             fell_tiler_describe(tiler, tile).icon);
        }
    }
}

TEST(one_cell_gets_the_same_icon_both_ways)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < 40; round++) {
        scene s = random_scene(random, true);
        g_autoptr(fell_terrain_set) set = set_of(&s);
        g_autoptr(fell_map) map = map_of(&s, random);
        g_autoptr(fell_tiler) tiler = NULL;
        assert_ok(fell_tiler_create(NULL, fell_map_view(map), set, 7, &tiler, NULL));
        assert_same_icons(&s, set, tiler);
    }
}

static fell_renderer *renderer_of(const fell_map *map, const fell_terrain_set *set, int32_t cell)
{
    const fell_render_options options = {.style = FELL_STYLE_ICONS, .cell = cell, .terrain = set};
    fell_renderer *renderer;
    assert_ok(fell_renderer_create(NULL, fell_map_view(map), &options, &renderer, NULL));
    return renderer;
}

static uint32_t *draw(const fell_renderer *renderer, fell_rect area)
{
    const size_t count = (size_t)area.width * (size_t)area.height;
    uint32_t *pixels = memset(g_new(uint32_t, count), 0x5A, count * sizeof *pixels);
    assert_ok(fell_renderer_draw(renderer, area, pixels, (size_t)area.width, NULL));
    return pixels;
}

static uint32_t *picture_of(const scene *s, GRand *random)
{
    g_autoptr(fell_terrain_set) set = set_of(s);
    g_autoptr(fell_map) map = map_of(s, random);
    g_autoptr(fell_renderer) renderer = renderer_of(map, set, TILE);
    return draw(renderer, fell_renderer_bounds(renderer));
}

/* Of the highest tile that is painted there. The two variants count as one. */
static uint32_t model_pixel(const scene *s, fell_point pixel)
{
    for (int kind = KINDS - 1; kind >= 0; kind--) {
        const fell_matching matching = s->kinds[kind].matching;
        const int shift = matching == FELL_MATCH_CORNERS ? TILE / 2 : 0;
        const fell_point at = {pixel.x + shift, pixel.y + shift};
        const fell_point inside = {at.x % TILE, at.y % TILE};
        unsigned hidden;
        const int mask = model(s, kind, (fell_point){at.x / TILE, at.y / TILE}, &hidden);

        static const unsigned quarters[2][2] = {{8, 1}, {4, 2}};
        if (mask != NONE && !(hidden & quarters[2 * inside.y / TILE][2 * inside.x / TILE]) &&
            is_painted(matching, (uint32_t)mask, inside))
            return 0xFF000000 | (uint32_t)(kind << 20 | mask << 9 | (inside.y * TILE + inside.x));
    }
    return 0;
}

TEST(the_picture_equals_the_model)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 10; round++) {
        const scene s = random_scene(random, true);
        g_autofree uint32_t *pixels = picture_of(&s, random);
        for (int32_t i = 0; i < PIXELS; i++)
            require((pixels[i] & ~0x100U) ==
                    model_pixel(&s, (fell_point){i % (WIDTH * TILE), i / (WIDTH * TILE)}));
    }
}

TEST(the_order_of_painting_does_not_matter)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int round = 0; round < 20; round++) {
        const scene s = random_scene(random, true);
        g_autofree uint32_t *first = picture_of(&s, random);
        g_autofree uint32_t *second = picture_of(&s, random);
        require(memcmp(first, second, PIXELS * sizeof *first) == 0);
    }
}

TEST(no_holes_show_where_terrains_meet)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int round = 0; round < 100; round++) {
        const scene s = random_scene(random, false);
        g_autofree uint32_t *pixels = picture_of(&s, random);
        for (int32_t i = 0; i < PIXELS; i++)
            if (pixels[i] >> 24 != 255)
                fail_msg("round %d, pixel %d,%d", round, i % (WIDTH * TILE), i / (WIDTH * TILE));
    }
}

TEST(drawing_in_parts_equals_drawing_whole)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    for (int32_t cell = 6; cell < 20; cell++) {
        const scene s = random_scene(random, true);
        g_autoptr(fell_terrain_set) set = set_of(&s);
        g_autoptr(fell_map) map = map_of(&s, random);
        g_autoptr(fell_renderer) renderer = renderer_of(map, set, cell);
        const fell_rect bounds = fell_renderer_bounds(renderer);
        g_autofree uint32_t *whole = draw(renderer, bounds);

        for (int round = 0; round < 20; round++) {
            const fell_rect area = random_part(random, bounds);
            g_autofree uint32_t *part = draw(renderer, area);
            for (ptrdiff_t y = 0; y < area.height; y++)
                require(memcmp(part + y * area.width, whole + (area.y + y) * bounds.width + area.x,
                               (size_t)area.width * sizeof *part) == 0);
        }
    }
}

static void assert_shares(const fell_sheet_desc *desc, const double shares[4])
{
    static const uint32_t pixels[4] = {0};
    g_autoptr(fell_terrain_set) set = NULL;
    assert_ok(fell_terrain_set_create(NULL, NULL, &set, NULL));
    assert_ok(fell_terrain_set_put(set, &(fell_terrain){.id = "A"}, NULL));
    assert_ok(fell_terrain_set_put_image(set, "A", FELL_GRID_SQUARE,
                                         &(fell_sheet_image){4, 1, pixels}, desc, NULL));

    const int32_t side = 300;
    int counts[4] = {0};
    for (int32_t i = 0; i < side * side; i++)
        counts[fell_icon_choose(set, fell_terrain_set_find(set, "A"),
                                &(fell_surroundings){.cell = {i % side, i / side}})]++;
    for (int i = 0; i < 4; i++)
        require(ABS((double)counts[i] / (side * side) - shares[i]) <= shares[i] / 20);
}

TEST(variants_follow_their_weights)
{
    assert_shares(&(fell_sheet_desc){"single", .variants = "3,0,1.5,0.5"},
                  (double[]){0.6, 0, 0.3, 0.1});
    assert_shares(&(fell_sheet_desc){"single", .table = "0*3 0", .variants = "1,0.25"},
                  (double[]){0.6, 0.2, 0.15, 0.05});
    assert_shares(&(fell_sheet_desc){"single", .variants = "0,0,0,0"},
                  (double[]){0.25, 0.25, 0.25, 0.25});
}

TEST(bad_requests_are_refused)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    const scene s = random_scene(random, false);
    g_autoptr(fell_map) map = map_of(&s, random);
    g_autoptr(fell_tiler) tiler = NULL;
    assert_ok(fell_tiler_create(NULL, fell_map_view(map), NULL, 0, &tiler, NULL));

    uint32_t tiles[4];
    const fell_rect areas[] = {
        {-1, 0, 1, 1}, {WIDTH, 0, 1, 1}, {INT32_MAX, 0, 2, 1}, {1, 1, 1, INT32_MAX}, {0, 0, 3, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(areas); i++)
        require(fell_tiler_choose(tiler, 0, areas[i], tiles, 2, NULL) == FELL_ERROR_ARGUMENT);
    require(fell_tiler_choose(tiler, 1, (fell_rect){0, 0, 1, 1}, tiles, 1, NULL) ==
            FELL_ERROR_ARGUMENT);
    assert_null(fell_tiler_describe(tiler, UINT32_MAX).terrain);
}

static fell_status draw_starved(trial *t)
{
    static uint32_t pixels[TILE * TILE * 100];
    const fell_render_options options = {.style = FELL_STYLE_ICONS, .terrain = t->with};
    g_autoptr(fell_renderer) renderer = NULL;
    FELL_TRY(fell_renderer_create(t->ctx, t->view, &options, &renderer, t->err));
    FELL_TRY(fell_renderer_draw(renderer, (fell_rect){0, 0, 10 * TILE, 10 * TILE}, pixels,
                                (size_t)10 * TILE, t->err));
    note(t, pixels, sizeof pixels);
    return FELL_OK;
}

static fell_status cut_starved(trial *t)
{
    static uint32_t pixels[16 * 16];
    const fell_sheet_image image = {16, 16, pixels};
    fell_sheet_guesses guesses;
    g_autoptr(fell_terrain_set) set = NULL;
    FELL_TRY(fell_sheet_recognize(t->ctx, &image, &(fell_sheet_desc){0}, &guesses, t->err));
    FELL_TRY(fell_terrain_set_create(t->ctx, NULL, &set, t->err));
    FELL_TRY(fell_terrain_set_put(set, &(fell_terrain){.id = "A"}, t->err));
    t->answer = guesses.count;
    return fell_terrain_set_put_image(set, "A", FELL_GRID_SQUARE, &image,
                                      &(fell_sheet_desc){.layout = "corners-4x4"}, t->err);
}

TEST(each_allocation_may_fail)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    const scene s = random_scene(random, true);
    g_autoptr(fell_terrain_set) set = set_of(&s);
    g_autoptr(fell_map) map = map_of(&s, random);
    starve("drawing stacked terrains", fell_map_view(map), draw_starved, set);
    starve("cutting a sheet", NULL, cut_starved, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tiler_equals_the_model),
        cmocka_unit_test(one_cell_gets_the_same_icon_both_ways),
        cmocka_unit_test(the_picture_equals_the_model),
        cmocka_unit_test(the_order_of_painting_does_not_matter),
        cmocka_unit_test(no_holes_show_where_terrains_meet),
        cmocka_unit_test(drawing_in_parts_equals_drawing_whole),
        cmocka_unit_test(variants_follow_their_weights),
        cmocka_unit_test(bad_requests_are_refused),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
