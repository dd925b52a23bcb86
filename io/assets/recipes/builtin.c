#include "assets/recipes/builtin.h"

#include <fellmap/internal/error.h>

#include <stdio.h>
#include <string.h>

const fell_builtin_file *fell_builtin_find(const fell_builtin_file *table, const char *name)
{
    while (table->name && strcmp(table->name, name) != 0)
        table++;
    return table->name ? table : NULL;
}

bool fell_builtin_include(const char *name, fell_recipe_desc *file)
{
    /* So that a recipe keeps giving the same map. */
    const fell_builtin_file *found =
        file->version == 1 ? fell_builtin_find(fell_version_1_recipes, name) : NULL;
    if (!found)
        found = fell_builtin_find(fell_builtin_recipes, name);
    if (found)
        *file = (fell_recipe_desc){
            .text = (const char *)found->bytes, .size = found->size, .name = found->name};
    return found != NULL;
}

void fell_hint_at_builtins(const char *name, fell_error *err)
{
    fell_suggestion suggestion = {.word = name};
    char all[sizeof err->hint] = "";
    for (const fell_builtin_file *at = fell_builtin_recipes; at->name; at++) {
        fell_suggestion_offer(&suggestion, at->name);
        const size_t length = strlen(all);
        snprintf(all + length, sizeof all - length, "%s%s", length ? ", " : "", at->name);
    }
    if (suggestion.best)
        fell_error_hint(err, "did you mean the built-in recipe '%s'?", suggestion.best);
    else if (!strpbrk(name, "./"))
        fell_error_hint(err, "the built-in recipes are %s", all);
}
