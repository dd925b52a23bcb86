/* Interpolation that keeps drainage: what ran downhill between two nodes still does. */
#include "land/weather/height_grid.h"

#include "base/integer.h"

#include <string.h>

/* The share of the uncarved ground's bumps that each doubling keeps. */
#define BUMPS 0.4F

fell_rect fell_height_grid_source(fell_rect area)
{
    const int32_t x = (int32_t)fell_floor_div(area.x, 2);
    const int32_t y = (int32_t)fell_floor_div(area.y, 2);
    return (fell_rect){x - 1, y - 1, (area.x + area.width - 1 - 2 * x) / 2 + 4,
                       (area.y + area.height - 1 - 2 * y) / 2 + 4};
}

fell_rect fell_height_grid_doubled(fell_rect source)
{
    return (fell_rect){2 * source.x + 2, 2 * source.y + 2, 2 * source.width - 6,
                       2 * source.height - 6};
}

/* The cubic through four nodes in a line, halfway from `at` to the next. */
static inline float halfway(const float *at, ptrdiff_t next)
{
    return (9 * (at[0] + at[next]) - (at[-next] + at[2 * next])) * (1.0F / 16);
}

static inline float clamp_unordered(float value, float a, float b)
{
    return fell_maxf(fell_minf(value, fell_maxf(a, b)), fell_minf(a, b));
}

static void refine_row(const float *restrict coarse, ptrdiff_t row, const uint16_t *restrict ground,
                       float *restrict north, float *restrict south)
{
    const ptrdiff_t cells = row - 3;
    const uint16_t *middle = ground + 2 * cells + 1;
    const uint16_t *bottom = middle + 2 * cells + 1;
    for (ptrdiff_t x = 0; x < cells; x++) {
        const float *at = coarse + x;
        const float top_bump = (float)(2 * ground[2 * x + 1] - ground[2 * x] - ground[2 * x + 2]);
        const float left_bump = (float)(2 * middle[2 * x] - ground[2 * x] - bottom[2 * x]);
        const float center_bump = (float)(4 * middle[2 * x + 1] - ground[2 * x] -
                                          ground[2 * x + 2] - bottom[2 * x] - bottom[2 * x + 2]);
        const float top = halfway(at, 1);
        const float left = halfway(at, row);
        const float center = (top + left + halfway(at + row, 1) + halfway(at + 1, row)) * 0.5F -
                             (at[0] + at[1] + at[row] + at[row + 1]) * 0.25F;
        /* A center above both ends of a diagonal would dam it. */
        const float highest = fell_minf(fell_maxf(at[0], at[row + 1]), fell_maxf(at[1], at[row]));
        const float lowest = fell_minf(fell_minf(at[0], at[row + 1]), fell_minf(at[1], at[row]));
        north[2 * x] = at[0];
        north[2 * x + 1] = clamp_unordered(top + top_bump * (BUMPS / 2), at[0], at[1]);
        south[2 * x] = clamp_unordered(left + left_bump * (BUMPS / 2), at[0], at[row]);
        south[2 * x + 1] =
            fell_maxf(fell_minf(center + center_bump * (BUMPS / 4), highest), lowest);
    }
}

void fell_height_grid_refine(fell_height_grid coarse, const uint16_t *ground, float *fine)
{
    const ptrdiff_t row = coarse.area.width;
    const ptrdiff_t width = fell_height_grid_doubled(coarse.area).width;
    for (ptrdiff_t y = 0; y < coarse.area.height - 3; y++)
        refine_row(coarse.values + (y + 1) * row + 1, row, ground + 2 * y * (width + 1),
                   fine + 2 * y * width, fine + (2 * y + 1) * width);
}

void fell_height_grid_copy(fell_height_grid tile, fell_rect bounds, fell_height_grid grid)
{
    const fell_rect to = grid.area;
    const int32_t right = bounds.x + bounds.width - 1;
    const int32_t first = tile.area.x == bounds.x ? to.x : fell_max(to.x, tile.area.x);
    const int32_t end = tile.area.x + tile.area.width > right
                            ? to.x + to.width
                            : fell_min(to.x + to.width, tile.area.x + tile.area.width);
    for (int32_t y = to.y; y < to.y + to.height; y++) {
        const int32_t row = fell_clamp(y, bounds.y, bounds.y + bounds.height - 1);
        if (row < tile.area.y || row >= tile.area.y + tile.area.height)
            continue;
        const float *from = tile.values + fell_rect_index(tile.area, tile.area.x, row);
        float *into = grid.values + fell_rect_index(to, to.x, y);
        for (int32_t x = first; x < end; x++)
            into[x - to.x] = from[fell_clamp(x, bounds.x, right) - tile.area.x];
    }
}

void fell_height_grid_crop(fell_height_grid *grid, fell_rect area)
{
    for (int32_t y = area.y; y < area.y + area.height; y++)
        memmove(grid->values + fell_rect_index(area, area.x, y),
                grid->values + fell_rect_index(grid->area, area.x, y),
                (size_t)area.width * sizeof *grid->values);
    grid->area = area;
}
