/* The functions that a map script can call on a layer. */
#include "base/integer.h"
#include "recipe/clonk/mapalgo.h"
#include "recipe/trace.h"
#include <assert.h>

enum {
    DEFAULT_TRIES = 500,
    TESTS_FOR_A_TRY = 8,
};

static fell_status this_layer(fell_machine *m, fell_pixel_layer **layer)
{
    *layer = fell_pixel_layer_of(m->heap, m->self);
    return *layer ? FELL_OK
                  : FELL_SCRIPT_ERROR(m, "this function works on a layer, and `this` is none");
}

/* Nil is all of the layer. False for an array that is not [x, y, width, height]. */
static bool read_area(const fell_machine *m, fell_value value, const fell_pixel_layer *layer,
                      fell_rect *area)
{
    *area = (fell_rect){0, 0, layer->width, layer->height};
    if (value == FELL_NIL)
        return true;
    const fell_script_container *array = fell_script_heap_at(m->heap, value);
    if (array->elements.count != 4) {
        fell_drawing_doubt(m, "an area is [x, y, width, height], so this call does nothing");
        return false;
    }

    int64_t n[4];
    for (size_t i = 0; i < 4; i++) {
        const fell_value element = array->elements.items[i];
        n[i] = fell_number_or_zero(element);
        if (!fell_is_number(element) || (element == FELL_NIL && i >= 2))
            fell_drawing_doubt(m, "number %zu of this area is %s, which counts as 0", i + 1,
                               fell_type_name(element));
    }
    area->x = fell_clamp(n[0], 0, layer->width);
    area->y = fell_clamp(n[1], 0, layer->height);
    area->width = fell_clamp(n[0] + n[2], area->x, layer->width) - area->x;
    area->height = fell_clamp(n[1] + n[3], area->y, layer->height) - area->y;
    return true;
}

static uint64_t pixels_in(fell_rect area)
{
    return (uint64_t)area.width * (uint64_t)area.height;
}

/* Has the call note its line for the pixels that it sets, if they are the map's and are traced. */
static fell_status start_tracing(fell_machine *m, fell_draw_call *call)
{
    const fell_drawing *drawing = m->program->user;
    if (!drawing->evaluator.trace || m->self != drawing->map)
        return FELL_OK;

    const fell_call_frame *frame = m->frame;
    while (frame > m->frames &&
           &frame->function->unit->script->source != drawing->evaluator.trace->script)
        frame--;
    call->lines = drawing->evaluator.trace->lines;
    return fell_trace_line_of(drawing->evaluator.trace, &frame->function->unit->script->source,
                              frame->at->offset, &call->line, m->err);
}

static fell_status draw(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    fell_draw_call call = {0};
    FELL_TRY(this_layer(m, &call.target));
    FELL_TRY(fell_pixel_paint(m, arguments[0], &call.paint));
    *result = fell_bool(call.paint >= 0 && read_area(m, arguments[2], call.target, &call.area));
    if (!fell_is_true(*result))
        return FELL_OK;

    FELL_TRY(start_tracing(m, &call));
    return fell_mapalgo_draw(m, arguments[1], &call);
}

static fell_status blit(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    fell_draw_call call = {.paint = -1};
    FELL_TRY(this_layer(m, &call.target));
    *result =
        fell_bool(arguments[0] != FELL_NIL && read_area(m, arguments[1], call.target, &call.area));
    if (!fell_is_true(*result))
        return FELL_OK;

    FELL_TRY(start_tracing(m, &call));
    return fell_mapalgo_draw(m, arguments[0], &call);
}

static fell_status add_layer(fell_machine *m, fell_rect size, fell_value *layer)
{
    FELL_TRY(fell_script_heap_proplist(m->heap, m->program->map_layer, layer, m->err));
    FELL_TRY(fell_pixel_layer_size(m->heap, *layer, size.width, size.height, m->err));
    return fell_drawing_charge(m, pixels_in(size));
}

static fell_status create_layer(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    fell_draw_call call = {.area = {0, 0, fell_number(arguments[1]), fell_number(arguments[2])}};
    if (call.area.width == 0 && call.area.height == 0) {
        FELL_TRY(this_layer(m, &call.target));
        read_area(m, FELL_NIL, call.target, &call.area);
    }
    if (arguments[0] != FELL_NIL)
        FELL_TRY(fell_pixel_paint(m, arguments[0], &call.paint));
    if (call.paint < 0)
        return FELL_SCRIPT_ERROR(m, "CreateLayer does not know the paint '%s'",
                                 fell_script_heap_text(m->heap, arguments[0])->text);
    if (call.area.width <= 0 || call.area.height <= 0)
        return FELL_SCRIPT_ERROR(m, "a layer cannot be %dx%d", call.area.width, call.area.height);

    FELL_TRY(add_layer(m, call.area, result));
    call.target = fell_pixel_layer_of(m->heap, *result);
    return call.paint ? fell_mapalgo_draw(m, FELL_NIL, &call) : FELL_OK;
}

/* The layer, the mask and the area that several functions start from. */
typedef struct pixel_query {
    fell_pixel_layer *layer;
    fell_pixel_mask mask;
    fell_rect area;
    bool has_area;
} pixel_query;

static fell_status read_query(fell_machine *m, const fell_value mask_and_area[2],
                              pixel_query *query)
{
    FELL_TRY(this_layer(m, &query->layer));
    query->has_area = read_area(m, mask_and_area[1], query->layer, &query->area);
    return fell_pixel_mask_read(m, mask_and_area[0], &query->mask);
}

static const uint16_t *row_of(const pixel_query *query, int32_t y)
{
    return query->layer->pixels + (size_t)(query->area.y + y) * (size_t)query->layer->width +
           query->area.x;
}

static fell_status duplicate(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    pixel_query query;
    FELL_TRY(read_query(m, arguments, &query));
    if (!query.has_area || pixels_in(query.area) == 0)
        return FELL_OK;

    FELL_TRY(add_layer(m, query.area, result));
    fell_pixel_layer *copy = fell_pixel_layer_of(m->heap, *result);
    assert(copy);
    uint16_t *to = copy->pixels;
    for (int32_t y = 0; y < query.area.height; y++) {
        const uint16_t *row = row_of(&query, y);
        for (int32_t x = 0; x < query.area.width; x++)
            *to++ = fell_pixel_matches(&query.mask, row[x]) ? row[x] : 0;
    }
    return FELL_OK;
}

static fell_status count_pixels(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    pixel_query query;
    FELL_TRY(read_query(m, arguments, &query));
    int32_t count = query.has_area ? 0 : -1;
    for (int32_t y = 0; query.has_area && y < query.area.height; y++) {
        const uint16_t *row = row_of(&query, y);
        for (int32_t x = 0; x < query.area.width; x++)
            count += fell_pixel_matches(&query.mask, row[x]);
    }
    *result = fell_int(count);
    return fell_drawing_charge(m, pixels_in(query.area));
}

static fell_point random_place(const fell_machine *m, fell_rect area)
{
    fell_random *random = m->program->desc.random;
    const int32_t x = (int32_t)fell_random_below(random, (uint32_t)area.width);
    return (fell_point){x, (int32_t)fell_random_below(random, (uint32_t)area.height)};
}

static bool matches_at(const pixel_query *query, fell_point place)
{
    return fell_pixel_matches(&query->mask, row_of(query, place.y)[place.x]);
}

/* Tries places at random, and then goes through them all from another random one. */
static fell_status search(fell_machine *m, const pixel_query *query, int32_t tries,
                          fell_point *place, bool *is_found)
{
    const uint64_t max_tries = fell_drawing_tests_left(m) / TESTS_FOR_A_TRY + 1;
    uint64_t done = 0;
    for (*is_found = false; !*is_found && (int64_t)done < tries && done < max_tries; done++) {
        *place = random_place(m, query->area);
        *is_found = matches_at(query, *place);
    }
    FELL_TRY(fell_drawing_charge(m, done * TESTS_FOR_A_TRY));
    if (*is_found)
        return FELL_OK;

    *place = random_place(m, query->area);
    uint64_t seen = 0;
    for (; seen < pixels_in(query->area) && !matches_at(query, *place); seen++)
        if (++place->x == query->area.width)
            *place = (fell_point){0, (place->y + 1) % query->area.height};
    *is_found = seen < pixels_in(query->area);
    return fell_drawing_charge(m, seen);
}

static fell_status find_position(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    pixel_query query;
    FELL_TRY(read_query(m, arguments + 1, &query));
    *result = FELL_FALSE;
    if (!query.has_area || pixels_in(query.area) == 0)
        return FELL_OK;

    const int32_t tries = fell_is_true(arguments[3]) ? fell_number(arguments[3]) : DEFAULT_TRIES;
    fell_point place;
    bool is_found;
    FELL_TRY(search(m, &query, tries, &place, &is_found));
    *result = fell_bool(is_found);

    const fell_value out = arguments[0];
    if (!is_found || out == FELL_NIL || fell_script_heap_at(m->heap, out)->is_read_only)
        return FELL_OK;
    FELL_TRY(
        fell_script_heap_put_named(m->heap, out, "X", fell_int(query.area.x + place.x), m->err));
    return fell_script_heap_put_named(m->heap, out, "Y", fell_int(query.area.y + place.y), m->err);
}

static fell_status resize(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    const fell_drawing *drawing = m->program->user;
    const fell_rect size = {0, 0, fell_number(arguments[0]), fell_number(arguments[1])};
    FELL_TRY(this_layer(m, &(fell_pixel_layer *){NULL}));
    *result = fell_bool(size.width > 0 && size.height > 0);
    if (!fell_is_true(*result)) {
        fell_drawing_doubt(m, "a layer cannot be %dx%d, so it keeps its size", size.width,
                           size.height);
        return FELL_OK;
    }

    FELL_TRY(fell_pixel_layer_size(m->heap, m->self, size.width, size.height, m->err));
    if (drawing->evaluator.trace && m->self == drawing->map)
        FELL_TRY(fell_trace_start_script(drawing->evaluator.trace, drawing->evaluator.trace->script,
                                         size.width, size.height, false, m->err));
    return fell_drawing_charge(m, pixels_in(size));
}

static fell_status get_plane(fell_machine *m, const fell_value *arguments, int shift,
                             fell_value *result)
{
    fell_pixel_layer *layer;
    FELL_TRY(this_layer(m, &layer));
    *result = fell_int(
        fell_pixel_at(layer, fell_number(arguments[0]), fell_number(arguments[1])) >> shift & 0xFF);
    return FELL_OK;
}

static fell_status get_foreground(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    return get_plane(m, arguments, 0, result);
}

static fell_status get_background(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    return get_plane(m, arguments, 8, result);
}

/* Of a name or a number. -1 if it is neither a known one nor an index. */
static fell_status read_index(fell_machine *m, fell_value value, int32_t *index)
{
    if (fell_type_of(value) == FELL_TYPE_STRING)
        return fell_pixel_index(m, value, false, index);
    *index = (uint32_t)fell_number_or_zero(value) > UINT8_MAX ? -1 : fell_number_or_zero(value);
    return FELL_OK;
}

static fell_status set_pixel(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    const fell_point at = {fell_number(arguments[0]), fell_number(arguments[1])};
    fell_draw_call call = {0};
    FELL_TRY(this_layer(m, &call.target));
    const uint16_t old = fell_pixel_at(call.target, at.x, at.y);
    int32_t planes[] = {old & 0xFF, old >> 8};
    for (size_t i = 0; i < 2; i++) {
        if (arguments[2 + i] != FELL_NIL)
            FELL_TRY(read_index(m, arguments[2 + i], &planes[i]));
        if (planes[i] < 0 && fell_type_of(arguments[2 + i]) == FELL_TYPE_STRING)
            return FELL_SCRIPT_ERROR(m, "SetPixel does not know the material '%s'",
                                     fell_script_heap_text(m->heap, arguments[2 + i])->text);
        if (planes[i] < 0)
            return FELL_SCRIPT_ERROR(m,
                                     "SetPixel takes a known material, or an index from 0 to 255");
    }

    *result = fell_bool(at.x >= 0 && at.x < call.target->width && at.y >= 0 &&
                        at.y < call.target->height);
    if (!fell_is_true(*result))
        return FELL_OK;
    FELL_TRY(start_tracing(m, &call));
    fell_draw_call_set(&call, at.x, at.y, fell_pixel((uint8_t)planes[0], (uint8_t)planes[1]));
    return FELL_OK;
}

static fell_status index_of_name(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    int32_t index = -1;
    if (arguments[0] != FELL_NIL)
        FELL_TRY(fell_pixel_index(m, arguments[0], false, &index));
    *result = fell_int(index);
    return FELL_OK;
}

static fell_status default_background(fell_machine *m, const fell_value *arguments,
                                      fell_value *result)
{
    int32_t index;
    FELL_TRY(read_index(m, arguments[0], &index));
    *result = fell_int(index < 0 ? -1 : fell_default_background(m->program->user, (uint8_t)index));
    return FELL_OK;
}

static fell_status create_mask(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    fell_pixel_mask mask;
    FELL_TRY(fell_pixel_mask_read(m, arguments[0], &mask));
    FELL_TRY(fell_script_heap_array(m->heap, NULL, FELL_COUNT(mask.matches[1]), result, m->err));
    for (size_t i = 0; i < FELL_COUNT(mask.matches[1]); i++)
        fell_script_heap_at(m->heap, *result)->elements.items[i] = fell_bool(mask.matches[1][i]);
    return FELL_OK;
}

const fell_builtin fell_layer_functions[] = {
    {"Blit", "pa", false, blit},
    {"CreateLayer", "sii", false, create_layer},
    {"CreateMatTexMask", "*", false, create_mask},
    {"Draw", "spa", false, draw},
    {"Duplicate", "*a", false, duplicate},
    {"FindPosition", "p*ai", false, find_position},
    {"GetBackPixel", "ii", false, get_background},
    {"GetDefaultBackgroundIndex", "*", false, default_background},
    {"GetMaterialTextureIndex", "s", false, index_of_name},
    {"GetPixel", "ii", false, get_foreground},
    {"GetPixelCount", "*a", false, count_pixels},
    {"Resize", "ii", false, resize},
    {"SetPixel", "ii**", false, set_pixel},
    {0},
};
