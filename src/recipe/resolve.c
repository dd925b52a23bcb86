/* Draws a recipe's random numbers in the games' order, and works out where each layer lies. */
#include "base/integer.h"
#include "map/header.h"
#include "recipe/scene.h"

typedef struct resolver {
    const fell_recipe *recipe;
    fell_scene *scene;
    int32_t *values; /* For each assignment. */
    int32_t *seeds;  /* For each object. */
} resolver;

static int32_t value_of(const resolver *r, const fell_object *object, fell_attr attribute)
{
    const uint32_t number = object->assigned[attribute];
    return number ? r->values[number - 1] : fell_attributes[attribute].initial;
}

static int32_t length_of(const resolver *r, const fell_object *object, fell_attr attribute,
                         int32_t whole)
{
    const fell_assignment *assignment = fell_assigned(r->recipe, object, attribute);
    const int32_t value = value_of(r, object, attribute);
    const bool percent = assignment ? assignment->percent : fell_attributes[attribute].percent;
    return percent ? fell_mul(value, whole) / 100 : value;
}

static void draw_seeds(resolver *r, fell_random *random, size_t first)
{
    const fell_object *objects = r->recipe->objects.items;
    for (size_t i = first; i < first + objects[first].span; i++) {
        r->seeds[i] = value_of(r, &objects[i], FELL_ATTR_SEED);
        if (r->seeds[i] == 0 && objects[i].kind != FELL_OBJECT_POINT) {
            const uint32_t high = fell_random_below(random, 32768);
            r->seeds[i] = (int32_t)(high << 16 | fell_random_below(random, 65536));
        }
    }
}

static void draw_numbers(resolver *r)
{
    const fell_recipe *recipe = r->recipe;
    fell_random *random = r->scene->random;
    size_t next = 0;
    for (size_t i = 0; i <= recipe->drawn; i++) {
        const fell_statement *statement = &recipe->statements.items[i];
        for (; next < statement->assignments_end; next++) {
            const fell_assignment *range = &recipe->assignments.items[next];
            const uint32_t width = (uint32_t)fell_sub(range->high, range->value);
            r->values[next] = fell_add(range->value, (int32_t)fell_random_below(random, width));
        }
        draw_seeds(r, random, statement->object);
    }
}

static fell_point position_in(const resolver *r, const fell_object *object, fell_rect outer)
{
    return (fell_point){fell_add(outer.x, length_of(r, object, FELL_ATTR_X, outer.width)),
                        fell_add(outer.y, length_of(r, object, FELL_ATTR_Y, outer.height))};
}

static void place(const resolver *r, fell_layer *layer)
{
    const fell_object *object = layer->object;
    if (!layer->parent) {
        layer->box = (fell_rect){0, 0, r->scene->options.width, r->scene->options.height};
    } else {
        const fell_rect outer = layer->parent->box;
        const fell_point corner = position_in(r, object, outer);
        layer->box =
            (fell_rect){corner.x, corner.y, length_of(r, object, FELL_ATTR_WIDTH, outer.width),
                        length_of(r, object, FELL_ATTR_HEIGHT, outer.height)};
        layer->offset_x = length_of(r, object, FELL_ATTR_OFFSET_X, outer.width);
        layer->offset_y = length_of(r, object, FELL_ATTR_OFFSET_Y, outer.height);
    }

    const bool b_is_vertical = layer->algorithm == FELL_ALGO_BORDER;
    layer->length_a = length_of(r, object, FELL_ATTR_A, layer->box.width);
    layer->length_b =
        length_of(r, object, FELL_ATTR_B, b_is_vertical ? layer->box.height : layer->box.width);
}

static fell_layer read_attributes(const resolver *r, const fell_object *object)
{
    return (fell_layer){
        .object = object,
        .joined_by = object->joined_by,
        .invert = value_of(r, object, FELL_ATTR_INVERT) != 0,
        .loose = value_of(r, object, FELL_ATTR_LOOSE) != 0,
        .group = value_of(r, object, FELL_ATTR_GROUP) != 0,
        .mask = value_of(r, object, FELL_ATTR_MASK) != 0,
        .underground = value_of(r, object, FELL_ATTR_UNDERGROUND) != 0,
        .algorithm = (fell_algorithm)value_of(r, object, FELL_ATTR_ALGORITHM),
        .zoom_x = fell_clamp(fell_sub(100, value_of(r, object, FELL_ATTR_ZOOM_X)), 1, 200),
        .zoom_y = fell_clamp(fell_sub(100, value_of(r, object, FELL_ATTR_ZOOM_Y)), 1, 200),
        .turbulence = value_of(r, object, FELL_ATTR_TURBULENCE),
        .lambda = value_of(r, object, FELL_ATTR_LAMBDA),
        .rotate = value_of(r, object, FELL_ATTR_ROTATE),
        .seed = r->seeds[object - r->recipe->objects.items],
        .a = value_of(r, object, FELL_ATTR_A),
        .b = value_of(r, object, FELL_ATTR_B),
    };
}

static void collect_points(const resolver *r, fell_layer *layer)
{
    fell_scene *scene = r->scene;
    const fell_object *object = layer->object;
    layer->points = scene->points + scene->point_count;
    for (const fell_object *child = object + 1; child < object + object->span;
         child += child->span) {
        if (child->kind != FELL_OBJECT_POINT)
            continue;
        const fell_point at = position_in(r, child, layer->box);
        scene->points[scene->point_count++] =
            (fell_point){fell_mul(at.x, 100), fell_mul(at.y, 100)};
        layer->point_count++;
        layer->point_comes_first |= child == object + 1;
    }
}

static fell_layer *add_layer(const resolver *r, const fell_object *object, const fell_layer *parent,
                             bool active)
{
    fell_layer *layer = &r->scene->layers[r->scene->layer_count++];
    *layer = read_attributes(r, object);
    layer->parent = parent;
    layer->chain = layer;
    layer->active = active;
    place(r, layer);
    collect_points(r, layer);
    if (!active && !layer->group)
        return layer; /* Drawing never looks inside it. */

    const fell_object *end = object + object->span;
    fell_layer *previous = NULL;
    for (const fell_object *child = object + 1; child < end; child += child->span) {
        if (child->kind == FELL_OBJECT_POINT)
            continue;
        const fell_object *after = child + child->span;
        const bool ends_chain = after == end || after->joined_by == FELL_OP_NONE;
        fell_layer *added = add_layer(r, child, layer, active && ends_chain);
        added->previous = previous;
        if (!previous) {
            layer->first_child = added;
        } else {
            previous->next = added;
            if (added->joined_by != FELL_OP_NONE)
                added->chain = previous->chain;
        }
        layer->last_child = previous = added;
    }
    return layer;
}

fell_status fell_scene_resolve(const fell_context *ctx, const fell_recipe *recipe,
                               const fell_generate_options *options, fell_random *random,
                               fell_scene **scene, fell_error *err)
{
    *scene = NULL;
    fell_generate_options full = options ? *options : (fell_generate_options){0};
    if (full.width == 0 && full.height == 0) {
        full.width = 100;
        full.height = 50;
    }
    FELL_TRY(fell_header_check_size(&(fell_header){0}, full.width, full.height, err));

    const fell_allocator allocator = fell_context_allocator(ctx);
    const fell_object *map = fell_recipe_map(recipe);
    fell_scene *made = fell_alloc_zeroed(&allocator, 1, sizeof *made);
    if (!made)
        return FELL_FAIL_MEMORY(err);
    made->allocator = allocator;
    made->recipe = recipe;
    made->options = full;
    made->stage = (fell_rect){0, 0, full.width, full.height};
    made->random = random;
    made->layers = fell_alloc(&allocator, map->span, sizeof *made->layers);
    made->points = fell_alloc(&allocator, map->span, sizeof *made->points);
    resolver r = {
        .recipe = recipe,
        .scene = made,
        .values = fell_alloc(&allocator, recipe->assignments.count, sizeof *r.values),
        .seeds = fell_alloc(&allocator, recipe->objects.count, sizeof *r.seeds),
    };
    if (made->layers && made->points && r.values && r.seeds) {
        draw_numbers(&r);
        add_layer(&r, map, NULL, true);
        fell_sines_init(&made->sines);
        *scene = made;
    } else {
        fell_scene_destroy(made);
    }
    fell_free(&allocator, r.values);
    fell_free(&allocator, r.seeds);
    return *scene ? FELL_OK : FELL_FAIL_MEMORY(err);
}

void fell_scene_destroy(fell_scene *scene)
{
    if (!scene)
        return;
    const fell_allocator allocator = scene->allocator;
    fell_free(&allocator, scene->layers);
    fell_free(&allocator, scene->points);
    fell_free(&allocator, scene);
}
