/* Levels that follow from how a value is spread over the whole map, by a histogram of samples. */
#include "recipe/engine/tile.h"

#include <stdatomic.h>

#define STEEPEST_PERCENT 1 /* Of a layer's slopes, so many may pass its grade. */

enum {
    MAX_SAMPLES = 1 << 18,
    GRADIENT_BUCKETS = 1 << 14, /* From no strength to full strength in one sample. */
};

/* A value goes into bucket (value + offset) * scale, rounded. */
typedef struct histogram {
    const fell_part *part;
    float offset, scale;
    _Atomic uint32_t *counts;
} histogram;

static void count(const histogram *h, float value)
{
    atomic_fetch_add(
        &h->counts[(int32_t)fell_clampf((value + h->offset) * h->scale + 0.5F, 0, UINT16_MAX)], 1);
}

/* The value that so many percent stay below. */
static float rank_of(const histogram *h, float percent)
{
    uint64_t total = 0;
    for (size_t i = 0; i <= UINT16_MAX; i++)
        total += h->counts[i];
    const double wanted = (double)total * percent / 100;
    size_t bucket = 0;
    for (uint64_t sum = h->counts[0]; bucket < UINT16_MAX && (double)sum < wanted;)
        sum += h->counts[++bucket];
    if (percent <= 0 || percent >= 100)
        return percent <= 0 ? -FELL_FAR : FELL_FAR;
    return ((float)bucket + 0.5F) / h->scale - h->offset;
}

/* Free the counts whatever the outcome. */
static fell_status gather(const fell_mapgen *m, const fell_lattice *lattice, int32_t step,
                          fell_tile_visitor *visit, histogram *h, fell_error *err)
{
    h->counts = fell_alloc_zeroed(&m->allocator, UINT16_MAX + 1, sizeof *h->counts);
    return h->counts ? fell_mapgen_visit(m, lattice, step, visit, h, err) : FELL_FAIL_MEMORY(err);
}

static fell_status count_dry_land(void *user, fell_mapgen_tile *tile, fell_error *err)
{
    const histogram *h = user;
    FELL_TRY(fell_tile_load(tile, h->part->algorithm, err));
    FELL_TRY(fell_tile_load(tile, FELL_ALGO_WATER, err));
    const float *values = fell_tile_values_of(tile, h->part->algorithm);
    for (int32_t y = 0; y < tile->size.y; y++)
        for (int32_t i = y * FELL_TILE_SIDE, end = i + tile->size.x; i < end; i++)
            if (!tile->water[i])
                count(h, values[i]);
    return FELL_OK;
}

bool fell_part_has_rank(const fell_mapgen *m, const fell_part *part)
{
    return part->algorithm >= FELL_ALGO_HEIGHT && part->algorithm < FELL_ALGO_WATER &&
           (fell_part_is_percent(m, part, FELL_ATTR_A) ||
            fell_part_is_percent(m, part, FELL_ATTR_B));
}

fell_status fell_part_find_range(const fell_mapgen *m, const fell_lattice *lattice, fell_part *part,
                                 fell_error *err)
{
    part->low = fell_part_number(m, part, FELL_ATTR_A, -FELL_FAR);
    part->high = fell_part_number(m, part, FELL_ATTR_B, FELL_FAR / 4);
    if (!fell_part_has_rank(m, part))
        return FELL_OK;

    histogram h = {.part = part,
                   .offset = part->algorithm == FELL_ALGO_TEMPERATURE ? 2000 : 0,
                   .scale = part->algorithm == FELL_ALGO_RAIN ? 1 : 10};
    /* A slope between places that are far apart would be too gentle. */
    const int32_t step =
        part->algorithm == FELL_ALGO_SLOPE ? 1 : fell_lattice_step_for(lattice, MAX_SAMPLES);
    const fell_status status = gather(m, lattice, step, count_dry_land, &h, err);
    if (status == FELL_OK && fell_part_is_percent(m, part, FELL_ATTR_A))
        part->low = rank_of(&h, part->low);
    if (status == FELL_OK && fell_part_is_percent(m, part, FELL_ATTR_B))
        part->high = rank_of(&h, part->high);
    fell_free(&m->allocator, (void *)h.counts);
    return status;
}

static fell_status count_heights(void *user, fell_mapgen_tile *tile, fell_error *err)
{
    FELL_TRY(fell_tile_load(tile, FELL_ALGO_HEIGHT, err));
    for (int32_t y = 0; y < tile->size.y; y++)
        for (int32_t i = y * FELL_TILE_SIDE, end = i + tile->size.x; i < end; i++)
            count(user, tile->heights[i]);
    return FELL_OK;
}

/* Of the chain's strength from sample to sample, where that changes at all. */
static fell_status count_gradients(void *user, fell_mapgen_tile *tile, fell_error *err)
{
    const histogram *h = user;
    float *strengths;
    tile->is_soft = true;
    FELL_TRY(fell_tile_chain(tile, h->part->chain, 0, NULL, &strengths, err));
    for (int32_t y = 0; y + 1 < tile->size.y; y++) {
        for (int32_t i = y * FELL_TILE_SIDE, end = i + tile->size.x - 1; i < end; i++) {
            const float east = strengths[i + 1] - strengths[i];
            const float south = strengths[i + FELL_TILE_SIDE] - strengths[i];
            if (east != 0 || south != 0)
                count(h, sqrtf(east * east + south * south));
        }
    }
    return FELL_OK;
}

fell_status fell_part_find_rise(const fell_mapgen *m, const fell_lattice *lattice, fell_part *part,
                                fell_error *err)
{
    const bool has_land = fell_part_has(part, FELL_ATTR_LAND);
    if (!lattice->is_vertices || !(has_land || fell_part_has(part, FELL_ATTR_GRADE)))
        return FELL_OK;

    const int32_t step = fell_lattice_step_for(lattice, MAX_SAMPLES);
    histogram h = {.part = part, .scale = has_land ? 10 : GRADIENT_BUCKETS};
    const fell_status status =
        gather(m, lattice, step, has_land ? count_heights : count_gradients, &h, err);
    if (status == FELL_OK && has_land) {
        part->rise += FELL_SEA_LEVEL / 10.0F -
                      rank_of(&h, 100 - fell_part_number(m, part, FELL_ATTR_LAND, 0));
    } else if (status == FELL_OK) {
        const float max = fell_part_number(m, part, FELL_ATTR_GRADE, 0) / 100 * FELL_TILE_METERS *
                          (float)step / rank_of(&h, 100 - STEEPEST_PERCENT);
        part->rise = fell_clampf(part->rise, -max, max);
    }
    fell_free(&m->allocator, (void *)h.counts);
    return status;
}
