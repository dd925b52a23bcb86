/* MAPALGO_Border: whether its operand changes within some steps up, down, left or right. */
#include "base/integer.h"
#include "recipe/clonk/mapalgo.h"

#include <stdlib.h>
#include <string.h>

enum {
    IS_ON_BORDER = 2 /* Beside the operand's own 0 and 1. */
};

/* Looks for the other answer than `own`, up to `width` steps away from the points that have it. */
static void look_aside(fell_mapalgo_tester *tester, const fell_mapalgo *operand, uint8_t own,
                       fell_point step, int32_t width, fell_point_batch *batch)
{
    for (int32_t done = 0; done < width && fell_mapalgo_charge(tester, 0); done++) {
        fell_point_batch *inner = fell_point_batch_pick(batch, own);
        if (inner->count == 0)
            return;
        for (size_t n = 0, count = inner->count; n < count; n++) {
            inner->x[n] = fell_add(inner->x[n], step.x * (done + 1));
            inner->y[n] = fell_add(inner->y[n], step.y * (done + 1));
        }

        tester->kernels->find_box(inner);
        fell_mapalgo_test(tester, operand, inner);
        for (size_t n = 0; n < inner->count; n++)
            if (inner->hits[n] != own)
                batch->hits[inner->sources[n]] = IS_ON_BORDER;
    }
}

/* Left, top, right and bottom. */
static const fell_point outward[] = {{-1, 0}, {0, -1}, {1, 0}, {0, 1}};

/* How far a border looks toward a side. */
static int64_t sight(const fell_mapalgo *a, size_t side)
{
    return fell_max64(fell_max(a->border.inner[side], a->border.outer[(side + 2) % 4]), 0);
}

/* Neighbors ask about the same points, so it can be cheaper to test each of those once. */
static bool find_grid(const fell_mapalgo_tester *tester, const fell_mapalgo *a,
                      const fell_point_batch *batch, fell_rect *grid)
{
    const int64_t left = batch->box.left - sight(a, 0);
    const int64_t top = batch->box.top - sight(a, 1);
    const int64_t width = batch->box.right + sight(a, 2) + 1 - left;
    const int64_t height = batch->box.bottom + sight(a, 3) + 1 - top;
    const int64_t looks = 1 + sight(a, 0) + sight(a, 1) + sight(a, 2) + sight(a, 3);
    if (tester->follows_colors || width > FELL_GRID_POINTS || height > FELL_GRID_POINTS ||
        fell_max64(llabs(left), llabs(top)) > INT32_MAX / 2)
        return false;

    *grid = (fell_rect){(int32_t)left, (int32_t)top, (int32_t)width, (int32_t)height};
    return width * height <= fell_min64(FELL_GRID_POINTS, looks * (int64_t)batch->count - 1);
}

static void fill_grid(fell_mapalgo_tester *tester, const fell_mapalgo *operand, fell_rect grid,
                      fell_point_batch *batch)
{
    fell_point_batch *inner = batch + 1;
    const size_t all = (size_t)grid.width * (size_t)grid.height;
    fell_point next = {0, 0};
    for (size_t done = 0; done < all; done += inner->count) {
        inner->count = all - done < FELL_BATCH_POINTS ? all - done : FELL_BATCH_POINTS;
        for (size_t n = 0, count = inner->count; n < count; n++) {
            inner->x[n] = grid.x + next.x;
            inner->y[n] = grid.y + next.y;
            next = next.x + 1 < grid.width ? (fell_point){next.x + 1, next.y}
                                           : (fell_point){0, next.y + 1};
        }

        tester->kernels->find_box(inner);
        fell_mapalgo_test(tester, operand, inner);
        memcpy(batch->grid + done, inner->hits, inner->count);
    }
}

static void test_border_on_grid(const fell_mapalgo *a, fell_rect grid, fell_point_batch *batch)
{
    const size_t all = (size_t)grid.width * (size_t)grid.height;
    memset(batch->hits, 0, batch->count);
    if (!memchr(batch->grid, !*batch->grid, all))
        return;

    for (size_t i = 0; i < batch->count; i++) {
        const uint8_t *own =
            batch->grid + (batch->y[i] - grid.y) * grid.width + batch->x[i] - grid.x;
        uint8_t differs = 0;
        for (size_t side = 0; side < FELL_COUNT(outward); side++) {
            const ptrdiff_t step = outward[side].y * grid.width + outward[side].x;
            const int32_t width = *own ? a->border.inner[side] : a->border.outer[(side + 2) % 4];
            for (int32_t n = 1; n <= width; n++)
                differs |= own[n * step] ^ *own;
        }
        batch->hits[i] = differs;
    }
}

void fell_mapalgo_test_border(fell_mapalgo_tester *tester, const fell_mapalgo *a,
                              fell_point_batch *batch)
{
    fell_rect grid;
    if (find_grid(tester, a, batch, &grid)) {
        fill_grid(tester, a->first_operand, grid, batch);
        test_border_on_grid(a, grid, batch);
        return;
    }

    fell_mapalgo_test(tester, a->first_operand, batch);
    for (size_t side = 0; side < FELL_COUNT(outward); side++) {
        look_aside(tester, a->first_operand, true, outward[side], a->border.inner[side], batch);
        look_aside(tester, a->first_operand, false, outward[(side + 2) % 4], a->border.outer[side],
                   batch);
    }

    for (size_t i = 0, count = batch->count; i < count; i++)
        batch->hits[i] = batch->hits[i] == IS_ON_BORDER;
}
