#include "workspace/ignore.h"

#include "base/file.h"

#include <glib.h>
#include <string.h>

#define IGNORE_FILE ".fellmapignore"
#define COMMENT "fellmap: ignore"
#define SEPARATORS " \t,"

enum {
    MAX_FILE_BYTES = 64 << 20
};

typedef struct rule {
    fell_error_code code;
    char *pattern; /* For the path from the ignore file's folder, or NULL for all. */
    int line;      /* That a comment is about, or 0 for all. */
} rule;

struct fell_ignores {
    const fell_context *ctx;
    GArray *named;
    GHashTable *rules; /* From the absolute path of an ignore file, or of one with comments. */
};

static void release_rule(void *data)
{
    g_free(((rule *)data)->pattern);
}

static GArray *new_rules(void)
{
    GArray *rules = g_array_new(FALSE, FALSE, sizeof(rule));
    g_array_set_clear_func(rules, release_rule);
    return rules;
}

static fell_status find_code(const char *name, fell_error_code *code, fell_error *err)
{
    fell_suggestion suggestion = {.word = name};
    const char *known;
    for (*code = FELL_CODE_NONE + 1; (known = fell_error_code_name(*code)) != NULL; ++*code) {
        if (g_ascii_strcasecmp(known, name) == 0)
            return FELL_OK;
        fell_suggestion_offer(&suggestion, known);
    }

    fell_error_set(err, FELL_ERROR_ARGUMENT, "no problem is named '%s'", name);
    fell_error_set_code(err, FELL_CODE_BAD_IGNORE);
    if (suggestion.best)
        fell_error_hint(err, "did you mean '%s'?", suggestion.best);
    return FELL_ERROR_ARGUMENT;
}

fell_status fell_ignores_create(const fell_context *ctx, const char *const *names,
                                fell_ignores **ignores, fell_error *err)
{
    g_autoptr(GArray) named = new_rules();
    *ignores = NULL;
    for (; names && *names; names++) {
        rule added = {0};
        FELL_TRY(find_code(*names, &added.code, err));
        g_array_append_val(named, added);
    }

    *ignores = g_new(fell_ignores, 1);
    **ignores = (fell_ignores){
        ctx, g_steal_pointer(&named),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref)};
    return FELL_OK;
}

void fell_ignores_destroy(fell_ignores *ignores)
{
    if (!ignores)
        return;
    g_array_unref(ignores->named);
    g_hash_table_unref(ignores->rules);
    g_free(ignores);
}

/* One line of a file that may hold rules. */
typedef struct line {
    const fell_source *source;
    size_t start;
    int number;
    const char *text;
} line;

/* Takes the rule's pattern. */
static void add_rule(const fell_ignores *ignores, const line *at, const char *name, rule added,
                     GArray *rules)
{
    fell_error warning;
    if (find_code(name, &added.code, &warning) == FELL_OK) {
        g_array_append_val(rules, added);
        return;
    }

    g_autofree char *file = fell_path_shorten(at->source->name);
    warning.status = FELL_OK;
    fell_error_locate(&warning, at->source, at->start);
    fell_error_set_file(&warning, file);
    fell_context_warn(ignores->ctx, &warning);
    release_rule(&added);
}

/* A name, and perhaps a pattern for the files that it is about. */
static void read_entry(const fell_ignores *ignores, const line *at, GArray *rules)
{
    g_autofree char *entry = g_strstrip(g_strndup(at->text, strcspn(at->text, "#")));
    g_auto(GStrv) parts = g_strsplit_set(entry, " \t", 2);
    if (*entry)
        add_rule(ignores, at, parts[0],
                 (rule){.pattern = parts[1] ? g_strdup(g_strstrip(parts[1])) : NULL}, rules);
}

/* A comment is about its own line, or if it stands alone about the next. Brackets start a remark.
 */
static void read_comment(const fell_ignores *ignores, const line *at, GArray *rules)
{
    const char *comment = strstr(at->text, COMMENT);
    if (!comment)
        return;
    const bool is_alone = strspn(at->text, " \t#/;") >= (size_t)(comment - at->text);
    const char *list = comment + strlen(COMMENT);
    const bool is_for_file = g_str_has_prefix(list, "-file");
    list += is_for_file ? strlen("-file") : 0;

    g_autofree char *names = g_strndup(list, strcspn(list, "(#"));
    g_auto(GStrv) parts = g_strsplit_set(names, SEPARATORS, 0);
    for (char **name = parts; *name; name++)
        if (**name)
            add_rule(ignores, at, *name, (rule){.line = is_for_file ? 0 : at->number + is_alone},
                     rules);
}

static const GArray *rules_in(fell_ignores *ignores, const char *path,
                              void (*read_line)(const fell_ignores *, const line *, GArray *))
{
    GArray *rules = g_hash_table_lookup(ignores->rules, path);
    if (rules)
        return rules;
    g_hash_table_insert(ignores->rules, g_strdup(path), rules = new_rules());
    fell_source source;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        fell_file_read(NULL, path, MAX_FILE_BYTES, &source, NULL) != FELL_OK)
        return rules;

    const bool has_rules = read_line == read_entry || strstr(source.text, COMMENT);
    for (line at = {&source, fell_file_start(&source), 1, NULL};
         has_rules && at.start < source.size; at.number++) {
        const size_t length = strcspn(source.text + at.start, "\r\n");
        g_autofree char *text = g_strndup(source.text + at.start, length);
        at.text = text;
        read_line(ignores, &at, rules);
        at.start += length + (g_str_has_prefix(source.text + at.start + length, "\r\n") ? 2 : 1);
    }
    fell_file_release(&source);
    return rules;
}

/* A pattern may name the file, its path, or a folder that it is in. */
static bool fits(const char *pattern, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *below = g_build_path("/", pattern, "*", NULL);
    return g_pattern_match_simple(pattern, path) || g_pattern_match_simple(pattern, name) ||
           g_pattern_match_simple(below, path);
}

static bool any_covers(const GArray *rules, const fell_error *problem, const char *path)
{
    for (guint i = 0; i < rules->len; i++) {
        const rule *r = &g_array_index(rules, rule, i);
        if (r->code == problem->code && (!r->line || r->line == problem->line) &&
            (!r->pattern || fits(r->pattern, path)))
            return true;
    }
    return false;
}

bool fell_ignores_cover(fell_ignores *ignores, const fell_error *problem)
{
    if (any_covers(ignores->named, problem, ""))
        return true;
    if (!*problem->file)
        return false;

    g_autofree char *path = g_canonicalize_filename(problem->file, NULL);
    for (size_t length = strlen(path); length-- > 0;) {
        g_autofree char *list = G_IS_DIR_SEPARATOR(path[length])
                                    ? g_strdup_printf("%.*s" IGNORE_FILE, (int)length + 1, path)
                                    : NULL;
        if (list && any_covers(rules_in(ignores, list, read_entry), problem, path + length + 1))
            return true;
    }
    return problem->line > 0 && any_covers(rules_in(ignores, path, read_comment), problem, "");
}
