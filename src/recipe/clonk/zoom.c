/*
 * From the map to the landscape. The games draw each foreground index over the whole map in turn.
 * No shape reaches past the cells beside its own, so each block can do the same with the cells near
 * it. Only stamps reach further, so which of them are drawn is settled first.
 */
#include "base/memory.h"
#include "land/scratch.h"
#include "recipe/clonk/polygon.h"
#include "recipe/clonk/stamps.h"
#include "recipe/random.h"

#include <fellmap/internal/blocks.h>
#include <fellmap/internal/clonk.h>
#include <fellmap/internal/error.h>

enum {
    SMALLEST = 100,
    MAP_SEEDS = 3133700,
    REACH = 4, /* In cells: a shape's own at a zoom of 1, and one more to look at. */
    ROOM = (FELL_CHUNK_SIDE + 2 * REACH + 1) * (FELL_CHUNK_SIDE + 2 * REACH + 1),
};

typedef struct zoomer {
    const fell_view *map;
    const fell_clonk_ink *inks;
    bool is_legacy;
    int32_t zoom;
    uint32_t map_seed;
    uint16_t sky;
    fell_blocks blocks;
    fell_scratch scratch;
    fell_stamping *stampings[UINT8_MAX + 1]; /* For each turn that has a stamp. */
} zoomer;

/* One block being drawn. */
typedef struct zoom_block {
    const zoomer *z;
    fell_polygon_canvas canvas;
    fell_rect area; /* Of the cells that are read. */
    uint16_t *cells;
    uint32_t wobble;
} zoom_block;

static void start_shape(zoom_block *p, fell_point cell)
{
    p->wobble = (uint32_t)cell.x * (p->z->is_legacy ? 4 : 65536) + (uint32_t)cell.y;
}

static int32_t jitter(zoom_block *p, int32_t bound)
{
    if (bound == 0)
        return 0;
    p->wobble = p->z->is_legacy ? p->wobble + 3 : p->wobble * 16807 % 2147483647;
    return (int32_t)((p->wobble ^ p->z->map_seed) % (uint32_t)bound);
}

static void draw_octagon(zoom_block *p, fell_point cell, fell_chunk_shape shape, uint16_t value)
{
    const int32_t z = p->z->zoom;
    const int32_t k = fell_max(z / 2, 1);
    const int32_t side = shape == FELL_CHUNK_ROUGH ? 4 : shape == FELL_CHUNK_SMOOTHER ? 1 : 2;
    const int32_t top = shape == FELL_CHUNK_TOP_FLAT ? 0 : side;
    const int32_t bottom = shape == FELL_CHUNK_TOP_FLAT ? 4 : side;
    const int32_t open[] = {k * side / 4,   k * top / 4,    k * side / 2, k * side / 4,
                            k * bottom / 4, k * bottom / 2, k * top / 2};
    const int32_t legacy[] = {k / 2, top ? k / 2 : 0, shape == FELL_CHUNK_ROUGH ? 2 * k : k, k, k,
                              2 * k, top ? k : 0};
    const int32_t *bounds = p->z->is_legacy ? legacy : open;
    /* For each corner: its place in halves of the cell, and which bound moves it outward each way.
     */
    static const int8_t corners[8][4] = {{0, 0, 0, 1}, {0, 1, 2, -1}, {0, 2, 3, 4}, {1, 2, -1, 5},
                                         {2, 2, 3, 4}, {2, 1, 2, -1}, {2, 0, 0, 1}, {1, 0, -1, 6}};
    fell_point points[FELL_MAX_CORNERS];
    start_shape(p, cell);
    for (int i = 0; i < FELL_MAX_CORNERS; i++) {
        const int8_t *c = corners[i];
        points[i].x =
            cell.x * z + c[0] * z / 2 + (c[2] < 0 ? 0 : (c[0] - 1) * jitter(p, bounds[c[2]]));
        points[i].y =
            cell.y * z + c[1] * z / 2 + (c[3] < 0 ? 0 : (c[1] - 1) * jitter(p, bounds[c[3]]));
    }
    fell_polygon_canvas_fill(&p->canvas, points, FELL_MAX_CORNERS, value);
}

static void draw_chunk(zoom_block *p, fell_point cell, uint16_t value)
{
    const fell_chunk_shape shape = p->z->inks[value].shape;
    const int32_t z = p->z->zoom;
    if (shape != FELL_CHUNK_FLAT && shape != FELL_CHUNK_OCTAGON)
        draw_octagon(p, cell, shape, value);
    else
        for (int32_t y = fell_max(cell.y * z, p->canvas.clip.y);
             y <= fell_min(cell.y * z + z, p->canvas.clip.y + p->canvas.clip.height); y++)
            fell_polygon_canvas_span(&p->canvas, y, cell.x * z, cell.x * z + z + 1, value);
}

/* `toward` points to the two neighbors that the slope leans on. */
static void draw_slope(zoom_block *p, fell_point cell, fell_point toward, uint16_t value)
{
    const int32_t z = p->z->zoom;
    const int32_t bound = fell_max(z / 2, 1) / 2;
    const bool is_octagon = p->z->inks[value].shape == FELL_CHUNK_OCTAGON;
    const fell_point corner = {cell.x * z, cell.y * z};
    fell_point points[] = {
        corner, {corner.x, corner.y + z}, {corner.x + z, corner.y + z}, {corner.x + z, corner.y}};
    fell_point *left = &points[toward.y > 0 ? 0 : 1];
    fell_point *right = &points[toward.y > 0 ? 3 : 2];
    fell_point *far = toward.x < 0 ? right : left;
    const fell_point inside = {corner.x + z / 2, far->y + toward.y * (z / (is_octagon ? 2 : 3))};
    start_shape(p, cell);
    if (p->z->is_legacy) {
        left->y -= jitter(p, bound);
        right->y -= jitter(p, bound);
    } else if (!is_octagon) {
        (far == right ? left : right)->y -= toward.y * jitter(p, bound);
    }
    *far = inside;
    fell_polygon_canvas_fill(&p->canvas, points, 4, value);
}

/* The cell's palette index if it has that turn, else -1. */
static int32_t value_in_turn(const zoom_block *p, fell_point cell, int turn)
{
    if (!fell_rect_has_point(p->area, cell))
        return -1;
    const uint16_t value = p->cells[(cell.y - p->area.y) * p->area.width + cell.x - p->area.x];
    return p->z->inks[value].turn == turn ? value : -1;
}

static void draw_slopes(zoom_block *p, fell_point cell, int turn)
{
    const int32_t sides[] = {value_in_turn(p, (fell_point){cell.x - 1, cell.y}, turn),
                             value_in_turn(p, (fell_point){cell.x + 1, cell.y}, turn)};
    if (sides[0] < 0 && sides[1] < 0)
        return;
    const bool below = value_in_turn(p, (fell_point){cell.x, cell.y + 1}, turn) >= 0;
    const bool above =
        !p->z->is_legacy && value_in_turn(p, (fell_point){cell.x, cell.y - 1}, turn) >= 0;
    for (int i = 0; i < 4 && !(below && above && sides[0] >= 0 && sides[1] >= 0); i++)
        if ((i < 2 ? below : above) && sides[i % 2] >= 0)
            draw_slope(p, cell, (fell_point){i % 2 ? 1 : -1, i < 2 ? 1 : -1},
                       (uint16_t)sides[i % 2]);
}

static void draw_turn(zoom_block *p, int turn, fell_chunk_shape shape)
{
    const bool has_slopes =
        shape == FELL_CHUNK_SMOOTH || shape == FELL_CHUNK_SMOOTHER || shape == FELL_CHUNK_OCTAGON;
    const uint16_t *value = p->cells;
    for (fell_point cell = {0, p->area.y}; cell.y < p->area.y + p->area.height; cell.y++) {
        for (cell.x = p->area.x; cell.x < p->area.x + p->area.width; cell.x++, value++) {
            if (p->z->inks[*value].turn == turn)
                draw_chunk(p, cell, *value);
            else if (has_slopes)
                draw_slopes(p, cell, turn);
        }
    }
}

static fell_status draw_block(void *user, fell_batch *batch, size_t block, int worker,
                              fell_error *err)
{
    zoomer *z = user;
    const fell_rect own = fell_block_at(&z->blocks, block);
    const fell_rect all = fell_view_bounds(z->map, FELL_PLANE_TERRAIN);
    uint16_t *pixels =
        fell_scratch_get(&z->scratch, worker, (FELL_CHUNK_VALUES + ROOM) * sizeof *pixels);
    if (!pixels)
        return FELL_FAIL_MEMORY(err);

    const fell_rect under = fell_rect_shrunk(own, z->zoom);
    const int32_t reach = z->zoom > 2 ? 2 : REACH;
    zoom_block p = {
        z,
        {fell_rect_intersection(own, (fell_rect){0, 0, all.width * z->zoom, all.height * z->zoom}),
         pixels, FELL_CHUNK_SIDE, z->is_legacy},
        fell_rect_intersection(all, (fell_rect){under.x - reach, under.y - reach,
                                                under.width + 2 * reach, under.height + 2 * reach}),
        .cells = pixels + FELL_CHUNK_VALUES};
    for (size_t i = 0; i < FELL_CHUNK_VALUES; i++)
        pixels[i] = z->sky;
    FELL_TRY(
        fell_view_read(z->map, FELL_PLANE_TERRAIN, p.area, p.cells, (size_t)p.area.width, err));

    const fell_clonk_ink *present[UINT8_MAX + 1] = {0};
    for (int32_t i = 0; i < p.area.width * p.area.height; i++)
        present[z->inks[p.cells[i]].turn] = &z->inks[p.cells[i]];
    for (int turn = 1; turn <= UINT8_MAX; turn++) {
        if (present[turn])
            draw_turn(&p, turn, present[turn]->shape);
        if (z->stampings[turn])
            fell_stamping_draw(z->stampings[turn], &p.canvas);
    }
    return fell_batch_put(batch, FELL_PLANE_TERRAIN, pixels, FELL_CHUNK_SIDE, err);
}

static fell_status cover_stamps(zoomer *z, uint16_t *row, fell_error *err)
{
    const fell_rect all = fell_view_bounds(z->map, FELL_PLANE_TERRAIN);
    const fell_point size = {all.width * z->zoom, all.height * z->zoom};
    for (int32_t y = 0; y < all.height; y++) {
        FELL_TRY(fell_view_read(z->map, FELL_PLANE_TERRAIN, (fell_rect){0, y, all.width, 1}, row, 0,
                                err));
        for (int32_t x = 0; x < all.width; x++) {
            const fell_clonk_ink *ink = &z->inks[row[x]];
            fell_stamping **stamping = &z->stampings[ink->turn];
            if (!ink->stamp.pieces)
                continue;
            if (!*stamping &&
                !(*stamping = fell_stamping_create(&z->scratch.allocator, ink->stamp, size)))
                return FELL_FAIL_MEMORY(err);
            fell_stamping_cover(*stamping, (fell_rect){x * z->zoom, y * z->zoom, z->zoom, z->zoom},
                                row[x]);
        }
    }
    return FELL_OK;
}

static fell_status draw(const fell_context *ctx, zoomer *z, fell_map *landscape, fell_error *err)
{
    fell_edit *edit;
    FELL_TRY(fell_edit_begin(landscape, NULL, &edit, err));
    for (size_t i = 0; i < fell_view_palette_size(z->map); i++) {
        const fell_palette_entry entry = fell_view_palette_entry(z->map, i);
        FELL_TRY(fell_edit_intern(edit, &entry, &(uint16_t){0}, err));
    }
    FELL_TRY(fell_edit_intern(edit, &(fell_palette_entry){.terrain = "Sky"}, &z->sky, err));
    z->blocks = fell_view_blocks(fell_edit_view(edit), FELL_PLANE_TERRAIN, FELL_CHUNK_SIDE, NULL);
    FELL_TRY(fell_edit_pass(ctx, edit, &(fell_pass){z->blocks, draw_block, z, "zooming"}, err));
    FELL_TRY(fell_edit_commit(edit, err));
    return fell_map_clear_history(landscape, err);
}

fell_status fell_clonk_zoom(const fell_context *ctx, const fell_view *map,
                            const fell_clonk_ink *inks, fell_engine engine, int32_t zoom,
                            int32_t seed, fell_evaluator evaluator, fell_map **landscape,
                            fell_error *err)
{
    const fell_rect all = fell_view_bounds(map, FELL_PLANE_TERRAIN);
    *landscape = NULL;
    if (zoom < 1 || (int64_t)zoom * fell_max(all.width, all.height) > FELL_MAX_SIDE)
        return FELL_FAIL(
            err, FELL_ERROR_LIMIT,
            "a map of %dx%d at a zoom of %d is outside the limit of 1 to %d pixels a side",
            all.width, all.height, zoom, FELL_MAX_SIDE);

    fell_random random = fell_random_start(engine, seed);
    zoomer z = {map,
                inks,
                engine == FELL_ENGINE_LEGACYCLONK,
                zoom,
                fell_random_below(&random, MAP_SEEDS),
                .scratch = {.allocator = fell_context_allocator(ctx)}};
    const fell_map_desc desc = {.width = fell_max(all.width * zoom, SMALLEST),
                                .height = fell_max(all.height * zoom, SMALLEST),
                                .fill = fell_view_palette_entry(map, 0)};
    FELL_TRY((evaluator.create_map ? evaluator.create_map : fell_map_create)(ctx, &desc, landscape,
                                                                             err));

    uint16_t *row = fell_alloc(&z.scratch.allocator, (size_t)all.width, sizeof *row);
    fell_status status = row ? cover_stamps(&z, row, err) : FELL_FAIL_MEMORY(err);
    if (status == FELL_OK)
        status = draw(ctx, &z, *landscape, err);

    fell_free(&z.scratch.allocator, row);
    for (size_t turn = 0; turn < FELL_COUNT(z.stampings); turn++)
        fell_free(&z.scratch.allocator, z.stampings[turn]);
    fell_scratch_release(&z.scratch);
    if (status != FELL_OK) {
        fell_map_destroy(*landscape);
        *landscape = NULL;
    }
    return status;
}
