/* The games' functions of numbers. Their rounding is that of OpenClonk 8.1. */
#include "base/integer.h"
#include "recipe/script/machine.h"

#include <math.h>
#include <stdlib.h>

#define PI 3.14159265358979323846

#define N(i) fell_number(arguments[i])

#define FORMULA(name, value)                                                                  \
    static fell_status name(fell_machine *m, const fell_value *arguments, fell_value *result) \
    {                                                                                         \
        (void)m;                                                                              \
        *result = (value);                                                                    \
        return FELL_OK;                                                                       \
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
    return (int32_t)fell_random_below(program->desc.random, (uint32_t)bound);
}

static int32_t draw_between(const fell_program *program, int32_t low, int32_t high)
{
    return fell_add(low, draw(program, fell_add(fell_sub(high, low), 1)));
}

FORMULA(absolute, fell_int(fell_abs(N(0))))
FORMULA(sign, fell_int((N(0) > 0) - (N(0) < 0)))
FORMULA(inside, fell_bool(N(0) >= N(1) && N(0) <= N(2)))
FORMULA(bound_by, fell_int(N(0) < N(1) ? N(1) : fell_min(N(0), N(2))))
FORMULA(modulo, N(1) ? fell_int(modulo_of(N(0), N(1))) : FELL_NIL)
FORMULA(square_root, fell_int(root_of(N(0))))
FORMULA(distance, fell_int(distance_of((int64_t)N(2) - N(0), (int64_t)N(3) - N(1))))
FORMULA(sine, fell_int(on_circle(m->program, fell_sin, N(0), N(1), N(2))))
FORMULA(cosine, fell_int(on_circle(m->program, fell_cos, N(0), N(1), N(2))))
FORMULA(arc_sine, fell_int(arc_of(asin, N(0), N(1))))
FORMULA(arc_cosine, fell_int(arc_of(acos, N(0), N(1))))
FORMULA(angle, fell_int(angle_of((int64_t)N(2) - N(0), (int64_t)N(3) - N(1), precision_of(N(4)))))
FORMULA(normalize,
        fell_int(fell_add(N(1), modulo_of((int64_t)N(0) - N(1), 360 * precision_of(N(2))))))
FORMULA(random_below, fell_int(draw(m->program, N(0))))
FORMULA(random_between,
        fell_int(draw_between(m->program, fell_min(N(0), N(1)), fell_max(N(0), N(1)))))

static fell_status tangent(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    const int32_t radius = fell_mul(N(1), 100);
    const int64_t rise = fell_mul(N(1), on_circle(m->program, fell_sin, N(0), radius, N(2)));
    const int32_t run = on_circle(m->program, fell_cos, N(0), radius, N(2));
    if (run == 0)
        return FELL_SCRIPT_ERROR(m, "division by zero");
    *result = fell_int((int32_t)(rise / run));
    return FELL_OK;
}

/* Of two numbers, or of an array's. */
static fell_status extreme(fell_machine *m, const fell_value *arguments,
                           int32_t (*pick)(int32_t, int32_t), fell_value *result)
{
    const fell_value *values = arguments;
    size_t count = 2;
    if (fell_type_of(arguments[0]) == FELL_TYPE_ARRAY) {
        values = fell_script_heap_at(m->heap, arguments[0])->elements.items;
        count = fell_script_heap_at(m->heap, arguments[0])->elements.count;
        FELL_TRY(fell_machine_charge(m, count));
    }

    for (size_t i = 0; i < count; i++) {
        if (!fell_is_number(values[i]))
            return FELL_SCRIPT_ERROR(m, "Min and Max take numbers, not %s",
                                     fell_type_name(values[i]));
        *result = fell_int(pick(fell_number(i ? *result : values[0]), fell_number(values[i])));
    }
    return FELL_OK;
}

static fell_status minimum(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    return extreme(m, arguments, fell_min, result);
}

static fell_status maximum(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    return extreme(m, arguments, fell_max, result);
}

const fell_builtin fell_number_functions[] = {
    {"Abs", "i", true, absolute},
    {"Angle", "iiiii", true, angle},
    {"ArcCos", "ii", true, arc_cosine},
    {"ArcSin", "ii", true, arc_sine},
    {"BoundBy", "iii", true, bound_by},
    {"Cos", "iii", true, cosine},
    {"Distance", "iiii", true, distance},
    {"Inside", "iii", true, inside},
    {"Max", "**", true, maximum},
    {"Min", "**", true, minimum},
    {"Random", "i", false, random_below},
    {"Sin", "iii", true, sine},
    {"Sqrt", "i", true, square_root},
    /* These serve a script that runs without the game. Its own scripts replace them. */
    {"Mod", "ii", true, modulo},
    {"Normalize", "iii", true, normalize},
    {"RandomX", "ii", false, random_between},
    {"Sign", "i", true, sign},
    {"Tan", "iii", true, tangent},
    {0},
};
