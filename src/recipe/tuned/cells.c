#include "recipe/tuned/cells.h"

#include "base/integer.h"

#include <string.h>

#define DEFINE_OPERATION(name, expression)                                  \
    bool name(fell_cells *result, const fell_cells *a, const fell_cells *b) \
    {                                                                       \
        uint64_t any = 0;                                                   \
        for (size_t i = 0; i < FELL_TILE_WORDS; i++)                        \
            any |= result->words[i] = (expression);                         \
        return any != 0;                                                    \
    }

DEFINE_OPERATION(fell_cells_and, a->words[i] & b->words[i])
DEFINE_OPERATION(fell_cells_or, a->words[i] | b->words[i])
DEFINE_OPERATION(fell_cells_xor, a->words[i] ^ b->words[i])
DEFINE_OPERATION(fell_cells_minus, a->words[i] & ~b->words[i])

void fell_cells_clear(fell_cells *cells)
{
    memset(cells, 0, sizeof *cells);
}

static uint64_t bits_below(int32_t count)
{
    return count <= 0 ? 0 : count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

static void columns_of(fell_rect rect, uint64_t row[FELL_ROW_WORDS])
{
    for (int32_t i = 0; i < FELL_ROW_WORDS; i++)
        row[i] = bits_below(rect.x + rect.width - i * 64) & ~bits_below(rect.x - i * 64);
}

void fell_cells_add_rect(fell_cells *cells, fell_rect rect)
{
    uint64_t row[FELL_ROW_WORDS];
    columns_of(rect, row);
    for (size_t y = (size_t)rect.y; y < (size_t)rect.y + (size_t)rect.height; y++)
        for (size_t i = 0; i < FELL_ROW_WORDS; i++)
            cells->words[y * FELL_ROW_WORDS + i] |= row[i];
}

bool fell_cells_any_in(const fell_cells *cells, fell_rect rect)
{
    uint64_t row[FELL_ROW_WORDS];
    columns_of(rect, row);
    for (size_t y = (size_t)rect.y; y < (size_t)rect.y + (size_t)rect.height; y++) {
        uint64_t any = 0;
        for (size_t i = 0; i < FELL_ROW_WORDS; i++)
            any |= cells->words[y * FELL_ROW_WORDS + i] & row[i];
        if (any)
            return true;
    }
    return false;
}

static void move_sideways(fell_cells *moved, const fell_cells *cells, int32_t distance)
{
    const int32_t words = (int32_t)fell_floor_div(distance, 64);
    const int32_t bits = distance - words * 64;
    for (size_t y = 0; y < FELL_TILE_HEIGHT; y++) {
        uint64_t padded[3 * FELL_ROW_WORDS + 1] = {0};
        memcpy(padded + FELL_ROW_WORDS + 1, cells->words + y * FELL_ROW_WORDS,
               FELL_ROW_WORDS * sizeof *padded);
        const uint64_t *from = padded + FELL_ROW_WORDS - words;
        for (size_t i = 0; i < FELL_ROW_WORDS; i++)
            moved->words[y * FELL_ROW_WORDS + i] =
                from[i + 1] << bits | from[i] >> 1 >> (63 - bits);
    }
}

static void move_vertically(fell_cells *moved, const fell_cells *cells, int32_t distance)
{
    const size_t gap = (size_t)fell_max(distance, -distance) * FELL_ROW_WORDS;
    const size_t kept = FELL_TILE_WORDS - gap;
    memcpy(moved->words + (distance > 0 ? gap : 0), cells->words + (distance > 0 ? 0 : gap),
           kept * sizeof(uint64_t));
    memset(moved->words + (distance > 0 ? 0 : kept), 0, gap * sizeof(uint64_t));
}

/* All moves go one way, so a cell that leaves the tile is never needed again. */
static void add_one_way(fell_cells *cells, const fell_cells *source, bool downward, int32_t sign,
                        int64_t nearest, int64_t farthest)
{
    void (*const move)(fell_cells *, const fell_cells *, int32_t) =
        downward ? move_vertically : move_sideways;
    farthest = fell_min64(farthest, (downward ? FELL_TILE_HEIGHT : FELL_TILE_WIDTH) - 1);
    if (nearest > farthest)
        return;

    const int32_t count = (int32_t)(farthest - nearest) + 1;
    fell_cells smear;
    fell_cells moved;
    move(&smear, source, sign * (int32_t)nearest);
    for (int32_t done = 1; done < count; done *= 2) {
        move(&moved, &smear, sign * fell_min(done, count - done));
        fell_cells_or(&smear, &smear, &moved);
    }
    fell_cells_or(cells, cells, &smear);
}

void fell_cells_add_smear(fell_cells *cells, const fell_cells *source, bool downward, int64_t min,
                          int64_t max)
{
    add_one_way(cells, source, downward, 1, fell_max64(min, 0), max);
    add_one_way(cells, source, downward, -1, fell_max64(-max, 1), -min);
}
