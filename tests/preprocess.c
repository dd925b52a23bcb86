/*
 * Prints WML as it was read, for comparing with the game's.
 * Usage: preprocess DATA VERSION FILE [SYMBOL]...
 */
#include "assets/wesnoth/wml/core.h"
#include "assets/wesnoth/wml/layout.h"

#include <stdio.h>

static void print_children(const fell_tag *parent)
{
    for (const fell_tag *tag = parent->first_child; tag; tag = tag->next) {
        printf("[%s]\n", tag->name);
        for (const fell_attribute *at = tag->attributes; at; at = at->next) {
            g_autoptr(GString) value = g_string_new(at->value);
            g_string_replace(value, "\"", "\"\"", 0);
            if (fell_tag_find(tag, at->key) == at)
                printf("%s=\"%s\"\n", at->key, value->str);
        }
        print_children(tag);
        printf("[/%s]\n", tag->name);
    }
}

static fell_status print_file(fell_core *core, const char *path, const char *const *symbols,
                              fell_error *err)
{
    g_autofree char *root = g_path_get_dirname(path);
    g_autofree char *name = fell_addon_find_name(root, "");
    g_autofree char *shelf = g_path_get_dirname(root);
    g_autoptr(fell_wml_files) files =
        fell_wml_files_create(&(fell_wml_places){.data = fell_core_data(core),
                                                 .root = root,
                                                 .name = name,
                                                 .shelves = (const char *[]){shelf, NULL}});
    g_autoptr(fell_preprocessor) preprocessor = fell_core_start(
        NULL, core, (fell_core_use){symbols, true}, (fell_preprocessor_desc){.files = files});
    g_auto(fell_tree) tree = {0};
    FELL_TRY(fell_tree_read(preprocessor, path, &tree, err));
    print_children(fell_tree_root(&tree));
    return FELL_OK;
}

int main(int argc, char **argv)
{
    if (argc < 4)
        return 2;
    fell_core *core = fell_core_create(argv[1], argv[2]);
    fell_error err;
    const fell_status status = print_file(core, argv[3], (const char *const *)argv + 4, &err);
    if (status != FELL_OK)
        fprintf(stderr, "%s:%d:%d: %s\n", err.file, err.line, err.column, err.message);
    fell_core_destroy(core);
    return status != FELL_OK;
}
