#include "recipe/tuned/cull.h"

#include "base/integer.h"

#include <fellmap/internal/rect.h>

typedef enum verdict {
    OUTSIDE,
    INSIDE,
    MIXED,    /* A smaller area might be decided. */
    HOPELESS, /* No smaller area would be. */
} verdict;

static bool fits_32_bits(fell_interval span)
{
    return span.low >= INT32_MIN && span.high <= INT32_MAX;
}

static bool overlap(fell_interval a, fell_interval b)
{
    return fell_max64(a.low, b.low) <= fell_min64(a.high, b.high);
}

static bool covers(fell_interval outer, fell_interval inner)
{
    return outer.low <= inner.low && inner.high <= outer.high;
}

static fell_interval interval_of(int64_t a, int64_t b)
{
    return (fell_interval){fell_min64(a, b), fell_max64(a, b)};
}

/* The span of a * a_factor + b * b_factor in fixed point, with room for the rounding. */
static fell_interval blend(fell_interval a, int32_t a_factor, fell_interval b, int32_t b_factor)
{
    a = interval_of(a.low * a_factor, a.high * a_factor);
    b = interval_of(b.low * b_factor, b.high * b_factor);
    return (fell_interval){(a.low + b.low) / FELL_FIXED_ONE - 3,
                           (a.high + b.high) / FELL_FIXED_ONE + 3};
}

static fell_interval zoomed(fell_interval span, int32_t zoom, int32_t shift)
{
    return (fell_interval){fell_floor_div(span.low * zoom + 32767, FELL_FIXED_ONE) - shift,
                           fell_floor_div(span.high * zoom + 32768, FELL_FIXED_ONE) - shift};
}

/* Where the cells of `area` can land. False if something might wrap on the way. */
static bool find_image(const fell_probe *probe, fell_rect area, fell_interval *u, fell_interval *v)
{
    const int64_t one = FELL_FIXED_ONE;
    const int64_t reach = probe->reach;
    fell_interval p = {area.x * one - reach, (area.x + area.width - 1) * one + reach};
    fell_interval q = {area.y * one - reach, (area.y + area.height - 1) * one + reach};
    if (probe->transformed && !(fits_32_bits(p) && fits_32_bits(q)))
        return false;

    if (probe->layer->rotate != 0) {
        const fell_interval turned = blend(p, probe->cosine, q, -probe->sine);
        q = blend(q, probe->cosine, p, probe->sine);
        p = turned;
        if (!fits_32_bits(p) || !fits_32_bits(q))
            return false;
    }

    *u = zoomed(p, probe->layer->zoom_x, probe->shift_u);
    *v = zoomed(q, probe->layer->zoom_y, probe->shift_v);
    return fits_32_bits(*u) && fits_32_bits(*v);
}

static verdict judge_wave(const fell_plan *plan, fell_interval u, fell_interval v)
{
    fell_interval wave = {0, 2000};
    const fell_interval columns = {u.low / 100, u.high / 100};
    if (overlap(v, wave) && columns.high - columns.low < 36) {
        wave = (fell_interval){INT32_MAX, INT32_MIN};
        for (int64_t column = columns.low; column <= columns.high; column++) {
            const int32_t height = fell_plan_wave(plan, (int32_t)column);
            wave = (fell_interval){fell_min64(wave.low, height), fell_max64(wave.high, height)};
        }
    }
    return v.low > wave.high ? INSIDE : v.high <= wave.low ? OUTSIDE : MIXED;
}

/* Away from the boxes around its edges, a closed polygon is the same everywhere. */
static verdict judge_poly(const fell_layer *layer, fell_interval u, fell_interval v)
{
    if (layer->point_count == 0)
        return OUTSIDE;
    const fell_point *last = &layer->points[layer->point_count - 1];
    bool level = true;
    for (const fell_point *to = layer->points, *from = last; to <= last; from = to++) {
        if (overlap(u, interval_of(from->x, to->x)) && overlap(v, interval_of(from->y, to->y)))
            return MIXED;
        level &= to == layer->points || to->y == last->y;
    }
    if (level) /* The games may not find a corner to start from. */
        return HOPELESS;
    return fell_shape_poly(layer, (int32_t)u.low, (int32_t)v.low, NULL) ? INSIDE : OUTSIDE;
}

static verdict judge_shape(const fell_cull *cull, fell_interval u, fell_interval v)
{
    const fell_layer *layer = cull->probe->layer;
    switch (layer->algorithm) {
    case FELL_ALGO_SIN:
        return judge_wave(cull->plan, u, v);
    case FELL_ALGO_POLY:
        return judge_poly(layer, u, v);
    default:
        return HOPELESS;
    }
}

static verdict judge(const fell_cull *cull, fell_rect area)
{
    const fell_probe *probe = cull->probe;
    const fell_layer *layer = probe->layer;
    const bool constant =
        layer->algorithm == FELL_ALGO_SOLID || layer->algorithm == FELL_ALGO_RNDALL;
    if ((layer->algorithm == FELL_ALGO_RNDALL && !fell_shape_rndall(layer)) ||
        (layer->algorithm == FELL_ALGO_BORDER && !layer->parent))
        return OUTSIDE;
    if (constant && !layer->loose)
        return INSIDE;

    fell_interval u;
    fell_interval v;
    if (!find_image(probe, fell_rect_moved(area, cull->corner.x, cull->corner.y), &u, &v))
        return HOPELESS;
    if (!overlap(u, probe->bounds_u) || !overlap(v, probe->bounds_v))
        return OUTSIDE;

    const verdict shape = constant ? INSIDE : judge_shape(cull, u, v);
    const bool bounded = covers(probe->bounds_u, u) && covers(probe->bounds_v, v);
    return bounded || shape == OUTSIDE ? shape : MIXED;
}

void fell_cull_area(const fell_cull *cull, fell_rect area)
{
    if (!fell_cells_any_in(cull->live, area))
        return;
    const verdict found = judge(cull, area);
    if (found == MIXED && area.width * area.height > cull->smallest) {
        fell_rect rest = area;
        if (area.width > 2 * area.height) {
            area.width /= 2;
            rest.x += area.width;
            rest.width -= area.width;
        } else {
            area.height /= 2;
            rest.y += area.height;
            rest.height -= area.height;
        }
        fell_cull_area(cull, area);
        fell_cull_area(cull, rest);
    } else if (found != OUTSIDE) {
        fell_cells_add_rect(found == INSIDE ? cull->inside : cull->unsure, area);
    }
}
