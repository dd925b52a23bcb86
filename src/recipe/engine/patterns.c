/* The games' algorithms in real numbers: the same kinds of pattern, at any size and without
 * wrapping. */
#include "recipe/engine/tile.h"
#include "recipe/shapes.h"

#define SQUARE 10.0F

void fell_tile_add_turbulence(fell_mapgen_tile *tile, const fell_part *part)
{
    const int32_t passes =
        (int32_t)fell_maxf(fell_part_number(tile->m, part, FELL_ATTR_LAMBDA, 0), -1) + 1;
    float *restrict u = tile->u;
    float *restrict v = tile->v;

    uint64_t draws = 0;
    float reach = 0;
    for (int64_t rest = (int64_t)fell_part_number(tile->m, part, FELL_ATTR_TURBULENCE, 0);
         rest >= 10; rest /= 10) {
        reach += 3;
        const float frequency = 1 / (reach * FELL_FULL_TURN);
        for (int32_t round = 0; round < 3 * passes; round++) {
            const fell_vec2 phase = {fell_draw(part->seed, draws),
                                     fell_draw(part->seed, draws + 1)};
            draws += 2;
            for (size_t i = 0, count = (size_t)tile->size.y * FELL_TILE_SIDE; i < count; i++) {
                u[i] += fell_sine((u[i] / 7 + v[i]) * frequency + phase.x) * reach / 2;
                v[i] += fell_sine((v[i] / 7 + u[i]) * frequency + phase.y) * reach / 2;
            }
        }
    }
}

typedef struct pattern {
    const fell_mapgen *m;
    const fell_part *part;
    uint32_t seed;
    fell_vec2 zoom, phase;
    float a, b, width, period;
} pattern;

static float remainder_of(float value, float period)
{
    return value - period * (float)fell_floor(fell_clampf(value / period, -1e9F, 1e9F));
}

static float share_at(const pattern *p, float u, float v)
{
    return fell_share_of(fell_hash_place(p->seed, fell_floor(u), fell_floor(v)));
}

static bool is_in_mandel(const pattern *p, float u, float v)
{
    const double start_real = (u / p->part->box.width - p->zoom.x / 2) * 4;
    const double start_imaginary = (v / p->part->box.height - p->zoom.y / 2) * 4;
    return fell_is_in_mandel(start_real, start_imaginary,
                             p->a != 0 ? (uint32_t)fell_maxf(fabsf(p->a), 10) : 1000);
}

static bool is_in_script(const pattern *p, float u, float v)
{
    const fell_generate_options *options = &p->m->options;
    const fell_script_call call = {
        p->part->object->name, fell_floor(fell_clampf((u - 0.5F) * 100, -2e9F, 2e9F)),
        fell_floor(fell_clampf((v - 0.5F) * 100, -2e9F, 2e9F)), (int32_t)p->a, (int32_t)p->b};
    return options->script && options->script(options->script_user, &call);
}

static bool is_in_pattern(const pattern *p, float u, float v)
{
    switch (p->part->algorithm) {
    case FELL_ALGO_RANDOM:
        return share_at(p, u / p->zoom.x, v / p->zoom.y) * fabsf(p->a + 2) < 1;
    case FELL_ALGO_RNDCHECKER:
        return share_at(p, u / SQUARE, v / SQUARE) * fabsf(p->a + 2) < 1;
    case FELL_ALGO_CHECKER:
        return ((fell_floor(u / SQUARE) ^ fell_floor(v / SQUARE)) & 1) == 0;
    case FELL_ALGO_BOZO:
        return fabsf((remainder_of(u + v / 8 + 20 * p->phase.x, 20) - 10) *
                     (remainder_of(v + u / 8 + 20 * p->phase.x, 20) - 10)) > 2 * (p->a + 10);
    case FELL_ALGO_SIN:
        return v - 0.5F > (fell_sine((u - 0.5F) / 36) + 1) * 10;
    case FELL_ALGO_LINES:
    case FELL_ALGO_BOXES:
        return remainder_of(u + 47 * p->phase.x, p->period) < p->width &&
               (p->part->algorithm == FELL_ALGO_LINES ||
                remainder_of(v + 47 * p->phase.y, p->period) < p->width);
    case FELL_ALGO_RNDALL:
        return 100 * p->phase.x < p->a;
    case FELL_ALGO_GRADIENT:
        return share_at(p, u / p->zoom.x, v / p->zoom.y) * p->part->box.width > u;
    case FELL_ALGO_MANDEL:
        return p->part->box.width > 0 && p->part->box.height > 0 && is_in_mandel(p, u, v);
    default:
        return is_in_script(p, u, v);
    }
}

void fell_tile_pattern(fell_mapgen_tile *tile, const fell_part *part, float *hits)
{
    const fell_mapgen *m = tile->m;
    const pattern p = {m,
                       part,
                       (uint32_t)part->seed,
                       fell_part_zoom(m, part),
                       {fell_draw(~part->seed, 0), fell_draw(~part->seed, 1)},
                       fell_part_number(m, part, FELL_ATTR_A, 0),
                       fell_part_number(m, part, FELL_ATTR_B, 0),
                       fell_part_length(m, part, FELL_ATTR_A, part->box.width, 0) + 0.01F,
                       fabsf(fell_part_length(m, part, FELL_ATTR_B, part->box.width, 0)) + 0.01F};
    for (int32_t y = 0, i = 0; y < FELL_TILE_SIDE; y++)
        for (int32_t x = 0; x < FELL_TILE_SIDE; x++, i++)
            hits[i] = (float)(x < tile->size.x && y < tile->size.y &&
                              is_in_pattern(&p, fell_clampf(tile->u[i], -1e7F, 1e7F) * p.zoom.x,
                                            fell_clampf(tile->v[i], -1e7F, 1e7F) * p.zoom.y));
}
