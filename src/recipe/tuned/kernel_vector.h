/*
 * What all vector kernels share. The including file first defines `vector`, `WIDTH`, `constants`,
 * `prepare` and the three stages of a move: `to_degrees`, `to_steps` and `apply`.
 *
 * A move is  p += sin(mul((p / 7 + add + q) / strength + phase, 3754936)) * strength / 2  with
 * every division rounding toward zero. That is symmetric in the sign, so the stages work on
 * magnitudes and put the sign back at the end.
 */
#ifndef FELL_RECIPE_TUNED_KERNEL_VECTOR_H
#define FELL_RECIPE_TUNED_KERNEL_VECTOR_H

#include "recipe/tuned/kernel_loops.h"

/*
 * One move takes about 100 cycles from end to end, more than the processor looks ahead. So each
 * turn of the loop does a different stage of three different vectors.
 */
static inline __attribute__((always_inline)) void
move_all(const constants *k, vector *moved, const vector *other, size_t count, bool cosine)
{
    angle third = to_degrees(k, moved[0], other[0], cosine);
    lookup first = to_steps(k, third, cosine);
    if (count > 1) {
        third = to_degrees(k, moved[1], other[1], cosine);
        for (size_t i = 2; i < count; i++) {
            moved[i - 2] = apply(k, moved[i - 2], first);
            first = to_steps(k, third, cosine);
            third = to_degrees(k, moved[i], other[i], cosine);
        }
        moved[count - 2] = apply(k, moved[count - 2], first);
        first = to_steps(k, third, cosine);
    }
    moved[count - 1] = apply(k, moved[count - 1], first);
}

static void add_turbulence(const fell_plan *plan, const fell_turbulence_pass *pass,
                           fell_block block)
{
    if (!pass->is_overflow_safe) {
        fell_turbulence_portable(plan, pass, block);
        return;
    }
    vector *p = (vector *)block.x;
    vector *q = (vector *)block.y;
    for (int32_t turn = 0; turn < 3; turn++) {
        const int32_t phase = fell_move_phase(turn) * pass->strength;
        const constants for_p = prepare(plan, pass, pass->add_p, phase);
        move_all(&for_p, p, q, block.count / WIDTH, false);
        const constants for_q = prepare(plan, pass, pass->add_q, -phase);
        move_all(&for_q, q, p, block.count / WIDTH, true);
    }
}

#endif
