/* The plain evaluator. It says what a recipe means, and the tuned one is tested against it. */
#include "base/integer.h"
#include "recipe/marks.h"
#include "recipe/shapes.h"

#include <fellmap/internal/work.h>

enum {
    TESTS_BETWEEN_POLLS = 256
};

typedef struct paint_state {
    const fell_context *ctx;
    const fell_scene *scene;
    fell_marker *marker;   /* NULL unless there are marks to find. */
    const fell_layer *top; /* The last that painted the cell at hand. */
    uint32_t tests;
    bool canceled;
} paint_state;

static void add_turbulence(const fell_sines *sines, const fell_layer *layer, int32_t *p, int32_t *q)
{
    const int32_t degrees_per_radian = 3754936;
    for (int32_t octave = 1; octave <= fell_layer_octaves(layer); octave++) {
        const int32_t j = 3 * octave;
        int32_t t = layer->seed;
        for (int32_t pass = 0; pass <= layer->lambda; pass++) {
            for (int32_t d = 131072; d <= 327680; d += 98304) {
                int32_t sum = fell_add(fell_add(*p / 7, fell_fix(t) / layer->zoom_x), *q);
                int32_t angle = fell_fixed_mul(sum / j + d, degrees_per_radian);
                *p = fell_add(*p, fell_sin(sines, angle) * j / 2);
                sum = fell_add(fell_add(*q / 7, fell_fix(t) / layer->zoom_y), *p);
                angle = fell_fixed_mul(sum / j - d, degrees_per_radian);
                *q = fell_add(*q, fell_cos(sines, angle) * j / 2);
            }
            t = fell_add(fell_mul(fell_mul(layer->seed, t), 8), 17509) & 65535;
        }
    }
}

static int32_t zoomed(const fell_scene *scene, int32_t position, int32_t zoom)
{
    int64_t scaled = (int64_t)position * zoom + FELL_FIXED_ONE / 2;
    if (scaled < 0 && scene->recipe->engine == FELL_ENGINE_LEGACYCLONK)
        scaled--;
    return (int32_t)fell_floor_div(scaled, FELL_FIXED_ONE);
}

static fell_point transform(const fell_scene *scene, const fell_layer *layer, int32_t x, int32_t y)
{
    fell_point at = {x * layer->zoom_x, y * layer->zoom_y};
    if (layer->turbulence != 0 || layer->rotate != 0) {
        int32_t p = fell_fix(x);
        int32_t q = fell_fix(y);
        add_turbulence(&scene->sines, layer, &p, &q);
        if (layer->rotate != 0) {
            const int32_t cosine = fell_cos(&scene->sines, fell_fix(layer->rotate));
            const int32_t sine = fell_sin(&scene->sines, fell_fix(layer->rotate));
            const int32_t turned = fell_sub(fell_fixed_mul(p, cosine), fell_fixed_mul(q, sine));
            q = fell_add(fell_fixed_mul(q, cosine), fell_fixed_mul(p, sine));
            p = turned;
        }
        at = (fell_point){zoomed(scene, p, layer->zoom_x), zoomed(scene, q, layer->zoom_y)};
    }
    return (fell_point){fell_sub(at.x, fell_mul(layer->offset_x, layer->zoom_x)),
                        fell_sub(at.y, fell_mul(layer->offset_y, layer->zoom_y))};
}

static bool is_random(const fell_layer *layer, int32_t u, int32_t v)
{
    return fell_shape_noise(layer->seed, u, v) / 17 % fell_add(layer->a, 2) == 0;
}

static bool is_in_stripes(const fell_layer *layer, int32_t u, int32_t v)
{
    const fell_stripes stripes = fell_shape_stripes(layer);
    return fell_abs(fell_add(u, stripes.phase_u)) % stripes.period < stripes.width &&
           (layer->algorithm == FELL_ALGO_LINES ||
            fell_abs(fell_add(v, stripes.phase_v)) % stripes.period < stripes.width);
}

static bool is_in_mandel(const fell_layer *layer, int32_t u, int32_t v)
{
    const double start_real = fell_mandel_start(u, layer->box.width, layer->zoom_x);
    const double start_imaginary = fell_mandel_start(v, layer->box.height, layer->zoom_y);
    return fell_is_in_mandel(start_real, start_imaginary, fell_mandel_rounds(layer));
}

static bool visit_chain(paint_state *painter, const fell_layer **next, int32_t x, int32_t y,
                        bool painting);

/* Whether the parent's chain is false anywhere on the map within these bounds, all included. */
static bool finds_gap(paint_state *painter, const fell_layer *layer, int64_t left, int64_t top,
                      int64_t right, int64_t bottom)
{
    const fell_generate_options *map = &painter->scene->options;
    for (int64_t y = fell_max64(top, 0); y <= fell_min64(bottom, map->height - 1); y++) {
        for (int64_t x = fell_max64(left, 0); x <= fell_min64(right, map->width - 1); x++) {
            const fell_layer *chain = layer->parent->chain;
            if (!visit_chain(painter, &chain, (int32_t)x, (int32_t)y, false))
                return true;
        }
    }
    return false;
}

static bool is_border(paint_state *painter, const fell_layer *layer, int32_t u, int32_t v)
{
    const int64_t x = u / layer->zoom_x;
    const int64_t y = v / layer->zoom_y;
    return layer->parent &&
           (finds_gap(painter, layer, x - layer->length_a, y, x + layer->length_a, y) ||
            finds_gap(painter, layer, x, y - layer->length_b, x, y + layer->length_b));
}

static bool is_in_shape(paint_state *painter, const fell_layer *layer, int32_t u, int32_t v)
{
    switch (layer->algorithm) {
    case FELL_ALGO_RANDOM:
        return is_random(layer, u, v);
    case FELL_ALGO_RNDCHECKER:
        return is_random(layer, u / FELL_CHECKER_SIDE, v / FELL_CHECKER_SIDE);
    case FELL_ALGO_CHECKER:
        return fell_shape_checker(u, v);
    case FELL_ALGO_BOZO:
        return fell_shape_bozo(layer->seed, layer->a, u, v);
    case FELL_ALGO_SIN:
        return v > fell_shape_wave(&painter->scene->sines, u / 100 * 10);
    case FELL_ALGO_LINES:
    case FELL_ALGO_BOXES:
        return is_in_stripes(layer, u, v);
    case FELL_ALGO_RNDALL:
        return fell_shape_rndall(layer);
    case FELL_ALGO_GRADIENT:
        return fell_shape_gradient(layer->box.width, u, v);
    case FELL_ALGO_MANDEL:
        return is_in_mandel(layer, u, v);
    case FELL_ALGO_BORDER:
        return is_border(painter, layer, u, v);
    case FELL_ALGO_POLY:
        return fell_shape_poly(layer, u, v, NULL);
    case FELL_ALGO_SCRIPT:
        return fell_shape_script(painter->scene, layer, u, v);
    default:
        return true;
    }
}

static bool is_within(int32_t position, int32_t start, int32_t length, int32_t scale)
{
    return position >= fell_mul(start, scale) &&
           position < fell_mul(fell_add(start, length), scale);
}

static bool hits(paint_state *painter, const fell_layer *layer, int32_t x, int32_t y)
{
    if (++painter->tests % TESTS_BETWEEN_POLLS == 0)
        painter->canceled |= fell_context_canceled(painter->ctx);
    const fell_rect box = layer->box;
    if (painter->canceled || !(layer->loose || (is_within(x, box.x, box.width, 1) &&
                                                is_within(y, box.y, box.height, 1))))
        return false;
    const fell_point at = transform(painter->scene, layer, x, y);
    if (layer->loose && !(is_within(at.x, box.x, box.width, layer->zoom_x) &&
                          is_within(at.y, box.y, box.height, layer->zoom_y)))
        return layer->invert;
    return is_in_shape(painter, layer, at.x, at.y) != layer->invert;
}

static bool combine(fell_operator joined_by, bool earlier, bool hit)
{
    switch (joined_by) {
    case FELL_OP_AND:
        return earlier && hit;
    case FELL_OP_OR:
        return earlier || hit;
    case FELL_OP_XOR:
        return earlier != hit;
    default:
        return hit;
    }
}

/* Visits the chain that starts at `next`, and moves `next` past it. */
static bool visit_chain(paint_state *painter, const fell_layer **next, int32_t x, int32_t y,
                        bool painting)
{
    bool result = false;
    for (bool ended = false; !ended;) {
        const fell_layer *layer = *next;
        *next = layer->next;
        ended = fell_layer_ends_chain(layer);
        result = combine(layer->joined_by, result, hits(painter, layer, x, y));
        const bool active = painting && ended;
        if (active && result && !layer->mask)
            painter->top = layer;
        if (layer->group || (active && result)) {
            for (const fell_layer *child = layer->first_child; child;)
                result |= visit_chain(painter, &child, x, y, active) && layer->group;
        }
        /* Unlike its paint, a group's marks also cover its children. */
        if (painter->marker && active && result)
            fell_marker_add(painter->marker, layer, FELL_MARK_EVAL, (fell_point){x, y});
    }
    return result;
}

static fell_status draw_rows(paint_state *painter, fell_edit *edit, uint16_t *row, fell_error *err)
{
    const int32_t width = painter->scene->options.width;
    const int32_t height = painter->scene->options.height;
    for (int32_t y = 0; y < height; y++) {
        for (int32_t x = 0; x < width; x++) {
            const fell_layer *map = painter->scene->layers;
            painter->top = NULL;
            visit_chain(painter, &map, x, y, true);
            if (painter->canceled)
                return FELL_FAIL_CANCELED(err);
            row[x] = painter->top ? painter->top->paint : 0;
            if (painter->top)
                fell_trace_paint(painter->scene->trace, (fell_point){x, y}, painter->top->object);
            if (painter->marker && painter->top)
                fell_marker_add(painter->marker, painter->top, FELL_MARK_DRAW, (fell_point){x, y});
        }
        FELL_TRY(fell_edit_write(edit, FELL_PLANE_TERRAIN, (fell_rect){0, y, width, 1}, row,
                                 (size_t)width, err));
        fell_context_progress(painter->ctx, "generating", (uint64_t)y + 1, (uint64_t)height);
    }

    /* A script that failed in the last cells shows only now, and must leave no marks. */
    if (fell_context_canceled(painter->ctx))
        return FELL_FAIL_CANCELED(err);
    return painter->marker ? fell_marker_deliver(painter->marker, err) : FELL_OK;
}

fell_status fell_scene_draw_reference(const fell_context *ctx, const fell_scene *scene,
                                      fell_edit *edit, fell_error *err)
{
    uint16_t *row = fell_alloc(&scene->allocator, (size_t)scene->options.width, sizeof *row);
    const bool has_marks = fell_scene_marks(scene);
    paint_state painter = {ctx, scene, .marker = has_marks ? fell_marker_create(scene) : NULL};
    const fell_status status = row && (painter.marker || !has_marks)
                                   ? draw_rows(&painter, edit, row, err)
                                   : FELL_FAIL_MEMORY(err);
    fell_marker_destroy(painter.marker);
    fell_free(&scene->allocator, row);
    return status;
}
