#include "recipe/clonk/pixels.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

#define MAX_TESTS UINT64_C(400000000)

enum {
    MORE_TESTS_FOR_A_PIXEL = 2000, /* Of the map. */
    LIQUID_DENSITY = 25,
    SOLID_DENSITY = 50,
    WORK_FOR_A_MASK = 2048,
};

fell_status fell_pixel_layer_size(fell_script_heap *heap, fell_value proplist, int32_t width,
                                  int32_t height, fell_error *err)
{
    if (width > FELL_MAX_LAYER_SIDE || height > FELL_MAX_LAYER_SIDE)
        return FELL_FAIL(err, FELL_ERROR_LIMIT, "a layer of %dx%d is past the limit of %d a side",
                         width, height, FELL_MAX_LAYER_SIDE);

    const size_t bytes = (size_t)width * (size_t)height * sizeof(uint16_t);
    FELL_TRY(fell_script_heap_attach(heap, proplist, sizeof(fell_pixel_layer) + bytes, err));
    *fell_pixel_layer_of(heap, proplist) = (fell_pixel_layer){width, height};
    FELL_TRY(fell_script_heap_put_named(heap, proplist, "Wdt", fell_int(width), err));
    return fell_script_heap_put_named(heap, proplist, "Hgt", fell_int(height), err);
}

static uint64_t max_tests(const fell_machine *m)
{
    const fell_drawing *drawing = m->program->user;
    const fell_pixel_layer *map = fell_pixel_layer_of(m->heap, drawing->map);
    return MAX_TESTS + MORE_TESTS_FOR_A_PIXEL * (uint64_t)map->width * (uint64_t)map->height;
}

uint64_t fell_drawing_tests_left(const fell_machine *m)
{
    const fell_drawing *drawing = m->program->user;
    return max_tests(m) > drawing->tests ? max_tests(m) - drawing->tests : 0;
}

fell_status fell_drawing_charge(fell_machine *m, uint64_t tests)
{
    fell_drawing *drawing = m->program->user;
    drawing->tests += tests;
    if (drawing->tests > max_tests(m))
        return FELL_FAIL(m->err, FELL_ERROR_LIMIT,
                         "an endless loop? The script passes the limit of %llu tests of a pixel",
                         (unsigned long long)max_tests(m));
    return fell_machine_poll(m);
}

/* Warns at the author's own call. */
static void warn_of_name(const fell_machine *m, fell_error *problem)
{
    if (!fell_program_may_warn(m->program))
        return;

    const fell_lexeme place = fell_machine_own_place(m);
    const size_t used = strlen(problem->message);
    snprintf(problem->message + used, sizeof problem->message - used, ", so nothing is drawn");
    problem->status = FELL_OK;
    fell_error_locate(problem, place.source, place.offset);
    fell_context_warn(m->ctx, problem);
}

void fell_drawing_doubt(const fell_machine *m, const char *format, ...)
{
    fell_drawing *drawing = m->program->user;
    const uint64_t call = (uintptr_t)m->frame->at;
    if (!m->frame->function->unit->is_own || fell_table_get(&drawing->doubted, call) ||
        !fell_table_reserve(&drawing->doubted, &m->heap->allocator, 1))
        return;
    fell_table_set(&drawing->doubted, call, 1);

    fell_error problem;
    va_list values;
    va_start(values, format);
    fell_error_vset(&problem, FELL_OK, format, values);
    va_end(values);
    fell_program_warn(m->program, fell_machine_own_place(m), "%s", problem.message);
}

fell_status fell_pixel_index(fell_machine *m, fell_value name, bool warns, int32_t *index)
{
    fell_drawing *drawing = m->program->user;
    *index = (int32_t)fell_table_get(&drawing->indices, name) - 2;
    if (*index >= -1)
        return FELL_OK;

    const char *text = fell_script_heap_text(m->heap, name)->text;
    fell_error problem;
    uint8_t found = strcmp(text, "Sky") == 0 ? FELL_SKY_INDEX : 0;
    const bool is_known =
        found || strcmp(text, "Transparent") == 0 ||
        drawing->hooks->index_of(drawing->hooks->user, text, &found, &problem) == FELL_OK;
    *index = is_known ? found : -1;
    drawing->mask_name = FELL_NIL;
    if (!is_known && warns)
        warn_of_name(m, &problem);

    if (!fell_table_reserve(&drawing->indices, &m->heap->allocator, 1))
        return FELL_FAIL_MEMORY(m->err);
    fell_table_set(&drawing->indices, name, (uint64_t)(*index + 2));
    return fell_machine_charge(m, WORK_FOR_A_MASK);
}

static fell_clonk_pair pair_at(const fell_drawing *drawing, int index)
{
    return drawing->hooks->pair_at(drawing->hooks->user, (uint8_t)index);
}

uint8_t fell_default_background(const fell_drawing *drawing, uint8_t index)
{
    return pair_at(drawing, index).density >= LIQUID_DENSITY ? drawing->tunnel : index;
}

static fell_status index_of_part(fell_machine *m, const char *text, size_t size, int32_t *index)
{
    fell_value name;
    FELL_TRY(fell_script_heap_string(m->heap, text, size, &name, m->err));
    return fell_pixel_index(m, name, true, index);
}

fell_status fell_pixel_paint(fell_machine *m, fell_value paint, int32_t *pixel)
{
    *pixel = -1;
    if (paint == FELL_NIL)
        return FELL_OK;

    const char *text = fell_script_heap_text(m->heap, paint)->text;
    const char *colon = strchr(text, ':');
    const bool is_over_sky = !colon && *text == '^';
    int32_t front;
    int32_t back = FELL_SKY_INDEX;
    FELL_TRY(index_of_part(m, text + is_over_sky, strcspn(text + is_over_sky, ":"), &front));
    if (front >= 0 && colon)
        FELL_TRY(index_of_part(m, colon + 1, strlen(colon + 1), &back));
    else if (front >= 0 && !is_over_sky)
        back = fell_default_background(m->program->user, (uint8_t)front);

    if (front >= 0 && back >= 0)
        *pixel = fell_pixel((uint8_t)front, (uint8_t)back);
    return FELL_OK;
}

/* Only the lowest index of a pair counts. */
static bool is_first_of_pair(const fell_drawing *drawing, const bool found[256], int index)
{
    for (int earlier = 1; earlier < index; earlier++)
        if (found[earlier] && fell_same_in_any_case(pair_at(drawing, earlier).texture,
                                                    pair_at(drawing, index).texture))
            return false;
    return true;
}

static void doubt_material(const fell_machine *m, const char *material)
{
    const fell_script_hooks *hooks = m->program->desc.set->hooks;
    fell_suggestion suggestion = {.word = material};
    const char *name;
    for (size_t i = 0; (name = hooks->material_at(hooks->user, i)) != NULL; i++) {
        if (fell_same_in_any_case(name, material))
            return;
        fell_suggestion_offer(&suggestion, name);
    }
    if (suggestion.best)
        fell_drawing_doubt(m, "the mask '%s' matches nothing; did you mean '%s'?", material,
                           suggestion.best);
}

/* For "Material" or "Material-Texture". A material alone leaves out its animated textures. */
static void find_by_name(const fell_machine *m, const char *word, bool found[256])
{
    const fell_drawing *drawing = m->program->user;
    char material[FELL_MAX_NAME + 1];
    snprintf(material, sizeof material, "%.*s", (int)strcspn(word, "-"), word);
    if (!found[0] && !found[FELL_SKY_INDEX])
        doubt_material(m, material);

    const char *texture = strchr(word, '-');
    for (int index = 1; index < FELL_SKY_INDEX; index++) {
        const fell_clonk_pair pair = pair_at(drawing, index);
        found[index] = pair.material && fell_same_in_any_case(pair.material, material) &&
                       (texture ? fell_same_in_any_case(pair.texture, texture + 1)
                                : !strchr(pair.texture, '-')) &&
                       is_first_of_pair(drawing, found, index);
    }
}

static void find_by_density(const fell_drawing *drawing, int32_t min, int32_t end, bool found[256])
{
    for (int index = 1; index < FELL_SKY_INDEX; index++) {
        const int32_t density = pair_at(drawing, index).density;
        found[index] = density >= min && density < end;
    }
}

static void find_foregrounds(const fell_machine *m, const char *word, bool found[256])
{
    const fell_drawing *drawing = m->program->user;
    const bool is_any = strcmp(word, "*") == 0;
    const bool is_background = strcmp(word, "Background") == 0;
    found[0] = strcmp(word, "Transparent") == 0;
    found[FELL_SKY_INDEX] = is_any || is_background || strcmp(word, "Sky") == 0;

    if (is_any || is_background)
        find_by_density(drawing, 0, is_any ? INT32_MAX : LIQUID_DENSITY, found);
    else if (strcmp(word, "Liquid") == 0)
        find_by_density(drawing, LIQUID_DENSITY, SOLID_DENSITY, found);
    else if (strcmp(word, "Solid") == 0)
        find_by_density(drawing, SOLID_DENSITY, INT32_MAX, found);
    else
        find_by_name(m, word, found);
}

static fell_status add_to_mask(fell_machine *m, fell_value value, fell_pixel_mask *mask)
{
    if (fell_type_of(value) != FELL_TYPE_STRING)
        return FELL_SCRIPT_ERROR(m, "a mask is a string or an array of strings, and not %s",
                                 fell_type_name(value));

    const char *word = fell_script_heap_text(m->heap, value)->text;
    bool is_inverted = false;
    bool needs[2] = {false, false}; /* Another background than sky, and sky. */
    for (; *word == '~' || *word == '^' || *word == '&'; word++) {
        is_inverted ^= *word == '~';
        needs[0] |= *word == '&';
        needs[1] |= *word == '^';
    }

    bool found[256];
    find_foregrounds(m, word, found);
    for (int over_sky = 0; over_sky < 2; over_sky++)
        for (int index = 0; index < 256; index++)
            mask->matches[over_sky][index] |=
                (found[index] && (needs[over_sky] || !needs[!over_sky])) != is_inverted;
    return fell_machine_charge(m, WORK_FOR_A_MASK + fell_script_heap_text(m->heap, value)->size);
}

fell_status fell_pixel_mask_read(fell_machine *m, fell_value value, fell_pixel_mask *mask)
{
    fell_drawing *drawing = m->program->user;
    if (fell_is_true(value) && value == drawing->mask_name) {
        *mask = drawing->mask;
        return fell_machine_charge(m, sizeof *mask);
    }

    memset(mask, !fell_is_true(value), sizeof *mask);
    mask->matches[0][0] = mask->matches[1][0] = false;
    if (fell_type_of(value) == FELL_TYPE_ARRAY) {
        const fell_script_container *array = fell_script_heap_at(m->heap, value);
        for (size_t i = 0; i < array->elements.count; i++)
            FELL_TRY(add_to_mask(m, array->elements.items[i], mask));
    } else if (fell_is_true(value)) {
        FELL_TRY(add_to_mask(m, value, mask));
        drawing->mask_name = value;
        drawing->mask = *mask;
    }
    return FELL_OK;
}
