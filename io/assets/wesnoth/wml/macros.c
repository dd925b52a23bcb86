/* The preprocessor's memory: its macros, and the faults that it has met. */
#include "assets/wesnoth/wml/macros.h"

#include <string.h>

size_t fell_slice_find(fell_slice text, const char *needle)
{
    const char *bytes = text.source->text;
    const size_t length = strlen(needle);
    /* The needles start with a rare character, which memchr finds far quicker than memmem would. */
    for (const char *at = bytes + text.start;
         (at = memchr(at, *needle, (size_t)(bytes + text.end - at))) != NULL; at++)
        if ((size_t)(bytes + text.end - at) >= length && memcmp(at, needle, length) == 0)
            return (size_t)(at - bytes);
    return text.end;
}

size_t fell_slice_line_end(fell_slice text)
{
    const char *bytes = text.source->text;
    while (text.start < text.end && bytes[text.start] != '\n' && bytes[text.start] != '\r')
        text.start++;
    return text.start;
}

void fell_slice_skip_line(fell_slice *text)
{
    const char *bytes = text->source->text;
    text->start = fell_slice_line_end(*text);
    text->start += text->start < text->end && bytes[text->start] == '\r';
    text->start += text->start < text->end && bytes[text->start] == '\n';
}

fell_slice fell_slice_take_word(fell_slice *text)
{
    const char *bytes = text->source->text;
    while (text->start < text->end && (bytes[text->start] == ' ' || bytes[text->start] == '\t'))
        text->start++;
    const size_t first = text->start;
    while (text->start < text->end && !g_ascii_isspace(bytes[text->start]) &&
           bytes[text->start] != '#')
        text->start++;
    return (fell_slice){text->source, first, text->start};
}

char *fell_slice_copy(fell_slice text)
{
    return g_strndup(text.source->text + text.start, text.end - text.start);
}

fell_preprocessor *fell_preprocessor_create(const fell_context *ctx,
                                            const fell_preprocessor_desc *desc)
{
    const fell_preprocessor made = {
        .ctx = ctx,
        .desc = *desc,
        .macros = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .all_macros = g_ptr_array_new_with_free_func(g_free),
        .relevances = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .reported = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    return g_memdup2(&made, sizeof made);
}

void fell_preprocessor_destroy(fell_preprocessor *preprocessor)
{
    if (!preprocessor)
        return;
    g_hash_table_unref(preprocessor->macros);
    g_ptr_array_unref(preprocessor->all_macros);
    g_hash_table_unref(preprocessor->relevances);
    g_hash_table_unref(preprocessor->reported);
    g_free(preprocessor);
}

/* Takes `name`. */
static fell_macro *add_macro(fell_preprocessor *preprocessor, char *name, fell_slice body,
                             size_t count)
{
    fell_macro *macro = g_malloc(sizeof *macro + count * sizeof *macro->parameters);
    *macro = (fell_macro){.body = body, .owner = preprocessor, .required = count, .count = count};
    g_ptr_array_add(preprocessor->all_macros, macro);
    g_hash_table_replace(preprocessor->macros, name, macro);
    return macro;
}

void fell_preprocessor_define(fell_preprocessor *preprocessor, const char *symbol)
{
    static const fell_source nothing = {"", "", 0};
    add_macro(preprocessor, g_strdup(symbol), (fell_slice){&nothing, 0, 0}, 0);
}

const fell_macro *fell_macro_find(const fell_preprocessor *preprocessor, const char *name)
{
    for (void *macro; preprocessor; preprocessor = preprocessor->desc.parent)
        if (g_hash_table_lookup_extended(preprocessor->macros, name, NULL, &macro))
            return macro;
    return NULL;
}

int fell_macro_parameter(const fell_macro *macro, const char *name, size_t length)
{
    for (size_t i = 0; macro && i < macro->count; i++) {
        const fell_slice *own = &macro->parameters[i].name;
        if (own->end - own->start == length &&
            memcmp(own->source->text + own->start, name, length) == 0)
            return (int)i;
    }
    return -1;
}

/* The "#arg" blocks stay in the body, and expanding it passes over them. */
static void collect_optional(fell_slice rest, GArray *parameters)
{
    while ((rest.start = fell_slice_find(rest, "#arg")) < rest.end) {
        rest.start += strlen("#arg");
        if (rest.source->text[rest.start] != ' ' && rest.source->text[rest.start] != '\t')
            continue;
        fell_wml_parameter parameter = {.name = fell_slice_take_word(&rest)};
        fell_slice_skip_line(&rest);
        parameter.fallback =
            (fell_slice){rest.source, rest.start, fell_slice_find(rest, "#endarg")};
        g_array_append_val(parameters, parameter);
        rest.start = parameter.fallback.end;
    }
}

bool fell_macro_define(fell_preprocessor *preprocessor, fell_slice *text, bool keep)
{
    fell_slice body = {text->source, text->start, fell_slice_find(*text, "#enddef")};
    const fell_slice name = fell_slice_take_word(&body);
    const bool is_whole = name.start < name.end && body.end < text->end;
    text->start = MIN(body.end + strlen("#enddef"), text->end);
    if (!is_whole || !keep)
        return is_whole;

    g_autoptr(GArray) parameters = g_array_new(FALSE, FALSE, sizeof(fell_wml_parameter));
    for (fell_slice word; word = fell_slice_take_word(&body), word.start < word.end;)
        g_array_append_val(parameters, ((fell_wml_parameter){.name = word}));
    const size_t required = parameters->len;
    fell_slice_skip_line(&body);
    collect_optional(body, parameters);

    fell_macro *macro = add_macro(preprocessor, fell_slice_copy(name), body, parameters->len);
    macro->required = required;
    for (size_t i = 0; i < macro->count; i++)
        macro->parameters[i] = g_array_index(parameters, fell_wml_parameter, i);
    return true;
}

void fell_macro_undefine(fell_preprocessor *preprocessor, fell_slice *text)
{
    g_hash_table_replace(preprocessor->macros, fell_slice_copy(fell_slice_take_word(text)), NULL);
}

void fell_preprocessor_adopt(fell_preprocessor *preprocessor, const fell_preprocessor *other)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, other->macros);
    for (void *name, *macro; g_hash_table_iter_next(&each, &name, &macro);)
        if (macro)
            g_hash_table_replace(preprocessor->macros, g_strdup(name), macro);
}

static bool starts_line(fell_slice text)
{
    const char *bytes = text.source->text;
    while (text.start > 0 && (bytes[text.start - 1] == ' ' || bytes[text.start - 1] == '\t'))
        text.start--;
    return text.start <= fell_file_start(text.source) || strchr("\r\n", bytes[text.start - 1]);
}

void fell_preprocessor_harvest(fell_preprocessor *preprocessor, const fell_source *source)
{
    for (fell_slice rest = {source, 0, source->size};
         (rest.start = fell_slice_find(rest, "#define")) < rest.end;) {
        const bool is_directive = starts_line(rest);
        rest.start += strlen("#define");
        fell_slice head = rest;
        g_autofree char *name = fell_slice_copy(fell_slice_take_word(&head));
        if (is_directive)
            fell_macro_define(preprocessor, &rest,
                              !g_hash_table_contains(preprocessor->macros, name));
    }
}

bool fell_condition_holds(const fell_preprocessor *preprocessor, const char *directive,
                          fell_slice *line)
{
    const bool is_negated = directive[2] == 'n';
    const char *test = directive + 2 + is_negated;
    g_autofree char *subject = fell_slice_copy(fell_slice_take_word(line));
    if (strcmp(test, "have") == 0) {
        /* An add-on whose name is not known is not taken for the one that is asked about. */
        const char *from = g_str_has_prefix(subject, "./") ? line->source->name : NULL;
        g_autofree char *path = fell_wml_files_find(preprocessor->desc.files, from, subject);
        return (path != NULL) != is_negated;
    }

    const fell_macro *macro = fell_macro_find(preprocessor, subject);
    if (strcmp(test, "def") == 0)
        return (macro || strcmp(subject, "WESNOTH_VERSION") == 0) != is_negated;

    g_autofree char *relation = fell_slice_copy(fell_slice_take_word(line));
    g_autofree char *wanted = fell_slice_copy(fell_slice_take_word(line));
    const int order = fell_version_compare(
        macro ? macro->body.source->text + macro->body.start : preprocessor->desc.version, wanted);
    const bool holds = order == 0 ? *relation != '!' && strchr(relation, '=')
                                  : *relation == '!' || *relation == (order < 0 ? '<' : '>');
    return holds != is_negated;
}

int fell_version_compare(const char *a, const char *b)
{
    for (int part = 0; part < 4; part++) {
        char *ends[2];
        const uint64_t first = g_ascii_strtoull(a, &ends[0], 10);
        const uint64_t second = g_ascii_strtoull(b, &ends[1], 10);
        if (first != second)
            return first < second ? -1 : 1;
        a = ends[0] + (*ends[0] == '.');
        b = ends[1] + (*ends[1] == '.');
    }
    return 0;
}

fell_status fell_preprocessor_report(fell_preprocessor *preprocessor, const fell_source *file,
                                     fell_slice place, fell_error *fault, fell_error *err)
{
    GArray *problems = preprocessor->desc.problems;
    if (!problems) {
        fault->status = fault->status == FELL_OK ? FELL_ERROR_INPUT : fault->status;
        fell_slice_locate(place, fault);
        if (err)
            *err = *fault;
        return fault->status;
    }

    /* A missing macro is said once, and any other fault once for each place. */
    if (problems->len >= FELL_MAX_WML_PROBLEMS || (file && fault->code != FELL_CODE_WML_STOPS &&
                                                   !fell_preprocessor_wants(preprocessor, file)))
        return FELL_OK;
    char *key = fault->code == FELL_CODE_UNKNOWN_MACRO
                    ? g_strdup(fault->message)
                    : g_strdup_printf("%p %zu", (const void *)place.source, place.start);
    if (g_hash_table_add(preprocessor->reported, key)) {
        fell_slice_locate(place, fault);
        g_array_append_vals(problems, fault, 1);
    }
    return FELL_OK;
}

fell_status fell_problems_fail(const GArray *problems, fell_error *err)
{
    for (guint i = 0; i < problems->len; i++) {
        const fell_error *problem = &g_array_index(problems, fell_error, i);
        if (problem->status == FELL_OK)
            continue;
        if (err)
            *err = *problem;
        return problem->status;
    }
    return FELL_OK;
}
