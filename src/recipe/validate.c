#include "base/integer.h"
#include "recipe/shapes.h"

#include <fellmap/internal/rect.h>

enum {
    MAX_TURBULENCE = 999999999,
    MAX_LAMBDA = 10000,
    MAX_STEPS = 4000000, /* For the mean cell. The heaviest known real recipe takes under 10,000. */
    MAX_PASSES = 4000000, /* Of turbulence in all layers, since each is prepared in memory. */
};

static fell_status refuse(const fell_scene *scene, const fell_layer *layer, fell_attr culprit,
                          fell_status status, const char *hint, fell_error *err)
{
    fell_recipe_locate(scene->recipe, fell_blame(scene->recipe, layer->object, culprit), err);
    fell_error_hint(err, "%s", hint);
    return status;
}

static fell_status validate_layer(const fell_scene *scene, const fell_layer *layer, fell_error *err)
{
    const fell_algorithm algorithm = layer->algorithm;
    if (layer->turbulence > MAX_TURBULENCE)
        return refuse(scene, layer, FELL_ATTR_TURBULENCE,
                      FELL_FAIL(err, FELL_ERROR_LIMIT, "turbulence=%d is past the limit of %d",
                                layer->turbulence, MAX_TURBULENCE),
                      "only the number of digits matters: use 10, 100, 1000 or 10000", err);
    if (layer->lambda > MAX_LAMBDA)
        return refuse(scene, layer, FELL_ATTR_LAMBDA,
                      FELL_FAIL(err, FELL_ERROR_LIMIT, "lambda=%d is past the limit of %d",
                                layer->lambda, MAX_LAMBDA),
                      "lambda repeats the turbulence; 0 to 20 is usual", err);
    if ((algorithm == FELL_ALGO_RANDOM || algorithm == FELL_ALGO_RNDCHECKER) && layer->a == -2)
        return refuse(scene, layer, FELL_ATTR_A,
                      FELL_FAIL(err, FELL_ERROR_INPUT, "algo=%s with a=-2 divides by zero",
                                fell_algorithm_names[algorithm]),
                      "one spot in a+2 is filled: use a=0 or more", err);
    if (algorithm == FELL_ALGO_BORDER && layer->parent && layer->parent->group)
        return refuse(scene, layer, FELL_ATTR_ALGORITHM,
                      FELL_FAIL(err, FELL_ERROR_INPUT,
                                "algo=border directly inside a group depends on itself"),
                      "remove grp=1 from the parent, or put the border inside another overlay",
                      err);
    return FELL_OK;
}

typedef struct step_meter {
    const fell_scene *scene;
    bool by_reference;
    double total;
    double heaviest;
    const fell_layer *culprit;
} step_meter;

/* How many times over a border evaluates its parent's chain. */
static double border_factor(const step_meter *meter, const fell_layer *layer)
{
    const double across = fell_clamp(layer->length_a, 0, meter->scene->options.width);
    const double down = fell_clamp(layer->length_b, 0, meter->scene->options.height);
    return meter->by_reference ? 2 + 2 * (across + down) : 2 + across / 128 + down / 16;
}

/* The share of the map's cells that a layer has to work on. */
static double coverage(const fell_scene *scene, const fell_layer *layer)
{
    const fell_rect map = {0, 0, scene->options.width, scene->options.height};
    const bool wraps = (int64_t)layer->box.x + layer->box.width < INT32_MIN ||
                       (int64_t)layer->box.y + layer->box.height < INT32_MIN;
    const fell_rect covered = layer->loose || wraps ? map : fell_rect_intersection(layer->box, map);
    return (double)covered.width / map.width * covered.height / map.height;
}

static double own_steps(const step_meter *meter, const fell_layer *layer, double parent_steps)
{
    const double steps = 1 + 6 * (double)fell_layer_passes(layer);
    switch (layer->algorithm) {
    case FELL_ALGO_MANDEL:
        return steps + fell_mandel_rounds(layer);
    case FELL_ALGO_POLY:
        return steps + (double)layer->point_count;
    case FELL_ALGO_BORDER:
        return steps + border_factor(meter, layer) * parent_steps;
    default:
        return steps;
    }
}

/* Adds up some siblings and all inside them. Returns the steps that deciding them takes. */
static double measure(step_meter *meter, const fell_layer *first, double parent_steps)
{
    double deciding = 0;
    double chain_steps = 0;
    for (const fell_layer *layer = first; layer && meter->total <= MAX_STEPS; layer = layer->next) {
        double steps = own_steps(meter, layer, parent_steps);
        meter->total += 1 + (steps - 1) * coverage(meter->scene, layer);
        if (steps > meter->heaviest) {
            meter->heaviest = steps;
            meter->culprit = layer;
        }
        if (layer->group)
            steps += measure(meter, layer->first_child, 0);
        deciding += steps;
        chain_steps = steps + (layer->joined_by == FELL_OP_NONE ? 0 : chain_steps);
        if (!layer->group)
            measure(meter, layer->first_child, chain_steps);
    }
    return deciding;
}

fell_status fell_scene_validate(const fell_scene *scene, bool by_reference, fell_error *err)
{
    int64_t passes = 0;
    for (const fell_layer *layer = scene->layers; layer < scene->layers + scene->layer_count;
         layer++) {
        FELL_TRY(validate_layer(scene, layer, err));
        passes += fell_layer_passes(layer);
        if (passes > MAX_PASSES)
            return refuse(scene, layer, FELL_ATTR_LAMBDA,
                          FELL_FAIL(err, FELL_ERROR_LIMIT,
                                    "the recipe passes the limit of %d rounds of turbulence",
                                    MAX_PASSES),
                          "lower lambda, or use fewer layers", err);
    }

    step_meter meter = {.scene = scene, .by_reference = by_reference, .culprit = scene->layers};
    measure(&meter, scene->layers, 0);
    if (meter.total <= MAX_STEPS)
        return FELL_OK;

    const fell_algorithm algorithm = meter.culprit->algorithm;
    return refuse(scene, meter.culprit,
                  algorithm == FELL_ALGO_MANDEL   ? FELL_ATTR_A
                  : algorithm == FELL_ALGO_BORDER ? FELL_ATTR_ALGORITHM
                                                  : FELL_ATTR_LAMBDA,
                  FELL_FAIL(err, FELL_ERROR_LIMIT,
                            "the recipe passes the limit of %d steps for each cell", MAX_STEPS),
                  "this is its heaviest layer; lower lambda, mandel's a or the width of borders, "
                  "or use fewer layers",
                  err);
}
