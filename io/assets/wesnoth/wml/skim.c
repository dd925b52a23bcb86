/* Finding the few tags that are wanted in an add-on, without expanding all of it. */
#include "assets/wesnoth/wml/macros.h"
#include "assets/wesnoth/wml/walk.h"

#include <string.h>

enum {
    DEEPEST_LOOK = 100,
};

static fell_status read_below(fell_preprocessor *preprocessor, const char *path, bool is_root,
                              GPtrArray *sources, fell_error *err)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        const fell_source *source;
        FELL_TRY(fell_preprocessor_read(preprocessor, path, &source, err));
        g_ptr_array_add(sources, (void *)source);
        return FELL_OK;
    }
    if (!is_root && g_file_test(path, G_FILE_TEST_IS_SYMLINK))
        return FELL_OK;

    g_autoptr(GPtrArray) entries = NULL;
    FELL_TRY(fell_folder_list(path, &entries, err));
    for (size_t i = 0; i < entries->len; i++) {
        const char *entry = entries->pdata[i];
        const bool is_art = fell_path_ends_in(entry, ".png") || fell_path_ends_in(entry, ".ogg");
        if (fell_path_ends_in(entry, ".cfg") ? g_file_test(entry, G_FILE_TEST_IS_REGULAR)
                                             : !is_art && g_file_test(entry, G_FILE_TEST_IS_DIR))
            FELL_TRY(read_below(preprocessor, entry, false, sources, err));
    }
    return FELL_OK;
}

fell_status fell_preprocessor_read_all(fell_preprocessor *preprocessor, const char *root,
                                       GPtrArray *sources, fell_error *err)
{
    return read_below(preprocessor, root, true, sources, err);
}

/* A campaign's terrain is often inside the #ifdef of its own symbol. */
static void define_symbols(fell_preprocessor *preprocessor, const fell_source *source)
{
    for (fell_walk walk = {.source = source};
         fell_path_ends_in(source->name, "_main.cfg") && fell_walk_next(&walk);) {
        g_autofree char *symbol = fell_walk_is(&walk, "define") ? fell_walk_value(&walk) : NULL;
        if (symbol)
            fell_preprocessor_define(preprocessor, symbol);
    }
}

void fell_preprocessor_adopt(fell_preprocessor *preprocessor, const GPtrArray *sources)
{
    fell_preprocessor_define(preprocessor, "EDITOR");
    fell_preprocessor_define(preprocessor, "MULTIPLAYER");
    for (size_t i = 0; i < sources->len; i++) {
        fell_preprocessor_harvest(preprocessor, sources->pdata[i]);
        define_symbols(preprocessor, sources->pdata[i]);
    }
}

/* Moves on to the next call and gives its name, or NULL. */
static char *next_call(fell_slice *text)
{
    text->start = fell_slice_find(*text, "{") + 1;
    if (text->start > text->end)
        return NULL;
    const char *name = text->source->text + text->start;
    return g_strndup(name, strcspn(name, "{} \t\r\n"));
}

static bool may_give(fell_preprocessor *preprocessor, fell_slice text, int depth)
{
    bool found = depth == DEEPEST_LOOK;
    for (const char *const *tag = preprocessor->desc.wanted; *tag && !found; tag++)
        found = fell_slice_find(text, *tag) < text.end;
    for (char *name; !found && (name = next_call(&text)) != NULL; g_free(name)) {
        const fell_macro *macro = fell_macro_find(preprocessor, name);
        void *known = NULL;
        if (macro && !g_hash_table_lookup_extended(preprocessor->giving, macro, NULL, &known)) {
            g_hash_table_insert(preprocessor->giving, (void *)macro, NULL);
            known = may_give(preprocessor, macro->body, depth + 1) ? preprocessor : NULL;
            g_hash_table_insert(preprocessor->giving, (void *)macro, known);
        }
        found = known != NULL;
    }
    return found;
}

bool fell_preprocessor_may_give(fell_preprocessor *preprocessor, const fell_source *source)
{
    return may_give(preprocessor, (fell_slice){source, 0, source->size}, 0);
}

/* A checkout need not have the name that the add-on has when it is installed. */
char *fell_skim_find(const fell_preprocessor *preprocessor, const fell_source *from,
                     const char *name)
{
    const char *addon = preprocessor->desc.addon;
    const char *slash = strchr(name, '/');
    if (!addon || !slash || strstr(name, ".."))
        return NULL;

    const bool is_beside = g_str_has_prefix(name, "./");
    const char *folder = g_str_has_prefix(name, "~/") ? slash + 1 : name + (*name == '~');
    if (!is_beside && !g_str_has_prefix(folder, "add-ons/") &&
        !g_str_has_prefix(folder, "campaigns/"))
        return NULL;

    g_autofree char *here = g_path_get_dirname(from->name);
    const char *inside = is_beside ? slash : strchr(strchr(folder, '/') + 1, '/');
    g_autofree char *path =
        inside ? g_build_filename(is_beside ? here : addon, inside, NULL) : NULL;
    return path && g_file_test(path, fell_path_ends_in(path, ".cfg") ? G_FILE_TEST_IS_REGULAR
                                                                     : G_FILE_TEST_IS_DIR)
               ? g_steal_pointer(&path)
               : NULL;
}

bool fell_skim_enters(fell_preprocessor *preprocessor, const fell_source *source)
{
    if (!g_hash_table_add(preprocessor->included, (void *)source))
        return false;
    bool matters = fell_preprocessor_may_give(preprocessor, source);
    fell_slice text = {source, 0, source->size};
    for (char *name; !matters && (name = next_call(&text)) != NULL; g_free(name)) {
        g_autofree char *path = fell_skim_find(preprocessor, source, name);
        matters = path != NULL;
    }
    return matters;
}

void fell_skim_pass(fell_preprocessor *preprocessor, fell_slice call, const char *name)
{
    GArray *problems = preprocessor->desc.problems;
    if (!problems || problems->len >= FELL_MAX_WML_PROBLEMS || !fell_slice_starts_line(call) ||
        strchr(name, '/') || !fell_preprocessor_may_give(preprocessor, call.source))
        return;
    fell_error warning;
    fell_error_set(&warning, FELL_OK, "there is no macro '%s'", name);
    for (size_t i = 0; i < problems->len; i++)
        if (strcmp(g_array_index(problems, fell_error, i).message, warning.message) == 0)
            return;
    fell_error_locate(&warning, call.source, call.start);
    g_array_append_val(problems, warning);
}
