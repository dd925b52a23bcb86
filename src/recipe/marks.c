#include "recipe/marks.h"

typedef struct mark_list {
    bool is_used;
    FELL_ARRAY(fell_point) cells;
} mark_list;

struct fell_marker {
    const fell_scene *scene;
    bool is_short_of_memory;
    mark_list lists[]; /* For each assignment. */
};

/* 1 + the index of the assignment, or 0. */
static uint32_t assignment_of(const fell_layer *layer, fell_mark_kind kind)
{
    return layer->object
        ->assigned[kind == FELL_MARK_EVAL ? FELL_ATTR_EVAL_FUNCTION : FELL_ATTR_DRAW_FUNCTION];
}

bool fell_scene_marks(const fell_scene *scene)
{
    for (size_t i = 0; scene->options.mark && i < scene->layer_count; i++)
        if (assignment_of(&scene->layers[i], FELL_MARK_EVAL) ||
            assignment_of(&scene->layers[i], FELL_MARK_DRAW))
            return true;
    return false;
}

fell_marker *fell_marker_create(const fell_scene *scene)
{
    fell_marker *marker =
        fell_alloc_zeroed(&scene->allocator, 1,
                          sizeof *marker + scene->recipe->assignments.count * sizeof(mark_list));
    if (!marker)
        return NULL;

    marker->scene = scene;
    for (size_t i = 0; i < scene->layer_count; i++) {
        for (fell_mark_kind kind = FELL_MARK_EVAL; kind <= FELL_MARK_DRAW; kind++) {
            const uint32_t number = assignment_of(&scene->layers[i], kind);
            if (number)
                marker->lists[number - 1].is_used = true;
        }
    }
    return marker;
}

void fell_marker_destroy(fell_marker *marker)
{
    if (!marker)
        return;
    const fell_scene *scene = marker->scene;
    for (size_t i = 0; i < scene->recipe->assignments.count; i++)
        fell_free(&scene->allocator, marker->lists[i].cells.items);
    fell_free(&scene->allocator, marker);
}

void fell_marker_add(fell_marker *marker, const fell_layer *layer, fell_mark_kind kind,
                     fell_point cell)
{
    const uint32_t number = assignment_of(layer, kind);
    if (!number || marker->is_short_of_memory)
        return;
    mark_list *list = &marker->lists[number - 1];
    const fell_point *last = list->cells.count ? &list->cells.items[list->cells.count - 1] : NULL;
    if (last && last->x == cell.x && last->y == cell.y)
        return;
    if (FELL_RESERVE(&marker->scene->allocator, &list->cells, 1))
        list->cells.items[list->cells.count++] = cell;
    else
        marker->is_short_of_memory = true;
}

static void reverse(fell_point *cells, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        const fell_point cell = cells[i];
        cells[i] = cells[count - 1 - i];
        cells[count - 1 - i] = cell;
    }
}

fell_status fell_marker_deliver(fell_marker *marker, fell_error *err)
{
    if (marker->is_short_of_memory)
        return FELL_FAIL_MEMORY(err);
    const fell_recipe *recipe = marker->scene->recipe;
    const fell_generate_options *options = &marker->scene->options;
    for (size_t i = 0; i < recipe->assignments.count; i++) {
        const fell_assignment *assignment = &recipe->assignments.items[i];
        mark_list *list = &marker->lists[i];
        if (!list->is_used)
            continue;
        reverse(list->cells.items, list->cells.count);
        const fell_marks marks = {recipe->words.list.items[assignment->value].text,
                                  assignment->attribute == FELL_ATTR_EVAL_FUNCTION ? FELL_MARK_EVAL
                                                                                   : FELL_MARK_DRAW,
                                  list->cells.items, list->cells.count};
        options->mark(options->mark_user, &marks);
    }
    return FELL_OK;
}
