#include "recipe/tuned/plan.h"

#include "base/integer.h"

/* Below this, p / 7 is the high half of one 32-bit product. */
#define MAX_SAFE_POSITION 1400000000
/* Leaves room for the constants that the kernels add to a sum. */
#define MAX_SAFE_SUM (INT32_MAX - (1 << 24))

static fell_turbulence_pass prepare_pass(const fell_layer *layer, int32_t octave, int32_t t,
                                         int64_t farthest)
{
    fell_turbulence_pass pass = {
        .add_p = fell_fix(t) / layer->zoom_x,
        .add_q = fell_fix(t) / layer->zoom_y,
        .strength = 3 * octave,
        .shift = 31,
    };
    while (INT64_C(1) << (pass.shift - 31) < pass.strength)
        pass.shift++;
    pass.multiplier = (uint32_t)((UINT64_C(1) << pass.shift) / (uint64_t)pass.strength + 1);
    const int64_t added = fell_max64(fell_magnitude(pass.add_p), fell_magnitude(pass.add_q));
    pass.is_overflow_safe =
        farthest < MAX_SAFE_POSITION && added + farthest / 7 + farthest < MAX_SAFE_SUM;
    return pass;
}

static void prepare_passes(const fell_scene *scene, fell_probe *probe, fell_turbulence_pass *passes)
{
    const fell_layer *layer = probe->layer;
    const int64_t longest = fell_max(scene->options.width, scene->options.height);
    probe->passes = passes;
    for (int32_t octave = 1; octave <= fell_layer_octaves(layer); octave++) {
        int32_t t = layer->seed;
        for (int32_t i = 0; i <= layer->lambda; i++) {
            probe->reach += (int64_t)3 * (3 * octave * FELL_FIXED_ONE / 2);
            passes[probe->pass_count++] =
                prepare_pass(layer, octave, t, longest * FELL_FIXED_ONE + probe->reach);
            t = fell_add(fell_mul(fell_mul(layer->seed, t), 8), 17509) & 65535;
        }
    }
}

static fell_interval span_of(int32_t start, int32_t length, int32_t scale)
{
    return (fell_interval){fell_mul(start, scale),
                           (int64_t)fell_mul(fell_add(start, length), scale) - 1};
}

static fell_rect box_on_map(const fell_layer *layer, int32_t width, int32_t height)
{
    if (layer->loose)
        return (fell_rect){0, 0, width, height};
    const fell_interval across = span_of(layer->box.x, layer->box.width, 1);
    const fell_interval down = span_of(layer->box.y, layer->box.height, 1);
    const int32_t x = fell_clamp(across.low, 0, width);
    const int32_t y = fell_clamp(down.low, 0, height);
    return (fell_rect){x, y, fell_clamp(across.high + 1, x, width) - x,
                       fell_clamp(down.high + 1, y, height) - y};
}

static double shape_cost(const fell_layer *layer)
{
    switch (layer->algorithm) {
    case FELL_ALGO_SOLID:
    case FELL_ALGO_RNDALL:
        return layer->loose ? 1 : 0.01;

    case FELL_ALGO_MANDEL:
        return fell_mandel_rounds(layer) / 8.0;
    case FELL_ALGO_POLY:
        return 2 + (double)layer->point_count / 4;
    case FELL_ALGO_GRADIENT:
    case FELL_ALGO_SCRIPT:
    case FELL_ALGO_BORDER:
        return 20;
    default:
        return 3;
    }
}

static void prepare_probe(const fell_scene *scene, fell_probe *probe, const fell_layer *layer,
                          fell_turbulence_pass *passes)
{
    const int32_t width = scene->options.width;
    const int32_t height = scene->options.height;
    const fell_interval everything = {INT32_MIN, INT32_MAX};
    const fell_rect box = layer->box;
    *probe = (fell_probe){
        .layer = layer,
        .box = box_on_map(layer, width, height),
        .cosine = fell_cos(&scene->sines, fell_fix(layer->rotate)),
        .sine = fell_sin(&scene->sines, fell_fix(layer->rotate)),
        .shift_u = fell_mul(layer->offset_x, layer->zoom_x),
        .shift_v = fell_mul(layer->offset_y, layer->zoom_y),
        .bounds_u = layer->loose ? span_of(box.x, box.width, layer->zoom_x) : everything,
        .bounds_v = layer->loose ? span_of(box.y, box.height, layer->zoom_y) : everything,
    };
    prepare_passes(scene, probe, passes);

    /* Turbulence without passes only shows where a position wraps on its way to fixed point. */
    probe->transformed = probe->pass_count > 0 || layer->rotate != 0 ||
                         (layer->turbulence != 0 && fell_max(width, height) > INT16_MAX);

    const bool constant =
        layer->algorithm == FELL_ALGO_SOLID || layer->algorithm == FELL_ALGO_RNDALL;
    probe->cost =
        shape_cost(layer) + (constant && !layer->loose ? 0 : 6 * (double)probe->pass_count);
}

static void prepare_tables(fell_plan *plan)
{
    const fell_sines *sines = &plan->scene->sines;
    for (int32_t degrees = 0; degrees < 360; degrees++)
        plan->waves[degrees] = fell_shape_wave(sines, degrees);
    plan->sine_pairs[0] = -FELL_FIXED_ONE / 4;
    for (int32_t i = 0; i < FELL_SINE_PAIRS; i++) {
        const int32_t sine = sines->quarter[fell_min(i, 2 * FELL_QUARTER_TURN - i)];
        plan->sine_pairs[i + 1] = (int16_t)(sine - FELL_FIXED_ONE / 2 - plan->sine_pairs[i]);
    }
}

fell_plan *fell_plan_create(const fell_scene *scene)
{
    const fell_allocator *allocator = &scene->allocator;
    size_t pass_count = 0;
    for (size_t i = 0; i < scene->layer_count; i++)
        pass_count += (size_t)fell_layer_passes(&scene->layers[i]);

    fell_plan *plan = fell_alloc_zeroed(allocator, 1, sizeof *plan);
    if (!plan)
        return NULL;
    plan->scene = scene;
    plan->probes = fell_alloc(allocator, scene->layer_count, sizeof *plan->probes);
    plan->chains = fell_alloc_zeroed(allocator, scene->layer_count, sizeof *plan->chains);
    plan->passes = fell_alloc(allocator, pass_count, sizeof *plan->passes);

    /* Each layer is a term, and each chain may be one and may set its beginning apart as one. */
    plan->terms = fell_alloc(allocator, 3 * scene->layer_count, sizeof *plan->terms);
    if (!plan->probes || !plan->chains || !plan->passes || !plan->terms) {
        fell_plan_destroy(plan);
        return NULL;
    }

    fell_turbulence_pass *passes = plan->passes;
    for (size_t i = 0; i < scene->layer_count; i++) {
        prepare_probe(scene, &plan->probes[i], &scene->layers[i], passes);
        passes += plan->probes[i].pass_count;
        plan->border_count += scene->layers[i].algorithm == FELL_ALGO_BORDER;
    }

    prepare_tables(plan);
    fell_plan_order_chains(plan);
    return plan;
}

void fell_plan_destroy(fell_plan *plan)
{
    if (!plan)
        return;
    const fell_allocator *allocator = &plan->scene->allocator;
    fell_free(allocator, plan->probes);
    fell_free(allocator, plan->chains);
    fell_free(allocator, plan->passes);
    fell_free(allocator, plan->terms);
    fell_free(allocator, plan);
}
