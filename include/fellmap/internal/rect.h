/* Rectangles. One with no width or no height is empty, wherever it lies. */
#ifndef FELL_INTERNAL_RECT_H
#define FELL_INTERNAL_RECT_H

#include <fellmap/grid.h>

#include <stdbool.h>

static inline bool fell_point_equal(fell_point a, fell_point b)
{
    return a.x == b.x && a.y == b.y;
}

static inline bool fell_rect_is_empty(fell_rect rect)
{
    return rect.width <= 0 || rect.height <= 0;
}

/* Just past the last column, or row. */
static inline int64_t fell_rect_right(fell_rect rect)
{
    return (int64_t)rect.x + rect.width;
}

static inline int64_t fell_rect_bottom(fell_rect rect)
{
    return (int64_t)rect.y + rect.height;
}

static inline fell_rect fell_rect_moved(fell_rect rect, int32_t dx, int32_t dy)
{
    return (fell_rect){rect.x + dx, rect.y + dy, rect.width, rect.height};
}

static inline fell_rect fell_rect_intersection(fell_rect a, fell_rect b)
{
    const int32_t x = a.x > b.x ? a.x : b.x;
    const int32_t y = a.y > b.y ? a.y : b.y;
    const int64_t right = fell_rect_right(fell_rect_right(a) < fell_rect_right(b) ? a : b);
    const int64_t bottom = fell_rect_bottom(fell_rect_bottom(a) < fell_rect_bottom(b) ? a : b);
    if (right <= x || bottom <= y)
        return (fell_rect){0};
    return (fell_rect){x, y, (int32_t)(right - x), (int32_t)(bottom - y)};
}

/* The smallest rectangle around both. */
static inline fell_rect fell_rect_union(fell_rect a, fell_rect b)
{
    if (fell_rect_is_empty(a) || fell_rect_is_empty(b))
        return fell_rect_is_empty(a) ? b : a;
    const int32_t x = a.x < b.x ? a.x : b.x;
    const int32_t y = a.y < b.y ? a.y : b.y;
    const int64_t right = fell_rect_right(fell_rect_right(a) > fell_rect_right(b) ? a : b);
    const int64_t bottom = fell_rect_bottom(fell_rect_bottom(a) > fell_rect_bottom(b) ? a : b);
    return (fell_rect){x, y, (int32_t)(right - x), (int32_t)(bottom - y)};
}

/* The smallest rectangle around two cells. */
static inline fell_rect fell_rect_between(fell_point a, fell_point b)
{
    return fell_rect_union((fell_rect){a.x, a.y, 1, 1}, (fell_rect){b.x, b.y, 1, 1});
}

static inline fell_rect fell_rect_padded(fell_rect rect, int32_t margin)
{
    return (fell_rect){rect.x - margin, rect.y - margin, rect.width + 2 * margin,
                       rect.height + 2 * margin};
}

/* The squares of `side` that a rectangle touches, if it is not empty and has no negative part. */
static inline fell_rect fell_rect_shrunk(fell_rect rect, int32_t side)
{
    const int32_t x = rect.x / side;
    const int32_t y = rect.y / side;
    return (fell_rect){x, y, (rect.x + rect.width - 1) / side + 1 - x,
                       (rect.y + rect.height - 1) / side + 1 - y};
}

/* False if `inner` has a negative size. */
static inline bool fell_rect_contains(fell_rect outer, fell_rect inner)
{
    return inner.width >= 0 && inner.height >= 0 && inner.x >= outer.x && inner.y >= outer.y &&
           (int64_t)inner.x + inner.width <= (int64_t)outer.x + outer.width &&
           (int64_t)inner.y + inner.height <= (int64_t)outer.y + outer.height;
}

static inline bool fell_rect_has_point(fell_rect rect, fell_point point)
{
    return fell_rect_contains(rect, (fell_rect){point.x, point.y, 1, 1});
}

#endif
