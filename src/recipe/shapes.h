/*
 * The algorithms for one position. u and v count from the map's corner, in hundredths of a cell
 * at normal zoom. They are inline so that the kernels' loops over them can be vectorized.
 */
#ifndef FELL_RECIPE_SHAPES_H
#define FELL_RECIPE_SHAPES_H

#include "recipe/scene.h"

#include <stdlib.h>

/* The side of a square of `checker` and `rndchecker`. */
#define FELL_CHECKER_SIDE 1000

/* `random` is true where this over 17 is a multiple of a + 2. */
static inline int32_t fell_shape_noise(int32_t seed, int32_t u, int32_t v)
{
    const int32_t sum = fell_add(fell_add((seed >> 16) + 1, u), fell_mul(v, 4));
    return seed ^ fell_mul(u, 4) ^ fell_mul(v, 32) ^ sum;
}

static inline bool fell_shape_checker(int32_t u, int32_t v)
{
    return u / FELL_CHECKER_SIDE % 2 == v / FELL_CHECKER_SIDE % 2;
}

static inline bool fell_shape_bozo(int32_t seed, int32_t a, int32_t u, int32_t v)
{
    const int32_t e = fell_add(u / 10 + v / 80, seed) % 200 - 100;
    const int32_t f = fell_add(v / 10 + u / 80, seed) % 200 - 100;
    return abs(e * f) > fell_mul(200, fell_add(a, 10));
}

/* `sin` is true where v is greater than this: 0 to 2000. */
static inline int32_t fell_shape_wave(const fell_sines *sines, int32_t degrees)
{
    return ((fell_sin(sines, fell_fix(degrees)) + FELL_FIXED_ONE) * 1000 + 32768) >> 16;
}

/* The stripes of `lines`, and one direction of `boxes`. */
typedef struct fell_stripes {
    int32_t phase_u, phase_v;
    int32_t period, width; /* The period is never 0 or -1. */
} fell_stripes;

static inline fell_stripes fell_shape_stripes(const fell_layer *layer)
{
    return (fell_stripes){
        .phase_u = layer->seed % 4738,
        .phase_v = layer->seed / 4738,
        .period = fell_add(fell_mul(layer->length_b, 100), 1),
        .width = fell_add(fell_mul(layer->length_a, 100), 1),
    };
}

static inline bool fell_shape_rndall(const fell_layer *layer)
{
    return layer->seed % 100 < layer->a;
}

static inline bool fell_shape_gradient(int32_t width, int32_t u, int32_t v)
{
    return llabs((int64_t)(u ^ fell_mul(v, 3)) * 2531011) % 214013 % 100 > (int64_t)u / width;
}

static inline bool fell_is_in_mandel(double start_real, double start_imaginary, uint32_t rounds)
{
    double real = start_real;
    double imaginary = start_imaginary;
    for (; rounds > 0; rounds--) {
        const double next_real = real * real - imaginary * imaginary + start_real;
        imaginary = 2 * real * imaginary + start_imaginary;
        real = next_real;
        if (real * real + imaginary * imaginary > 4)
            return false;
    }
    return true;
}

static inline uint32_t fell_mandel_rounds(const fell_layer *layer)
{
    const uint32_t rounds = layer->a ? (uint32_t)layer->a : 1000;
    return rounds < 10 ? 10 : rounds;
}

/* One coordinate of the complex number that `mandel` starts from. */
static inline double fell_mandel_start(int32_t position, int32_t size, int32_t zoom)
{
    return (position / 100.0 / size - 0.5 * (zoom / 100.0)) * 4;
}

/* `same_until` is told the first greater u, up to 2^31, at which the answer might differ. */
bool fell_shape_poly(const fell_layer *layer, int32_t u, int32_t v, int64_t *same_until);

static inline bool fell_shape_script(const fell_scene *scene, const fell_layer *layer, int32_t u,
                                     int32_t v)
{
    const fell_script_call call = {layer->object->name, u, v, layer->a, layer->b};
    return scene->options.script && scene->options.script(scene->options.script_user, &call);
}

#endif
