/* Draw and Blit: sets the pixels of a layer at which an algorithm is true. */
#include "base/integer.h"
#include "recipe/clonk/mapalgo.h"

#include <fellmap/internal/rect.h>
#include <fellmap/internal/work.h>

#include <stdatomic.h>

enum {
    MIN_TESTS_FOR_THREADS = 40000 /* Less work takes no longer than starting them. */
};

typedef struct mapalgo_job {
    const fell_draw_call *call;
    const fell_mapalgo_tree *tree;
    const fell_context *ctx;
    const fell_mapalgo_kernels *kernels;
    fell_rect area;
    int32_t side; /* Of the squares that are tested together. A row of them is one item of work. */
    fell_point_batch *batches;
    size_t batches_for_a_worker;
    uint64_t max_tests;
    atomic_uint_fast64_t tests;
    atomic_bool lacks_colors;
} mapalgo_job;

/* A plane whose color is 0 stays as it is. */
static void blit_pixel(const fell_draw_call *call, int32_t x, int32_t y, uint32_t colors)
{
    const uint16_t old = fell_pixel_at(call->target, x, y);
    if (colors != 0)
        fell_draw_call_set(call, x, y,
                           fell_pixel((uint8_t)(colors & 0xFF ? colors : old),
                                      (uint8_t)((colors & 0xFF00 ? colors : old) >> 8)));
}

static void draw_square(const mapalgo_job *job, fell_rect square, fell_mapalgo_tester *tester,
                        fell_point_batch *batch)
{
    size_t count = 0;
    for (int32_t y = square.y; y < square.y + square.height; y++) {
        for (int32_t x = square.x; x < square.x + square.width; x++, count++) {
            batch->x[count] = x;
            batch->y[count] = y;
            batch->colors[count] = FELL_NO_COLORS;
        }
    }
    batch->count = count;
    batch->box = (fell_mapalgo_box){square.x, square.y, square.x + square.width - 1,
                                    square.y + square.height - 1};
    fell_mapalgo_test(tester, job->tree->root, batch);

    const fell_draw_call call = *job->call;
    for (size_t i = 0; i < count; i++) {
        if (batch->hits[i] && call.paint >= 0)
            fell_draw_call_set(&call, batch->x[i], batch->y[i], (uint16_t)call.paint);
        else if (batch->hits[i] && batch->colors[i] == FELL_NO_COLORS)
            tester->lacks_colors = true;
        else if (batch->hits[i])
            blit_pixel(&call, batch->x[i], batch->y[i], batch->colors[i]);
    }
}

static fell_status draw_row(void *user, uint64_t item, int worker, fell_error *err)
{
    mapalgo_job *job = user;
    const uint64_t before = atomic_load(&job->tests);
    fell_mapalgo_tester tester = {.kernels = job->kernels,
                                  .follows_colors = job->call->paint < 0 || job->tree->has_filter,
                                  .max_tests =
                                      before < job->max_tests ? job->max_tests - before : 0};
    fell_rect square = {job->area.x, job->area.y + (int32_t)item * job->side, job->side, job->side};
    for (; square.x < job->area.x + job->area.width && tester.tests <= tester.max_tests;
         square.x += job->side)
        draw_square(job, fell_rect_intersection(square, job->area), &tester,
                    job->batches + (size_t)worker * job->batches_for_a_worker);

    atomic_fetch_add(&job->tests, tester.tests);
    if (tester.lacks_colors)
        atomic_store(&job->lacks_colors, true);
    return fell_context_canceled(job->ctx) ? FELL_FAIL_CANCELED(err) : FELL_OK;
}

static fell_rect area_in_box(fell_rect area, fell_mapalgo_box box)
{
    const int32_t left = fell_clamp(box.left, area.x, area.x + area.width);
    const int32_t top = fell_clamp(box.top, area.y, area.y + area.height);
    return (fell_rect){left, top,
                       fell_clamp(box.right + INT64_C(1), left, area.x + area.width) - left,
                       fell_clamp(box.bottom + INT64_C(1), top, area.y + area.height) - top};
}

static const fell_mapalgo_kernels *kernels_for(fell_cpu cpu)
{
#ifdef FELL_X86_KERNELS
    if (cpu >= FELL_CPU_AVX2)
        return &fell_mapalgo_avx2;
#endif
    (void)cpu;
    return &fell_mapalgo_portable;
}

static fell_status draw_tree(fell_machine *m, const fell_mapalgo_tree *tree,
                             const fell_draw_call *call)
{
    const fell_drawing *drawing = m->program->user;
    const bool is_in_order = tree->reads_ahead || drawing->evaluator.reference;
    mapalgo_job job = {.call = call,
                       .tree = tree,
                       .ctx = m->ctx,
                       .kernels = kernels_for(drawing->evaluator.cpu),
                       .area = area_in_box(call->area, tree->root->box),
                       .side = is_in_order ? 1 : FELL_BATCH_SIDE,
                       .batches_for_a_worker = 2 * (size_t)tree->depth,
                       .max_tests = fell_drawing_tests_left(m)};
    const uint64_t rows = (uint64_t)(job.area.height + job.side - 1) / (uint64_t)job.side;
    const uint64_t work = (uint64_t)job.area.width * (uint64_t)job.area.height * tree->count;
    const bool has_threads = !is_in_order && work >= MIN_TESTS_FOR_THREADS;
    const size_t workers = has_threads ? (size_t)fell_context_workers(m->ctx) : 1;
    job.batches =
        fell_alloc(&m->heap->allocator, workers * job.batches_for_a_worker, sizeof *job.batches);
    if (!job.batches)
        return FELL_FAIL_MEMORY(m->err);

    fell_status status =
        has_threads ? fell_work_run(m->ctx, &(fell_work){draw_row, &job, rows, NULL}, m->err)
                    : FELL_OK;
    for (uint64_t row = 0; !has_threads && row < rows && status == FELL_OK; row++)
        status = draw_row(&job, row, 0, m->err);
    fell_free(&m->heap->allocator, job.batches);
    FELL_TRY(status);

    FELL_TRY(fell_drawing_charge(m, atomic_load(&job.tests)));
    if (atomic_load(&job.lacks_colors))
        return FELL_FAIL(m->err, FELL_ERROR_INPUT,
                         "Blit and MAPALGO_Filter take their colors from a layer, and here the "
                         "algorithm reads none; the game would use leftover memory");
    return FELL_OK;
}

fell_status fell_mapalgo_draw(fell_machine *m, fell_value algorithm, const fell_draw_call *call)
{
    if (algorithm == FELL_NIL) {
        const fell_draw_call own = *call;
        for (int32_t y = own.area.y; y < own.area.y + own.area.height; y++)
            for (int32_t x = own.area.x; x < own.area.x + own.area.width; x++)
                fell_draw_call_set(&own, x, y, (uint16_t)own.paint);
        return fell_drawing_charge(m, (uint64_t)own.area.width * (uint64_t)own.area.height);
    }

    fell_mapalgo_tree tree;
    fell_status status = fell_mapalgo_build(m, algorithm, call->target, &tree);
    if (status == FELL_OK)
        status = draw_tree(m, &tree, call);
    fell_mapalgo_release(&m->heap->allocator, &tree);
    return status;
}
