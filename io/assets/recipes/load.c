#include "assets/recipes/load.h"

#include "base/groups.h"

#include <fellmap/internal/file.h>
#include <fellmap/internal/recipes.h>

#include <string.h>

const char *fell_recipe_builtin(size_t index, const char **text)
{
    const fell_builtin_file *at = fell_builtin_recipes;
    for (; at->name && index > 0; index--)
        at++;
    if (text)
        *text = (const char *)at->bytes;
    return at->name;
}

/* A file of that name comes first, but a folder does not. */
static const fell_builtin_file *find_builtin(const char *name, const char *path)
{
    const fell_builtin_file *found = fell_builtin_find(fell_builtin_recipes, name);
    return found && !g_file_test(path, G_FILE_TEST_IS_REGULAR) ? found : NULL;
}

static bool is_builtin(const char *path)
{
    return find_builtin(path, path) != NULL;
}

fell_engine fell_recipe_default_engine(const char *path)
{
    if (fell_path_ends_in(path, ".recipe") || is_builtin(path))
        return FELL_ENGINE_FELLMAP;
    if (strcmp(path, "-") == 0)
        return FELL_ENGINE_OPENCLONK;

    /* The nearest scenario folder counts: a file may lie in one of its sections. */
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    for (char *slash; (slash = strrchr(absolute, G_DIR_SEPARATOR)) != NULL;) {
        *slash = '\0';
        if (fell_path_ends_in(absolute, ".c4s"))
            return FELL_ENGINE_LEGACYCLONK;
        if (fell_path_ends_in(absolute, ".ocs"))
            break;
    }
    return FELL_ENGINE_OPENCLONK;
}

bool fell_text_is_recipe(const char *text)
{
    return g_regex_match_simple("\\b(map|overlay)([ \\t]+\\w+)?\\s*\\{", text, G_REGEX_RAW, 0);
}

typedef struct includer {
    const fell_context *ctx;
    fell_source source; /* The last one read. */
    GPtrArray *paths;   /* Of all that were, so that one file keeps one name. */
} includer;

static fell_status include(void *user, const char *from, const char *name, fell_recipe_desc *file,
                           fell_error *err)
{
    includer *files = user;
    g_autofree char *path = fell_path_beside(from, name);
    /* No file can stand in for a part of a built-in recipe. */
    if (find_builtin(name, is_builtin(from) ? "" : path) && fell_builtin_include(name, file))
        return FELL_OK;

    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        fell_error_set(err, FELL_ERROR_INPUT, "there is no file %s to include", path);
        fell_hint_at_builtins(name, err);
        return FELL_ERROR_INPUT;
    }

    guint index = 0;
    while (index < files->paths->len && !fell_path_is_same_file(path, files->paths->pdata[index]))
        index++;
    if (index < files->paths->len) {
        *file = (fell_recipe_desc){.name = files->paths->pdata[index]};
        return FELL_OK;
    }

    g_ptr_array_add(files->paths, g_strdup(path + (g_str_has_prefix(path, "./") ? 2 : 0)));
    fell_file_release(&files->source);
    FELL_TRY(fell_file_read(files->ctx, path, FELL_MAX_RECIPE_BYTES, &files->source, err));
    *file = (fell_recipe_desc){files->source.text, files->source.size,
                               .name = files->paths->pdata[index]};
    return FELL_OK;
}

/* A recipe may include any file, whose text is not for its author to see in a message. */
static void hide_foreign_text(const GPtrArray *paths, fell_error *err)
{
    guint index;
    fell_source source;
    if (!g_ptr_array_find_with_equal_func((GPtrArray *)paths, err->file, g_str_equal, &index) ||
        index == 0 || fell_path_is_recipe(err->file) ||
        fell_file_read(NULL, paths->pdata[index], FELL_MAX_RECIPE_BYTES, &source, NULL) != FELL_OK)
        return;

    if (!fell_text_is_recipe(source.text)) {
        fell_error_set(err, FELL_ERROR_INPUT, "this file is included, but it is no recipe");
        fell_error_set_file(err, paths->pdata[index]);
        fell_error_hint(err, "if it is one, end its name in .recipe to see what is wrong with it");
    }
    fell_file_release(&source);
}

fell_status fell_recipe_parse_source(const fell_context *ctx, const fell_source *source,
                                     fell_engine engine, const char *const *values,
                                     fell_recipe **recipe, fell_error *err)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(paths, g_strdup(source->name));
    includer files = {ctx, .paths = paths};
    const fell_recipe_desc desc = {.text = source->text,
                                   .size = source->size,
                                   .name = source->name,
                                   .engine = engine,
                                   .values = values,
                                   .include = include,
                                   .include_user = &files};
    const fell_status status = fell_recipe_parse(ctx, &desc, recipe, err);
    if (status != FELL_OK && err)
        hide_foreign_text(paths, err);
    fell_file_release(&files.source);
    return status;
}

fell_status fell_recipe_load(const fell_context *ctx, const char *path, const fell_engine *engine,
                             const char *const *values, fell_recipe **recipe, fell_error *err)
{
    *recipe = NULL;
    const fell_engine chosen = engine ? *engine : fell_recipe_default_engine(path);
    const fell_builtin_file *builtin = find_builtin(path, path);
    if (builtin)
        return fell_recipe_parse_source(
            ctx, &(fell_source){builtin->name, (const char *)builtin->bytes, builtin->size}, chosen,
            values, recipe, err);

    fell_source source;
    fell_status status = fell_groups_read(ctx, NULL, path, FELL_MAX_RECIPE_BYTES, &source, err);
    if (status != FELL_OK && !g_file_test(path, G_FILE_TEST_EXISTS) && !fell_path_is_packed(path))
        fell_hint_at_builtins(path, err);
    FELL_TRY(status);
    status = fell_recipe_parse_source(ctx, &source, chosen, values, recipe, err);
    fell_file_release(&source);
    return status;
}

bool fell_path_is_recipe(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    return g_ascii_strcasecmp(name, "Landscape.txt") == 0 || fell_path_ends_in(name, ".recipe");
}
