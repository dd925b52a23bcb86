#include "assets/terrdb/ini.h"

#include <string.h>

enum {
    MAX_SECTIONS = 4096,
    MAX_LINES = 1 << 19, /* Each takes some 100 bytes of memory, even if it is empty. */
};

/* The white space that may indent a line or follow a key. */
#define BLANKS " \t\v\f"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static void free_line(void *data)
{
    fell_ini_line *line = data;
    g_free(line->text);
    g_free(line->key);
    g_free(line->value);
    g_free(line);
}

static void free_section(void *data)
{
    fell_ini_section *section = data;
    g_free(section->name);
    g_ptr_array_unref(section->lines);
    g_free(section);
}

static fell_ini_section *add_section(GPtrArray *ini, const char *name)
{
    fell_ini_section *section = g_new(fell_ini_section, 1);
    *section = (fell_ini_section){g_strdup(name), g_ptr_array_new_with_free_func(free_line)};
    g_ptr_array_add(ini, section);
    return section;
}

static fell_ini_line *insert_line(fell_ini_section *section, guint index, fell_ini_line line)
{
    fell_ini_line *kept = g_memdup2(&line, sizeof line);
    g_ptr_array_insert(section->lines, (int)index, kept);
    return kept;
}

GPtrArray *fell_ini_create(void)
{
    GPtrArray *ini = g_ptr_array_new_with_free_func(free_section);
    add_section(ini, "");
    return ini;
}

static fell_ini_line copy_line(const fell_ini_line *line)
{
    fell_ini_line copy = *line;
    copy.text = g_strdup(line->text);
    copy.key = g_strdup(line->key);
    copy.value = g_strdup(line->value);
    return copy;
}

GPtrArray *fell_ini_copy(const GPtrArray *ini)
{
    GPtrArray *copy = g_ptr_array_new_with_free_func(free_section);
    for (guint i = 0; i < ini->len; i++) {
        const fell_ini_section *original = ini->pdata[i];
        fell_ini_section *section = add_section(copy, original->name);
        for (guint j = 0; j < original->lines->len; j++)
            insert_line(section, j, copy_line(original->lines->pdata[j]));
    }
    return copy;
}

/* A quoted value has C's escapes for \ " and line ends, and nothing else. NULL if it is not one. */
static char *unquote(const char *text)
{
    if (*text++ != '"')
        return NULL;

    g_autoptr(GString) value = g_string_new(NULL);
    for (; *text && *text != '"'; text++) {
        const bool escaped = text[0] == '\\' && text[1] && strchr("\\\"nr", text[1]);
        text += escaped;
        g_string_append_c(value, (char)(!escaped       ? *text
                                        : *text == 'n' ? '\n'
                                        : *text == 'r' ? '\r'
                                                       : *text));
    }
    return *text && strchr(";#", text[1 + strspn(text + 1, " \t")]) ? g_strdup(value->str) : NULL;
}

/* A comment starts at a ';' after a space. */
static char *without_comment(const char *text)
{
    size_t length = 0;
    while (text[length] &&
           !(text[length] == ';' && length > 0 && g_ascii_isspace(text[length - 1])))
        length++;
    char *kept = g_strndup(text, length);
    return g_strstrip(kept);
}

/* The first of `delimiters` in `text`. NULL if there is none, or if a comment starts before it. */
static const char *find_delimiter(const char *text, const char *delimiters)
{
    for (const char *at = text; *at; at++) {
        if (strchr(delimiters, *at))
            return at;
        if (at[1] == ';' && strchr(BLANKS, *at))
            break;
    }
    return NULL;
}

/* Sets the line's key and value from "key=value" or "key:value". False if `text` is neither. */
static bool parse_setting(const char *text, fell_ini_line *line)
{
    const char *separator = find_delimiter(text, "=:");
    if (!separator)
        return false;

    const char *key_end = separator;
    while (key_end > text && strchr(BLANKS, key_end[-1]))
        key_end--;
    line->key = g_strndup(text, (size_t)(key_end - text));

    const char *value = separator + 1;
    line->value = unquote(value + strspn(value, " \t"));
    if (!line->value)
        line->value = without_comment(value);
    return true;
}

/* True if `text`, the line without its indent, is empty, a comment, a section's head or a setting.
 * Whatever follows the ']' of a head is ignored. */
static bool parse_line(const char *text, fell_ini_line *line)
{
    if (*text == '\0' || *text == ';' || *text == '#')
        return true;
    if (*text == '[')
        return find_delimiter(text + 1, "]") != NULL;
    return parse_setting(text, line);
}

/* Adds the line at offset `at` to the last section, or to a new one if it is a head. */
static fell_ini_line *append_line(GPtrArray *ini, const fell_source *source, size_t at)
{
    char *text = g_strndup(source->text + at, strcspn(source->text + at, "\r\n"));
    const size_t indent = strspn(text, BLANKS);

    if (text[indent] == '[') {
        g_autofree char *name = g_strndup(text + indent + 1, strcspn(text + indent + 1, "]"));
        add_section(ini, g_strstrip(name));
    }

    fell_ini_section *section = ini->pdata[ini->len - 1];
    return insert_line(section, section->lines->len,
                       (fell_ini_line){.text = text, .offset = at + indent});
}

/* The offset of the line after the one at `at`. Lines end with LF, CR LF or CR. */
static size_t next_line(const fell_source *source, size_t at)
{
    at += strcspn(source->text + at, "\r\n");
    return at + (strncmp(source->text + at, "\r\n", 2) == 0 ? 2 : 1);
}

fell_status fell_ini_check_size(const fell_source *source, fell_error *err)
{
    if (source->size > FELL_MAX_INI_BYTES)
        return FELL_FAIL_AT(err, FELL_ERROR_LIMIT, source, 0, "a database has at most %d MiB",
                            FELL_MAX_INI_BYTES >> 20);

    size_t sections = 0;
    size_t lines = 0;
    for (size_t at = fell_file_start(source); at < source->size; at = next_line(source, at)) {
        const char *line = source->text + at;
        sections += line[strspn(line, " \t")] == '[';
        if (sections > MAX_SECTIONS || ++lines > MAX_LINES)
            return FELL_FAIL_AT(err, FELL_ERROR_LIMIT, source, at,
                                "a database has at most %d sections and %d lines", MAX_SECTIONS,
                                MAX_LINES);
    }
    return FELL_OK;
}

fell_status fell_ini_parse(const fell_source *source, GPtrArray *ini, fell_error *err)
{
    const char *end;
    if (!g_utf8_validate_len(source->text, source->size, &end))
        return FELL_FAIL_AT(err, FELL_ERROR_INPUT, source, (size_t)(end - source->text),
                            "the file is not UTF-8; save it as that");
    FELL_TRY(fell_ini_check_size(source, err));

    const size_t start = fell_file_start(source);
    for (size_t at = start; at < source->size; at = next_line(source, at)) {
        fell_ini_line *line = append_line(ini, source, at);
        const size_t length = strlen(line->text);
        memcpy(line->end, source->text + at + length, next_line(source, at) - at - length);

        const char *text = line->text + strspn(line->text, BLANKS);

        /* The file may start with a second byte order mark. */
        if (at == start && g_str_has_prefix(text, BYTE_ORDER_MARK)) {
            text += strlen(BYTE_ORDER_MARK);
            text += strspn(text, BLANKS);
        }

        if (!parse_line(text, line))
            return FELL_FAIL_AT(err, FELL_ERROR_INPUT, source, line->offset,
                                "expected [Id] or key=value; a comment starts with ';'");
    }
    return FELL_OK;
}

GString *fell_ini_format(const GPtrArray *ini, const fell_source *original)
{
    const char *line_end = original->text ? fell_file_line_end(original) : "\n";
    GString *text =
        g_string_new_len(original->text, original->text ? (gssize)fell_file_start(original) : 0);
    size_t last_end = text->len;
    for (guint i = 0; i < ini->len; i++) {
        const GPtrArray *lines = ((const fell_ini_section *)ini->pdata[i])->lines;
        for (guint j = 0; j < lines->len; j++) {
            const fell_ini_line *line = lines->pdata[j];
            last_end = g_string_append(text, line->text)->len;
            g_string_append(text, *line->end ? line->end : line_end);
        }
    }

    const bool is_unended =
        original->text && original->size > 0 && !strchr("\r\n", original->text[original->size - 1]);
    return is_unended ? g_string_truncate(text, last_end) : text;
}

bool fell_ini_has_hash_comment(const fell_ini_line *line)
{
    return strstr(line->value, " #") || strstr(line->value, "\t#");
}

/* Just past the last setting, or the head. Comments after that are about the next section. */
static guint end_of_settings(const fell_ini_section *section)
{
    guint end = section->lines->len;
    while (end > 1 && !((const fell_ini_line *)section->lines->pdata[end - 1])->key)
        end--;
    return end;
}

fell_ini_section *fell_ini_add(GPtrArray *ini, const char *name, const fell_ini_section *original)
{
    fell_ini_section *last = ini->pdata[ini->len - 1];
    if (last->lines->len > 0)
        insert_line(last, last->lines->len, (fell_ini_line){.text = g_strdup("")});
    fell_ini_section *section = add_section(ini, name);
    insert_line(section, 0, (fell_ini_line){.text = g_strdup_printf("[%s]", name)});
    for (guint i = 1; original && i < end_of_settings(original); i++)
        insert_line(section, i, copy_line(original->lines->pdata[i]))->offset = 0;
    return section;
}

void fell_ini_remove(GPtrArray *ini, fell_ini_section *section)
{
    guint index = 0;
    g_ptr_array_find(ini, section, &index);
    fell_ini_section *before = ini->pdata[index - 1];
    bool has_comment = false;
    for (guint i = end_of_settings(section); i < section->lines->len; i++) {
        const char *text = ((const fell_ini_line *)section->lines->pdata[i])->text;
        has_comment |= text[strspn(text, " \t")] != '\0';
        if (has_comment)
            insert_line(before, before->lines->len, (fell_ini_line){.text = g_strdup(text)});
    }

    /* The blank line that set a last section apart goes with it. */
    const guint count = before->lines->len;
    if (index + 1 == ini->len && !has_comment && end_of_settings(section) == section->lines->len &&
        count > 0 && !*((const fell_ini_line *)before->lines->pdata[count - 1])->text)
        g_ptr_array_remove_index(before->lines, count - 1);
    g_ptr_array_remove_index(ini, index);
}

void fell_ini_rename(fell_ini_section *section, const char *name)
{
    fell_ini_line *head = section->lines->pdata[0];
    g_autofree char *old = head->text;
    const char *open = strchr(old, '[') + 1;
    const int start = (int)(open + strspn(open, BLANKS) - old);
    head->text = g_strdup_printf("%.*s%s%s", start, old, name, old + start + strlen(section->name));
    g_free(section->name);
    section->name = g_strdup(name);
}

size_t fell_ini_offset(const fell_ini_section *section)
{
    return ((const fell_ini_line *)section->lines->pdata[0])->offset;
}

fell_ini_line *fell_ini_find(const fell_ini_section *section, const char *key)
{
    for (guint i = section->lines->len; i-- > 0;) {
        fell_ini_line *line = section->lines->pdata[i];
        if (line->key && g_ascii_strcasecmp(line->key, key) == 0)
            return line;
    }
    return NULL;
}

const char *fell_ini_get(const fell_ini_section *section, const char *key)
{
    const fell_ini_line *line = fell_ini_find(section, key);
    return line ? line->value : "";
}

static bool needs_quotes(const char *value)
{
    return *value && (strpbrk(value, ";\"\r\n") || g_ascii_isspace(*value) ||
                      g_ascii_isspace(value[strlen(value) - 1]));
}

static char *format_value(const char *value, bool is_quoted)
{
    if (!is_quoted && !needs_quotes(value))
        return g_strdup(value);

    GString *text = g_string_new("\"");
    for (; *value; value++) {
        const char *special = strchr("\\\"\n\r", *value);
        if (special)
            g_string_append(text, *value == '\n'   ? "\\n"
                                  : *value == '\r' ? "\\r"
                                  : *value == '"'  ? "\\\""
                                                   : "\\\\");
        else
            g_string_append_c(text, *value);
    }
    return g_string_free(g_string_append_c(text, '"'), FALSE);
}

/* Where a setting's value stands in its line, with its quotes. */
static void find_value(const fell_ini_line *line, size_t *start, size_t *end, bool *is_quoted)
{
    const char *text = line->text;
    const char *after = find_delimiter(text + strspn(text, BLANKS), "=:") + 1;
    const char *value = after + strspn(after, BLANKS);
    g_autofree char *unquoted = unquote(value);
    *is_quoted = unquoted != NULL;

    /* An empty value leaves the space before a comment to the comment. */
    *start = (size_t)((!unquoted && !*line->value && *value ? after : value) - text);
    *end = *start + (unquoted ? 1 : strlen(line->value));
    while (unquoted && text[*end] != '"')
        *end += text[*end] == '\\' && strchr("\\\"", text[*end + 1]) ? 2 : 1;
    *end += *is_quoted;
}

static void replace_value(fell_ini_line *line, const char *value)
{
    size_t start;
    size_t end;
    bool is_quoted;
    find_value(line, &start, &end, &is_quoted);

    /* Quotes stay if they were the author's choice, or if the comment could not do without them. */
    const char *rest = line->text + end;
    const bool needs_them = *rest == ';' || rest[strspn(rest, BLANKS)] == '#';
    g_autofree char *spelled =
        format_value(value, is_quoted && (!needs_quotes(line->value) || needs_them));
    g_autofree char *old = line->text;
    line->text = g_strdup_printf("%.*s%s%s", (int)start, old, spelled, rest);
    g_free(line->value);
    line->value = g_strdup(value);
}

/* Its comment stays, on a line of its own. */
static void remove_setting(fell_ini_section *section, fell_ini_line *line)
{
    size_t start;
    size_t end;
    bool is_quoted;
    find_value(line, &start, &end, &is_quoted);
    const char *comment = line->text + end + strspn(line->text + end, BLANKS);
    if (!*comment) {
        g_ptr_array_remove(section->lines, line);
        return;
    }

    g_autofree char *old = line->text;
    line->text = g_strdup_printf("%.*s%s", (int)strspn(old, BLANKS), old, comment);
    g_clear_pointer(&line->key, g_free);
    g_clear_pointer(&line->value, g_free);
}

void fell_ini_set(fell_ini_section *section, const char *key, const char *value)
{
    fell_ini_line *line = fell_ini_find(section, key);
    if (!*value) {
        for (; line; line = fell_ini_find(section, key))
            remove_setting(section, line);
    } else if (!line) {
        g_autofree char *spelled = format_value(value, false);
        insert_line(section, end_of_settings(section),
                    (fell_ini_line){.text = g_strconcat(key, "=", spelled, NULL),
                                    .key = g_strdup(key),
                                    .value = g_strdup(value)});
    } else if (strcmp(line->value, value) != 0) {
        replace_value(line, value);
    }
}
