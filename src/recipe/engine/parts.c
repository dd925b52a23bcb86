/*
 * Gives each layer its random numbers and its box. The numbers come from what the layer is and not
 * from where it stands, so that adding, removing or tuning another one leaves it alone.
 */
#include "base/text.h"
#include "recipe/engine/mapgen.h"

#include <string.h>

#define MAX_NUMBER 1e9F

typedef struct key_builder {
    const fell_mapgen *m;
    uint64_t *keys; /* For each object. */
    fell_table seen;
} key_builder;

static uint64_t signature_of(const fell_recipe *recipe, const fell_object *object)
{
    static const fell_attr telling[] = {FELL_ATTR_ALGORITHM, FELL_ATTR_MATERIAL, FELL_ATTR_TEXTURE,
                                        FELL_ATTR_X,         FELL_ATTR_Y,        FELL_ATTR_WIDTH,
                                        FELL_ATTR_HEIGHT,    FELL_ATTR_ZOOM_X,   FELL_ATTR_ZOOM_Y,
                                        FELL_ATTR_ROTATE,    FELL_ATTR_SCALE,    FELL_ATTR_OF};
    if (*object->name)
        return fell_hash_bytes(object->name, strlen(object->name));
    uint64_t signature = object->kind;
    for (size_t i = 0; i < FELL_COUNT(telling); i++) {
        const fell_assignment *assignment = fell_assigned(recipe, object, telling[i]);
        signature = fell_mix(signature + 1) ^ (assignment ? assignment->spelling : 0);
    }
    return signature;
}

/* A named layer or a copy is a scope of its own. In one scope, layers that are alike are counted.
 */
static void give_keys(key_builder *k, const fell_object *object, uint64_t scope)
{
    const fell_recipe *recipe = k->m->recipe;
    const bool is_drawn = object == fell_recipe_map(recipe);
    const uint64_t alike =
        fell_mix(scope ^ fell_mix(is_drawn ? 0 : signature_of(recipe, object))) | 1;
    const uint64_t count = fell_table_get(&k->seen, alike) + 1;
    fell_table_set(&k->seen, alike, count);
    const uint64_t key = k->keys[object - recipe->objects.items] = fell_mix(alike + count);
    for (const fell_object *child = object + 1; child < object + object->span; child += child->span)
        give_keys(k, child, *object->name || object->is_copy ? key : scope);
}

/* As in the games, a range of whole numbers gives a whole number below its end. */
static double draw_value(const fell_assignment *assignment, uint64_t key)
{
    const double low = fmax(fmin(assignment->ends[0], MAX_NUMBER), -MAX_NUMBER);
    const double high = fmax(fmin(assignment->ends[1], MAX_NUMBER), -MAX_NUMBER);
    const double drawn = low + (high - low) * fell_draw(key, assignment->attribute);
    return floor(low) == low && floor(high) == high ? floor(drawn) : drawn;
}

static bool is_name(const fell_assignment *assignment)
{
    return assignment->attribute == FELL_ATTR_MATERIAL ||
           assignment->attribute == FELL_ATTR_TEXTURE;
}

/* The first word that differs from this one in letter case at most. */
static double find_spelling(key_builder *k, int32_t word)
{
    const fell_name *words = k->m->recipe->words.list.items;
    char lower[FELL_MAX_NAME + 1];
    const size_t length = fell_copy_lower(lower, sizeof lower, words[word].text);
    const uint64_t key = fell_hash_bytes(lower, length) << 1 | 2; /* Those of layers are odd. */
    const uint64_t first = fell_table_get(&k->seen, key);
    if (!first)
        fell_table_set(&k->seen, key, (uint64_t)word + 1);
    return first && fell_same_in_any_case(words[first - 1].text, words[word].text)
               ? (double)(first - 1)
               : word;
}

bool fell_part_is_percent(const fell_mapgen *m, const fell_part *part, fell_attr attribute)
{
    const fell_assignment *assignment = fell_assigned(m->recipe, part->object, attribute);
    return assignment ? assignment->percent : fell_attributes[attribute].percent;
}

float fell_part_number(const fell_mapgen *m, const fell_part *part, fell_attr attribute,
                       float fallback)
{
    return fell_part_has(part, attribute) ? (float)m->values[part->object->assigned[attribute] - 1]
                                          : fallback;
}

float fell_part_length(const fell_mapgen *m, const fell_part *part, fell_attr attribute,
                       float whole, float fallback)
{
    const float number = fell_part_number(m, part, attribute, fallback);
    return fell_part_has(part, attribute) && fell_part_is_percent(m, part, attribute)
               ? fell_clampf(number * whole / 100, -MAX_NUMBER, MAX_NUMBER)
               : number;
}

float fell_part_size(const fell_mapgen *m, const fell_part *part, fell_attr attribute,
                     float fallback)
{
    return fell_part_length(m, part, attribute, fell_minf(part->box.width, part->box.height),
                            fallback);
}

const char *fell_part_text(const fell_mapgen *m, const fell_part *part, fell_attr attribute,
                           const char *fallback)
{
    const fell_assignment *assignment = fell_assigned(m->recipe, part->object, attribute);
    return assignment ? m->recipe->words.list.items[assignment->value].text : fallback;
}

fell_status fell_part_blame(const fell_mapgen *m, const fell_part *part, fell_attr attribute,
                            fell_status status, const char *hint, fell_error *err)
{
    fell_recipe_locate(m->recipe, fell_blame(m->recipe, part->object, attribute), err);
    if (hint)
        fell_error_hint(err, "%s", hint);
    if (status == FELL_OK)
        fell_context_warn(m->ctx, err);
    return status;
}

static float measure(const fell_mapgen *m, const fell_part *part, fell_attr attribute, float whole,
                     float stretch)
{
    const float number =
        fell_part_number(m, part, attribute, (float)fell_attributes[attribute].initial);
    return fell_clampf(number * (fell_part_is_percent(m, part, attribute) ? whole / 100 : stretch),
                       -MAX_NUMBER, MAX_NUMBER);
}

static fell_layer_box box_in(const fell_mapgen *m, const fell_part *part, fell_layer_box outer)
{
    return (fell_layer_box){outer.x + measure(m, part, FELL_ATTR_X, outer.width, m->stretch.x),
                            outer.y + measure(m, part, FELL_ATTR_Y, outer.height, m->stretch.y),
                            measure(m, part, FELL_ATTR_WIDTH, outer.width, m->stretch.x),
                            measure(m, part, FELL_ATTR_HEIGHT, outer.height, m->stretch.y)};
}

static fell_part *add_part(fell_mapgen *m, const uint64_t *keys, const fell_object *object,
                           fell_part *parent, bool is_active)
{
    fell_part *part = &m->parts[m->part_count++];
    *part = (fell_part){object, parent, .chain = part, .is_active = is_active};
    const fell_assignment *algorithm = fell_assigned(m->recipe, object, FELL_ATTR_ALGORITHM);
    const float own_seed = fell_part_number(m, part, FELL_ATTR_SEED, 0);
    part->algorithm = algorithm ? (fell_algorithm)algorithm->value : FELL_ALGO_SOLID;
    part->invert = fell_part_number(m, part, FELL_ATTR_INVERT, 0) != 0;
    part->loose = fell_part_number(m, part, FELL_ATTR_LOOSE, 0) != 0;
    part->group = fell_part_number(m, part, FELL_ATTR_GROUP, 0) != 0;
    part->mask = fell_part_number(m, part, FELL_ATTR_MASK, 0) != 0;
    part->seed = own_seed != 0
                     ? fell_mix((uint64_t)(int64_t)m->values[object->assigned[FELL_ATTR_SEED] - 1])
                     : keys[object - m->recipe->objects.items];
    part->box =
        parent ? box_in(m, part, parent->box) : (fell_layer_box){0, 0, m->extent.x, m->extent.y};

    const bool has_box = fell_part_has(part, FELL_ATTR_X) || fell_part_has(part, FELL_ATTR_Y) ||
                         fell_part_has(part, FELL_ATTR_WIDTH) ||
                         fell_part_has(part, FELL_ATTR_HEIGHT);
    part->is_unbounded =
        parent && !has_box && !parent->group &&
        (parent->is_unbounded || parent->algorithm == FELL_ALGO_ELLIPSE ||
         parent->algorithm == FELL_ALGO_SCATTER || fell_part_has(parent, FELL_ATTR_WARP));

    const fell_object *end = object + object->span;
    fell_part *previous = NULL;
    for (const fell_object *child = object + 1; child < end; child += child->span) {
        const fell_object *after = child + child->span;
        const bool is_point = child->kind == FELL_OBJECT_POINT;
        if (!is_active && !part->group && !is_point)
            continue;
        fell_part *added = add_part(
            m, keys, child, part, is_active && (after == end || after->joined_by == FELL_OP_NONE));
        if (is_point)
            continue;
        *(previous ? &previous->next : &part->first_child) = added;
        added->chain = previous && child->joined_by != FELL_OP_NONE ? previous->chain : added;
        previous = added;
    }
    return part;
}

fell_status fell_mapgen_resolve(fell_mapgen *m, fell_error *err)
{
    const fell_recipe *recipe = m->recipe;
    key_builder k = {
        m, .keys = fell_alloc_zeroed(&m->allocator, recipe->objects.count, sizeof *k.keys)};
    m->values = fell_alloc(&m->allocator, recipe->assignments.count, sizeof *m->values);
    m->parts = fell_alloc(&m->allocator, fell_recipe_map(recipe)->span, sizeof *m->parts);

    const bool has_room = k.keys && m->values && m->parts &&
                          fell_table_reserve(&k.seen, &m->allocator,
                                             recipe->objects.count + recipe->assignments.count);
    if (has_room) {
        for (size_t i = 0; i < recipe->statements.count; i++)
            give_keys(&k, &recipe->objects.items[recipe->statements.items[i].object],
                      fell_mix((uint32_t)m->options.seed + UINT64_C(1)));
        for (size_t i = 0; i < recipe->assignments.count; i++) {
            const fell_assignment *at = &recipe->assignments.items[i];
            m->values[i] =
                is_name(at) ? find_spelling(&k, at->value) : draw_value(at, k.keys[at->owner]);
        }
        add_part(m, k.keys, fell_recipe_map(recipe), NULL, true);
    }

    fell_table_release(&k.seen, &m->allocator);
    fell_free(&m->allocator, k.keys);
    return has_room ? FELL_OK : FELL_FAIL_MEMORY(err);
}
