/* Says what went wrong in a running script, where, and through which calls. */
#include "recipe/script/machine.h"

#include <stdio.h>
#include <string.h>

enum {
    FRAMES_SHOWN = 5 /* Of a deeper stack: the innermost ones, and the outermost. */
};

static const char *name_of(const fell_machine *m, const fell_function *function)
{
    return fell_script_heap_text(m->heap, function->name)->text;
}

/* What the parameter takes, or NULL if that is the value's type. */
static const char *mismatch(const fell_machine *m, fell_parameter_type wanted, fell_value value)
{
    const fell_value_type type = fell_type_of(value);
    if (value == FELL_NIL || value == fell_int(0))
        return NULL;

    switch (wanted) {
    case FELL_TAKES_INT:
        return fell_is_number(value) ? NULL : "an int";
    case FELL_TAKES_STRING:
        return type == FELL_TYPE_STRING ? NULL : "a string";
    case FELL_TAKES_ARRAY:
        return type == FELL_TYPE_ARRAY ? NULL : "an array";
    case FELL_TAKES_PROPLIST:
        return type == FELL_TYPE_PROPLIST ? NULL : "a proplist";
    case FELL_TAKES_FUNCTION:
        return type == FELL_TYPE_FUNCTION ? NULL : "a function";
    case FELL_TAKES_DEFINITION:
        return type == FELL_TYPE_PROPLIST && fell_script_heap_at(m->heap, value)->definition
                   ? NULL
                   : "a definition";
    case FELL_TAKES_OBJECT:
        return "an object or an effect";
    default:
        return NULL;
    }
}

fell_status fell_machine_check_types(fell_machine *m, const fell_function *callee,
                                     const char *types, const fell_value *arguments)
{
    for (size_t i = 0; types[i]; i++) {
        const char *wanted = mismatch(m, (fell_parameter_type)types[i], arguments[i]);
        if (wanted)
            return FELL_SCRIPT_ERROR(m, "argument %zu of %s must be %s, not %s", i + 1,
                                     name_of(m, callee), wanted, fell_type_name(arguments[i]));
    }
    return FELL_OK;
}

fell_status fell_machine_refuse_member(fell_machine *m, fell_value proplist, const char *name)
{
    fell_suggestion suggestion = {.word = name};
    for (size_t i = 0; i < m->program->functions.count; i++) {
        const fell_value key = m->program->functions.items[i]->name;
        if (key != FELL_NIL && fell_script_heap_get(m->heap, proplist, key, &(fell_value){0}))
            fell_suggestion_offer(&suggestion, fell_script_heap_text(m->heap, key)->text);
    }

    const char *other = suggestion.best;
    return FELL_FAIL(m->err, FELL_ERROR_INPUT,
                     "the function '%s' is not in this proplist, and not among the engine's that "
                     "fellmap has%s%s%s",
                     name, other ? "; did you mean '" : "", other ? other : "", other ? "'?" : "");
}

static fell_lexeme place_of(const fell_call_frame *frame)
{
    return (fell_lexeme){.source = &frame->function->unit->script->source,
                         .offset = frame->at->offset};
}

fell_lexeme fell_machine_own_place(const fell_machine *m)
{
    for (size_t i = (size_t)(m->frame - m->frames) + 1; i-- > 0;)
        if (m->frames[i].function->unit->is_own)
            return place_of(&m->frames[i]);
    return place_of(m->frame);
}

/* All definitions call their script Script.c, so theirs gets its folder's name too. */
static const char *short_name(const fell_script_unit *unit)
{
    const char *name = unit->script->name;
    const char *start = name + strlen(name);
    for (int parts = unit->role == FELL_ROLE_DEFINITION ? 2 : 1; start > name; start--)
        if ((start[-1] == '/' || start[-1] == '\\') && --parts == 0)
            break;
    return start;
}

typedef struct stack_text {
    char text[sizeof((fell_error *)NULL)->hint];
} stack_text;

#define APPEND(to, ...) \
    snprintf((to)->text + strlen((to)->text), sizeof(to)->text - strlen((to)->text), __VA_ARGS__)

static void describe_frame(const fell_machine *m, const fell_call_frame *frame,
                           const fell_script_run *run, stack_text *stack)
{
    APPEND(stack, "%s%s", frame == m->frame ? "it happens in " : ", called from ",
           name_of(m, frame->function));
    if (frame == m->frames && run->count > 0 && fell_is_number(run->arguments[0]))
        for (size_t i = 0; i < run->count; i++)
            APPEND(stack, "%s%d%s", i ? ", " : "(", fell_number(run->arguments[i]),
                   i + 1 == run->count ? ")" : "");

    fell_error place;
    fell_error_locate(&place, place_of(frame).source, place_of(frame).offset);
    APPEND(stack, " at %s:%d", short_name(frame->function->unit), place.line);
}

void fell_machine_explain(const fell_machine *m, const fell_script_run *run)
{
    if (!m->err)
        return;
    /* An error in compiling has its own place. */
    if (m->err->line == 0)
        fell_error_locate(m->err, place_of(m->frame).source, place_of(m->frame).offset);
    if (*m->err->hint || m->frames->function->name == FELL_NIL)
        return;

    stack_text stack = {""};
    const size_t count = (size_t)(m->frame - m->frames) + 1;
    for (size_t i = 0; i < count; i++) {
        if (i + 1 < FRAMES_SHOWN || i + 1 == count)
            describe_frame(m, m->frame - i, run, &stack);
        else if (i + 1 == FRAMES_SHOWN)
            APPEND(&stack, ", from %zu more", count - FRAMES_SHOWN);
    }
    fell_error_hint(m->err, "%s", stack.text);
}
