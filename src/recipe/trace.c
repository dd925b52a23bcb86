#include "recipe/trace.h"

#include <fellmap/internal/rect.h>

#include <string.h>

fell_status fell_trace_create(const fell_context *ctx, fell_trace **trace, fell_error *err)
{
    const fell_allocator allocator = fell_context_allocator(ctx);
    *trace = fell_alloc_zeroed(&allocator, 1, sizeof **trace);
    if (!*trace)
        return FELL_FAIL_MEMORY(err);
    (*trace)->allocator = allocator;
    return FELL_OK;
}

static void clear(fell_trace *trace)
{
    const fell_allocator allocator = trace->allocator;
    fell_table_release(&trace->lines_by_offset, &allocator);
    FELL_FREE_ALL(&allocator, trace->cells, trace->is_selected, trace->lines);
    *trace = (fell_trace){.allocator = allocator};
}

void fell_trace_destroy(fell_trace *trace)
{
    if (!trace)
        return;
    const fell_allocator allocator = trace->allocator;
    clear(trace);
    fell_free(&allocator, trace);
}

static bool is_shaper(const fell_object *object)
{
    const uint32_t *has = object->assigned;
    return object->kind == FELL_OBJECT_SEA || object->kind == FELL_OBJECT_RIVERS ||
           has[FELL_ATTR_SET] || has[FELL_ATTR_ADD] || has[FELL_ATTR_CAP] || has[FELL_ATTR_LAND];
}

fell_status fell_trace_start(fell_trace *trace, const fell_recipe *recipe, int32_t width,
                             int32_t height, fell_error *err)
{
    if (!trace)
        return FELL_OK;
    const fell_allocator allocator = trace->allocator;
    const fell_object *map = fell_recipe_map(recipe);
    clear(trace);
    *trace = (fell_trace){
        allocator,
        .cells =
            fell_alloc_zeroed(&allocator, (size_t)width * (size_t)height, sizeof *trace->cells),
        .is_selected = fell_alloc_zeroed(&allocator, map->span, sizeof *trace->is_selected)};
    if (!trace->cells || !trace->is_selected)
        return FELL_FAIL_MEMORY(err);

    trace->recipe = recipe;
    trace->map = map;
    trace->width = width;
    trace->height = height;
    for (size_t i = 0, count = 0; i < map->span && count < FELL_MAX_SHAPERS; i++)
        if (is_shaper(map + i))
            trace->shapers[count++] = map + i;
    return FELL_OK;
}

fell_status fell_trace_start_script(fell_trace *trace, const fell_source *script, int32_t width,
                                    int32_t height, bool keeps_cells, fell_error *err)
{
    if (!keeps_cells || trace->lines || trace->width != width || trace->height != height)
        clear(trace);
    trace->script = script;
    trace->lines =
        fell_alloc_zeroed(&trace->allocator, (size_t)width * (size_t)height, sizeof *trace->lines);
    if (!trace->lines)
        return FELL_FAIL_MEMORY(err);

    trace->width = width;
    trace->height = height;
    return FELL_OK;
}

fell_status fell_trace_line_of(fell_trace *trace, const fell_source *source, size_t offset,
                               uint32_t *line, fell_error *err)
{
    *line = source == trace->script ? (uint32_t)fell_table_get(&trace->lines_by_offset, offset + 1)
                                    : FELL_OTHER_SCRIPT;
    if (*line)
        return FELL_OK;
    if (!fell_table_reserve(&trace->lines_by_offset, &trace->allocator, 1))
        return FELL_FAIL_MEMORY(err);

    fell_error place;
    fell_error_locate(&place, source, offset);
    *line = (uint32_t)place.line;
    fell_table_set(&trace->lines_by_offset, offset + 1, *line);
    return FELL_OK;
}

uint32_t fell_trace_shaper_bit(const fell_trace *trace, const fell_object *object)
{
    for (int i = 0; i < FELL_MAX_SHAPERS; i++)
        if (trace->shapers[i] == object)
            return UINT32_C(1) << i;
    return 0;
}

static const fell_object *template_of(const fell_trace *trace, const fell_object *object)
{
    return object->is_copy ? &trace->recipe->objects.items[object->original] : object;
}

static fell_traced_layer describe(const fell_trace *trace, const fell_object *object)
{
    fell_traced_layer layer = {fell_object_names[object->kind], template_of(trace, object)->name,
                               object->offset, SIZE_MAX};
    for (const fell_object *at = trace->map; at <= object; at++)
        if (at + at->span > object && at->offset < trace->recipe->parts.items[0].size)
            layer.offset = at->offset;
    return layer;
}

static bool is_on_map(const fell_trace *trace, fell_point cell)
{
    return fell_rect_has_point((fell_rect){0, 0, trace->width, trace->height}, cell);
}

static uint32_t line_at(const fell_trace *trace, fell_point cell)
{
    return trace->lines && is_on_map(trace, cell)
               ? trace->lines[(size_t)cell.y * (size_t)trace->width + (size_t)cell.x]
               : 0;
}

int fell_trace_find_line(const fell_trace *trace, fell_point cell, const char **file)
{
    const uint32_t line = line_at(trace, cell);
    *file = trace->script ? trace->script->name : "";
    return line == FELL_OTHER_SCRIPT ? 0 : (int)line;
}

bool fell_trace_select_line(fell_trace *trace, int line)
{
    bool has_drawn = false;
    for (size_t i = 0;
         trace->lines && !has_drawn && i < (size_t)trace->width * (size_t)trace->height; i++)
        has_drawn = line > 0 && trace->lines[i] == (uint32_t)line;
    trace->selected_line = has_drawn ? (uint32_t)line : 0;
    return has_drawn;
}

bool fell_trace_find(const fell_trace *trace, fell_point cell, fell_traced_layer *layer)
{
    if (!trace->map || !is_on_map(trace, cell) || line_at(trace, cell))
        return false;
    const fell_traced_cell *found = fell_trace_cell(trace, cell);
    const fell_object *object = trace->map + found->painter;
    for (int i = 0; !found->painter && i < FELL_MAX_SHAPERS; i++)
        object = found->shapers >> i & 1 ? trace->shapers[i] : object;
    *layer = describe(trace, object);
    return true;
}

/* Copies of a template repeat the places of what is inside it, so the innermost starts last. */
static const fell_object *innermost_at(const fell_recipe *recipe, size_t offset)
{
    const fell_object *best = NULL;
    for (size_t i = 0; i < recipe->objects.count; i++) {
        const fell_object *object = &recipe->objects.items[i];
        if (object->kind != FELL_OBJECT_POINT && object->offset <= offset &&
            offset <= object->end && (!best || object->offset > best->offset))
            best = object;
    }
    return best;
}

/* From this member on, since only the last of a chain does the work. */
static void select_chain(fell_trace *trace, const fell_object *member, const fell_object *end)
{
    const fell_object *after = member + member->span;
    while (after < end && after->joined_by != FELL_OP_NONE)
        after += after->span;
    for (; member < after; member++) {
        trace->is_selected[member - trace->map] = true;
        trace->selected_shapers |= fell_trace_shaper_bit(trace, member);
    }
}

static bool select_inside(fell_trace *trace, const fell_object *parent, uint32_t place)
{
    bool is_found = false;
    const fell_object *end = parent + parent->span;
    for (const fell_object *child = parent + 1; child < end; child += child->span) {
        const bool is_it = child->offset == place || template_of(trace, child)->offset == place;
        if (is_it)
            select_chain(trace, child, end);
        is_found |= is_it || select_inside(trace, child, place);
    }
    return is_found;
}

bool fell_trace_select(fell_trace *trace, size_t offset, fell_traced_layer *layer)
{
    if (!trace->map)
        return false;
    memset(trace->is_selected, 0, trace->map->span * sizeof *trace->is_selected);
    trace->selected_shapers = 0;
    const fell_object *object = innermost_at(trace->recipe, offset);
    if (!object || !select_inside(trace, trace->map, object->offset))
        return false;
    *layer = (fell_traced_layer){fell_object_names[object->kind], template_of(trace, object)->name,
                                 object->offset, object->offset};
    return true;
}

bool fell_trace_is_selected(const fell_trace *trace, fell_point cell)
{
    if (line_at(trace, cell))
        return line_at(trace, cell) == trace->selected_line;
    if (!trace->map || !is_on_map(trace, cell))
        return false;

    const fell_traced_cell *found = fell_trace_cell(trace, cell);
    return trace->is_selected[found->painter] || found->shapers & trace->selected_shapers;
}
