/* Tells, without expanding it, whether a file can give what the filter wants. */
#include "assets/wesnoth/wml/macros.h"

#include <string.h>

enum {
    MAX_DEPTH = 100,
    MAX_NAME = 255,
};

/* What was found out about a macro or a file. */
typedef struct appraisal {
    fell_relevance relevance;
    /* If it calls a macro that was unknown, it holds only while there are this many. Else 0. */
    size_t valid_for;
} appraisal;

static appraisal examine(fell_preprocessor *pp, fell_slice text, const fell_macro *macro,
                         int depth);

static appraisal recall(fell_preprocessor *pp, const void *key, fell_slice text,
                        const fell_macro *macro, int depth)
{
    appraisal *known = g_hash_table_lookup(pp->relevances, key);
    if (known && (known->valid_for == 0 || known->valid_for == pp->all_macros->len + 1))
        return *known;

    /* A macro that calls itself meets this blank one. */
    if (!known)
        g_hash_table_insert(pp->relevances, (void *)key, known = g_new(appraisal, 1));
    *known = (appraisal){FELL_IRRELEVANT, 0};
    *known = examine(pp, text, macro, depth);
    return *known;
}

static appraisal examine_call(fell_preprocessor *pp, const char *call, const fell_macro *outer,
                              int depth)
{
    const size_t length = strcspn(call, "{} \t\r\n");
    if (length > MAX_NAME ||
        (call[length] != '{' && fell_macro_parameter(outer, call, length) >= 0))
        return (appraisal){FELL_IRRELEVANT, 0};
    char name[MAX_NAME + 1];
    memcpy(name, call, length);
    name[length] = '\0';

    const fell_macro *macro = call[length] != '{' ? fell_macro_find(pp, name) : NULL;
    if (macro && macro->owner == pp->desc.muted)
        return (appraisal){FELL_IRRELEVANT, 0};
    if (macro)
        return recall(pp, macro, macro->body, macro, depth + 1);

    const bool is_map = fell_path_ends_in(name, ".map") || fell_path_ends_in(name, ".mask") ||
                        (call[length] == '{' && g_str_has_suffix(name, "/maps/"));
    if (!is_map && (call[length] == '{' || strchr(name, '/') || fell_path_ends_in(name, ".cfg")))
        return (appraisal){FELL_LEADS_ON, 0};
    /* Lua has braces too, but its words are no macros that may yet be defined. */
    return (appraisal){FELL_IRRELEVANT, g_ascii_isupper(*name) ? pp->all_macros->len + 1 : 0};
}

static appraisal examine(fell_preprocessor *pp, fell_slice text, const fell_macro *macro, int depth)
{
    if (depth == MAX_DEPTH)
        return (appraisal){FELL_WANTED, 0};
    for (const char *const *wanted = pp->desc.filter.wanted; *wanted; wanted++)
        if (memmem(text.source->text + text.start, text.end - text.start, *wanted, strlen(*wanted)))
            return (appraisal){FELL_WANTED, 0};

    appraisal found = {FELL_IRRELEVANT, 0};
    while ((text.start = fell_slice_find(text, "{") + 1) <= text.end) {
        const appraisal inner = examine_call(pp, text.source->text + text.start, macro, depth);
        if (inner.relevance == FELL_WANTED)
            return (appraisal){FELL_WANTED, 0};
        found.relevance = MAX(found.relevance, inner.relevance);
        found.valid_for = MAX(found.valid_for, inner.valid_for);
    }
    return found;
}

fell_relevance fell_file_relevance(fell_preprocessor *preprocessor, const fell_source *source)
{
    const fell_wml_filter *filter = &preprocessor->desc.filter;
    if (preprocessor->desc.only_defines)
        return FELL_IRRELEVANT;
    if (!filter->wanted || source == filter->file)
        return FELL_WANTED;
    return recall(preprocessor, source, (fell_slice){source, 0, source->size}, NULL, 0).relevance;
}

bool fell_preprocessor_wants(fell_preprocessor *preprocessor, const fell_source *source)
{
    return fell_file_relevance(preprocessor, source) == FELL_WANTED;
}
