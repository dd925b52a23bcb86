/*
 * Finds a box around the points at which each algorithm can be true, so that the rest need no test,
 * and one in which it surely is. The game's numbers wrap, which makes a shape true again far away.
 * So where a point or a size is large enough for that, the box is everything.
 */
#include "base/integer.h"
#include "recipe/clonk/mapalgo.h"

enum {
    SAFE_REACH = 16383, /* Of the points that are asked about. */
    SAFE_SIZE = 8191,   /* Of a shape's own numbers. */
    FAR = 1 << 24,
};

static const fell_mapalgo_box everywhere = {INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX};
static const fell_mapalgo_box nowhere = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};

static bool is_empty(fell_mapalgo_box box)
{
    return box.left > box.right || box.top > box.bottom;
}

static int32_t saturated(int64_t value)
{
    return fell_clamp(value, INT32_MIN, INT32_MAX);
}

static fell_mapalgo_box padded(fell_mapalgo_box box, int64_t across, int64_t down)
{
    return is_empty(box)
               ? nowhere
               : (fell_mapalgo_box){saturated(box.left - across), saturated(box.top - down),
                                    saturated(box.right + across), saturated(box.bottom + down)};
}

static fell_mapalgo_box moved(fell_mapalgo_box box, fell_point by)
{
    return is_empty(box) ? nowhere
                         : (fell_mapalgo_box){saturated((int64_t)box.left + by.x),
                                              saturated((int64_t)box.top + by.y),
                                              saturated((int64_t)box.right + by.x),
                                              saturated((int64_t)box.bottom + by.y)};
}

static fell_mapalgo_box joined(fell_mapalgo_box a, fell_mapalgo_box b)
{
    return is_empty(b)
               ? a
               : (fell_mapalgo_box){fell_min(a.left, b.left), fell_min(a.top, b.top),
                                    fell_max(a.right, b.right), fell_max(a.bottom, b.bottom)};
}

static fell_mapalgo_box shared(fell_mapalgo_box a, fell_mapalgo_box b)
{
    return (fell_mapalgo_box){fell_max(a.left, b.left), fell_max(a.top, b.top),
                              fell_min(a.right, b.right), fell_min(a.bottom, b.bottom)};
}

static int64_t largest(int32_t a, int32_t b)
{
    return fell_max64(fell_magnitude(a), fell_magnitude(b));
}

static fell_mapalgo_box around_polygon(const fell_mapalgo *a)
{
    fell_mapalgo_box box = nowhere;
    for (size_t i = 0; i < a->polygon.count; i++) {
        const fell_point p = a->polygon.points[i];
        if (largest(p.x, p.y) > SAFE_SIZE)
            return everywhere;
        box = joined(box, (fell_mapalgo_box){p.x, p.y, p.x, p.y});
    }
    const int64_t width = fell_magnitude(a->width);
    return width > SAFE_SIZE ? everywhere : padded(box, width, width);
}

/* How far a turbulence can move a point along an axis, or FAR. */
static int64_t drift(const fell_mapalgo *a, int axis)
{
    const int32_t *scales = a->turbulence.scales;
    const int64_t amplitude = fell_magnitude(a->turbulence.amplitudes[axis]);
    if (scales[0] < 0 || scales[1] < 0 || (int64_t)scales[0] * scales[1] > FAR ||
        amplitude > SAFE_SIZE || (int64_t)scales[0] * scales[1] * amplitude > INT32_MAX)
        return FAR;

    /* A negative amplitude pushes up to three times as far as a positive one. */
    int64_t sum = 0;
    for (int32_t n = 1; n <= a->turbulence.iterations && n <= amplitude; n++)
        sum += (a->turbulence.amplitudes[axis] < 0 ? 3 : 1) * (amplitude / n + 1) / 2;
    return sum;
}

static int64_t widest(const int32_t widths[4])
{
    return fell_max64(largest(widths[0], widths[1]), largest(widths[2], widths[3]));
}

/* That of the points that it asks its operands about. */
static int64_t inner_reach(const fell_mapalgo *a, int64_t reach)
{
    const int64_t offset = largest(a->offset.x, a->offset.y);
    switch (a->kind) {
    case FELL_MAPALGO_OFFSET:
        return reach + offset;
    case FELL_MAPALGO_SCALE:
        return 100 * (reach + offset) / fell_min64(fell_magnitude(a->x), fell_magnitude(a->y)) +
               51 + offset;
    case FELL_MAPALGO_ROTATE:
        return 2 * (reach + offset) + offset;
    case FELL_MAPALGO_TURBULENCE:
        return reach + fell_max64(drift(a, 0), drift(a, 1));
    case FELL_MAPALGO_BORDER:
        return reach + fell_max64(widest(a->border.inner), widest(a->border.outer));
    default:
        return reach;
    }
}

static fell_mapalgo_box around_operands(const fell_mapalgo *a)
{
    const bool needs_all = a->kind == FELL_MAPALGO_AND && a->first_operand;
    fell_mapalgo_box box = needs_all ? everywhere : nowhere;
    for (const fell_mapalgo *operand = a->first_operand; operand; operand = operand->next)
        box = needs_all ? shared(box, operand->box) : joined(box, operand->box);
    return box;
}

static fell_mapalgo_box box_of(const fell_mapalgo *a)
{
    switch (a->kind) {
    case FELL_MAPALGO_LAYER:
        return (fell_mapalgo_box){0, 0, a->layer->width - 1, a->layer->height - 1};
    case FELL_MAPALGO_RECT:
        return (fell_mapalgo_box){a->x, a->y, fell_add(a->x, a->width), fell_add(a->y, a->height)};
    case FELL_MAPALGO_ELLIPSE:
        return largest(a->x, a->y) > SAFE_SIZE || largest(a->width, a->height) > SAFE_SIZE
                   ? everywhere
                   : padded((fell_mapalgo_box){a->x, a->y, a->x, a->y}, a->width, a->height);
    case FELL_MAPALGO_POLYGON:
        return around_polygon(a);
    case FELL_MAPALGO_AND:
    case FELL_MAPALGO_OR:
    case FELL_MAPALGO_XOR:
        return around_operands(a);
    case FELL_MAPALGO_OFFSET:
        return moved(a->first_operand->box, a->offset);
    case FELL_MAPALGO_TURBULENCE:
        return padded(a->first_operand->box, drift(a, 0), drift(a, 1));
    case FELL_MAPALGO_BORDER:
        return padded(a->first_operand->box, widest(a->border.outer), widest(a->border.outer));
    default:
        return everywhere;
    }
}

static fell_mapalgo_box core_of(const fell_mapalgo *a)
{
    fell_mapalgo_box core = a->first_operand ? a->first_operand->core : nowhere;
    switch (a->kind) {
    case FELL_MAPALGO_RECT:
        return (fell_mapalgo_box){a->x, a->y, saturated(a->box.right - INT64_C(1)),
                                  saturated(a->box.bottom - INT64_C(1))};
    case FELL_MAPALGO_AND:
        for (const fell_mapalgo *operand = a->first_operand; operand; operand = operand->next)
            core = shared(core, operand->core);
        return core;
    case FELL_MAPALGO_OR:
        return core;
    case FELL_MAPALGO_OFFSET:
        return moved(core, a->offset);
    case FELL_MAPALGO_TURBULENCE:
        return padded(core, -drift(a, 0), -drift(a, 1));
    default:
        return nowhere;
    }
}

void fell_mapalgo_bound(fell_mapalgo *algorithm, int64_t reach)
{
    const int64_t inner = reach > SAFE_REACH ? FAR : fell_min64(inner_reach(algorithm, reach), FAR);
    for (fell_mapalgo *operand = algorithm->first_operand; operand; operand = operand->next)
        fell_mapalgo_bound(operand, inner);
    algorithm->box = inner > SAFE_REACH ? everywhere : box_of(algorithm);
    algorithm->core = inner > SAFE_REACH ? nowhere : core_of(algorithm);
}
