/* Reads a tree of algorithms from a script's proplists, in the order in which the game does. */
#include "base/integer.h"
#include "recipe/clonk/mapalgo.h"

#include <math.h>
#include <string.h>

enum {
    MAX_DEPTH = 1000,
    MAX_ALGORITHMS = 100000,
    SEEDS = 65536,
    WORK_FOR_AN_ALGORITHM = 16 * FELL_WORK_IN_A_STEP,
};

typedef struct tree_builder {
    fell_machine *m;
    const fell_pixel_layer *target;
    fell_mapalgo_tree *tree;
    fell_status status; /* Of the first failure to read a key. */
} tree_builder;

static fell_value key_of(const tree_builder *b, const char *name)
{
    return fell_script_heap_find_string(b->m->heap, name, strlen(name));
}

static fell_value get(tree_builder *b, fell_value proplist, const char *name)
{
    fell_value value = FELL_NIL;
    if (b->status == FELL_OK)
        b->status = fell_program_get(b->m->program, proplist, key_of(b, name), &value, b->m->err);
    return b->status == FELL_OK ? value : FELL_NIL;
}

static int32_t number(tree_builder *b, fell_value proplist, const char *name)
{
    const fell_value value = get(b, proplist, name);
    if (fell_type_of(value) == FELL_TYPE_STRING)
        fell_drawing_doubt(b->m, "an algorithm's %s is a string, which counts as 0", name);
    return fell_number_or_zero(value);
}

static int32_t or_else(int32_t value, int32_t fallback)
{
    return value ? value : fallback;
}

static bool has_own(const tree_builder *b, fell_value proplist, const char *name)
{
    return fell_script_heap_get_own(b->m->heap, proplist, key_of(b, name), &(fell_value){0});
}

/* Two numbers, or one for both. A prototype's do not count. */
static fell_status read_pair(tree_builder *b, fell_value proplist, const char *name,
                             int32_t pair[2])
{
    const fell_value value = has_own(b, proplist, name) ? get(b, proplist, name) : FELL_NIL;
    pair[0] = pair[1] = fell_number_or_zero(value);
    if (fell_type_of(value) != FELL_TYPE_ARRAY)
        return b->status;

    const fell_script_container *array = fell_script_heap_at(b->m->heap, value);
    if (array->elements.count != 2)
        return FELL_SCRIPT_ERROR(b->m, "an algorithm's %s is one number or an array of two", name);
    for (size_t i = 0; i < 2; i++)
        pair[i] = fell_number_or_zero(array->elements.items[i]);
    return FELL_OK;
}

static int32_t read_seed(tree_builder *b, fell_value proplist)
{
    const int32_t seed = number(b, proplist, "Seed");
    return seed ? seed : (int32_t)fell_random_below(b->m->program->desc.random, SEEDS);
}

static fell_status read_layer(tree_builder *b, fell_value value, bool is_moved, fell_mapalgo *a)
{
    a->kind = FELL_MAPALGO_LAYER;
    a->layer = fell_pixel_layer_of(b->m->heap, value);
    a->loads_colors = true;
    b->tree->reads_ahead |= is_moved && a->layer == b->target;
    return a->layer ? FELL_OK : FELL_SCRIPT_ERROR(b->m, "MAPALGO_Layer needs a layer in Layer");
}

static void read_checker(tree_builder *b, fell_value proplist, fell_mapalgo *a)
{
    a->width = or_else(fell_abs(a->width), 10);
    a->height = or_else(fell_abs(a->height), 10);
    a->ratio = or_else(fell_clamp(number(b, proplist, "Ratio"), 0, 100), 50);
    a->seed = read_seed(b, proplist);
    a->offset = fell_is_true(get(b, proplist, "FixedOffset"))
                    ? (fell_point){0, 0}
                    : (fell_point){a->seed % a->width, fell_mul(a->seed, 214013) % a->height};
}

static fell_status read_polygon(tree_builder *b, fell_value proplist, fell_mapalgo *a)
{
    const fell_value lists[] = {get(b, proplist, "X"), get(b, proplist, "Y")};
    a->width = or_else(a->width, 1);
    a->polygon.is_empty = fell_is_true(get(b, proplist, "Empty"));
    a->polygon.is_open = fell_is_true(get(b, proplist, "Open"));
    FELL_TRY(b->status);
    if (fell_type_of(lists[0]) != FELL_TYPE_ARRAY || fell_type_of(lists[1]) != FELL_TYPE_ARRAY ||
        fell_script_heap_at(b->m->heap, lists[0])->elements.count !=
            fell_script_heap_at(b->m->heap, lists[1])->elements.count)
        return FELL_SCRIPT_ERROR(b->m, "MAPALGO_Polygon needs arrays of one length in X and Y");
    if (a->polygon.is_open && !a->polygon.is_empty)
        return FELL_SCRIPT_ERROR(b->m, "a MAPALGO_Polygon can be Open only if it is Empty");

    const fell_script_container *across = fell_script_heap_at(b->m->heap, lists[0]);
    const fell_script_container *down = fell_script_heap_at(b->m->heap, lists[1]);
    FELL_TRY(fell_machine_charge(b->m, FELL_WORK_IN_A_STEP * across->elements.count));
    a->polygon.points =
        fell_alloc(&b->m->heap->allocator, across->elements.count, sizeof(fell_point));
    if (!a->polygon.points)
        return FELL_FAIL_MEMORY(b->m->err);

    for (size_t i = 0; i < across->elements.count; i++)
        a->polygon.points[a->polygon.count++] =
            (fell_point){fell_number_or_zero(across->elements.items[i]),
                         fell_number_or_zero(down->elements.items[i])};
    return FELL_OK;
}

static fell_status read_lines(tree_builder *b, fell_value proplist, fell_mapalgo *a)
{
    if (a->x == 0 && a->y == 0)
        return FELL_SCRIPT_ERROR(b->m, "MAPALGO_Lines needs a direction in X or Y");

    const uint64_t square = (uint64_t)((int64_t)a->x * a->x) + (uint64_t)((int64_t)a->y * a->y);
    const int64_t length = fell_min64((int64_t)sqrt((double)square), INT32_MAX);
    const int32_t distance = number(b, proplist, "Distance");
    a->lines.thickness = square < INT64_MAX ? (int64_t)square : INT64_MAX;
    a->lines.period = (distance ? distance : 2 * length) * length;
    return FELL_OK;
}

static void read_rotation(tree_builder *b, fell_value proplist, fell_mapalgo *a)
{
    const fell_sines *sines = &b->m->program->sines;
    const int32_t angle = fell_fix(number(b, proplist, "R"));
    a->rotation.sine =
        (int32_t)fell_floor_div(fell_sin(sines, angle) * 1000 + FELL_FIXED_ONE / 2, FELL_FIXED_ONE);
    a->rotation.cosine =
        (int32_t)fell_floor_div(fell_cos(sines, angle) * 1000 + FELL_FIXED_ONE / 2, FELL_FIXED_ONE);
}

static fell_status read_turbulence(tree_builder *b, fell_value proplist, fell_mapalgo *a)
{
    int32_t *amplitudes = a->turbulence.amplitudes;
    int32_t *scales = a->turbulence.scales;
    a->seed = read_seed(b, proplist);
    a->turbulence.iterations = or_else(number(b, proplist, "Iterations"), 2);
    FELL_TRY(read_pair(b, proplist, "Amplitude", amplitudes));
    FELL_TRY(read_pair(b, proplist, "Scale", scales));

    if (amplitudes[0] == 0 && amplitudes[1] == 0)
        amplitudes[0] = amplitudes[1] = 10;
    scales[0] = or_else(scales[0], 10);
    scales[1] = or_else(scales[1], 10);
    if (fell_mul(scales[0], scales[1]) == 0)
        return FELL_FAIL(b->m->err, FELL_ERROR_INPUT, "this Scale makes the game divide by zero");
    return FELL_OK;
}

/* Of a side's pair, a positive number is the inner width and a negative one the outer. */
static fell_status read_border(tree_builder *b, fell_value proplist, fell_mapalgo *a)
{
    static const char *const sides[] = {"Left", "Top", "Right", "Bottom"};
    bool has_any = has_own(b, proplist, "Wdt");
    int32_t pair[2];
    FELL_TRY(read_pair(b, proplist, "Wdt", pair));
    for (size_t side = 0; side < FELL_COUNT(sides); side++) {
        const bool has_side = has_own(b, proplist, sides[side]);
        has_any |= has_side;
        FELL_TRY(read_pair(b, proplist, has_side ? sides[side] : "Wdt", pair));
        for (size_t i = 0; i < 2; i++) {
            if (pair[i] > 0)
                a->border.inner[side] = pair[i];
            else if (pair[i] < 0)
                a->border.outer[side] = fell_sub(0, pair[i]);
        }
    }

    for (size_t side = 0; !has_any && side < FELL_COUNT(sides); side++)
        a->border.outer[side] = 1;
    return FELL_OK;
}

static fell_status read_filter(tree_builder *b, fell_value proplist, fell_mapalgo *a)
{
    if (!fell_script_heap_get(b->m->heap, proplist, key_of(b, "Filter"), &(fell_value){0}))
        return FELL_SCRIPT_ERROR(b->m, "MAPALGO_Filter needs a mask in Filter");
    const fell_value mask = get(b, proplist, "Filter");
    FELL_TRY(b->status);

    a->filter = fell_alloc(&b->m->heap->allocator, 1, sizeof *a->filter);
    a->loads_colors = b->tree->has_filter = true;
    return a->filter ? fell_pixel_mask_read(b->m, mask, a->filter) : FELL_FAIL_MEMORY(b->m->err);
}

static fell_status read_keys(tree_builder *b, fell_value proplist, bool is_moved, fell_mapalgo *a)
{
    a->x = number(b, proplist, "X");
    a->y = number(b, proplist, "Y");
    a->width = number(b, proplist, "Wdt");
    a->height = number(b, proplist, "Hgt");
    a->offset = (fell_point){number(b, proplist, "OffX"), number(b, proplist, "OffY")};
    FELL_TRY(b->status);

    switch (a->kind) {
    case FELL_MAPALGO_LAYER:
        return read_layer(b, get(b, proplist, "Layer"), is_moved, a);
    case FELL_MAPALGO_RND_CHECKER:
        read_checker(b, proplist, a);
        return FELL_OK;
    case FELL_MAPALGO_ELLIPSE:
        a->width = or_else(fell_abs(a->width), 10);
        a->height = or_else(fell_abs(a->height), a->width);
        return FELL_OK;
    case FELL_MAPALGO_POLYGON:
        return read_polygon(b, proplist, a);
    case FELL_MAPALGO_LINES:
        return read_lines(b, proplist, a);
    case FELL_MAPALGO_SCALE:
        a->x = or_else(a->x, 100);
        a->y = or_else(a->y, 100);
        return FELL_OK;
    case FELL_MAPALGO_ROTATE:
        read_rotation(b, proplist, a);
        return FELL_OK;
    case FELL_MAPALGO_TURBULENCE:
        return read_turbulence(b, proplist, a);
    case FELL_MAPALGO_BORDER:
        return read_border(b, proplist, a);
    case FELL_MAPALGO_FILTER:
        return read_filter(b, proplist, a);
    default:
        return FELL_OK;
    }
}

/* NULL for a number that is no algorithm's. */
static const char *name_of(int32_t kind)
{
    switch (kind) {
#define FELL_MAPALGO(name, constant, number) \
    case constant:                           \
        return name;
#include "recipe/script/algorithms.def"
#undef FELL_MAPALGO
    default:
        return NULL;
    }
}

static fell_status build(tree_builder *b, fell_value value, int depth, bool is_moved,
                         fell_mapalgo **algorithm);

static fell_status build_operands(tree_builder *b, fell_value proplist, int depth, bool is_moved,
                                  fell_mapalgo *a)
{
    const fell_value all = get(b, proplist, "Op");
    const fell_value *operands = &all;
    size_t count = fell_type_of(all) == FELL_TYPE_PROPLIST;
    FELL_TRY(b->status);
    if (fell_type_of(all) == FELL_TYPE_ARRAY) {
        operands = fell_script_heap_at(b->m->heap, all)->elements.items;
        count = fell_script_heap_at(b->m->heap, all)->elements.count;
    }

    const size_t wanted = a->kind == FELL_MAPALGO_XOR ? 2 : 1;
    if (a->kind > FELL_MAPALGO_OR && count != wanted)
        return FELL_SCRIPT_ERROR(b->m, "MAPALGO_%s takes %s in Op, not %zu",
                                 name_of((int32_t)a->kind),
                                 wanted == 1 ? "one algorithm" : "two algorithms", count);

    is_moved |= a->kind >= FELL_MAPALGO_OFFSET && a->kind <= FELL_MAPALGO_BORDER;
    fell_mapalgo **link = &a->first_operand;
    for (size_t i = 0; i < count; i++, link = &(*link)->next) {
        FELL_TRY(build(b, operands[i], depth + 1, is_moved, link));
        a->loads_colors |= (*link)->loads_colors;
    }
    return FELL_OK;
}

/* `is_moved` tells that something above it asks about other points than the pixel at hand. */
static fell_status build(tree_builder *b, fell_value value, int depth, bool is_moved,
                         fell_mapalgo **algorithm)
{
    fell_machine *m = b->m;
    if (depth > MAX_DEPTH || ++b->tree->count > MAX_ALGORITHMS)
        return FELL_FAIL(
            m->err, FELL_ERROR_LIMIT, "does an algorithm hold itself? It passes the limit of %d %s",
            depth > MAX_DEPTH ? MAX_DEPTH : MAX_ALGORITHMS, depth > MAX_DEPTH ? "levels" : "parts");
    if (fell_type_of(value) != FELL_TYPE_PROPLIST)
        return FELL_SCRIPT_ERROR(m, "an algorithm is a proplist or a layer, not %s",
                                 fell_type_name(value));
    FELL_TRY(fell_machine_charge(m, WORK_FOR_AN_ALGORITHM));
    b->tree->depth = fell_max(b->tree->depth, depth);

    fell_mapalgo *a = *algorithm = fell_alloc_zeroed(&m->heap->allocator, 1, sizeof *a);
    if (!a)
        return FELL_FAIL_MEMORY(m->err);
    if (fell_pixel_layer_of(m->heap, value))
        return read_layer(b, value, is_moved, a);

    const int32_t kind = number(b, value, "Algo");
    FELL_TRY(b->status);
    if (!name_of(kind))
        return FELL_SCRIPT_ERROR(m, "an algorithm needs one of the MAPALGO_ constants in Algo");
    a->kind = (fell_mapalgo_kind)kind;
    a->loads_colors = a->kind == FELL_MAPALGO_XOR;
    if (a->kind == FELL_MAPALGO_RECT &&
        (get(b, value, "Wdt") == FELL_NIL || get(b, value, "Hgt") == FELL_NIL))
        fell_drawing_doubt(m, "a MAPALGO_Rect without Wdt and Hgt is empty");
    if (a->kind >= FELL_MAPALGO_AND)
        FELL_TRY(build_operands(b, value, depth, is_moved, a));
    FELL_TRY(read_keys(b, value, is_moved, a));
    return b->status;
}

fell_status fell_mapalgo_build(fell_machine *m, fell_value algorithm,
                               const fell_pixel_layer *target, fell_mapalgo_tree *tree)
{
    *tree = (fell_mapalgo_tree){0};
    tree_builder b = {m, target, tree, FELL_OK};
    FELL_TRY(build(&b, algorithm, 1, false, &tree->root));

    const fell_drawing *drawing = m->program->user;
    fell_mapalgo_bound(tree->root, drawing->evaluator.reference
                                       ? INT32_MAX
                                       : fell_max(target->width, target->height));
    return FELL_OK;
}

static void destroy(const fell_allocator *allocator, fell_mapalgo *a)
{
    while (a) {
        fell_mapalgo *next = a->next;
        destroy(allocator, a->first_operand);
        FELL_FREE_ALL(allocator, a->kind == FELL_MAPALGO_POLYGON ? a->polygon.points : NULL,
                      a->kind == FELL_MAPALGO_FILTER ? a->filter : NULL, a);
        a = next;
    }
}

void fell_mapalgo_release(const fell_allocator *allocator, fell_mapalgo_tree *tree)
{
    destroy(allocator, tree->root);
    tree->root = NULL;
}
