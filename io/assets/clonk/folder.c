#include "assets/clonk/folder.h"

#include <fellmap/internal/scenario.h>

#include <string.h>

char *fell_folder_find(const char *folder, const char *name)
{
    g_autoptr(GPtrArray) paths = NULL;
    if (!folder || fell_folder_list(folder, &paths, NULL) != FELL_OK)
        return NULL;
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *found = g_path_get_basename(paths->pdata[i]);
        if (g_ascii_strcasecmp(found, name) == 0)
            return g_strdup(paths->pdata[i]);
    }
    return NULL;
}

static bool holds(const char *folder, const char *name)
{
    g_autofree char *path =
        g_file_test(folder, G_FILE_TEST_IS_DIR) ? fell_folder_find(folder, name) : NULL;
    return path != NULL;
}

static bool is_named(const char *path, const char *extension, const char *other)
{
    g_autofree char *name = g_path_get_basename(path);
    return fell_path_ends_in(name, extension) || fell_path_ends_in(name, other);
}

bool fell_path_is_scenario(const char *path)
{
    return holds(path, "Scenario.txt") ||
           (is_named(path, ".ocs", ".c4s") && g_file_test(path, G_FILE_TEST_EXISTS)) ||
           (is_named(path, ".ocf", ".c4f") && g_file_test(path, G_FILE_TEST_IS_REGULAR));
}

bool fell_path_is_materials(const char *path)
{
    return path && (holds(path, "TexMap.txt") ||
                    (is_named(path, ".ocg", ".c4g") && g_file_test(path, G_FILE_TEST_EXISTS)));
}

fell_status fell_group_need_folder(const char *path, fell_error *err)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return FELL_OK;
    g_autofree char *name = g_path_get_basename(path);
    fell_error_set(err, FELL_ERROR_INPUT, "it is packed, and fellmap reads only folders");
    fell_error_set_file(err, path);
    fell_error_hint(err, "unpack a copy of it with: c4group %s -x", name);
    return FELL_ERROR_INPUT;
}

bool fell_line_next(const fell_source *source, fell_line *line)
{
    g_clear_pointer(&line->text, g_free);
    size_t start = MAX(line->next, fell_file_start(source));
    start += strspn(source->text + start, " \t\r\n");
    if (!source->text[start])
        return false;
    const size_t length = strcspn(source->text + start, "\r\n");
    *line = (fell_line){g_strchomp(g_strndup(source->text + start, length)), start, start + length};
    return true;
}

static bool is_word(const fell_context *ctx, const fell_source *source, const fell_line *line,
                    const char *found, const char *wanted)
{
    if (strcmp(found, wanted) != 0 && g_ascii_strcasecmp(found, wanted) == 0 && ctx) {
        fell_error warning;
        fell_error_set(&warning, FELL_OK, "the game ignores '%s'", found);
        fell_error_locate(&warning, source, line->offset);
        fell_error_hint(&warning, "write '%s'", wanted);
        fell_context_warn(ctx, &warning);
    }
    return strcmp(found, wanted) == 0;
}

fell_setting_text fell_setting_find(const fell_context *ctx, const fell_source *source,
                                    const char *section, const char *key)
{
    fell_setting_text found = {0};
    bool is_inside = false;
    for (fell_line line = {0}; source->text && fell_line_next(source, &line);) {
        char *end = strchr(line.text, *line.text == '[' ? ']' : '=');
        if (!end)
            continue;
        *end = '\0';
        if (*line.text == '[')
            is_inside = is_word(*key ? NULL : ctx, source, &line, line.text + 1, section);
        else if (is_inside && is_word(ctx, source, &line, g_strchomp(line.text), key) &&
                 !found.value)
            found = (fell_setting_text){g_strstrip(g_strdup(end + 1)),
                                        line.offset + (size_t)(end + 1 - line.text)};
    }
    return found;
}
