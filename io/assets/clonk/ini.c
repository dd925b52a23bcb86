#include "assets/clonk/ini.h"

#include <string.h>

enum {
    MAX_WARNINGS_FOR_A_NAME = 3
};

static void free_line(void *data)
{
    fell_clonk_line *line = data;
    g_free(line->name);
    g_free(line->value);
    g_free(line);
}

/* False for a line that is neither "[Name]" nor "Name=value". */
static bool parse_line(const char *text, size_t start, size_t end, fell_clonk_line *line)
{
    const size_t indent = strspn(text + start, " \t");
    const bool is_section = text[start + indent] == '[';
    const char *name = text + start + indent + is_section;
    size_t size = 0;
    while (g_ascii_isalnum(name[size]) || name[size] == ' ' || name[size] == '_')
        size++;
    const char *sign = name + size + strspn(name + size, " \t");
    if (!g_ascii_isalpha(*name) || *sign != (is_section ? ']' : '='))
        return false;

    const size_t after = (size_t)(sign + 1 - text);
    *line =
        (fell_clonk_line){.name = g_strndup(name, size),
                          .value = is_section ? NULL : g_strstrip(g_strndup(sign + 1, end - after)),
                          .offset = start + indent,
                          .value_offset = after,
                          /* A key belongs to a section that is indented as much as itself. */
                          .indent = indent + !is_section};
    return true;
}

static void parse(fell_clonk_ini *ini)
{
    const char *text = ini->source.text;
    const size_t mark = fell_file_start(&ini->source);
    const fell_clonk_line *section = NULL;
    for (size_t start = mark, end; text[start]; start = end + strspn(text + end, "\r\n")) {
        end = start + strcspn(text + start, "\r\n");
        fell_clonk_line parsed;
        if (!parse_line(text, start, end, &parsed))
            continue;

        fell_clonk_line *line = g_memdup2(&parsed, sizeof parsed);
        g_ptr_array_add(ini->lines, line);
        while (section && section->indent >= line->indent)
            section = section->section;
        line->section = section;
        line->is_lost = mark > 0 && start == mark;
        if (!line->value && !line->is_lost)
            section = line;
    }
}

fell_status fell_clonk_ini_read(const fell_context *ctx, fell_groups *groups, const char *path,
                                fell_clonk_ini *ini, fell_error *err)
{
    *ini = (fell_clonk_ini){0};
    if (!path)
        return FELL_OK;
    fell_source source;
    FELL_TRY(fell_groups_read(ctx, groups, path, FELL_MAX_CLONK_TEXT, &source, err));
    ini->source = (fell_source){g_strdup(path), source.text, source.size};
    ini->lines = g_ptr_array_new_with_free_func(free_line);
    if (memchr(ini->source.text, '\0', MIN(ini->source.size, 4))) {
        fell_error_set(err, FELL_ERROR_INPUT, "this file is UTF-16, which the games cannot read");
        fell_error_set_file(err, path);
        return FELL_ERROR_INPUT;
    }

    parse(ini);
    return FELL_OK;
}

void fell_clonk_ini_release(fell_clonk_ini *ini)
{
    g_free((char *)ini->source.name);
    fell_file_release(&ini->source);
    g_clear_pointer(&ini->lines, g_ptr_array_unref);
    *ini = (fell_clonk_ini){0};
}

static bool is_it(const fell_clonk_line *line, const fell_clonk_line *section, const char *name)
{
    return line->section == section && !line->is_lost && strcmp(line->name, name) == 0;
}

GPtrArray *fell_clonk_ini_list(const fell_clonk_ini *ini, const fell_clonk_line *section,
                               const char *name)
{
    GPtrArray *found = g_ptr_array_new();
    for (guint i = 0; ini->lines && i < ini->lines->len; i++)
        if (is_it(ini->lines->pdata[i], section, name))
            g_ptr_array_add(found, ini->lines->pdata[i]);
    return found;
}

static bool resembles(const fell_clonk_line *line, const char *name)
{
    const size_t size = strlen(name);
    return g_ascii_strncasecmp(line->name, name, size) == 0 &&
           line->name[size + strspn(line->name + size, " ")] == '\0';
}

void fell_clonk_ini_warn(const fell_context *ctx, const fell_clonk_ini *ini,
                         const fell_clonk_line *line, const char *name)
{
    fell_error warning;
    if (line->is_lost) {
        fell_error_set(
            &warning, FELL_OK,
            "the game skips a line that starts with a byte order mark, and so loses [%s]", name);
        fell_error_hint(&warning, "save the file without the mark, or start it with an empty line");
    } else if (strcmp(line->name, name) != 0) {
        fell_error_set(&warning, FELL_OK, "the game ignores '%s'%s", line->name,
                       g_str_has_suffix(line->name, " ") ? ", since the blank is part of the name"
                                                         : "");
        fell_error_hint(&warning, line->value ? "write '%s='" : "write '[%s]'", name);
    } else if (!line->value && line->section) {
        fell_error_set(&warning, FELL_OK,
                       "the game takes this for a part of [%s], since it is indented more",
                       line->section->name);
    } else {
        fell_error_set(&warning, FELL_OK, "the game reads only the first '%s'", name);
    }
    fell_error_locate(&warning, &ini->source, line->offset);
    fell_context_warn(ctx, &warning);
}

/* Without a section, it looks for one. */
static const fell_clonk_line *find(const fell_context *ctx, const fell_clonk_ini *ini,
                                   const fell_clonk_line *section, const char *name)
{
    const fell_clonk_line *found = NULL;
    int warnings = ctx ? 0 : MAX_WARNINGS_FOR_A_NAME;
    for (guint i = 0; ini->lines && i < ini->lines->len; i++) {
        const fell_clonk_line *line = ini->lines->pdata[i];
        if (section ? !line->value || line->section != section : line->value != NULL)
            continue;
        if (!found && is_it(line, section, name))
            found = line;
        else if (resembles(line, name) && warnings++ < MAX_WARNINGS_FOR_A_NAME)
            fell_clonk_ini_warn(ctx, ini, line, name);
    }
    return found;
}

const fell_clonk_line *fell_clonk_ini_section(const fell_context *ctx, const fell_clonk_ini *ini,
                                              const char *name)
{
    return find(ctx, ini, NULL, name);
}

const fell_clonk_line *fell_clonk_ini_key(const fell_context *ctx, const fell_clonk_ini *ini,
                                          const fell_clonk_line *section, const char *name)
{
    return section ? find(ctx, ini, section, name) : NULL;
}

const char *fell_clonk_ini_text(const fell_context *ctx, const fell_clonk_ini *ini,
                                const fell_clonk_line *section, const char *name)
{
    const fell_clonk_line *line = fell_clonk_ini_key(ctx, ini, section, name);
    return line ? line->value : "";
}

int32_t fell_clonk_ini_number(const fell_context *ctx, const fell_clonk_ini *ini,
                              const fell_clonk_line *section, const char *name, int32_t fallback)
{
    const char *text = fell_clonk_ini_text(ctx, ini, section, name);
    if (!*text)
        return fallback;
    return g_str_has_prefix(text, "true") ? 1 : (int32_t)g_ascii_strtoll(text, NULL, 10);
}
