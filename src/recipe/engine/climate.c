/*
 * Temperature and rain. A map is a model of a much larger land, so lengths count as shares of its
 * longer side, and heights as shares of its highest mountains. The climate is then the same at any
 * size.
 *
 * The wind carries moist air in from the sea. The air loses water over land, and most where it must
 * climb. Behind a range it sinks only slowly, and gives little rain until it is down: that is the
 * rain shadow. The Earth's belts of wet and dry latitudes lie over all of it.
 */
#include "land/water/water.h"
#include "recipe/engine/overview.h"
#include "recipe/engine/tile.h"

#include <string.h>

/* Lengths. */
#define SOAKING 0.12F /* Of sea, over which air takes up most of the water that it lacks. */
#define DRYING 1.1F   /* Of level land, over which it loses most. */
#define SINKING 0.45F /* Over which it comes down from the highest mountains. */

#define WRINGING 0.8F /* The share of its water that air loses in climbing those. */
#define WETTING 0.9F  /* How much more it rains on top of them. */
#define VEERING 0.07F /* In turns, to each side of the stated wind. */

typedef struct climate_maker {
    fell_mapgen *m;
    const fell_part *step;
    fell_overview land;
    size_t count;
    float *relief;              /* Smoothed, from 0 at the sea to 1. */
    float *moisture, *ceilings; /* Of the air over each node. */
} climate_maker;

/* Adds the rain of one wind. It sweeps the grid line by line, across the wind's main direction. */
static void blow(const climate_maker *c, float turns, float *rains)
{
    const fell_coarse grid = c->land.grid;
    const fell_vec2 to = {-fell_sine(turns), fell_cosine(turns)};
    const bool is_across = fabsf(to.x) >= fabsf(to.y);
    const int32_t lines = is_across ? grid.width : grid.height;
    const int32_t length = is_across ? grid.height : grid.width;
    const ptrdiff_t along = is_across ? grid.width : 1;
    const ptrdiff_t between = is_across ? 1 : grid.width;
    const float forward = is_across ? to.x : to.y;
    const float drift = (is_across ? to.y : to.x) / fabsf(forward);
    const float way = 1 / (fabsf(forward) * (float)fell_max(grid.width, grid.height));

    for (int32_t line = 0; line < lines; line++) {
        const ptrdiff_t start = (forward > 0 ? line : lines - 1 - line) * between;
        const ptrdiff_t upwind = forward > 0 ? start - between : start + between;
        for (int32_t i = 0; i < length; i++) {
            const ptrdiff_t at = start + i * along;
            const float from = fell_clampf((float)i - drift, 0, (float)(length - 1));
            const ptrdiff_t first = upwind + (int32_t)from * along;
            const ptrdiff_t second = upwind + fell_min((int32_t)from + 1, length - 1) * along;
            const float share = from - (float)(int32_t)from;
            const float moisture =
                line ? fell_blend(c->moisture[first], c->moisture[second], share) : 1;
            const float ceiling =
                line ? fell_blend(c->ceilings[first], c->ceilings[second], share) : c->relief[at];

            const float climb = fell_maxf(c->relief[at] - ceiling, 0);
            c->ceilings[at] = fell_maxf(c->relief[at], ceiling - way / SINKING);
            c->moisture[at] = c->land.is_sea[at]
                                  ? fell_blend(moisture, 1, fell_minf(way / SOAKING, 1))
                                  : moisture * fell_maxf(1 - way / DRYING - WRINGING * climb, 0);
            const float shadow = 3.5F * (c->ceilings[at] - c->relief[at]);
            rains[at] +=
                moisture * (1 + fell_minf(0.12F * climb / way, 1.5F)) / (1 + shadow * shadow);
        }
    }
}

/* Wet at the equator and around 50 degrees, and dry around 25 and toward the poles. */
static float belt_at(float latitude)
{
    static const float belts[] = {1.5F,  1.2F, 0.45F, 0.42F, 0.9F, 1.15F,
                                  1.05F, 0.7F, 0.4F,  0.3F,  0.3F};
    const float at = fell_minf(fabsf(latitude), 90) / 10;
    return fell_blend(belts[(int)at], belts[(int)at + 1], at - (float)(int)at);
}

/* From about -1 to 1 at each node. */
static void draw_noise(const climate_maker *c, uint64_t key, float *noise)
{
    const fell_coarse grid = c->land.grid;
    size_t i = 0;
    for (int32_t y = 0; y < grid.height; y++) {
        for (int32_t x = 0; x < grid.width; x++, i++) {
            c->moisture[i] = (float)x * c->land.pitch.x;
            c->ceilings[i] = (float)y * c->land.pitch.y;
            noise[i] = 0;
        }
    }
    const float scale = fell_maxf(c->m->extent.x, c->m->extent.y) / 7;
    fell_noise_add(&(fell_noise){(uint32_t)fell_mix(c->step->seed + key), scale, 0.62F, 6, false},
                   c->moisture, c->ceilings, c->count, noise);
}

static void apply_latitude(const climate_maker *c, const fell_climate_grid *climate)
{
    const float north = fell_part_number(c->m, c->step, FELL_ATTR_NORTH, 55);
    const float south = fell_part_number(c->m, c->step, FELL_ATTR_SOUTH, 40);
    const fell_coarse grid = c->land.grid;
    draw_noise(c, 1, climate->temperatures);
    size_t i = 0;
    for (int32_t y = 0; y < grid.height; y++) {
        for (int32_t x = 0; x < grid.width; x++, i++) {
            const float latitude = fell_blend(north, south,
                                              ((float)y + 0.5F) / (float)grid.height +
                                                  0.04F * climate->temperatures[i]);
            climate->temperatures[i] = 28 - 0.0075F * latitude * latitude;
            climate->rains[i] *= belt_at(latitude);
        }
    }
}

/* Gives each node the mean of its images. */
static void make_symmetric(const climate_maker *c, float *field)
{
    const fell_coarse grid = c->land.grid;
    const float *old = memcpy(c->moisture, field, c->count * sizeof *field);
    size_t i = 0;
    for (int32_t y = 0; y < grid.height; y++) {
        for (int32_t x = 0; x < grid.width; x++, i++) {
            const fell_vec2 at = {((float)x + 0.5F) * c->land.pitch.x,
                                  ((float)y + 0.5F) * c->land.pitch.y};
            for (int image = 1; image < c->m->images.count; image++) {
                const fell_vec2 other = fell_mapgen_image(c->m, image, at);
                field[i] +=
                    old[fell_clamp(fell_floor(other.y / c->land.pitch.y), 0, grid.height - 1) *
                            grid.width +
                        fell_clamp(fell_floor(other.x / c->land.pitch.x), 0, grid.width - 1)];
            }
            field[i] /= (float)c->m->images.count;
        }
    }
}

static void scale_rain(const climate_maker *c, const fell_climate_grid *climate)
{
    double sum = 0;
    double lands = 0;
    for (size_t i = 0; i < c->count; i++) {
        c->moisture[i] =
            climate->rains[i] * (1 + climate->wetting * (c->land.heights[i] - FELL_SEA_METERS));
        sum += c->land.is_sea[i] ? 0 : c->moisture[i];
        lands += !c->land.is_sea[i];
    }

    const float factor = sum > 0 ? (float)(lands / sum) : 1;
    const float mean = fell_part_number(c->m, c->step, FELL_ATTR_RAIN, 800);
    for (size_t i = 0; i < c->count; i++) {
        climate->runoff[i] =
            (uint8_t)fell_minf(c->moisture[i] * factor * FELL_MEAN_RUNOFF + 0.5F, UINT8_MAX);
        climate->rains[i] *= factor * mean;
    }
}

static void work_out(const climate_maker *c, fell_climate_grid *climate)
{
    const fell_coarse grid = c->land.grid;
    float peak = 1;
    for (size_t i = 0; i < c->count; i++)
        peak = fell_maxf(peak, c->land.heights[i] - FELL_SEA_METERS);
    for (size_t i = 0; i < c->count; i++)
        c->relief[i] = (c->land.heights[i] - FELL_SEA_METERS) / peak;
    fell_coarse_blur(grid, 8, c->relief, c->moisture);
    climate->cooling = fell_part_number(c->m, c->step, FELL_ATTR_LAPSE, 20) / peak;
    climate->wetting = WETTING / peak;

    const float wind = fell_part_number(c->m, c->step, FELL_ATTR_WIND, 270) / 360;
    for (int i = -2; i <= 2; i++)
        blow(c, wind + (float)i * VEERING / 2, climate->rains);
    fell_coarse_blur(grid, 12, climate->rains, c->moisture);
    draw_noise(c, 0, c->relief);
    for (size_t i = 0; i < c->count; i++)
        climate->rains[i] *= fell_maxf(1 + 0.22F * c->relief[i], 0.1F);

    apply_latitude(c, climate);
    make_symmetric(c, climate->temperatures);
    make_symmetric(c, climate->rains);
    scale_rain(c, climate);
}

fell_status fell_mapgen_find_climate(fell_mapgen *m, const fell_part *step, fell_error *err)
{
    const fell_allocator *allocator = &m->allocator;
    fell_climate_grid *climate = &m->climate;
    climate_maker c = {.m = m, .step = step};
    fell_status status = fell_overview_read(m, &c.land, err);
    c.count = fell_coarse_count(c.land.grid);
    FELL_FREE_ALL(allocator, climate->temperatures, climate->rains, climate->runoff);
    *climate = (fell_climate_grid){.grid = c.land.grid,
                                   .pitch = c.land.pitch,
                                   .temperatures = fell_alloc(allocator, c.count, sizeof(float)),
                                   .rains = fell_alloc_zeroed(allocator, c.count, sizeof(float)),
                                   .runoff = fell_alloc(allocator, c.count, 1)};
    c.relief = fell_alloc(allocator, 3 * c.count, sizeof(float));
    if (status == FELL_OK &&
        !(climate->temperatures && climate->rains && climate->runoff && c.relief))
        status = FELL_FAIL_MEMORY(err);

    if (status == FELL_OK) {
        c.moisture = c.relief + c.count;
        c.ceilings = c.moisture + c.count;
        work_out(&c, climate);
    }
    fell_free(allocator, c.relief);
    fell_overview_release(m, &c.land);
    return status;
}

/* One row of nodes, at each column of the tile. */
static void interpolate_row(const fell_mapgen_tile *tile, const float *field, int32_t y,
                            float *restrict row)
{
    const fell_climate_grid *climate = &tile->m->climate;
    const int32_t last = climate->grid.width - 1;
    const float *nodes =
        field + (ptrdiff_t)fell_min(y, climate->grid.height - 1) * climate->grid.width;
    for (int32_t x = 0; x < FELL_TILE_SIDE; x++) {
        const float at = fell_clampf(tile->x[x] / climate->pitch.x - 0.5F, 0, (float)last);
        row[x] = fell_blend(nodes[(int32_t)at], nodes[fell_min((int32_t)at + 1, last)],
                            at - (float)(int32_t)at);
    }
}

void fell_tile_load_climate(fell_mapgen_tile *tile, bool is_rain)
{
    const fell_climate_grid *climate = &tile->m->climate;
    const float *field = is_rain ? climate->rains : climate->temperatures;
    const float cooling = is_rain ? 0 : climate->cooling;
    const float wetting = is_rain ? climate->wetting : 0;
    float north[FELL_TILE_SIDE];
    float south[FELL_TILE_SIDE];
    for (int32_t i = 0, top = 0; i < FELL_TILE_COUNT; i += FELL_TILE_SIDE) {
        const float at =
            fell_clampf(tile->y[i] / climate->pitch.y - 0.5F, 0, (float)(climate->grid.height - 1));
        if (i == 0 || (int32_t)at != top) {
            top = (int32_t)at;
            interpolate_row(tile, field, top, north);
            interpolate_row(tile, field, top + 1, south);
        }

        float *restrict values = (is_rain ? tile->rains : tile->temperatures) + i;
        for (int32_t x = 0; x < FELL_TILE_SIDE; x++) {
            const float height = fell_maxf(tile->heights[i + x] - FELL_SEA_METERS, 0);
            values[x] = fell_blend(north[x], south[x], at - (float)top) * (1 + wetting * height) -
                        cooling * height;
        }
    }
    *(is_rain ? &tile->has_rains : &tile->has_temperatures) = true;
}
