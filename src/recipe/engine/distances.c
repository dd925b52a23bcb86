/* How far each place is from something: a selection, the edge of a layer, or a start on foot. */
#include "recipe/engine/play_grid.h"
#include "recipe/engine/tile.h"

#include <string.h>

enum {
    EXACT_CELLS = 1 << 20, /* On a larger map a distance may be off by a quarter of `within`. */
    MAX_GRID = 1 << 22,
};

#define NOWHERE UINT32_MAX

typedef struct distance_grid {
    const fell_part *part;
    const fell_lattice *lattice;
    uint32_t *nearest; /* For each place of the part's grid: a row above a column. */
} distance_grid;

/* Any selected point makes its square of the coarse grid count, so that no thin river is missed. */
static fell_status select_tile(void *user, fell_mapgen_tile *tile, fell_error *err)
{
    const distance_grid *r = user;
    const fell_coarse grid = r->part->grid;
    FELL_TRY(fell_tile_select(tile, r->part, tile->raised, err));
    for (int32_t y = 0; y < tile->size.y; y++) {
        const uint32_t row = (uint32_t)((tile->corner.y + y) / grid.step);
        for (int32_t x = 0; x < tile->size.x; x += grid.step) {
            bool is_any = false;
            for (int32_t i = x; i < fell_min(x + grid.step, tile->size.x); i++)
                is_any |= tile->raised[y * FELL_TILE_SIDE + i] >= 0;
            const uint32_t column = (uint32_t)((tile->corner.x + x) / grid.step);
            if (is_any)
                r->nearest[(size_t)row * (size_t)grid.width + column] = row << 16 | column;
        }
    }
    return FELL_OK;
}

static float square_of_distance(const distance_grid *r, fell_point from, uint32_t packed)
{
    const fell_point to = {(int32_t)(packed & UINT16_MAX), (int32_t)(packed >> 16)};
    if (r->lattice->grid == FELL_GRID_HEX && r->part->grid.step == 1) {
        const float steps = (float)fell_grid_distance(FELL_GRID_HEX, from, to);
        return steps * steps;
    }
    const float x =
        (float)(to.x - from.x) * (r->lattice->grid == FELL_GRID_HEX ? FELL_HEX_COLUMN : 1);
    const float y = (float)(to.y - from.y);
    return x * x + y * y;
}

static void try_neighbor(const distance_grid *r, fell_point at, size_t index, uint32_t offer)
{
    if (offer == NOWHERE || offer == r->nearest[index])
        return;
    const float square = square_of_distance(r, at, offer);
    if (square < r->part->distances[index]) {
        r->part->distances[index] = square;
        r->nearest[index] = offer;
    }
}

/* Each place takes over the nearest selected one of its neighbors, going down and then up. */
static void sweep(const distance_grid *r, int32_t way)
{
    const fell_coarse grid = r->part->grid;
    for (int32_t row = 0; row < grid.height; row++) {
        const int32_t y = way > 0 ? row : grid.height - 1 - row;
        const size_t start = (size_t)y * (size_t)grid.width;
        const uint32_t *own = r->nearest + start;
        const uint32_t *other = row > 0 ? own - (ptrdiff_t)way * grid.width : own;
        for (int32_t x = 0; x < grid.width; x++) {
            for (int32_t near = fell_max(x - 1, 0); near <= fell_min(x + 1, grid.width - 1); near++)
                try_neighbor(r, (fell_point){x, y}, start + (size_t)x, other[near]);
            try_neighbor(r, (fell_point){x, y}, start + (size_t)x, own[fell_max(x - 1, 0)]);
        }
        for (int32_t x = grid.width - 2; x >= 0; x--)
            try_neighbor(r, (fell_point){x, y}, start + (size_t)x, own[x + 1]);
    }
}

fell_status fell_part_measure_within(fell_mapgen *m, const fell_lattice *lattice, fell_part *part,
                                     fell_error *err)
{
    const float cells = fell_part_size(m, part, FELL_ATTR_WITHIN, 0) / lattice->pitch.y;
    fell_coarse grid = fell_coarse_of(lattice, 1);
    while (grid.step < FELL_TILE_SIDE &&
           fell_coarse_count(grid) > ((float)(8 * grid.step) <= cells ? EXACT_CELLS : MAX_GRID))
        grid = fell_coarse_of(lattice, 2 * grid.step);

    const size_t count = fell_coarse_count(grid);
    part->grid = grid;
    FELL_TRY(fell_part_keep(m, part, count * sizeof *part->distances, &part->distances, err));

    distance_grid r = {part, lattice, fell_alloc(&m->allocator, count, sizeof *r.nearest)};
    if (!r.nearest)
        return FELL_FAIL_MEMORY(err);
    memset(r.nearest, UINT8_MAX, count * sizeof *r.nearest);

    const fell_status status = fell_mapgen_visit(m, lattice, 1, select_tile, &r, err);
    if (status == FELL_OK) {
        for (size_t i = 0; i < count; i++)
            part->distances[i] = r.nearest[i] == NOWHERE ? FELL_FAR : 0;
        sweep(&r, 1);
        sweep(&r, -1);
        for (size_t i = 0; i < count; i++)
            part->distances[i] = sqrtf(part->distances[i]) * (float)grid.step * lattice->pitch.y;
    }
    fell_free(&m->allocator, r.nearest);
    return status;
}

/* Marks what lies within `reach` of a gap along one line of the mask. */
static void mark_line(const fell_part *part, const uint8_t *mask, size_t start, size_t stride,
                      int32_t count, int32_t reach)
{
    for (int way = 0; way < 2; way++) {
        int32_t since = INT32_MAX / 2;
        for (int32_t i = 0; i < count; i++) {
            const size_t at = start + (size_t)(way ? count - 1 - i : i) * stride;
            since = mask[at] ? since + 1 : 0;
            part->bits[at / 8] |= (uint8_t)((since <= reach) << at % 8);
        }
    }
}

fell_status fell_part_measure_border(fell_mapgen *m, const fell_lattice *lattice, fell_part *part,
                                     fell_error *err)
{
    uint8_t *mask;
    fell_status status = fell_part_surroundings(m, lattice, part, &part->grid, &mask, err);
    const fell_coarse grid = part->grid;
    if (status == FELL_OK)
        status = fell_part_keep(m, part, fell_coarse_count(grid) / 8 + 1, &part->bits, err);

    const fell_vec2 reach = {
        fell_part_length(m, part, FELL_ATTR_A, part->box.width / m->stretch.x, 0) * m->stretch.x /
            lattice->pitch.x,
        fell_part_length(m, part, FELL_ATTR_B, part->box.height / m->stretch.y, 0) * m->stretch.y /
            lattice->pitch.y};
    for (int32_t y = 0; status == FELL_OK && y < grid.height; y++)
        mark_line(part, mask, (size_t)y * (size_t)grid.width, 1, grid.width,
                  fell_floor(fell_clampf(reach.x / (float)grid.step + 0.5F, -1, 1e6F)));
    for (int32_t x = 0; status == FELL_OK && x < grid.width; x++)
        mark_line(part, mask, (size_t)x, (size_t)grid.width, grid.height,
                  fell_floor(fell_clampf(reach.y / (float)grid.step + 0.5F, -1, 1e6F)));
    fell_free(&m->allocator, mask);
    return status;
}

static fell_status walk(const fell_play_grid *play, fell_part *part, fell_error *err)
{
    const fell_mapgen *m = play->m;
    const size_t count = fell_coarse_count(part->grid);
    fell_point *queue = fell_alloc(&m->allocator, count + FELL_MAX_LOCATIONS, sizeof *queue);
    if (!queue)
        return FELL_FAIL_MEMORY(err);

    for (size_t i = 0; i < count; i++)
        part->distances[i] = FELL_FAR;
    size_t waiting = fell_play_grid_starts(play, queue);
    fell_error warning;
    if (waiting == 0)
        (void)FELL_PART_FAIL(m, part, FELL_ATTR_ALGORITHM, FELL_OK, "put a 'starts' step above it",
                             &warning, "there are no starts to reach anything from");
    for (size_t i = 0; i < waiting; i++)
        part->distances[fell_play_grid_index(play, queue[i])] = 0;
    for (size_t done = 0; done < waiting; done++) {
        for (int side = 0; side < play->sides; side++) {
            const fell_point next = fell_grid_neighbor(m->cells.grid, queue[done], side);
            if (!fell_rect_has_point(play->playable, next) ||
                fell_play_grid_move_info(play, next).cost >= FELL_IMPASSABLE ||
                part->distances[fell_play_grid_index(play, next)] < FELL_FAR)
                continue;
            part->distances[fell_play_grid_index(play, next)] =
                part->distances[fell_play_grid_index(play, queue[done])] + m->cells.pitch.y;
            queue[waiting++] = next;
        }
    }
    fell_free(&m->allocator, queue);
    return FELL_OK;
}

fell_status fell_part_measure_reach(fell_mapgen *m, fell_part *part, fell_error *err)
{
    part->grid = fell_coarse_of(&m->cells, 1);
    part->low = fell_part_size(m, part, FELL_ATTR_A, 0);
    part->high = fell_part_size(m, part, FELL_ATTR_B, FELL_FAR / 4);
    FELL_TRY(fell_part_keep(m, part, fell_coarse_count(part->grid) * sizeof *part->distances,
                            &part->distances, err));
    fell_play_grid play;
    fell_status status = fell_play_grid_open(m, NULL, &play, err);
    if (status == FELL_OK)
        status = walk(&play, part, err);
    return fell_play_grid_close(&play, status, err);
}
