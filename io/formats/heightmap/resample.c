/*
 * Resamples along rows and then along columns. Shrinking averages. Enlarging follows a cubic that
 * never overshoots, so a flat sea or lake stays flat up to its shore.
 */
#include "formats/heightmap/surface.h"

#include <math.h>
#include <string.h>

enum {
    BAND_ROWS = 64,
    KEPT_ROWS = 4,
};

typedef enum filter {
    NEAREST,
    AVERAGE,
    CUBIC,
} filter;

/* Where one result comes from. */
typedef struct tap {
    int32_t first, last;
    /* AVERAGE: the weights of `first`, of those between, and of `last`. */
    float head, body, tail;
    /* CUBIC: the outer two samples. At an edge they mirror, and a sign of -1 goes on straight. */
    int32_t before, after;
    float before_sign, after_sign, share;
} tap;

typedef struct axis {
    filter kind;
    int32_t from, to;
} axis;

static axis axis_of(int32_t from, int32_t to, bool is_stepped)
{
    const bool picks = is_stepped || from == to || MIN(from, to) == 1;
    return (axis){picks ? NEAREST : from > to ? AVERAGE : CUBIC, from, to};
}

static tap tap_at(axis a, int32_t index)
{
    const double ratio = (a.from - 1.0) / MAX(a.to - 1, 1);
    const double at = index * ratio;
    if (a.kind == CUBIC) {
        const int32_t first = MIN((int32_t)at, a.from - 2);
        const bool starts = first == 0;
        const bool ends = first == a.from - 2;
        return (tap){first,
                     first + 1,
                     .before = starts ? 1 : first - 1,
                     .after = ends ? first : first + 2,
                     .before_sign = starts ? -1.0F : 1.0F,
                     .after_sign = ends ? -1.0F : 1.0F,
                     .share = (float)(at - first)};
    }

    /* Here sample i covers i to i + 1. */
    const double start = MAX(at + 0.5 - ratio / 2, 0);
    const double end = MIN(at + 0.5 + ratio / 2, a.from);
    const int32_t first = a.kind == NEAREST ? (int32_t)lround(at) : (int32_t)start;
    const int32_t last = a.kind == NEAREST ? first : (int32_t)ceil(end) - 1;
    if (first == last)
        return (tap){first, last, 1, .before = first, .after = last};

    return (tap){first,
                 last,
                 (float)((first + 1 - start) / (end - start)),
                 (float)(1 / (end - start)),
                 (float)((end - last) / (end - start)),
                 .before = first,
                 .after = last};
}

static float weight_of(const tap *t, int32_t index)
{
    return index == t->first ? t->head : index == t->last ? t->tail : t->body;
}

/* The mean of two slopes, within the bounds that keep the cubic monotonic (Fritsch and Carlson). */
static inline float tangent(float a, float b)
{
    const float min = MIN(a, b);
    const float max = MAX(a, b);
    const float ceiling = MAX(3 * min, 0);
    const float floor = MIN(3 * max, 0);
    const float mean = MIN((a + b) / 2, ceiling);
    return MAX(mean, floor);
}

static inline float curve(tap t, float before, float first, float last, float after)
{
    const float rise = last - first;
    const float out = tangent(t.before_sign * (first - before), rise);
    const float in = tangent(rise, t.after_sign * (after - last));
    return first +
           t.share * (out + t.share * (3 * rise - 2 * out - in + t.share * (out + in - 2 * rise)));
}

typedef struct resampler {
    const fell_surface *from;
    axis across, down;
    size_t width;     /* Of the result. */
    fell_rect needed; /* Of the source. */
    fell_rect band;   /* The part of that in `values`. */
    uint16_t *values;
    tap *taps;   /* For each column of the result. */
    float *rows; /* The last few, resampled across, and then the result's. */
    int32_t held[KEPT_ROWS];
} resampler;

static void resample_across(const resampler *r, const uint16_t *from, float *to)
{
    const int32_t left = r->needed.x;
    for (const tap *t = r->taps; t < r->taps + r->width; t++, to++) {
        if (r->across.kind == CUBIC) {
            *to = curve(*t, from[t->before - left], from[t->first - left], from[t->last - left],
                        from[t->after - left]);
            continue;
        }
        uint32_t body = 0;
        for (int32_t x = t->first + 1; x < t->last; x++)
            body += from[x - left];
        *to = t->head * (float)from[t->first - left] + t->body * (float)body +
              t->tail * (float)from[t->last - left];
    }
}

static fell_status get_row(resampler *r, int32_t y, const float **row, fell_error *err)
{
    float *kept = r->rows + (size_t)(y % KEPT_ROWS) * r->width;
    *row = kept;
    if (r->held[y % KEPT_ROWS] == y)
        return FELL_OK;
    if (y < r->band.y || y >= r->band.y + r->band.height) {
        const int32_t top = MAX(y - y % BAND_ROWS, r->needed.y);
        const int32_t end = MIN(y - y % BAND_ROWS + BAND_ROWS, r->needed.y + r->needed.height);
        r->band = (fell_rect){r->needed.x, top, r->needed.width, end - top};
        FELL_TRY(r->from->read(r->from, r->band, r->values, (size_t)r->band.width, err));
    }
    resample_across(r, r->values + (size_t)(y - r->band.y) * (size_t)r->band.width, kept);
    r->held[y % KEPT_ROWS] = y;
    return FELL_OK;
}

static fell_status resample_down(resampler *r, tap t, float *restrict to, fell_error *err)
{
    const float *rows[4];
    if (r->down.kind == CUBIC) {
        const int32_t numbers[] = {t.before, t.first, t.last, t.after};
        for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
            FELL_TRY(get_row(r, numbers[i], &rows[i], err));
        for (size_t x = 0; x < r->width; x++)
            to[x] = curve(t, rows[0][x], rows[1][x], rows[2][x], rows[3][x]);
        return FELL_OK;
    }

    memset(to, 0, r->width * sizeof *to);
    for (int32_t y = t.first; y <= t.last; y++) {
        FELL_TRY(get_row(r, y, rows, err));
        const float weight = weight_of(&t, y);
        for (size_t x = 0; x < r->width; x++)
            to[x] += weight * rows[0][x];
    }
    return FELL_OK;
}

static void span_of(axis a, int32_t start, int32_t count, int32_t *first, int32_t *length)
{
    const tap head = tap_at(a, start);
    const tap tail = tap_at(a, start + count - 1);
    *first = MIN(head.before, head.first);
    *length = MAX(tail.after, tail.last) + 1 - *first;
}

static fell_status read_resampled(const fell_surface *surface, fell_rect area, uint16_t *values,
                                  size_t stride, fell_error *err)
{
    const fell_surface *from = surface->source;
    resampler r = {from, axis_of(from->width, surface->width, from->is_stepped),
                   axis_of(from->height, surface->height, from->is_stepped), (size_t)area.width,
                   .held = {-1, -1, -1, -1}};
    span_of(r.across, area.x, area.width, &r.needed.x, &r.needed.width);
    span_of(r.down, area.y, area.height, &r.needed.y, &r.needed.height);

    g_autofree uint16_t *band = r.values = g_try_new(uint16_t, (size_t)r.needed.width * BAND_ROWS);
    g_autofree tap *taps = r.taps = g_try_new(tap, r.width);
    g_autofree float *rows = r.rows = g_try_new(float, (KEPT_ROWS + 1) * r.width);
    if (!band || !taps || !rows)
        return FELL_FAIL_MEMORY(err);

    for (size_t x = 0; x < r.width; x++)
        taps[x] = tap_at(r.across, area.x + (int32_t)x);
    float *result = rows + KEPT_ROWS * r.width;
    for (int32_t y = area.y; y < area.y + area.height; y++, values += stride) {
        FELL_TRY(resample_down(&r, tap_at(r.down, y), result, err));
        for (size_t x = 0; x < r.width; x++) {
            const int32_t rounded = (int32_t)(result[x] + 0.5F); // NOLINT: it is never negative.
            values[x] = (uint16_t)MIN(rounded, UINT16_MAX);
        }
    }
    return FELL_OK;
}

fell_surface fell_surface_resampled(const fell_surface *from, int32_t width, int32_t height)
{
    if (width == from->width && height == from->height)
        return *from;
    return (fell_surface){width, height, read_resampled, from, .is_stepped = from->is_stepped};
}
