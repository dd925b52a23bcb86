/* TexMap.txt, as the games read it: they trim nothing, and an index's last line counts. */
#include "assets/clonk/materials.h"

#include <string.h>

typedef struct table_reader {
    const fell_context *ctx;
    fell_materials *materials;
    const fell_source *source;
    bool is_checked;
    size_t starts[FELL_INDICES]; /* One more than that of each index's last line. */
} table_reader;

static void warn_at(const table_reader *r, size_t offset, fell_error *problem)
{
    problem->status = FELL_OK;
    fell_error_locate(problem, r->source, offset);
    fell_context_warn(r->ctx, problem);
}

static char *line_at(const fell_source *source, size_t start)
{
    return g_strndup(source->text + start, strcspn(source->text + start, "\r\n"));
}

static size_t next_line(const fell_source *source, size_t start)
{
    start += strcspn(source->text + start, "\r\n");
    return start + strspn(source->text + start, "\r\n");
}

/* Sets `index` to 0 for a line that is no entry, and fails for one that the game cannot use. */
static fell_status read_index(const table_reader *r, const char *line, int *index, fell_error *err)
{
    const int max = fell_materials_last_index(r->materials);
    const char *sign = strchr(line, '=');
    char *end;
    const int64_t number = g_ascii_strtoll(line, &end, 10);
    *index = 0;
    if (!sign || line[strspn(line, " \t")] == '#')
        return FELL_OK;

    if (g_str_has_prefix(line, "\xEF\xBB\xBF"))
        return line[3] == '#'
                   ? FELL_OK
                   : FELL_FAIL(err, FELL_ERROR_INPUT, "this line starts with a byte order mark");
    if (end != sign || number < 1 || number > max)
        return FELL_FAIL(err, FELL_ERROR_INPUT, "an index is 1 to %d, directly before the '='",
                         max);
    if (!strchr(sign, '-') || strlen(sign) > FELL_MAX_NAME)
        return FELL_FAIL(err, FELL_ERROR_INPUT, "an entry is written 12=Material-Texture");
    *index = (int)number;
    return FELL_OK;
}

static fell_status add_entry(const table_reader *r, int index, char *line, fell_error *err)
{
    fell_materials *materials = r->materials;
    char *name = strchr(line, '=') + 1;
    char *texture = strchr(name, '-');
    if (g_ascii_isspace(*name) || g_ascii_isspace(name[strlen(name) - 1]))
        return FELL_FAIL(err, FELL_ERROR_INPUT,
                         "a blank before or after the names is part of them");

    *texture++ = '\0';
    fell_material *material;
    FELL_TRY(fell_materials_find(materials, name, &material, err));
    FELL_TRY(fell_materials_need_texture(materials, texture, err));
    materials->pairs[index] =
        (fell_pair){material, g_strdup(texture), (uint8_t)++materials->turns, true};
    return FELL_OK;
}

/* A name that is unknown is common in old tables, so only a check tells of it. */
static void warn_of_dropped(const table_reader *r, size_t start, bool is_always,
                            fell_error *problem)
{
    g_strlcat(problem->message, "; the game drops this entry", sizeof problem->message);
    if (r->is_checked || is_always)
        warn_at(r, start, problem);
}

static void find_last_lines(table_reader *r)
{
    for (size_t start = 0; r->source->text[start]; start = next_line(r->source, start)) {
        g_autofree char *line = line_at(r->source, start);
        fell_error problem;
        int index;
        if (read_index(r, line, &index, &problem) != FELL_OK)
            warn_of_dropped(r, start, true, &problem);
        if (index && r->starts[index]) {
            fell_error_set(&problem, FELL_OK,
                           "the index %d comes again further down, and the game takes that line",
                           index);
            warn_at(r, r->starts[index] - 1, &problem);
        }
        r->starts[index] = start + 1;
    }
}

void fell_materials_read_table(const fell_context *ctx, fell_materials *materials,
                               const fell_source *source, bool is_checked)
{
    table_reader r = {
        .ctx = ctx, .materials = materials, .source = source, .is_checked = is_checked};
    find_last_lines(&r);

    for (size_t start = 0; source->text[start]; start = next_line(source, start)) {
        g_autofree char *line = line_at(source, start);
        const bool has_blanks = strpbrk(line + strcspn(line, "="), " \t") != NULL;
        fell_error problem;
        int index;
        if (read_index(&r, line, &index, NULL) == FELL_OK && index &&
            r.starts[index] == start + 1 && add_entry(&r, index, line, &problem) != FELL_OK)
            warn_of_dropped(&r, start, has_blanks, &problem);
    }
}

bool fell_texture_table_says(const fell_source *source, const char *word)
{
    for (size_t start = 0; source->text[start]; start = next_line(source, start))
        if (g_str_has_prefix(source->text + start, word))
            return true;
    return false;
}
