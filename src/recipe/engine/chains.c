/* Joins layers by their operators, and lets them paint and raise. With strengths of 0 and 1 it is
 * the games' logic. */
#include "land/scratch.h"
#include "recipe/engine/tile.h"

#include <fellmap/internal/work.h>

#include <string.h>

static bool is_empty(const float *field)
{
    uint32_t any = 0;
    for (size_t i = 0; i < FELL_TILE_COUNT; i++)
        any |= field[i] != 0;
    return !any;
}

static void combine(fell_operator joined_by, const float *hits, float *restrict result)
{
    for (size_t i = 0; joined_by == FELL_OP_AND && i < FELL_TILE_COUNT; i++)
        result[i] *= hits[i];
    for (size_t i = 0; joined_by == FELL_OP_OR && i < FELL_TILE_COUNT; i++)
        result[i] = fell_maxf(result[i], hits[i]);
    for (size_t i = 0; joined_by == FELL_OP_XOR && i < FELL_TILE_COUNT; i++)
        result[i] = fabsf(result[i] - hits[i]);
}

static void lift(fell_mapgen_tile *tile, const fell_part *part, const float *strengths)
{
    const float set = fell_part_number(tile->m, part, FELL_ATTR_SET, 0);
    const float add = part->rise;
    const float cap = fell_part_number(tile->m, part, FELL_ATTR_CAP, 0);
    float *restrict heights = tile->raised;
    if (fell_part_has(part, FELL_ATTR_SET))
        for (size_t i = 0; i < FELL_TILE_COUNT; i++)
            heights[i] += (set - heights[i]) * fell_minf(strengths[i], 1);
    if (add != 0)
        for (size_t i = 0; i < FELL_TILE_COUNT; i++)
            heights[i] += add * fell_minf(strengths[i], 2);
    if (fell_part_has(part, FELL_ATTR_CAP))
        for (size_t i = 0; i < FELL_TILE_COUNT; i++)
            heights[i] -= fell_maxf(heights[i] - cap, 0) * fell_minf(strengths[i], 1);
}

static void paint(fell_mapgen_tile *tile, const fell_part *part, const float *hits)
{
    uint16_t *restrict painted = tile->painted;
    const uint16_t paint = part->paints[0];
    if (part->depends_on_ground)
        for (size_t i = 0; i < FELL_TILE_COUNT; i++)
            painted[i] = hits[i] != 0 ? part->paints[painted[i]] : painted[i];
    else
        for (size_t i = 0; i < FELL_TILE_COUNT; i++)
            painted[i] = hits[i] != 0 ? paint : painted[i];
}

static fell_status visit_children(fell_mapgen_tile *tile, const fell_part *part, int level,
                                  const float *within, float *result, fell_error *err)
{
    for (fell_part *child = part->first_child; child; child = fell_chain_end(child)->next) {
        float *inner;
        FELL_TRY(fell_tile_chain(tile, child, level + 1, within, &inner, err));
        if (part->group)
            combine(FELL_OP_OR, inner, result);
    }
    return FELL_OK;
}

void fell_tile_apply(fell_mapgen_tile *tile, const fell_part *part, const float *strengths)
{
    if (part->mask)
        return;
    if (tile->is_soft)
        lift(tile, part, strengths);
    else if (part->paints)
        paint(tile, part, strengths);
    if (tile->m->evaluator.trace)
        fell_tile_trace(tile, part, strengths);
}

fell_status fell_tile_chain(fell_mapgen_tile *tile, const fell_part *first, int level,
                            const float *within, float **result, fell_error *err)
{
    float *sum = *result = tile->stack[level][0];
    float *hits = tile->stack[level][1];
    if (fell_context_canceled(tile->m->ctx))
        return FELL_FAIL_CANCELED(err);
    for (const fell_part *part = first;; part = part->next) {
        const fell_operator joined_by = part == first ? FELL_OP_NONE : part->object->joined_by;
        if (joined_by != FELL_OP_AND || !is_empty(sum)) {
            FELL_TRY(fell_tile_shape(tile, part, joined_by ? hits : sum, err));
            combine(joined_by, hits, sum);
        }
        const bool is_last = fell_part_ends_chain(part);
        if (is_last && within) {
            for (size_t i = 0; i < FELL_TILE_COUNT; i++)
                hits[i] = sum[i] * within[i];
            const bool is_true = !is_empty(hits);
            if (is_true)
                fell_tile_apply(tile, part, hits);
            return part->group || is_true
                       ? visit_children(tile, part, level, part->group ? within : hits, sum, err)
                       : FELL_OK;
        }
        if (part->group)
            FELL_TRY(visit_children(tile, part, level, NULL, sum, err));
        if (is_last)
            return FELL_OK;
    }
}

typedef struct tile_visit {
    const fell_mapgen *m;
    const fell_lattice *lattice;
    int32_t step, columns;
    fell_tile_visitor *visitor;
    void *user;
    fell_scratch scratch;
} tile_visit;

static fell_status visit_tile(void *user, uint64_t item, int worker, fell_error *err)
{
    tile_visit *v = user;
    fell_mapgen_tile *tile = fell_scratch_get(&v->scratch, worker, fell_tile_bytes(v->m));
    if (!tile)
        return FELL_FAIL_MEMORY(err);
    fell_tile_start(tile, v->m, fell_mapgen_view(v->m), v->lattice, v->step,
                    (fell_point){(int32_t)item % v->columns * FELL_TILE_SIDE,
                                 (int32_t)item / v->columns * FELL_TILE_SIDE});
    tile->is_soft = false;
    return v->visitor(v->user, tile, err);
}

fell_status fell_mapgen_visit(const fell_mapgen *m, const fell_lattice *lattice, int32_t step,
                              fell_tile_visitor *visitor, void *user, fell_error *err)
{
    const fell_coarse grid = fell_coarse_of(lattice, step);
    tile_visit v = {m,
                    lattice,
                    step,
                    (grid.width - 1) / FELL_TILE_SIDE + 1,
                    visitor,
                    user,
                    {.allocator = m->allocator}};
    const uint64_t count = (uint64_t)v.columns * (uint64_t)((grid.height - 1) / FELL_TILE_SIDE + 1);
    const fell_status status =
        fell_work_run(m->ctx, &(fell_work){visit_tile, &v, count, "surveying"}, err);
    fell_scratch_release(&v.scratch);
    return status;
}
