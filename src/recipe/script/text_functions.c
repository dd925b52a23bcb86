/* The engine's functions of strings. */
#include "base/text.h"
#include "recipe/script/machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_TEXT_BYTES = 1 << 20,
    MAX_SHOWN_DEPTH = 8,
    STEPS_FOR_A_MATCH = 1000,
    IGNORES_CASE = 1,
    FIRST_ONLY = 2,
};

/* Reads one character of UTF-8. A byte that starts none stands for itself. */
static int32_t next_character(const char **text)
{
    const unsigned char *bytes = (const unsigned char *)*text;
    const int more = (*bytes >= 0xC0) + (*bytes >= 0xE0) + (*bytes >= 0xF0);
    int32_t code = more ? *bytes & (0x3F >> more) : *bytes;
    for (int i = 1; i <= more; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            ++*text;
            return *bytes;
        }
        code = code << 6 | (bytes[i] & 0x3F);
    }
    *text += 1 + more;
    return code;
}

static const char *text_of(const fell_machine *m, fell_value string)
{
    return string == FELL_NIL ? "" : fell_script_heap_text(m->heap, string)->text;
}

static fell_status length_of(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    if (fell_type_of(arguments[0]) == FELL_TYPE_ARRAY) {
        *result = fell_int((int32_t)fell_script_heap_at(m->heap, arguments[0])->elements.count);
        return FELL_OK;
    }
    if (fell_type_of(arguments[0]) != FELL_TYPE_STRING)
        return FELL_SCRIPT_ERROR(m, "GetLength takes an array or a string, not %s",
                                 fell_type_name(arguments[0]));

    int32_t count = 0;
    for (const char *at = text_of(m, arguments[0]); *at; count++)
        next_character(&at);
    *result = fell_int(count);
    return fell_machine_charge(m, (size_t)count);
}

static fell_status character_at(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    const char *start = text_of(m, arguments[0]);
    const char *at = start;
    for (int32_t i = 0; *at && i < fell_number(arguments[1]); i++)
        next_character(&at);
    if (*at || at == start)
        *result = fell_int(next_character(&at));
    return fell_machine_charge(m, (size_t)(at - start));
}

typedef struct formatter {
    fell_machine *m;
    FELL_ARRAY(char) text;
} formatter;

/* Without a `text`, it appends so many of `fill`. */
static fell_status append(formatter *f, const char *text, size_t size, char fill)
{
    if (f->text.count + size > MAX_TEXT_BYTES)
        return FELL_FAIL(f->m->err, FELL_ERROR_LIMIT, "the string passes the limit of %d bytes",
                         MAX_TEXT_BYTES);
    if (!FELL_RESERVE(&f->m->heap->allocator, &f->text, size + 1))
        return FELL_FAIL_MEMORY(f->m->err);

    if (text)
        memcpy(f->text.items + f->text.count, text, size);
    else
        memset(f->text.items + f->text.count, fill, size);
    f->text.count += size;
    return fell_machine_charge(f->m, size);
}

static fell_status append_text(formatter *f, const char *text)
{
    return append(f, text, strlen(text), 0);
}

static fell_status show_value(formatter *f, fell_value value, int depth);

static fell_status show_key(formatter *f, fell_value proplist, fell_value key, int depth)
{
    fell_value value = fell_script_heap_at(f->m->heap, proplist)->prototype;
    if (key != f->m->heap->prototype_key)
        FELL_TRY(fell_program_get(f->m->program, proplist, key, &value, f->m->err));
    FELL_TRY(append_text(f, f->text.items[f->text.count - 1] == '{' ? "" : ", "));
    FELL_TRY(append_text(f, text_of(f->m, key)));
    FELL_TRY(append_text(f, " = "));
    return show_value(f, value, depth + 1);
}

/* A definition shows its id, and any other its prototype and then its own keys in order. */
static fell_status show_proplist(formatter *f, fell_value value, int depth)
{
    fell_script_heap *heap = f->m->heap;
    const fell_script_container *proplist = fell_script_heap_at(heap, value);
    if (proplist->definition)
        return append_text(f, proplist->definition);

    fell_value keys;
    FELL_TRY(fell_machine_list_keys(f->m, value, 0, &keys));
    FELL_TRY(append_text(f, "{"));
    if (depth < MAX_SHOWN_DEPTH && proplist->prototype != FELL_NIL)
        FELL_TRY(show_key(f, value, heap->prototype_key, depth));
    for (size_t i = 0;
         depth < MAX_SHOWN_DEPTH && i < fell_script_heap_at(heap, keys)->elements.count; i++)
        FELL_TRY(show_key(f, value, fell_script_heap_at(heap, keys)->elements.items[i], depth));
    return append_text(f, "}");
}

static fell_status show_value(formatter *f, fell_value value, int depth)
{
    char number[16];
    switch (fell_type_of(value)) {
    case FELL_TYPE_INT:
        snprintf(number, sizeof number, "%d", fell_number(value));
        return append_text(f, number);
    case FELL_TYPE_BOOL:
        return append_text(f, fell_is_true(value) ? "true" : "false");
    case FELL_TYPE_STRING:
        FELL_TRY(append_text(f, "\""));
        FELL_TRY(append_text(f, text_of(f->m, value)));
        return append_text(f, "\"");
    case FELL_TYPE_PROPLIST:
        return show_proplist(f, value, depth);
    case FELL_TYPE_ARRAY:
        break;
    default:
        return append_text(f, fell_type_name(value));
    }

    const fell_script_container *array = fell_script_heap_at(f->m->heap, value);
    FELL_TRY(append_text(f, "["));
    for (size_t i = 0; depth < MAX_SHOWN_DEPTH && i < array->elements.count; i++) {
        FELL_TRY(append_text(f, i ? ", " : ""));
        FELL_TRY(show_value(f, array->elements.items[i], depth + 1));
    }
    return append_text(f, "]");
}

/* A placeholder, such as "%03d". */
typedef struct format_spec {
    bool is_left, has_zeros, has_precision;
    size_t width, precision;
    char plus; /* Goes before a number that is not negative, or is 0. */
    char letter;
} format_spec;

static size_t read_size(const char **at)
{
    size_t size = 0;
    for (; fell_is_digit(**at); ++*at)
        size = size > MAX_TEXT_BYTES ? size : size * 10 + (size_t)(**at - '0');
    return size;
}

/* `at` is past the '%', and moves to the letter. */
static format_spec read_conversion(const char **at)
{
    format_spec c = {0};
    for (; **at && strchr("-0+ ", **at); ++*at) {
        if (**at == '-' || **at == '0')
            *(**at == '-' ? &c.is_left : &c.has_zeros) = true;
        else if (c.plus != '+')
            c.plus = **at;
    }
    c.width = read_size(at);
    c.has_precision = **at == '.';
    *at += c.has_precision;
    c.precision = read_size(at);
    c.letter = **at;
    return c;
}

/* `zeros` go between the sign and the text. */
static fell_status append_padded(formatter *f, const format_spec *c, char sign, size_t zeros,
                                 const char *text, size_t size)
{
    const size_t used = (sign != 0) + zeros + size;
    const size_t blanks = c->width > used ? c->width - used : 0;
    FELL_TRY(append(f, NULL, c->is_left ? 0 : blanks, ' '));
    FELL_TRY(append(f, NULL, sign != 0, sign));
    FELL_TRY(append(f, NULL, zeros, '0'));
    FELL_TRY(append(f, text, size, 0));
    return append(f, NULL, c->is_left ? blanks : 0, ' ');
}

static fell_status append_number(formatter *f, const format_spec *c, int32_t number)
{
    char digits[16] = {(char)number};
    const char sign = (char)(c->letter != 'd' ? 0 : number < 0 ? '-' : c->plus);
    if (c->letter == 'd')
        snprintf(digits, sizeof digits, "%u", (unsigned)fell_magnitude(number));
    else if (c->letter != 'c')
        snprintf(digits, sizeof digits, c->letter == 'x' ? "%x" : "%X", (unsigned)number);

    size_t wanted = c->precision;
    if (!c->has_precision && c->has_zeros && !c->is_left && c->width > 0)
        wanted = c->width - (sign != 0);
    const size_t size = strlen(digits);
    return append_padded(f, c, sign, wanted > size ? wanted - size : 0, digits, size);
}

static fell_status append_converted(formatter *f, const format_spec *c, fell_value value)
{
    if (c->letter == 'v' || c->letter == 'i')
        return show_value(f, value, 0);
    if (c->letter != 's')
        return append_number(f, c, fell_number_or_zero(value));
    if (fell_is_true(value) && fell_type_of(value) != FELL_TYPE_STRING)
        return FELL_SCRIPT_ERROR(f->m, "%%s takes a string, not %s", fell_type_name(value));

    const char *text = fell_is_true(value) ? text_of(f->m, value) : "(null)";
    const size_t size = strlen(text);
    return append_padded(f, c, 0, 0, text,
                         c->has_precision && c->precision < size ? c->precision : size);
}

static fell_status fill_in(formatter *f, const fell_value *arguments)
{
    size_t next = 1;
    for (const char *at = text_of(f->m, arguments[0]);;) {
        FELL_TRY(append(f, at, strcspn(at, "%"), 0));
        at += strcspn(at, "%");
        if (!*at)
            return FELL_OK;

        const char *after = ++at;
        const format_spec c = read_conversion(&after);
        if (!c.letter || !strchr("dxXcsvi", c.letter)) {
            FELL_TRY(append_text(f, "%"));
            at += *at == '%';
        } else if (next < FELL_SCRIPT_MAX_PARAMETERS) {
            FELL_TRY(append_converted(f, &c, arguments[next++]));
            at = after + 1;
        } else {
            return FELL_SCRIPT_ERROR(f->m, "the text has more placeholders than arguments");
        }
    }
}

static fell_status make_string(fell_machine *m,
                               fell_status (*fill)(formatter *, const fell_value *),
                               const fell_value *arguments, fell_value *result)
{
    formatter f = {.m = m};
    fell_status status = fill(&f, arguments);
    if (status == FELL_OK)
        status = fell_script_heap_string(m->heap, f.text.items, f.text.count, result, m->err);
    fell_free(&m->heap->allocator, f.text.items);
    return status;
}

static fell_status format(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    return make_string(m, fill_in, arguments, result);
}

/* An empty text is found after each byte. */
static fell_status fill_replaced(formatter *f, const fell_value *arguments)
{
    const char *old = text_of(f->m, arguments[1]);
    const char *at = text_of(f->m, arguments[0]);
    for (const char *found; *at && (found = *old ? strstr(at, old) : at + 1) != NULL;
         at = found + strlen(old)) {
        FELL_TRY(append(f, at, (size_t)(found - at), 0));
        FELL_TRY(append_text(f, text_of(f->m, arguments[2])));
    }
    return append_text(f, at);
}

static fell_status replace(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    if (arguments[0] == FELL_NIL || arguments[1] == FELL_NIL) {
        *result = arguments[0];
        return FELL_OK;
    }
    FELL_TRY(fell_machine_charge(m, fell_script_heap_text(m->heap, arguments[0])->size +
                                        fell_script_heap_text(m->heap, arguments[1])->size));
    return make_string(m, fill_replaced, arguments, result);
}

static fell_status parse_number(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    const char *text = text_of(m, arguments[0]);
    char *end;
    const long long number = strtoll(text, &end, 10);
    if (fell_is_digit(text[*text == '-' || *text == '+']) && !*end)
        *result = fell_int((int32_t)number);
    return fell_machine_charge(m, strlen(text));
}

/* After a mismatch, the last '*' takes one more byte. */
static fell_status match_wildcards(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    const char *text = text_of(m, arguments[0]);
    const char *pattern = text_of(m, arguments[1]);
    const char *after_star = NULL;
    const char *taken = NULL;
    while (*pattern == '*' || *text) {
        FELL_TRY(fell_machine_charge(m, 0));
        if (*pattern == '*') {
            after_star = ++pattern;
            taken = text;
        } else if (*pattern == '?' || *pattern == *text) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++taken;
        } else {
            break;
        }
    }
    *result = fell_int(!*text && !*pattern);
    return FELL_OK;
}

static fell_status log_nothing(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    (void)m;
    (void)arguments;
    *result = fell_bool(true);
    return FELL_OK;
}

static fell_status fatal_error(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    (void)result;
    return FELL_SCRIPT_ERROR(m, "the script stops itself: %s", text_of(m, arguments[0]));
}

static fell_status append_match(fell_machine *m, fell_value matches, const char *text,
                                const fell_match_group *groups, size_t count)
{
    fell_value strings[FELL_MAX_MATCH_GROUPS];
    for (size_t i = 0; i < count; i++)
        FELL_TRY(fell_script_heap_string(m->heap, text + groups[i].start,
                                         groups[i].end - groups[i].start, &strings[i], m->err));

    const fell_script_container *list = fell_script_heap_at(m->heap, matches);
    const size_t position = list->elements.count;
    FELL_TRY(fell_script_heap_resize(m->heap, matches, position + 1, m->err));
    return fell_script_heap_array(m->heap, strings, count, &list->elements.items[position], m->err);
}

static fell_status regex_match(fell_machine *m, const fell_value *arguments, fell_value *result)
{
    const fell_script_hooks *hooks = m->program->desc.set->hooks;
    if (!hooks)
        return FELL_FAIL(m->err, FELL_ERROR_INPUT, "RegexMatch runs only in a scenario");
    const char *text = text_of(m, arguments[0]);
    const char *pattern = text_of(m, arguments[1]);
    const size_t size = strlen(text);
    FELL_TRY(fell_script_heap_array(m->heap, NULL, 0, result, m->err));

    fell_match_group groups[FELL_MAX_MATCH_GROUPS];
    for (size_t from = 0; from <= size; from = groups->end + (groups->start == groups->end)) {
        FELL_TRY(fell_machine_charge(m, FELL_WORK_IN_A_STEP * (STEPS_FOR_A_MATCH + size)));
        const int count = hooks->match(hooks->user, text, from, pattern,
                                       fell_number(arguments[2]) & IGNORES_CASE, groups);
        if (count < 0)
            return FELL_FAIL(m->err, FELL_ERROR_INPUT, "the pattern '%s' cannot be run", pattern);
        if (count > 0)
            FELL_TRY(append_match(m, *result, text, groups, (size_t)count));
        if (count == 0 || fell_number(arguments[2]) & FIRST_ONLY)
            break;
    }
    return FELL_OK;
}

const fell_builtin fell_text_functions[] = {
    {"DebugLog", "s*********", true, log_nothing},
    {"FatalError", "s", true, fatal_error},
    {"Format", "s*********", false, format},
    {"GetChar", "si", true, character_at},
    {"GetLength", "*", true, length_of},
    {"Log", "s*********", true, log_nothing},
    {"ParseInt", "s", true, parse_number},
    {"RegexMatch", "ssi", false, regex_match},
    {"ReplaceString", "sss", false, replace},
    {"WildcardMatch", "ss", true, match_wildcards},
    {0},
};
