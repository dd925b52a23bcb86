/*
 * Paints tiles from the last layer to the first. A cell is painted once, by the topmost layer that
 * hits it, and the layers beneath never look at it.
 */
#include "recipe/tuned/tuned.h"
#include "recipe/tuned/worker.h"

typedef struct tile_canvas {
    fell_worker *worker;
    fell_point corner;
    uint16_t *tile;
} tile_canvas;

static void paint(const tile_canvas *canvas, const fell_layer *layer, const fell_cells *cells)
{
    fell_trace *trace = canvas->worker->plan->scene->trace;
    canvas->worker->kernels->paint(cells, layer->paint, canvas->tile);
    for (int32_t i = 0; trace && i < (int32_t)FELL_TILE_WORDS; i++) {
        for (uint64_t word = cells->words[i]; word; word &= word - 1) {
            const int32_t x = canvas->corner.x + i % FELL_ROW_WORDS * 64 + fell_lowest_bit(word);
            fell_trace_paint(trace, (fell_point){x, canvas->corner.y + i / FELL_ROW_WORDS},
                             layer->object);
        }
    }
}

static bool paint_chain(const tile_canvas *canvas, const fell_layer *last, fell_cells *open);

/* Takes the cells that it paints out of `open`, and returns whether any are left. */
static bool paint_children(const tile_canvas *canvas, const fell_layer *layer, fell_cells *open)
{
    for (const fell_layer *last = layer->last_child; last; last = last->chain->previous)
        if (!paint_chain(canvas, last, open))
            return false;
    return true;
}

static bool paint_chain(const tile_canvas *canvas, const fell_layer *last, fell_cells *open)
{
    fell_worker *worker = canvas->worker;
    const fell_chain *chain = &worker->plan->chains[fell_plan_index(worker->plan, last)];
    if (!chain->paints)
        return true;
    /* The children of a group paint wherever they hit, even outside it. */
    if (last->group && !paint_children(canvas, last, open))
        return false;
    if (last->group && last->mask)
        return true;

    fell_cells *hit = worker->free_cells++;
    bool any_open = true;
    if (chain->cached ? fell_evaluate_cached(worker, last, canvas->corner, open, hit)
                      : fell_evaluate_term(worker, &chain->test, canvas->corner, open, hit)) {
        any_open = fell_cells_minus(open, open, hit);
        const bool any_left = last->group || paint_children(canvas, last, hit);
        if (any_left && last->mask)
            any_open = fell_cells_or(open, open, hit);
        else if (any_left)
            paint(canvas, last, hit);
    }
    worker->free_cells--;
    return any_open;
}

static bool equip(fell_worker *worker)
{
    const fell_plan *plan = worker->plan;
    const size_t levels = plan->scene->layers->object->levels;
    const size_t batches = 1 + (plan->border_count < levels ? plan->border_count : levels);
    const size_t sets = (levels + 1) * FELL_SETS_PER_LEVEL;
    const size_t bytes = batches * sizeof(fell_cell_batch) + sets * sizeof(fell_cells) +
                         (plan->border_count ? fell_border_cache_size() : 0);
    worker->memory = fell_alloc(&plan->scene->allocator, bytes + 63, 1);
    if (!worker->memory)
        return false;

    worker->free_batch = fell_align_to_cache_line(worker->memory);
    worker->free_cells = (void *)(worker->free_batch + batches);
    if (plan->border_count) {
        worker->cache = (void *)(worker->free_cells + sets);
        fell_border_cache_clear(worker->cache);
    }
    return true;
}

static fell_status draw_tile(void *user, fell_rect area, uint16_t *values, int number,
                             fell_error *err)
{
    fell_worker *kept = (fell_worker *)user + number;
    if (!kept->memory && !equip(kept))
        return FELL_FAIL_MEMORY(err);
    fell_worker worker = *kept; /* A copy, so that no two threads write to one cache line. */
    if (worker.cache)
        fell_border_cache_trim(worker.cache);
    fell_cells *open = worker.free_cells++;
    fell_cells_clear(open);
    fell_cells_add_rect(open, (fell_rect){0, 0, area.width, area.height});
    const fell_rect stage = worker.plan->scene->stage;
    const tile_canvas canvas = {&worker, {stage.x + area.x, stage.y + area.y}, values};
    if (paint_chain(&canvas, worker.plan->scene->layers, open))
        worker.kernels->paint(open, 0, values);
    return worker.canceled || fell_context_canceled(worker.ctx) ? FELL_FAIL_CANCELED(err) : FELL_OK;
}

static const fell_kernels *kernels_for(fell_cpu cpu)
{
#ifdef FELL_X86_KERNELS
    if (cpu != FELL_CPU_PORTABLE)
        return cpu == FELL_CPU_AVX512 ? &fell_kernels_avx512 : &fell_kernels_avx2;
#elif defined(FELL_NEON_KERNELS) || defined(FELL_SIMD128_KERNELS)
    if (cpu != FELL_CPU_PORTABLE)
        return &fell_kernels_vector128;
#endif
    (void)cpu;
    return &fell_kernels_portable;
}

fell_status fell_scene_draw_tuned(const fell_context *ctx, const fell_scene *scene, fell_cpu cpu,
                                  fell_edit *edit, fell_error *err)
{
    const size_t count = (size_t)fell_context_workers(ctx);
    fell_plan *plan = fell_plan_create(scene);
    fell_worker *workers = plan ? fell_alloc(&scene->allocator, count, sizeof *workers) : NULL;
    if (!workers) {
        fell_plan_destroy(plan);
        return FELL_FAIL_MEMORY(err);
    }

    for (size_t i = 0; i < count; i++)
        workers[i] = (fell_worker){.ctx = ctx, .plan = plan, .kernels = kernels_for(cpu)};
    const fell_producer producer = {draw_tile, workers, "generating"};
    const fell_status status = fell_edit_produce(ctx, edit, FELL_PLANE_TERRAIN, &producer, err);
    for (size_t i = 0; i < count; i++)
        fell_free(&scene->allocator, workers[i].memory);
    fell_free(&scene->allocator, workers);
    fell_plan_destroy(plan);
    return status;
}
