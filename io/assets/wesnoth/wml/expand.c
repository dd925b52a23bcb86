/*
 * Arguments are expanded where the call stands, and then put into the body as they are. Inside
 * quotes macros are still called, but '#' is plain. Inside << >> nothing happens.
 */
#include "assets/wesnoth/wml/macros.h"

#include <fellmap/internal/work.h>

#include <string.h>

enum {
    MAX_LEVELS = 100,
    CALL_COST = 64, /* In bytes, so that macros that multiply but give no text also end. */
};

typedef struct origin {
    size_t offset; /* In the expansion. */
    fell_slice from, statement;
} origin;

/* The arguments of the macro whose body is being expanded. */
typedef struct scope {
    const fell_macro *macro;
    char **values;
} scope;

typedef struct expander {
    fell_preprocessor *pp;
    fell_expansion *result;
    fell_error *err;
    size_t spent;
    int level;
} expander;

/* One run through a file, a body or an argument. */
typedef struct reading {
    fell_slice rest;
    const scope *arguments;
    GString *out;
    bool quoted;
    int open;      /* Conditions that have not ended. */
    int skip_from; /* The one of them whose branch is being skipped, or 0. */
    size_t condition;
    fell_slice call;      /* In the body of a macro of the parent, the call that led there. */
    fell_slice statement; /* The outermost call with arguments, or of such a macro. */
} reading;

static fell_status expand(expander *e, reading r);

#define REFUSE(e, span, ...) \
    FELL_FAIL_AT((e)->err, FELL_ERROR_INPUT, (span).source, (span).start, __VA_ARGS__)

static fell_status spend(expander *e, fell_slice at, size_t bytes)
{
    e->spent += bytes;
    if (e->spent > FELL_MAX_WML_BYTES)
        return FELL_FAIL_AT(e->err, FELL_ERROR_LIMIT, at.source, at.start,
                            "with its macros expanded, the WML passes the limit of %zu MiB",
                            FELL_MAX_WML_BYTES >> 20);
    return FELL_OK;
}

static void emit(expander *e, const reading *r, fell_slice from, const char *text, size_t length)
{
    if (r->skip_from || length == 0)
        return;
    /* Two strings that meet at the edge of a call are joined; their quotes are no doubled one. */
    if (!r->quoted && *text == '"' && r->out->len > 0 && r->out->str[r->out->len - 1] == '"')
        g_string_append_c(r->out, '+');
    if (r->out == e->result->text)
        g_array_append_val(e->result->origins,
                           ((origin){r->out->len, r->call.source ? r->call : from, r->statement}));
    g_string_append_len(r->out, text, (gssize)length);
}

static void copy_until(expander *e, reading *r, size_t end)
{
    emit(e, r, (fell_slice){r->rest.source, r->rest.start, end},
         r->rest.source->text + r->rest.start, end - r->rest.start);
    r->rest.start = end;
}

/* Just past the ">>" that ends the "<<" at the span's start. */
static size_t end_of_verbatim(fell_slice text)
{
    return MIN(fell_slice_find(text, ">>") + 2, text.end);
}

/* Moves past one argument. `closers` says what each open bracket or quote waits for. */
static bool skip_argument(fell_slice *text, GString *closers)
{
    const char *bytes = text->source->text;
    const bool bracketed = bytes[text->start] == '(';
    g_string_assign(closers, bracketed ? ")" : "");
    for (text->start += bracketed; text->start < text->end; text->start++) {
        const char c = bytes[text->start];
        const char awaited = (char)(closers->len ? closers->str[closers->len - 1] : '\0');
        if (!awaited && (g_ascii_isspace(c) || c == '}' || c == '#' || c == '('))
            return true;
        if (awaited && c == awaited) {
            g_string_truncate(closers, closers->len - 1);
            if (bracketed && closers->len == 0) {
                text->start++;
                return true;
            }
        } else if (c == '{' || c == '"') {
            g_string_append_c(closers, c == '{' ? '}' : '"');
        } else if (c == '<' && bytes[text->start + 1] == '<') {
            text->start = end_of_verbatim(*text) - 1;
        } else if (c == '#' && awaited != '"') {
            text->start = fell_slice_line_end(*text) - 1;
        }
    }
    return false;
}

/* Lists the name and the arguments of the call at the start of `text`, and moves past it. */
static fell_status split_call(expander *e, fell_slice *text, GArray *words)
{
    const fell_slice call = *text;
    const char *bytes = text->source->text;
    g_autoptr(GString) closers = g_string_new(NULL);
    for (text->start++; text->start < text->end;) {
        fell_slice word = *text;
        if (bytes[text->start] == '}') {
            text->start++;
            return words->len ? FELL_OK : REFUSE(e, call, "these braces name no macro");
        }
        if (g_ascii_isspace(bytes[text->start]) || bytes[text->start] == '#') {
            text->start = bytes[text->start] == '#' ? fell_slice_line_end(*text) : text->start + 1;
            continue;
        }
        if (!skip_argument(text, closers))
            break;
        word.end = text->start - (bytes[word.start] == '(');
        word.start += bytes[word.start] == '(';
        g_array_append_val(words, word);
    }
    return REFUSE(e, call, "this '{' is never closed");
}

static fell_status expand_to_text(expander *e, fell_slice span, const scope *arguments, char **text)
{
    GString *out = g_string_new(NULL);
    const fell_status status = expand(e, (reading){span, arguments, .out = out});
    *text = g_string_free(out, FALSE);
    return status;
}

static fell_status bind_arguments(expander *e, const reading *r, const GArray *words,
                                  const char *name, scope *inner)
{
    const fell_macro *macro = inner->macro;
    const fell_slice *given = (const fell_slice *)(void *)words->data;
    const size_t required = macro->parameters->len - macro->defaults->len;
    if (words->len - 1 < required || (words->len - 1 > required && macro->defaults->len == 0))
        return REFUSE(e, given[0], "macro '%s' takes %zu argument%s, not %u", name, required,
                      required == 1 ? "" : "s", words->len - 1);

    for (size_t i = 0; i < required; i++)
        FELL_TRY(expand_to_text(e, given[i + 1], r->arguments, &inner->values[i]));
    for (size_t i = required + 1; i < words->len; i++) {
        g_autofree char *setting = NULL;
        FELL_TRY(expand_to_text(e, given[i], r->arguments, &setting));
        char *equals = strchr(setting, '=');
        guint which;
        if (equals)
            *equals = '\0';
        /* Like the game, this lets an unknown optional argument pass. */
        if (equals &&
            g_ptr_array_find_with_equal_func(macro->parameters, setting, g_str_equal, &which) &&
            which >= required) {
            g_free(inner->values[which]);
            inner->values[which] = g_strdup(equals + 1);
        }
    }

    for (size_t i = required; i < macro->parameters->len; i++)
        if (!inner->values[i])
            FELL_TRY(expand_to_text(e, g_array_index(macro->defaults, fell_slice, i - required),
                                    inner, &inner->values[i]));
    return FELL_OK;
}

static fell_status call_macro(expander *e, const reading *r, const GArray *words, const char *name,
                              const fell_macro *macro)
{
    const fell_slice first = g_array_index(words, fell_slice, 0);
    const fell_slice here = {first.source, first.start, first.start};
    reading body = {macro->body, .out = r->out, .quoted = r->quoted, .statement = r->statement};
    if (macro->owner != e->pp)
        body.call = r->call.source ? r->call : here;
    if (!body.statement.source && (macro->owner != e->pp || words->len > 1))
        body.statement = here;

    scope inner = {macro, g_new0(char *, macro->parameters->len + 1)};
    body.arguments = &inner;
    fell_status status = bind_arguments(e, r, words, name, &inner);
    if (status == FELL_OK)
        status = expand(e, body);
    for (size_t i = 0; i < macro->parameters->len; i++)
        g_free(inner.values[i]);
    g_free(inner.values);
    return status;
}

/* NULL if there is no such file or folder. */
static char *find_include(const expander *e, const fell_source *from, const char *name)
{
    g_autofree char *here = g_path_get_dirname(from->name);
    const char *start = name[0] == '~'                 ? e->pp->desc.user_data
                        : g_str_has_prefix(name, "./") ? here
                                                       : e->pp->desc.data;
    g_autofree char *path = start ? g_build_filename(start, name + (name[0] == '~'), NULL) : NULL;
    return path && *name && !strstr(name, "..") && g_file_test(path, G_FILE_TEST_EXISTS)
               ? g_steal_pointer(&path)
               : NULL;
}

static int rank_of(const char *path)
{
    return g_str_has_suffix(path, "/_initial.cfg") ? -1 : g_str_has_suffix(path, "/_final.cfg");
}

static int in_loading_order(const void *a, const void *b)
{
    const char *first = *(char *const *)a;
    const char *second = *(char *const *)b;
    return rank_of(first) != rank_of(second) ? rank_of(first) - rank_of(second)
                                             : strcmp(first, second);
}

static fell_status include(expander *e, const char *path, GString *out, bool quoted)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        const fell_source *source;
        FELL_TRY(fell_preprocessor_read(e->pp, path, &source, e->err));
        if (e->level > 0 && e->pp->desc.skims && !fell_skim_enters(e->pp, source))
            return FELL_OK;
        FELL_TRY(expand(
            e, (reading){
                   {source, fell_file_start(source), source->size}, NULL, out, .quoted = quoted}));
        g_string_append(out, quoted ? "" : "\n");
        return FELL_OK;
    }

    g_autofree char *main_file = g_build_filename(path, "_main.cfg", NULL);
    if (g_file_test(main_file, G_FILE_TEST_IS_REGULAR))
        return include(e, main_file, out, quoted);

    g_autoptr(GPtrArray) entries = NULL;
    FELL_TRY(fell_folder_list(path, &entries, e->err));
    g_ptr_array_sort(entries, in_loading_order);
    for (size_t i = 0; i < entries->len; i++) {
        const char *entry = entries->pdata[i];
        g_autofree char *inner = g_build_filename(entry, "_main.cfg", NULL);
        const char *wanted = g_str_has_suffix(entry, ".cfg") ? entry : inner;
        if (g_file_test(wanted, G_FILE_TEST_IS_REGULAR))
            FELL_TRY(include(e, wanted, out, quoted));
    }
    return FELL_OK;
}

static fell_status call(expander *e, reading *r)
{
    const fell_slice at = {r->rest.source, r->rest.start, r->rest.start};
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(fell_slice));
    g_autofree char *name = NULL;
    FELL_TRY(split_call(e, &r->rest, words));
    FELL_TRY(expand_to_text(e, g_array_index(words, fell_slice, 0), r->arguments, &name));

    guint which;
    if (r->arguments &&
        g_ptr_array_find_with_equal_func(r->arguments->macro->parameters, name, g_str_equal,
                                         &which) &&
        r->arguments->values[which]) {
        const char *value = r->arguments->values[which];
        FELL_TRY(spend(e, at, strlen(value)));
        emit(e, r, at, value, strlen(value));
        return FELL_OK;
    }

    const fell_macro *macro = fell_macro_find(e->pp, name);
    if (macro)
        return call_macro(e, r, words, name, macro);

    g_autofree char *path = !e->pp->desc.skims ? find_include(e, at.source, name)
                            : r->quoted        ? NULL
                                               : fell_skim_find(e->pp, at.source, name);
    if (path)
        return include(e, path, r->out, r->quoted);
    if (!e->pp->desc.skims)
        return REFUSE(e, at, "there is no macro or file '%s'", name);
    fell_skim_pass(e->pp, at, name);
    return FELL_OK;
}

static int compare_versions(const char *a, const char *b)
{
    for (int part = 0; part < 4; part++) {
        char *ends[2];
        const uint64_t first = g_ascii_strtoull(a, &ends[0], 10);
        const uint64_t second = g_ascii_strtoull(b, &ends[1], 10);
        if (first != second)
            return first < second ? -1 : 1;
        a = ends[0] + (*ends[0] == '.');
        b = ends[1] + (*ends[1] == '.');
    }
    return 0;
}

static bool holds(const expander *e, const char *test, fell_slice *line)
{
    g_autofree char *subject = fell_slice_take_word(line);
    if (strcmp(test, "have") == 0) {
        g_autofree char *path = find_include(e, line->source, subject);
        return path != NULL;
    }

    const fell_macro *macro = fell_macro_find(e->pp, subject);
    if (strcmp(test, "def") == 0)
        return (macro && !macro->is_withdrawn) || strcmp(subject, "WESNOTH_VERSION") == 0;

    g_autofree char *relation = fell_slice_take_word(line);
    g_autofree char *wanted = fell_slice_take_word(line);
    const int order = compare_versions(
        macro ? macro->body.source->text + macro->body.start : e->pp->desc.version, wanted);
    return order == 0 ? *relation != '!' && strchr(relation, '=')
                      : *relation == '!' || *relation == (order < 0 ? '<' : '>');
}

static fell_status follow_condition(expander *e, reading *r, const char *word, fell_slice at)
{
    if (g_str_has_prefix(word, "if")) {
        const bool negated = word[2] == 'n';
        r->condition = r->open++ ? r->condition : at.start;
        if (!r->skip_from && holds(e, word + 2 + negated, &r->rest) == negated)
            r->skip_from = r->open;
    } else if (r->open == 0) {
        return REFUSE(e, at, "this #%s has no #ifdef", word);
    } else if (strcmp(word, "else") == 0) {
        r->skip_from = r->skip_from == r->open ? 0 : r->skip_from ? r->skip_from : r->open;
    } else if (r->skip_from == r->open--) {
        r->skip_from = 0;
    }
    return FELL_OK;
}

/* Handles a directive or a comment. Only a comment leaves its line end in the text. */
static fell_status directive(expander *e, reading *r)
{
    static const char *const conditions[] = {"ifdef",  "ifndef", "ifhave", "ifnhave", "ifver",
                                             "ifnver", "else",   "endif",  NULL};
    const fell_slice at = r->rest;
    const char *bytes = at.source->text;
    r->rest.start++;

    g_autofree char *word =
        g_ascii_isalpha(bytes[r->rest.start]) ? fell_slice_take_word(&r->rest) : g_strdup("");
    if (strcmp(word, "define") == 0)
        return fell_macro_define(e->pp, &r->rest, !r->skip_from, e->err);

    const bool is_condition = g_strv_contains(conditions, word);
    if (is_condition)
        FELL_TRY(follow_condition(e, r, word, at));
    else if (strcmp(word, "arg") == 0 && r->arguments)
        r->rest.start = fell_slice_find(r->rest, "#endarg");
    else if (strcmp(word, "undef") == 0 && !r->skip_from)
        fell_macro_undefine(e->pp, &r->rest);
    else if (strcmp(word, "error") == 0 && !r->skip_from)
        return REFUSE(e, at, "the file stops here with #error");

    r->rest.start = fell_slice_line_end(r->rest);
    if (is_condition || strcmp(word, "arg") == 0 || strcmp(word, "deprecated") == 0) {
        r->rest.start += r->rest.start < r->rest.end && bytes[r->rest.start] == '\r';
        r->rest.start += r->rest.start < r->rest.end && bytes[r->rest.start] == '\n';
    }
    return FELL_OK;
}

static fell_status read_on(expander *e, reading *r)
{
    const char *bytes = r->rest.source->text;
    while (r->rest.start < r->rest.end) {
        size_t next = r->rest.start;
        bool quoted = r->quoted;
        for (; next < r->rest.end; next++) {
            if ((bytes[next] == '{' && !r->skip_from) || (bytes[next] == '#' && !quoted))
                break;
            quoted ^= bytes[next] == '"';
            if (bytes[next] == '<' && bytes[next + 1] == '<' && !quoted)
                next = end_of_verbatim((fell_slice){r->rest.source, next, r->rest.end}) - 1;
        }
        copy_until(e, r, next);
        r->quoted = quoted;
        if (next < r->rest.end)
            FELL_TRY(bytes[next] == '#' ? directive(e, r) : call(e, r));
    }

    return r->open ? REFUSE(e, ((fell_slice){r->rest.source, r->condition, 0}),
                            "this condition has no #endif")
                   : FELL_OK;
}

static fell_status expand(expander *e, reading r)
{
    FELL_TRY(spend(e, r.rest, CALL_COST + r.rest.end - r.rest.start));
    if (fell_context_canceled(e->pp->ctx))
        return FELL_FAIL_CANCELED(e->err);
    if (e->level == MAX_LEVELS)
        return FELL_FAIL_AT(
            e->err, FELL_ERROR_LIMIT, r.rest.source, r.rest.start,
            "macros and files are nested past the limit of %d levels; does one call itself?",
            MAX_LEVELS);
    e->level++;
    const fell_status status = read_on(e, &r);
    e->level--;
    return status;
}

fell_status fell_preprocess(fell_preprocessor *preprocessor, const char *path,
                            fell_expansion *expansion, fell_error *err)
{
    *expansion = (fell_expansion){g_string_new(NULL), g_array_new(FALSE, FALSE, sizeof(origin))};
    return include(&(expander){preprocessor, expansion, .err = err}, path, expansion->text, false);
}

void fell_expansion_release(fell_expansion *expansion)
{
    g_string_free(expansion->text, TRUE);
    g_array_unref(expansion->origins);
}

static origin origin_at(const fell_expansion *expansion, size_t offset)
{
    const origin *all = (const origin *)(void *)expansion->origins->data;
    size_t before = 0;
    for (size_t after = expansion->origins->len; before < after;) {
        const size_t middle = (before + after) / 2;
        if (all[middle].offset <= offset)
            before = middle + 1;
        else
            after = middle;
    }
    return before ? all[before - 1] : (origin){0};
}

fell_slice fell_expansion_origin(const fell_expansion *expansion, size_t offset)
{
    origin found = origin_at(expansion, offset);
    found.from.start = MIN(found.from.start + offset - found.offset, found.from.end);
    return found.from;
}

fell_slice fell_expansion_statement(const fell_expansion *expansion, size_t offset)
{
    const fell_slice call = origin_at(expansion, offset).statement;
    return call.source ? call : fell_expansion_origin(expansion, offset);
}

void fell_expansion_locate(const fell_expansion *expansion, size_t offset, fell_error *err)
{
    const fell_slice found = fell_expansion_origin(expansion, offset);
    if (found.source)
        fell_error_locate(err, found.source, found.start);
}
