/* The games' functions of numbers. Their rounding is that of OpenClonk 8.1. */
#include "base/integer.h"
#include "recipe/script/program.h"

#include <math.h>
#include <stdlib.h>

#define PI 3.14159265358979323846

/* `n` holds the arguments, with 0 for those left out. */
#define BUILTIN(name) \
    static bool name(const fell_program *program, const int32_t *n, fell_value *result)

#define FORMULA(name, value) \
    BUILTIN(name)            \
    {                        \
        (void)program;       \
        *result = (value);   \
        return true;         \
    }

/* Units to a degree. */
static int64_t precision_of(int32_t given)
{
    return given ? given : 1;
}

static int32_t on_circle(const fell_program *program, int32_t (*wave)(const fell_sines *, int32_t),
                         int32_t angle, int32_t radius, int32_t precision)
{
    const int64_t units = precision_of(precision);
    const int32_t degrees = (int32_t)(angle % (360 * units) * FELL_FIXED_ONE / units);
    const int64_t scaled = (int64_t)wave(&program->sines, degrees) * radius;
    return (int32_t)fell_floor_div(scaled + FELL_FIXED_ONE / 2, FELL_FIXED_ONE);
}

/* Rounds down, and stops at the largest number. */
static int32_t root_of(int64_t square)
{
    int64_t root = (int64_t)sqrt((double)fell_max64(square, 0));
    root -= root > 0 && root * root > square;
    return (int32_t)fell_min64(root, INT32_MAX);
}

static int32_t distance_of(int64_t across, int64_t down)
{
    if (llabs(across) > INT32_MAX || llabs(down) > INT32_MAX)
        return INT32_MAX;
    return root_of(across * across + down * down);
}

/* Clockwise from straight up. The angle to the horizontal is what gets rounded down. */
static int32_t angle_of(int64_t across, int64_t down, int64_t units)
{
    if (across == 0)
        return (int32_t)(down > 0 ? 180 * units : 0);
    /* In this order of operations, a diagonal falls short at some precisions, as in the game. */
    const int64_t slope =
        (int64_t)(180 * (double)units * atan2(fabs((double)down), fabs((double)across)) / PI);
    return (int32_t)((across > 0 ? 90 : 270) * units +
                     ((across > 0) == (down < 0) ? -slope : slope));
}

static int32_t arc_of(double (*inverse)(double), int32_t length, int32_t radius)
{
    if (radius == 0 || length > radius || fell_magnitude(length) > fell_magnitude(radius))
        return 0;
    return (int32_t)floor(inverse((double)length / radius) * 180 / PI + 0.5);
}

/* Has the sign of the divisor. */
static int32_t modulo_of(int64_t number, int64_t divisor)
{
    return (int32_t)((number % divisor + divisor) % divisor);
}

static int32_t draw(const fell_program *program, int32_t bound)
{
    return (int32_t)fell_random_below(program->random, (uint32_t)bound);
}

static int32_t draw_between(const fell_program *program, int32_t low, int32_t high)
{
    return fell_add(low, draw(program, fell_add(fell_sub(high, low), 1)));
}

FORMULA(absolute, fell_int(fell_abs(n[0])))
FORMULA(sign, fell_int((n[0] > 0) - (n[0] < 0)))
FORMULA(minimum, fell_int(fell_min(n[0], n[1])))
FORMULA(maximum, fell_int(fell_max(n[0], n[1])))
FORMULA(inside, fell_bool(n[0] >= n[1] && n[0] <= n[2]))
FORMULA(bound_by, fell_int(n[0] < n[1] ? n[1] : fell_min(n[0], n[2])))
FORMULA(modulo, n[1] ? fell_int(modulo_of(n[0], n[1])) : FELL_NIL)
FORMULA(square_root, fell_int(root_of(n[0])))
FORMULA(distance, fell_int(distance_of((int64_t)n[2] - n[0], (int64_t)n[3] - n[1])))
FORMULA(sine, fell_int(on_circle(program, fell_sin, n[0], n[1], n[2])))
FORMULA(cosine, fell_int(on_circle(program, fell_cos, n[0], n[1], n[2])))
FORMULA(arc_sine, fell_int(arc_of(asin, n[0], n[1])))
FORMULA(arc_cosine, fell_int(arc_of(acos, n[0], n[1])))
FORMULA(angle, fell_int(angle_of((int64_t)n[2] - n[0], (int64_t)n[3] - n[1], precision_of(n[4]))))
FORMULA(normalize,
        fell_int(fell_add(n[1], modulo_of((int64_t)n[0] - n[1], 360 * precision_of(n[2])))))
FORMULA(random_below, fell_int(draw(program, n[0])))
FORMULA(random_between, fell_int(draw_between(program, fell_min(n[0], n[1]), fell_max(n[0], n[1]))))

BUILTIN(tangent)
{
    const int32_t radius = fell_mul(n[1], 100);
    const int64_t rise = fell_mul(n[1], on_circle(program, fell_sin, n[0], radius, n[2]));
    const int32_t run = on_circle(program, fell_cos, n[0], radius, n[2]);
    *result = fell_int(run ? (int32_t)(rise / run) : 0);
    return run != 0;
}

const fell_builtin fell_builtins[] = {
    {"Abs", 1, false, absolute},
    {"Angle", 5, false, angle},
    {"ArcCos", 2, false, arc_cosine},
    {"ArcSin", 2, false, arc_sine},
    {"BoundBy", 3, false, bound_by},
    {"Cos", 3, false, cosine},
    {"Distance", 4, false, distance},
    {"Inside", 3, false, inside},
    {"Max", 2, false, maximum},
    {"Min", 2, false, minimum},
    {"Mod", 2, false, modulo},
    {"Normalize", 3, false, normalize},
    {"Random", 1, true, random_below},
    {"RandomX", 2, true, random_between},
    {"Sign", 1, false, sign},
    {"Sin", 3, false, sine},
    {"Sqrt", 1, false, square_root},
    {"Tan", 3, false, tangent},
    {0},
};
