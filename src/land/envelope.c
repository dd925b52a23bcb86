/* Two chamfer sweeps give the exact envelope, since distance counts a diagonal as one step. */
#include "land/envelope.h"

#include <fellmap/internal/rect.h>

static uint16_t higher(uint16_t a, uint16_t b)
{
    return a > b ? a : b;
}

static uint16_t step_below(uint16_t height)
{
    return (uint16_t)(higher(height, FELL_MAX_STEP) - FELL_MAX_STEP);
}

static uint16_t gap(uint16_t a, uint16_t b)
{
    return (uint16_t)(a > b ? a - b : b - a);
}

static bool are_near(const uint16_t *a, const uint16_t *b, size_t count)
{
    uint16_t widest = 0;
    for (size_t i = 0; i < count; i++)
        widest = higher(widest, gap(a[i], b[i]));
    return widest <= FELL_MAX_STEP;
}

static void hang_from(uint16_t *restrict row, const uint16_t *restrict other, size_t width)
{
    for (size_t x = 1; x + 1 < width; x++)
        row[x] = higher(row[x], step_below(higher(other[x], higher(other[x - 1], other[x + 1]))));
    const size_t last = width - 1;
    row[0] = higher(row[0], step_below(higher(other[0], other[last > 0])));
    row[last] = higher(row[last], step_below(higher(other[last], other[last - (last > 0)])));
}

static void close_row(uint16_t *row, size_t width)
{
    if (are_near(row, row + 1, width - 1))
        return;
    for (size_t x = 1; x < width; x++)
        row[x] = higher(row[x], step_below(row[x - 1]));
    for (size_t x = width - 1; x-- > 0;)
        row[x] = higher(row[x], step_below(row[x + 1]));
}

static void turn_over(fell_window window)
{
    for (size_t i = 0, count = fell_rect_size(window.area); i < count; i++)
        window.values[i] ^= UINT16_MAX;
}

void fell_window_close(fell_window window, bool upward)
{
    const size_t width = (size_t)window.area.width;
    const size_t height = (size_t)window.area.height;
    if (!upward)
        turn_over(window);
    for (size_t y = 0; y < height; y++) {
        if (y > 0)
            hang_from(window.values + y * width, window.values + (y - 1) * width, width);
        close_row(window.values + y * width, width);
    }

    /* The higher of two rows that keep the rule keeps it too. */
    for (size_t y = height - 1; y-- > 0;)
        hang_from(window.values + y * width, window.values + (y + 1) * width, width);
    if (!upward)
        turn_over(window);
}

bool fell_window_is_legal(fell_window window)
{
    const size_t width = (size_t)window.area.width;
    bool legal = are_near(window.values, window.values + 1, width - 1);
    for (size_t y = 1; legal && y < (size_t)window.area.height; y++) {
        const uint16_t *row = window.values + y * width;
        const uint16_t *above = row - width;
        legal = are_near(row, row + 1, width - 1) && are_near(row, above, width) &&
                are_near(row, above + 1, width - 1) && are_near(row + 1, above, width - 1);
    }
    return legal;
}

fell_rect fell_rect_grown(fell_rect area, int32_t margin, fell_rect bounds)
{
    return fell_rect_intersection(bounds,
                                  (fell_rect){area.x - margin, area.y - margin,
                                              area.width + 2 * margin, area.height + 2 * margin});
}
