/*
 * Noise and warps on a tile. Their finest detail is fixed in the recipe's pixels, so on a large map
 * they are worked out at every few places only, and a cubic fills in the rest.
 */
#include "recipe/engine/tile.h"

#include <string.h>

#define FINEST_PIXELS 1.5F

enum {
    WIDEST_STRIDE = 16,
    MAX_KNOTS = FELL_TILE_SIDE / 2 + 3,
    PLACES_AT_ONCE = 512, /* A whole tile's would take 64 KiB of stack. */
};

/* Sets `values` for `count` places, which it may spoil. */
typedef void field_function(const fell_mapgen *m, const fell_part *part, size_t count, float *u,
                            float *v, float *values);

static int octaves_down_to_pixels(float scale, int max)
{
    int octaves = 1;
    while (octaves < max && scale / (float)(1 << octaves) >= FINEST_PIXELS)
        octaves++;
    return octaves;
}

static fell_noise noise_of(const fell_mapgen *m, const fell_part *part)
{
    const float scale = fell_maxf(
        fell_part_size(m, part, FELL_ATTR_SCALE, fell_minf(part->box.width, part->box.height) / 5),
        0.01F);
    return (fell_noise){
        (uint32_t)part->seed, scale, fell_part_number(m, part, FELL_ATTR_ROUGH, 50) / 100,
        (int)fell_part_number(m, part, FELL_ATTR_OCTAVES, (float)octaves_down_to_pixels(scale, 8)),
        part->algorithm == FELL_ALGO_RIDGES};
}

static fell_noise warp_of(const fell_mapgen *m, const fell_part *part, int axis)
{
    const float scale = fell_maxf(3 * fell_part_size(m, part, FELL_ATTR_WARP, 0), 0.01F);
    return (fell_noise){(uint32_t)fell_mix(part->seed + 1 + (uint64_t)axis), scale, 0.5F,
                        octaves_down_to_pixels(scale, 6), false};
}

static float finest_of(fell_noise noise)
{
    return noise.scale / (float)(1 << (noise.octaves - 1));
}

static void weigh(float t, float weights[4])
{
    weights[0] = t * (t * (2 - t) - 1) / 2;
    weights[1] = (t * t * (3 * t - 5) + 2) / 2;
    weights[2] = t * (t * (4 - 3 * t) + 1) / 2;
    weights[3] = t * t * (t - 1) / 2;
}

static void enlarge(const float *knots, int stride, float *restrict values)
{
    const int count = FELL_TILE_SIDE / stride + 3;
    float weights[WIDEST_STRIDE][4] = {0};
    float rows[MAX_KNOTS][FELL_TILE_SIDE] = {0};
    for (int i = 0; i < stride; i++)
        weigh((float)i / (float)stride, weights[i]);
    for (int y = 0; y < count; y++) {
        for (int x = 0, knot = y * count; x < FELL_TILE_SIDE; knot++) {
            const float *k = knots + knot;
            for (int i = 0; i < stride; i++)
                rows[y][x++] = weights[i][0] * k[0] + weights[i][1] * k[1] + weights[i][2] * k[2] +
                               weights[i][3] * k[3];
        }
    }

    for (int y = 0; y < FELL_TILE_SIDE; y++, values += FELL_TILE_SIDE) {
        const float *w = weights[y % stride];
        const int top = y / stride;
        for (int x = 0; x < FELL_TILE_SIDE; x++)
            values[x] = w[0] * rows[top][x] + w[1] * rows[top + 1][x] + w[2] * rows[top + 2][x] +
                        w[3] * rows[top + 3][x];
    }
}

static void fill(fell_mapgen_tile *tile, const fell_part *part, float finest,
                 field_function *function, float *values)
{
    const fell_lattice *lattice = tile->lattice;
    const float pitch = lattice->pitch.x * (float)tile->step;
    int stride = 1;
    while (lattice->grid == FELL_GRID_SQUARE && stride < WIDEST_STRIDE &&
           (float)(2 * stride) * pitch <= finest / 1.5F)
        stride *= 2;
    if (stride == 1) {
        const size_t count = (size_t)tile->size.y * FELL_TILE_SIDE;
        memset(values + count, 0, (FELL_TILE_COUNT - count) * sizeof *values);
        function(tile->m, part, count, memcpy(tile->u, tile->x, sizeof tile->x),
                 memcpy(tile->v, tile->y, sizeof tile->y), values);
        return;
    }

    const int side = FELL_TILE_SIDE / stride + 3;
    float knots[MAX_KNOTS * MAX_KNOTS];
    for (int i = 0; i < side * side; i++) {
        const fell_vec2 at = fell_lattice_position(
            lattice, (fell_point){(tile->corner.x + (i % side - 1) * stride) * tile->step,
                                  (tile->corner.y + (i / side - 1) * stride) * tile->step});
        tile->u[i] = at.x;
        tile->v[i] = at.y;
    }
    function(tile->m, part, (size_t)side * (size_t)side, tile->u, tile->v, knots);
    enlarge(knots, stride, values);
}

static void shift_along(const fell_mapgen *m, const fell_part *part, int axis, size_t count,
                        const float *u, const float *v, float *shifts)
{
    const fell_noise noise = warp_of(m, part, axis);
    memset(shifts, 0, count * sizeof *shifts);
    fell_noise_add(&noise, u, v, count, shifts);
    for (size_t i = 0; i < count; i++)
        shifts[i] *= noise.scale / 3;
}

static void shift_east(const fell_mapgen *m, const fell_part *part, size_t count, float *u,
                       float *v, float *values)
{
    shift_along(m, part, 0, count, u, v, values);
}

static void shift_south(const fell_mapgen *m, const fell_part *part, size_t count, float *u,
                        float *v, float *values)
{
    shift_along(m, part, 1, count, u, v, values);
}

void fell_tile_warp(fell_mapgen_tile *tile, const fell_part *part)
{
    if (fell_part_size(tile->m, part, FELL_ATTR_WARP, 0) <= 0) {
        memcpy(tile->u, tile->x, sizeof tile->u);
        memcpy(tile->v, tile->y, sizeof tile->v);
        return;
    }
    const float finest = finest_of(warp_of(tile->m, part, 0));
    fill(tile, part, finest, shift_east, tile->spare);
    fill(tile, part, finest, shift_south, tile->south);
    for (size_t i = 0; i < FELL_TILE_COUNT; i++) {
        tile->u[i] = tile->x[i] + tile->spare[i];
        tile->v[i] = tile->y[i] + tile->south[i];
    }
}

/* The games turn around the map's corner. The new shapes turn around the middle of their box. */
void fell_part_move(const fell_mapgen *m, const fell_part *part, size_t count, float *u, float *v)
{
    const fell_layer_box outer = part->parent ? part->parent->box : (fell_layer_box){0};
    const fell_vec2 offset = {
        fell_part_length(m, part, FELL_ATTR_OFFSET_X, outer.width, 0) *
            (fell_part_is_percent(m, part, FELL_ATTR_OFFSET_X) ? 1 : m->stretch.x),
        fell_part_length(m, part, FELL_ATTR_OFFSET_Y, outer.height, 0) *
            (fell_part_is_percent(m, part, FELL_ATTR_OFFSET_Y) ? 1 : m->stretch.y)};
    const float turns = fell_part_number(m, part, FELL_ATTR_ROTATE, 0) / 360;
    const float cosine = turns != 0 ? fell_cosine(turns) : 1;
    const float sine = fell_sine(turns);
    const fell_vec2 pivot =
        part->algorithm >= FELL_ALGO_NOISE
            ? (fell_vec2){part->box.x + part->box.width / 2, part->box.y + part->box.height / 2}
            : (fell_vec2){0, 0};
    if (turns == 0 && offset.x == 0 && offset.y == 0)
        return;

    for (size_t i = 0; i < count; i++) {
        const fell_vec2 at = {u[i] - pivot.x, v[i] - pivot.y};
        u[i] = at.x * cosine - at.y * sine + pivot.x - offset.x;
        v[i] = at.y * cosine + at.x * sine + pivot.y - offset.y;
    }
}

static void add_noise_at(const fell_mapgen *m, const fell_part *part, size_t count, float *u,
                         float *v, float *values)
{
    if (fell_part_size(m, part, FELL_ATTR_WARP, 0) > 0) {
        float east[PLACES_AT_ONCE];
        float south[PLACES_AT_ONCE];
        shift_east(m, part, count, u, v, east);
        shift_south(m, part, count, u, v, south);
        for (size_t i = 0; i < count; i++) {
            u[i] += east[i];
            v[i] += south[i];
        }
    }

    fell_part_move(m, part, count, u, v);
    const fell_vec2 zoom = fell_part_zoom(m, part);
    for (size_t i = 0; i < count; i++) {
        u[i] = (u[i] - m->extent.x / 2) * zoom.x;
        v[i] = (v[i] - m->extent.y / 2) * zoom.y;
    }
    const fell_noise noise = noise_of(m, part);
    fell_noise_add(&noise, u, v, count, values);
}

/* The sum over all images of a place is symmetric without a seam. */
static void sum_images(const fell_mapgen *m, const fell_part *part, size_t count, float *u,
                       float *v, float *values)
{
    memset(values, 0, count * sizeof *values);
    for (int image = 1; image < m->images.count; image++) {
        float x[PLACES_AT_ONCE];
        float y[PLACES_AT_ONCE];
        for (size_t i = 0; i < count; i++) {
            const fell_vec2 at = fell_mapgen_image(m, image, (fell_vec2){u[i], v[i]});
            x[i] = at.x;
            y[i] = at.y;
        }
        add_noise_at(m, part, count, x, y, values);
    }
    add_noise_at(m, part, count, u, v, values);
}

static void noise_at(const fell_mapgen *m, const fell_part *part, size_t count, float *u, float *v,
                     float *values)
{
    for (size_t at = 0; at < count; at += PLACES_AT_ONCE)
        sum_images(m, part, count - at < PLACES_AT_ONCE ? count - at : PLACES_AT_ONCE, u + at,
                   v + at, values + at);
}

void fell_tile_noise(fell_mapgen_tile *tile, const fell_part *part, float *values)
{
    const fell_mapgen *m = tile->m;
    const fell_vec2 zoom = fell_part_zoom(m, part);
    const float finest = finest_of(noise_of(m, part)) / fell_maxf(zoom.x, zoom.y);
    fill(tile, part,
         fell_part_has(part, FELL_ATTR_WARP) ? fell_minf(finest, finest_of(warp_of(m, part, 0)))
                                             : finest,
         noise_at, values);
}

/* The value that sorting would put at `rank`, by Hoare's selection. Reorders the values. */
static float select_rank(float *values, int count, int rank)
{
    for (int first = 0, last = count - 1; first < last;) {
        const float pivot = values[rank];
        int low = first;
        int high = last;
        while (low <= high) {
            while (values[low] < pivot)
                low++;
            while (pivot < values[high])
                high--;
            if (low <= high) {
                const float moved = values[low];
                values[low++] = values[high];
                values[high--] = moved;
            }
        }
        first = high < rank ? low : first;
        last = rank < low ? high : last;
    }
    return values[rank];
}

void fell_part_gauge_noise(fell_mapgen_tile *tile, fell_part *part)
{
    const fell_mapgen *m = tile->m;
    const fell_vec2 start = {fell_maxf(part->box.x, 0), fell_maxf(part->box.y, 0)};
    const fell_vec2 size = {fell_minf(part->box.x + part->box.width, m->extent.x) - start.x,
                            fell_minf(part->box.y + part->box.height, m->extent.y) - start.y};
    for (int32_t y = 0, i = 0; y < FELL_TILE_SIDE; y++) {
        for (int32_t x = 0; x < FELL_TILE_SIDE; x++, i++) {
            tile->u[i] = start.x + size.x * ((float)x + fell_share_of(fell_hash_place(1, x, y))) /
                                       FELL_TILE_SIDE;
            tile->v[i] = start.y + size.y * ((float)y + fell_share_of(fell_hash_place(2, y, x))) /
                                       FELL_TILE_SIDE;
        }
    }

    noise_at(m, part, FELL_TILE_COUNT, tile->u, tile->v, tile->spare);
    float highest = tile->spare[0];
    for (int i = 1; i < FELL_TILE_COUNT; i++)
        highest = fell_maxf(highest, tile->spare[i]);
    const float cover = fell_clampf(fell_part_cover(m, tile, part), 0, 100);
    part->low = select_rank(tile->spare, FELL_TILE_COUNT,
                            fell_floor((100 - cover) / 100 * (FELL_TILE_COUNT - 1)));
    part->high = fell_maxf(highest, part->low + 1e-6F);
}
