/* The preprocessor's memory: its files and its macros. */
#include "assets/wesnoth/wml/macros.h"

#include <string.h>

size_t fell_slice_find(fell_slice text, const char *needle)
{
    const char *found =
        memmem(text.source->text + text.start, text.end - text.start, needle, strlen(needle));
    return found ? (size_t)(found - text.source->text) : text.end;
}

size_t fell_slice_line_end(fell_slice text)
{
    while (text.start < text.end && text.source->text[text.start] != '\n' &&
           text.source->text[text.start] != '\r')
        text.start++;
    return text.start;
}

bool fell_slice_starts_line(fell_slice text)
{
    const char *bytes = text.source->text;
    while (text.start > 0 && (bytes[text.start - 1] == ' ' || bytes[text.start - 1] == '\t'))
        text.start--;
    return text.start <= fell_file_start(text.source) || strchr("\r\n", bytes[text.start - 1]);
}

char *fell_slice_take_word(fell_slice *text)
{
    const char *bytes = text->source->text;
    while (text->start < text->end && (bytes[text->start] == ' ' || bytes[text->start] == '\t'))
        text->start++;
    const size_t first = text->start;
    while (text->start < text->end && !g_ascii_isspace(bytes[text->start]) &&
           bytes[text->start] != '#')
        text->start++;
    return g_strndup(bytes + first, text->start - first);
}

static void free_macro(void *data)
{
    fell_macro *macro = data;
    g_ptr_array_unref(macro->parameters);
    g_array_unref(macro->defaults);
    g_free(macro);
}

static void free_source(void *data)
{
    fell_file_release(data);
    g_free(data);
}

fell_preprocessor *fell_preprocessor_create(const fell_context *ctx,
                                            const fell_preprocessor_desc *desc)
{
    const fell_preprocessor made = {
        .ctx = ctx,
        .desc = *desc,
        .macros = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_source),
        .giving = g_hash_table_new(NULL, NULL),
        .included = g_hash_table_new(NULL, NULL),
        .all_macros = g_ptr_array_new_with_free_func(free_macro),
    };
    return g_memdup2(&made, sizeof made);
}

void fell_preprocessor_destroy(fell_preprocessor *preprocessor)
{
    if (!preprocessor)
        return;
    g_hash_table_unref(preprocessor->macros);
    g_hash_table_unref(preprocessor->sources);
    g_hash_table_unref(preprocessor->giving);
    g_hash_table_unref(preprocessor->included);
    g_ptr_array_unref(preprocessor->all_macros);
    g_free(preprocessor);
}

fell_status fell_preprocessor_read(fell_preprocessor *preprocessor, const char *path,
                                   const fell_source **source, fell_error *err)
{
    *source = g_hash_table_lookup(preprocessor->sources, path);
    if (*source)
        return FELL_OK;
    g_autofree char *name = g_strdup(path);
    fell_source read;
    FELL_TRY(fell_file_read(preprocessor->ctx, name, FELL_MAX_WML_BYTES, &read, err));
    fell_source *kept = g_memdup2(&read, sizeof read);
    g_hash_table_insert(preprocessor->sources, g_steal_pointer(&name), kept);
    *source = kept;
    return FELL_OK;
}

static fell_macro *new_macro(fell_preprocessor *preprocessor, const char *name)
{
    static const fell_source nothing = {"", "", 0};
    fell_macro *macro = g_new(fell_macro, 1);
    *macro = (fell_macro){g_ptr_array_new_with_free_func(g_free),
                          g_array_new(FALSE, FALSE, sizeof(fell_slice)),
                          {&nothing, 0, 0},
                          preprocessor,
                          false};
    g_ptr_array_add(preprocessor->all_macros, macro);
    g_hash_table_replace(preprocessor->macros, g_strdup(name), macro);
    return macro;
}

void fell_preprocessor_define(fell_preprocessor *preprocessor, const char *symbol)
{
    new_macro(preprocessor, symbol);
}

const fell_macro *fell_macro_find(const fell_preprocessor *preprocessor, const char *name)
{
    for (void *macro; preprocessor; preprocessor = preprocessor->desc.parent)
        if (g_hash_table_lookup_extended(preprocessor->macros, name, NULL, &macro))
            return macro;
    return NULL;
}

static void skip_line(fell_slice *text)
{
    const char *bytes = text->source->text;
    text->start = fell_slice_line_end(*text);
    text->start += text->start < text->end && bytes[text->start] == '\r';
    text->start += text->start < text->end && bytes[text->start] == '\n';
}

/* The "#arg" blocks stay in the body, and expanding it passes over them. */
static void collect_defaults(fell_macro *macro)
{
    for (fell_slice rest = macro->body; (rest.start = fell_slice_find(rest, "#arg")) < rest.end;) {
        rest.start += strlen("#arg");
        if (rest.source->text[rest.start] != ' ' && rest.source->text[rest.start] != '\t')
            continue;
        g_ptr_array_add(macro->parameters, fell_slice_take_word(&rest));
        skip_line(&rest);
        const fell_slice value = {rest.source, rest.start, fell_slice_find(rest, "#endarg")};
        g_array_append_val(macro->defaults, value);
        rest.start = value.end;
    }
}

fell_status fell_macro_define(fell_preprocessor *preprocessor, fell_slice *text, bool keep,
                              fell_error *err)
{
    const size_t directive = text->start - strlen("#define");
    const size_t end = fell_slice_find(*text, "#enddef");
    fell_slice head = {text->source, text->start, end};
    g_autofree char *name = fell_slice_take_word(&head);
    if (!*name || end == text->end)
        return FELL_FAIL_AT(err, FELL_ERROR_INPUT, text->source, directive,
                            "this #define has no %s", *name ? "#enddef" : "name");

    text->start = end + strlen("#enddef");
    if (!keep)
        return FELL_OK;

    fell_macro *macro = new_macro(preprocessor, name);
    char *parameter;
    while (*(parameter = fell_slice_take_word(&head)))
        g_ptr_array_add(macro->parameters, parameter);
    g_free(parameter);
    skip_line(&head);
    macro->body = head;
    collect_defaults(macro);
    return FELL_OK;
}

/* A skim takes files out of their order, so it may still meet a call from before the #undef. */
void fell_macro_undefine(fell_preprocessor *preprocessor, fell_slice *text)
{
    char *name = fell_slice_take_word(text);
    fell_macro *kept =
        preprocessor->desc.skims ? g_hash_table_lookup(preprocessor->macros, name) : NULL;
    if (kept)
        kept->is_withdrawn = true;
    g_hash_table_replace(preprocessor->macros, name, kept);
}

void fell_preprocessor_harvest(fell_preprocessor *preprocessor, const fell_source *source)
{
    for (fell_slice rest = {source, 0, source->size};
         (rest.start = fell_slice_find(rest, "#define")) < rest.end;) {
        const bool starts_line = fell_slice_starts_line(rest);
        rest.start += strlen("#define");
        if (starts_line && fell_macro_define(preprocessor, &rest, true, NULL) != FELL_OK)
            return;
    }
}
