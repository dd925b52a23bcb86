/* Prints WML as it was read, for comparing with the game's. Usage: preprocess DATA FILE [SYMBOL]...
 */
#include "assets/wesnoth/wml/tree.h"

#include <stdio.h>

static void print_children(const fell_tag *last)
{
    g_autoptr(GPtrArray) siblings = g_ptr_array_new();
    for (; last; last = last->previous)
        g_ptr_array_add(siblings, (void *)last);
    for (guint i = siblings->len; i-- > 0;) {
        const fell_tag *tag = siblings->pdata[i];
        printf("[%s]\n", tag->name);
        for (const fell_attribute *at = tag->attributes; at; at = at->next)
            if (fell_tag_find(tag, at->key) == at)
                printf("%s=\"%s\"\n", at->key, at->value);
        print_children(tag->last_child);
        printf("[/%s]\n", tag->name);
    }
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    fell_preprocessor *preprocessor = fell_preprocessor_create(
        NULL,
        &(fell_preprocessor_desc){.data = argv[1], .user_data = argv[1], .version = "1.16.9"});
    for (int i = 3; i < argc; i++)
        fell_preprocessor_define(preprocessor, argv[i]);
    fell_error err;
    fell_tree tree;
    const bool done = fell_tree_read(preprocessor, argv[2], &tree, &err) == FELL_OK;
    if (done)
        print_children(((const fell_tag *)tree.tags->pdata[0])->last_child);
    else
        fprintf(stderr, "%s:%d:%d: %s\n", err.file, err.line, err.column, err.message);
    fell_tree_release(&tree);
    fell_preprocessor_destroy(preprocessor);
    return !done;
}
