/* Tests terms and probes for a set of cells. */
#include "base/integer.h"
#include "recipe/tuned/cull.h"
#include "recipe/tuned/worker.h"

#include <fellmap/internal/rect.h>
#include <fellmap/internal/work.h>

/* In moves of turbulence: a few milliseconds, and the price of one step of culling. */
#define WORK_BETWEEN_POLLS 4e6
#define WORK_WORTH_CULLING 2000

static void test_blocks(fell_worker *worker, const fell_probe *probe, fell_cell_batch *batch,
                        size_t count)
{
    for (; count % FELL_LANES != 0; count++) {
        batch->x[count] = batch->x[count - 1];
        batch->y[count] = batch->y[count - 1];
    }

    for (size_t at = 0; at < count && !worker->canceled; at += FELL_BLOCK) {
        const fell_block block = {batch->x + at, batch->y + at, batch->hit + at,
                                  count - at < FELL_BLOCK ? count - at : FELL_BLOCK};
        worker->kernels->test(worker->plan, probe, block);
        worker->unpolled += probe->cost * (double)block.count;
        if (worker->unpolled > WORK_BETWEEN_POLLS) {
            worker->unpolled = 0;
            worker->canceled = fell_context_canceled(worker->ctx);
        }
    }
}

static void keep_one_by_one(fell_worker *worker, const fell_probe *probe, fell_point corner,
                            fell_cells *cells)
{
    fell_cell_batch *batch = worker->free_batch++;
    const size_t count = worker->kernels->pack(cells, corner, batch);
    test_blocks(worker, probe, batch, count);
    if (!worker->canceled) {
        if (probe->layer->algorithm == FELL_ALGO_BORDER)
            fell_border_test(worker, probe->layer, batch, count);
        worker->kernels->unpack(batch, count, cells);
    }
    worker->free_batch--;
}

/* Upright lines are the same in every row. */
static void keep_lines(fell_worker *worker, const fell_probe *probe, fell_point corner,
                       fell_cells *cells)
{
    fell_cells *row = worker->free_cells++;
    fell_cells_clear(row);
    fell_cells_add_rect(row, (fell_rect){0, 0, FELL_TILE_WIDTH, 1});
    keep_one_by_one(worker, probe, corner, row);
    for (size_t y = 0; y < FELL_TILE_HEIGHT; y++)
        for (size_t i = 0; i < FELL_ROW_WORDS; i++)
            cells->words[y * FELL_ROW_WORDS + i] &= row->words[i];
    worker->free_cells--;
}

/* An upright polygon changes only a few times along a row. */
static void keep_poly(fell_worker *worker, const fell_probe *probe, fell_point corner,
                      fell_cells *cells)
{
    const fell_layer *layer = probe->layer;
    fell_cells *inside = worker->free_cells++;
    fell_cells_clear(inside);
    for (int32_t y = 0; y < FELL_TILE_HEIGHT; y++) {
        const int32_t v = fell_sub((corner.y + y) * layer->zoom_y, probe->shift_v);
        for (int32_t x = 0, run; x < FELL_TILE_WIDTH; x += run) {
            const int32_t u = fell_sub((corner.x + x) * layer->zoom_x, probe->shift_u);
            int64_t same_until;
            const bool hit = fell_shape_poly(layer, u, v, &same_until);
            run = fell_min((int32_t)((uint32_t)fell_min64(same_until - u - 1, INT32_MAX - 1) /
                                     (uint32_t)layer->zoom_x) +
                               1,
                           FELL_TILE_WIDTH - x);
            if (hit)
                fell_cells_add_rect(inside, (fell_rect){x, y, run, 1});
        }
    }
    fell_cells_and(cells, cells, inside);
    worker->free_cells--;
}

static void keep_border(fell_worker *worker, const fell_probe *probe, fell_point corner,
                        fell_cells *cells)
{
    fell_border_keep(worker, probe->layer, corner, cells);
}

/* Keeps those of `cells` that are in the probe's shape and bounds. */
typedef void cell_filter(fell_worker *worker, const fell_probe *probe, fell_point corner,
                         fell_cells *cells);

static cell_filter *filter_for(const fell_probe *probe)
{
    const fell_layer *layer = probe->layer;
    if (probe->transformed || layer->loose)
        return keep_one_by_one;
    if (layer->algorithm == FELL_ALGO_BORDER && probe->shift_u == 0 && probe->shift_v == 0)
        return keep_border;
    if (layer->algorithm == FELL_ALGO_POLY)
        return keep_poly;
    return layer->algorithm == FELL_ALGO_LINES ? keep_lines : keep_one_by_one;
}

static bool evaluate_probe(fell_worker *worker, const fell_probe *probe, fell_point corner,
                           const fell_cells *live, fell_cells *result)
{
    const fell_rect area =
        fell_rect_intersection(fell_rect_moved(probe->box, -corner.x, -corner.y),
                               (fell_rect){0, 0, FELL_TILE_WIDTH, FELL_TILE_HEIGHT});
    fell_cells_clear(result);
    if (fell_rect_is_empty(area) || worker->canceled)
        return false;

    cell_filter *keep = filter_for(probe);
    fell_cells *unsure = worker->free_cells++;
    fell_cells_clear(unsure);
    const fell_cull cull = {
        .plan = worker->plan,
        .probe = probe,
        .corner = corner,
        .smallest = keep == keep_one_by_one
                        ? fell_clamp((int64_t)(WORK_WORTH_CULLING / probe->cost), 32, INT32_MAX)
                        : INT32_MAX,
        .live = live,
        .inside = result,
        .unsure = unsure,
    };
    fell_cull_area(&cull, area);
    if (fell_cells_and(unsure, unsure, live)) {
        keep(worker, probe, corner, unsure);
        fell_cells_or(result, result, unsure);
    }
    if (probe->layer->invert) {
        fell_cells_clear(unsure);
        fell_cells_add_rect(unsure, area);
        fell_cells_minus(result, unsure, result);
    }
    worker->free_cells--;
    return fell_cells_and(result, result, live);
}

bool fell_evaluate_term(fell_worker *worker, const fell_term *term, fell_point corner,
                        const fell_cells *live, fell_cells *result)
{
    if (term->probe)
        return evaluate_probe(worker, term->probe, corner, live, result);
    fell_cells *open = worker->free_cells++;
    fell_cells *found = worker->free_cells++;
    bool any = fell_evaluate_term(worker, term->terms, corner, live, result);
    for (const fell_term *next = term->terms + 1; next < term->terms + term->count; next++) {
        if (next->joined_by == FELL_OP_XOR) {
            fell_evaluate_term(worker, next, corner, live, found);
            any = fell_cells_xor(result, result, found);
        } else if (next->joined_by == FELL_OP_OR) {
            if (fell_cells_minus(open, live, result) &&
                fell_evaluate_term(worker, next, corner, open, found))
                any = fell_cells_or(result, result, found);
        } else if (any) {
            *open = *result;
            any = fell_evaluate_term(worker, next, corner, open, result);
        }
    }
    worker->free_cells -= 2;
    return any;
}
