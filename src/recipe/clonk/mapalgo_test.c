/*
 * Tests a batch of points against a tree of algorithms. An operator passes on only the points that
 * it has not decided yet, so each point meets the same layers as in the game, in the same order.
 */
#include "base/integer.h"
#include "recipe/clonk/mapalgo.h"

#include <string.h>

enum {
    TESTS_FOR_AN_ITERATION = 4,
};

static bool can_skip(const fell_mapalgo_tester *tester, const fell_mapalgo *a,
                     const fell_point_batch *batch)
{
    const bool misses = a->box.right < batch->box.left || a->box.left > batch->box.right ||
                        a->box.bottom < batch->box.top || a->box.top > batch->box.bottom;
    return misses && !(tester->follows_colors && a->loads_colors);
}

static bool is_surely_true(const fell_mapalgo_tester *tester, const fell_mapalgo *a,
                           const fell_point_batch *batch)
{
    const bool is_inside = a->core.left <= batch->box.left && a->core.right >= batch->box.right &&
                           a->core.top <= batch->box.top && a->core.bottom >= batch->box.bottom;
    return is_inside && !(tester->follows_colors && a->loads_colors);
}

static void test_layer(const fell_pixel_layer *layer, fell_point_batch *batch)
{
    for (size_t i = 0, count = batch->count; i < count; i++) {
        batch->colors[i] = fell_pixel_at(layer, batch->x[i], batch->y[i]);
        batch->hits[i] = batch->colors[i] != 0;
    }
}

static void test_rect(const fell_mapalgo *a, fell_point_batch *batch)
{
    const fell_mapalgo_box box = {a->x, a->y, fell_add(a->x, a->width), fell_add(a->y, a->height)};
    for (size_t i = 0, count = batch->count; i < count; i++)
        batch->hits[i] = (batch->x[i] >= box.left) & (batch->x[i] < box.right) &
                         (batch->y[i] >= box.top) & (batch->y[i] < box.bottom);
}

static uint64_t square(int32_t number)
{
    return (uint64_t)((int64_t)number * number);
}

static void test_ellipse(const fell_mapalgo *a, fell_point_batch *batch)
{
    const uint64_t limit = square(a->width) * square(a->height);
    for (size_t i = 0; i < batch->count; i++)
        batch->hits[i] = square(fell_mul(fell_sub(a->x, batch->x[i]), a->height)) +
                             square(fell_mul(fell_sub(a->y, batch->y[i]), a->width)) <
                         limit;
}

static int32_t divide(int32_t a, int32_t b)
{
    return b == -1 ? fell_sub(0, a) : a / b;
}

static void test_polygon(fell_mapalgo_tester *tester, const fell_mapalgo *a,
                         fell_point_batch *batch)
{
    const fell_mapalgo_box all = batch->box;
    const bool may_wrap = a->box.right == INT32_MAX;
    const int64_t width = fell_magnitude(a->width);
    memset(batch->hits, 0, batch->count);
    for (size_t n = 0; n < a->polygon.count && fell_mapalgo_charge(tester, 0); n++) {
        const bool is_last = n + 1 == a->polygon.count;
        const fell_point p = a->polygon.points[n];
        const fell_point q = a->polygon.points[is_last ? 0 : n + 1];
        const fell_mapalgo_box edge = {fell_min(p.x, q.x), fell_min(p.y, q.y), fell_max(p.x, q.x),
                                       fell_max(p.y, q.y)};
        if (may_wrap || (edge.left - width <= all.right && edge.right + width >= all.left &&
                         edge.top - width <= all.bottom && edge.bottom + width >= all.top)) {
            tester->tests += batch->count;
            tester->kernels->test_outline(p, (fell_point){fell_sub(q.x, p.x), fell_sub(q.y, p.y)},
                                          a->width, !(is_last && a->polygon.is_open), batch);
        }
        if (!a->polygon.is_empty && p.y != q.y && edge.top <= all.bottom && edge.bottom > all.top) {
            tester->tests += batch->count;
            tester->kernels->count_crossings(p, q, batch);
        }
    }

    for (size_t i = 0, count = batch->count; i < count; i++)
        batch->hits[i] = batch->hits[i] != 0;
}

static void test_lines(const fell_mapalgo *a, fell_point_batch *batch)
{
    const int64_t period = a->lines.period;
    for (size_t i = 0; i < batch->count; i++) {
        const int64_t place =
            (int64_t)((uint64_t)((int64_t)fell_sub(batch->x[i], a->offset.x) * a->x) +
                      (uint64_t)((int64_t)fell_sub(batch->y[i], a->offset.y) * a->y));
        /* Dividing 32 bits is much faster. */
        const bool is_small = place == (int32_t)place && period > 0 && period <= INT32_MAX;
        int64_t within = 0;
        if (period != -1)
            within = is_small ? (int32_t)place % (int32_t)period : place % period;
        batch->hits[i] = within + (within < 0 ? period : 0) < a->lines.thickness;
    }
}

/* Starts the next batch with all points of this one. */
static fell_point_batch *copy_points(const fell_mapalgo_tester *tester, fell_point_batch *batch)
{
    fell_point_batch *inner = batch + 1;
    inner->count = batch->count;
    inner->box = batch->box;
    memcpy(inner->x, batch->x, batch->count * sizeof *batch->x);
    memcpy(inner->y, batch->y, batch->count * sizeof *batch->y);
    if (tester->follows_colors)
        memcpy(inner->colors, batch->colors, batch->count * sizeof *batch->colors);
    return inner;
}

static void copy_answers(const fell_mapalgo_tester *tester, fell_point_batch *batch)
{
    memcpy(batch->hits, batch[1].hits, batch->count);
    if (tester->follows_colors)
        memcpy(batch->colors, batch[1].colors, batch->count * sizeof *batch->colors);
}

fell_point_batch *fell_point_batch_pick(fell_point_batch *batch, uint8_t hit)
{
    fell_point_batch *inner = batch + 1;
    size_t picked = 0;
    for (size_t i = 0, count = batch->count; i < count; i++) {
        inner->sources[picked] = (uint8_t)i;
        picked += batch->hits[i] == hit;
    }

    for (size_t n = 0; n < picked; n++) {
        const size_t i = inner->sources[n];
        inner->x[n] = batch->x[i];
        inner->y[n] = batch->y[i];
        inner->colors[n] = batch->colors[i];
    }
    inner->count = picked;
    inner->box = batch->box;
    return inner;
}

/* And goes on where its operands are true, and Or where they are false. */
static void test_chain(fell_mapalgo_tester *tester, const fell_mapalgo *a, fell_point_batch *batch)
{
    const bool goes_on = a->kind == FELL_MAPALGO_AND;
    memset(batch->hits, goes_on && a->first_operand, batch->count);
    for (const fell_mapalgo *operand = a->first_operand; operand && fell_mapalgo_charge(tester, 0);
         operand = operand->next) {
        if (!goes_on && can_skip(tester, operand, batch))
            continue;
        fell_point_batch *inner = fell_point_batch_pick(batch, goes_on);
        if (inner->count == 0)
            return;

        fell_mapalgo_test(tester, operand, inner);
        for (size_t n = 0, count = inner->count; n < count; n++) {
            batch->hits[inner->sources[n]] = inner->hits[n];
            batch->colors[inner->sources[n]] = inner->colors[n];
        }
    }
}

static void forget_colors(fell_point_batch *batch)
{
    for (size_t i = 0, count = batch->count; i < count; i++)
        batch->colors[i] = FELL_NO_COLORS;
}

/* It has the colors of its true operand, and else leaves them alone. */
static void test_xor(fell_mapalgo_tester *tester, const fell_mapalgo *a, fell_point_batch *batch)
{
    fell_point_batch *first = copy_points(tester, batch);
    forget_colors(first);
    fell_mapalgo_test(tester, a->first_operand, first);
    fell_point_batch *second = copy_points(tester, first);
    forget_colors(second);
    fell_mapalgo_test(tester, a->first_operand->next, second);

    for (size_t i = 0; i < batch->count; i++) {
        batch->hits[i] = first->hits[i] != second->hits[i];
        if (batch->hits[i] && tester->follows_colors)
            batch->colors[i] = first->hits[i] ? first->colors[i] : second->colors[i];
    }
}

static int32_t scaled(int32_t coordinate, int32_t center, int32_t percent)
{
    const int32_t hundredths = fell_mul(fell_sub(coordinate, center), 100);
    return fell_add(divide(fell_add(hundredths, 50 - percent / 2), percent), center);
}

static void rotate(const fell_mapalgo *a, int32_t *x, int32_t *y)
{
    const int32_t u = fell_sub(*x, a->offset.x);
    const int32_t v = fell_sub(*y, a->offset.y);
    const int32_t sine = a->rotation.sine;
    const int32_t cosine = a->rotation.cosine;
    *x = fell_add(fell_mul(u, cosine) / 1000 - fell_mul(v, sine) / 1000, a->offset.x);
    *y = fell_add(fell_mul(u, sine) / 1000 + fell_mul(v, cosine) / 1000, a->offset.y);
}

static void move_points(fell_mapalgo_tester *tester, const fell_mapalgo *a, fell_point_batch *batch)
{
    if (a->kind == FELL_MAPALGO_TURBULENCE) {
        /* Later iterations than these move nothing. */
        const int32_t *amplitudes = a->turbulence.amplitudes;
        const int64_t iterations =
            fell_min64(a->turbulence.iterations,
                       fell_max64(fell_magnitude(amplitudes[0]), fell_magnitude(amplitudes[1])));
        for (int32_t n = 0;
             n < iterations && fell_mapalgo_charge(tester, TESTS_FOR_AN_ITERATION * batch->count);
             n++)
            tester->kernels->displace(a, n + 1, batch);
        return;
    }

    for (size_t i = 0; i < batch->count; i++) {
        if (a->kind == FELL_MAPALGO_OFFSET) {
            batch->x[i] = fell_sub(batch->x[i], a->offset.x);
            batch->y[i] = fell_sub(batch->y[i], a->offset.y);
        } else if (a->kind == FELL_MAPALGO_SCALE) {
            batch->x[i] = scaled(batch->x[i], a->offset.x, a->x);
            batch->y[i] = scaled(batch->y[i], a->offset.y, a->y);
        } else {
            rotate(a, &batch->x[i], &batch->y[i]);
        }
    }
}

static void test_moved(fell_mapalgo_tester *tester, const fell_mapalgo *a, fell_point_batch *batch)
{
    fell_point_batch *inner = copy_points(tester, batch);
    move_points(tester, a, inner);
    tester->kernels->find_box(inner);
    fell_mapalgo_test(tester, a->first_operand, inner);
    copy_answers(tester, batch);
}

static void test_filter(fell_mapalgo_tester *tester, const fell_mapalgo *a, fell_point_batch *batch)
{
    fell_mapalgo_test(tester, a->first_operand, batch);
    for (size_t i = 0; i < batch->count; i++) {
        batch->colors[i] = batch->hits[i] ? batch->colors[i] : 0;
        tester->lacks_colors |= batch->colors[i] == FELL_NO_COLORS;
        batch->hits[i] = fell_pixel_matches(a->filter, (uint16_t)batch->colors[i]);
    }
}

void fell_mapalgo_test(fell_mapalgo_tester *tester, const fell_mapalgo *algorithm,
                       fell_point_batch *batch)
{
    const fell_mapalgo *a = algorithm;
    const bool is_true = is_surely_true(tester, a, batch);
    if (is_true || can_skip(tester, a, batch) || !fell_mapalgo_charge(tester, batch->count)) {
        memset(batch->hits, is_true, batch->count);
        return;
    }

    switch (a->kind) {
    case FELL_MAPALGO_LAYER:
        test_layer(a->layer, batch);
        break;
    case FELL_MAPALGO_RND_CHECKER:
        tester->kernels->test_checker(a, batch);
        break;
    case FELL_MAPALGO_RECT:
        test_rect(a, batch);
        break;
    case FELL_MAPALGO_ELLIPSE:
        test_ellipse(a, batch);
        break;
    case FELL_MAPALGO_POLYGON:
        test_polygon(tester, a, batch);
        break;
    case FELL_MAPALGO_LINES:
        test_lines(a, batch);
        break;
    case FELL_MAPALGO_AND:
    case FELL_MAPALGO_OR:
        test_chain(tester, a, batch);
        break;
    case FELL_MAPALGO_NOT:
        fell_mapalgo_test(tester, a->first_operand, batch);
        for (size_t i = 0, count = batch->count; i < count; i++)
            batch->hits[i] ^= 1;
        break;
    case FELL_MAPALGO_XOR:
        test_xor(tester, a, batch);
        break;
    case FELL_MAPALGO_OFFSET:
    case FELL_MAPALGO_SCALE:
    case FELL_MAPALGO_ROTATE:
    case FELL_MAPALGO_TURBULENCE:
        test_moved(tester, a, batch);
        break;
    case FELL_MAPALGO_BORDER:
        fell_mapalgo_test_border(tester, a, batch);
        break;
    case FELL_MAPALGO_FILTER:
        test_filter(tester, a, batch);
        break;
    }
}
