/* The kernels for any processor. */
#include "recipe/tuned/kernel_loops.h"

/* How far one move goes. `phase` is negative, and `quarters` 1, for the cosine. */
static inline int32_t move(const fell_plan *plan, const fell_turbulence_pass *pass, int32_t sum,
                           int32_t phase, uint32_t quarters)
{
    const int32_t part = (int32_t)((uint64_t)fell_magnitude(sum) * pass->multiplier >> pass->shift);
    const int32_t degrees = fell_fixed_mul((sum < 0 ? -part : part) + phase, 3754936);
    const uint32_t steps =
        (uint32_t)((uint64_t)fell_magnitude(degrees) * 100 >> 16) + quarters * FELL_QUARTER_TURN;
    const uint32_t halves = steps / (2 * FELL_QUARTER_TURN);
    const int32_t past_peak = (int32_t)(steps % (2 * FELL_QUARTER_TURN)) - FELL_QUARTER_TURN;
    const int16_t *pair = &plan->sine_pairs[FELL_QUARTER_TURN - abs(past_peak)];
    const int32_t size = (pair[0] + pair[1] + FELL_FIXED_ONE / 2) * pass->strength >> 1;
    const int32_t negative = (int32_t)(halves & 1) ^ (quarters == 0 && degrees < 0);
    return (size ^ -negative) + negative;
}

void fell_turbulence_portable(const fell_plan *plan, const fell_turbulence_pass *pass,
                              fell_block block)
{
    const fell_turbulence_pass local = *pass;
    int32_t *restrict p = block.x;
    int32_t *restrict q = block.y;
    for (int32_t turn = 0; turn < 3; turn++) {
        const int32_t phase = fell_move_phase(turn);
        for (size_t i = 0; i < block.count; i++) {
            const int32_t sum = fell_add(fell_add(p[i] / 7, local.add_p), q[i]);
            p[i] = fell_add(p[i], move(plan, &local, sum, phase, 0));
        }
        for (size_t i = 0; i < block.count; i++) {
            const int32_t sum = fell_add(fell_add(q[i] / 7, local.add_q), p[i]);
            q[i] = fell_add(q[i], move(plan, &local, sum, -phase, 1));
        }
    }
}

static void add_turbulence(const fell_plan *plan, const fell_turbulence_pass *pass,
                           fell_block block)
{
    fell_turbulence_portable(plan, pass, block);
}

size_t fell_cells_pack_portable(const fell_cells *cells, fell_point corner, fell_cell_batch *batch)
{
    size_t count = 0;
    for (int32_t i = 0; i < (int32_t)FELL_TILE_WORDS; i++) {
        for (uint64_t word = cells->words[i]; word; word &= word - 1) {
            batch->x[count] = corner.x + i % FELL_ROW_WORDS * 64 + fell_lowest_bit(word);
            batch->y[count++] = corner.y + i / FELL_ROW_WORDS;
        }
    }
    return count;
}

void fell_cells_unpack_portable(const fell_cell_batch *batch, size_t count, fell_cells *cells)
{
    (void)count;
    const int32_t *hit = batch->hit;
    for (size_t i = 0; i < FELL_TILE_WORDS; i++) {
        uint64_t kept = 0;
        for (uint64_t word = cells->words[i]; word; word &= word - 1)
            kept |= word & -word & -(uint64_t)*hit++;
        cells->words[i] = kept;
    }
}

void fell_cells_paint_portable(const fell_cells *cells, uint16_t value, uint16_t *tile)
{
    for (size_t i = 0; i < FELL_TILE_WORDS; i++, tile += 64) {
        if (cells->words[i] == UINT64_MAX) {
            for (size_t bit = 0; bit < 64; bit++)
                tile[bit] = value;
        } else {
            for (uint64_t word = cells->words[i]; word; word &= word - 1)
                tile[fell_lowest_bit(word)] = value;
        }
    }
}

const fell_kernels fell_kernels_portable = {fell_cells_pack_portable, test,
                                            fell_cells_unpack_portable, fell_cells_paint_portable};
