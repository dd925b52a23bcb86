/*
 * Arguments are expanded where the call stands, and then put into the body as they are. Inside
 * quotes macros are still called, but '#' is plain. Inside << >> nothing happens.
 */
#include "assets/wesnoth/wml/call.h"
#include "assets/wesnoth/wml/macros.h"
#include "base/diff3.h"

#include <fellmap/internal/work.h>

#include <string.h>

enum {
    MAX_LEVELS = 100,
    CALL_COST = 64, /* In bytes, so that macros that multiply but give no text also end. */
};

/* Where expanded text goes. */
typedef struct sink {
    GString *text;
    GArray *pieces;
} sink;

/* An argument: a run of pieces in its frame's sink, and their text. */
typedef struct argument {
    fell_span pieces, text;
    bool is_given;
} argument;

/* The call that is being made at one level of nesting. The next call there reuses its memory. */
typedef struct frame {
    const fell_macro *macro;
    GArray *words, *arguments;
    sink values;
} frame;

typedef struct expander {
    fell_preprocessor *pp;
    GArray *calls;
    fell_error *err;
    size_t spent;
    int level;
    frame frames[MAX_LEVELS];
    GString *scratch;
    const fell_source *file; /* The innermost one that is being included. */
} expander;

/* One run through a file, a body or an argument. */
typedef struct reading {
    fell_slice rest;
    const frame *scope; /* Has the arguments of the macro whose body this is in, or is NULL. */
    const sink *out;    /* NULL if only directives count. */
    uint32_t call;
    fell_piece_kind kind;
    bool quoted;
    int open;                  /* Conditions that have not ended. */
    int skip_from;             /* The one of them whose branch is being skipped, or 0. */
    size_t condition, skipped; /* Where the outermost of them starts, and that branch. */
} reading;

static fell_status expand(expander *e, reading r);

static fell_status complain(expander *e, fell_slice place, fell_error_code code, const char *format,
                            ...) FELL_PRINTF(4, 5);

/* What may be there on the player's computer is a warning, and all else an error. */
static fell_status complain(expander *e, fell_slice place, fell_error_code code, const char *format,
                            ...)
{
    const bool is_warning = code == FELL_CODE_UNKNOWN_MACRO || code == FELL_CODE_MISSING_ADDON;
    fell_error fault;
    va_list values;
    va_start(values, format);
    fell_error_vset(&fault, is_warning ? FELL_OK : FELL_ERROR_INPUT, format, values);
    va_end(values);
    fell_error_set_code(&fault, code);
    return fell_preprocessor_report(e->pp, e->file, place, &fault, e->err);
}

static fell_status pass_limit(expander *e, fell_slice place)
{
    if (e->level == MAX_LEVELS)
        fell_error_set(
            e->err, FELL_ERROR_LIMIT,
            "macros and files are nested past the limit of %d levels; does one call itself?",
            MAX_LEVELS);
    else
        fell_error_set(e->err, FELL_ERROR_LIMIT,
                       "with its macros expanded, the WML passes the limit of %zu MiB",
                       FELL_MAX_WML_BYTES >> 20);
    fell_error_set_code(e->err, FELL_CODE_WML_SYNTAX);
    fell_slice_locate(place, e->err);
    return FELL_ERROR_LIMIT;
}

static void add_piece(const reading *r, fell_slice from, fell_piece_kind kind)
{
    const fell_piece piece = {.source = from.source,
                              .start = (uint32_t)from.start,
                              .length = (uint32_t)(from.end - from.start),
                              .offset = (uint32_t)r->out->text->len,
                              .call = r->call & 0x3FFFFFFFU,
                              .kind = kind & 3U};
    g_array_append_val(r->out->pieces, piece);
}

/* Two strings that meet at the edge of a call are joined; their quotes are no doubled one. */
static void part_strings(const reading *r, char next)
{
    GString *text = r->out->text;
    if (next == '"' && !r->quoted && text->len > 0 && text->str[text->len - 1] == '"')
        g_string_append_c(text, '+');
}

static void emit(const reading *r, fell_slice from)
{
    if (r->skip_from || !r->out || from.start == from.end)
        return;
    part_strings(r, from.source->text[from.start]);
    add_piece(r, from, r->kind);
    g_string_append_len(r->out->text, from.source->text + from.start,
                        (gssize)(from.end - from.start));
}

static fell_status emit_argument(expander *e, const reading *r, fell_slice at, argument value)
{
    const sink *from = &r->scope->values;
    const size_t length = value.text.end - value.text.start;
    e->spent += length + (value.pieces.end - value.pieces.start) * sizeof(fell_piece);
    if (e->spent > FELL_MAX_WML_BYTES)
        return pass_limit(e, at);
    if (length > 0)
        part_strings(r, from->text->str[value.text.start]);

    /* A default may use another argument, so the two sinks may be one. */
    for (size_t i = value.pieces.start; i < value.pieces.end; i++) {
        fell_piece piece = g_array_index(from->pieces, fell_piece, i);
        piece.offset += (uint32_t)(r->out->text->len - value.text.start);
        g_array_append_val(r->out->pieces, piece);
    }
    g_string_append_len(r->out->text, from->text->str + value.text.start, (gssize)length);
    return FELL_OK;
}

/* Expands a word into the frame's sink. */
static fell_status evaluate(expander *e, const reading *r, const frame *f, const fell_word *word,
                            argument *value)
{
    const reading inner = {.rest = word->text,
                           .scope = r->scope,
                           .out = &f->values,
                           .call = r->call,
                           .kind = word->is_bracketed ? FELL_PIECE_TEXT : FELL_PIECE_WORD};
    /* This keeps the quote that ends one value from meeting the one that starts the next. */
    g_string_append_c(f->values.text, '\0');
    *value = (argument){{f->values.pieces->len, 0}, {f->values.text->len, 0}, true};
    if (word->is_plain)
        emit(&inner, word->text);
    else
        FELL_TRY(expand(e, inner));
    value->pieces.end = f->values.pieces->len;
    value->text.end = f->values.text->len;
    return FELL_OK;
}

/* Takes "NAME=value". Like the game, it lets an unknown name pass. */
static void bind_optional(const frame *f, argument setting)
{
    const char *text = f->values.text->str + setting.text.start;
    const char *equals = memchr(text, '=', setting.text.end - setting.text.start);
    const int which = equals ? fell_macro_parameter(f->macro, text, (size_t)(equals - text)) : -1;
    if (which < (int)f->macro->required)
        return;

    setting.text.start += (size_t)(equals + 1 - text);
    for (; setting.pieces.start < setting.pieces.end; setting.pieces.start++) {
        fell_piece *first = &g_array_index(f->values.pieces, fell_piece, setting.pieces.start);
        const uint32_t cut =
            (uint32_t)(setting.text.start - MIN(setting.text.start, first->offset));
        if (first->kind > FELL_PIECE_WORD ? cut > 0 : cut >= first->length)
            continue;
        first->start += cut;
        first->length -= cut;
        first->offset += cut;
        break;
    }
    g_array_index(f->arguments, argument, which) = setting;
}

static fell_status bind_arguments(expander *e, const reading *r, frame *f, uint32_t call)
{
    const fell_macro *macro = f->macro;
    g_array_set_size(f->arguments, (guint)macro->count);
    for (size_t i = 0; i < macro->count; i++)
        g_array_index(f->arguments, argument, i).is_given = false;

    for (size_t i = 1; i < f->words->len; i++) {
        argument value;
        FELL_TRY(evaluate(e, r, f, &g_array_index(f->words, fell_word, i), &value));
        if (i <= macro->required)
            g_array_index(f->arguments, argument, i - 1) = value;
        else
            bind_optional(f, value);
    }

    for (size_t i = macro->required; i < macro->count; i++) {
        argument value = g_array_index(f->arguments, argument, i);
        if (!value.is_given)
            FELL_TRY(evaluate(e, &(reading){.scope = f, .call = call}, f,
                              &(fell_word){macro->parameters[i].fallback, true, false}, &value));
        g_array_index(f->arguments, argument, i) = value;
    }
    return FELL_OK;
}

static uint32_t add_call(expander *e, const reading *r, fell_slice at, fell_call call)
{
    call.source = at.source;
    call.start = (uint32_t)at.start;
    call.end = (uint32_t)at.end;
    call.outer = r->call;
    g_array_append_val(e->calls, call);
    return e->calls->len - 1;
}

/* Leaves a trace of a call that gives nothing, and a value for a '+' that waits for one. */
static void pass_over(const reading *r, fell_slice at)
{
    GString *text = r->out->text;
    size_t end = text->len;
    while (end > 0 && g_ascii_isspace(text->str[end - 1]))
        end--;
    add_piece(r, at, FELL_PIECE_UNKNOWN);
    if (!r->quoted && end > 0 && text->str[end - 1] == '+')
        g_string_append(text, "\"\"");
}

static fell_status call_macro(expander *e, const reading *r, frame *f, fell_slice at,
                              const char *name)
{
    const fell_macro *macro = f->macro;
    const size_t given = f->words->len - 1;
    if (given < macro->required || (given > macro->required && macro->required == macro->count)) {
        pass_over(r, at);
        return complain(e, at, FELL_CODE_WML_SYNTAX, "macro '%s' takes %zu argument%s, not %zu",
                        name, macro->required, macro->required == 1 ? "" : "s", given);
    }
    if (macro->owner == e->pp->desc.muted)
        return FELL_OK;

    const uint32_t call = add_call(
        e, r, at, (fell_call){.has_arguments = given > 0, .is_core = macro->owner->desc.is_core});
    FELL_TRY(bind_arguments(e, r, f, call));
    return expand(
        e, (reading){
               .rest = macro->body, .scope = f, .out = r->out, .call = call, .quoted = r->quoted});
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

static fell_status include_file(expander *e, const char *path, reading r)
{
    const fell_source *source;
    FELL_TRY(fell_wml_files_read(e->pp->ctx, e->pp->desc.files, path, &source, e->err));
    if (e->level > 0)
        fell_wml_files_mark(e->pp->desc.files, source);
    if (fell_context_canceled(e->pp->ctx))
        return FELL_FAIL_CANCELED(e->err);

    /* What a wanted file includes is a part of it. So are texts, such as maps and versions. */
    const fell_source *outer = e->file;
    const bool is_part =
        !fell_path_ends_in(path, ".cfg") || r.quoted || (outer && outer == e->pp->desc.filter.file);
    if (!is_part && fell_file_relevance(e->pp, source) == FELL_IRRELEVANT)
        r.out = NULL;
    r.rest = (fell_slice){source, fell_file_start(source), source->size};
    e->file = is_part && outer ? outer : source;
    const fell_status status = expand(e, r);
    e->file = outer;

    if (r.out && !r.quoted)
        g_string_append_c(r.out->text, '\n');
    return status;
}

/* Takes the output, the call and the quoting from `r`. */
static fell_status include(expander *e, const char *path, reading r)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return include_file(e, path, r);
    g_autofree char *main_file = g_build_filename(path, "_main.cfg", NULL);
    if (g_file_test(main_file, G_FILE_TEST_IS_REGULAR))
        return include_file(e, main_file, r);

    g_autoptr(GPtrArray) entries = NULL;
    FELL_TRY(fell_folder_list(path, &entries, e->err));
    g_ptr_array_sort(entries, in_loading_order);
    for (size_t i = 0; i < entries->len; i++) {
        const char *entry = entries->pdata[i];
        g_autofree char *inner = g_build_filename(entry, "_main.cfg", NULL);
        const char *wanted = g_str_has_suffix(entry, ".cfg") ? entry : inner;
        if (g_file_test(wanted, G_FILE_TEST_IS_REGULAR))
            FELL_TRY(include_file(e, wanted, r));
    }
    return FELL_OK;
}

/* The macros that the game defines by itself. */
static bool call_builtin(const expander *e, const reading *r, fell_slice at, const char *name)
{
    g_autofree char *text = NULL;
    if (strcmp(name, "LEFT_BRACE") == 0 || strcmp(name, "RIGHT_BRACE") == 0)
        text = g_strdup(*name == 'L' ? "{" : "}");
    else if (strcmp(name, "WESNOTH_VERSION") == 0)
        text = g_strdup(e->pp->desc.version);
    else if (strcmp(name, "CURRENT_FILE") == 0)
        text = fell_wml_files_name(e->pp->desc.files, at.source->name);
    else if (strcmp(name, "CURRENT_DIRECTORY") == 0)
        *strrchr(text = fell_wml_files_name(e->pp->desc.files, at.source->name), '/') = '\0';
    else
        return false;

    add_piece(r, (fell_slice){at.source, at.start, at.start}, FELL_PIECE_TEXT);
    g_string_append(r->out->text, text);
    return true;
}

static fell_status call_file(expander *e, const reading *r, fell_slice at, const char *name)
{
    const fell_wml_files *files = e->pp->desc.files;
    if (e->pp->desc.filter.is_shallow)
        return FELL_OK;
    g_autofree char *path = fell_wml_files_find(files, at.source->name, name);
    if (path && (g_file_test(path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR)))
        return include(e, path,
                       (reading){.out = r->out,
                                 .call = add_call(e, r, at, (fell_call){.is_include = true}),
                                 .quoted = r->quoted});

    pass_over(r, at);
    if (!strpbrk(name, "/.") && e->pp->desc.lacks_core)
        return FELL_OK;
    if (!strpbrk(name, "/."))
        return complain(e, at, FELL_CODE_UNKNOWN_MACRO, "there is no macro '%s'", name);
    if (!fell_wml_files_is_elsewhere(files, at.source->name, name))
        return complain(e, at, FELL_CODE_MISSING_FILE, "there is no such file as '%s'", name);
    if (*name != '~' && e->pp->desc.lacks_core)
        return FELL_OK;
    return complain(e, at, FELL_CODE_MISSING_ADDON, "'%s' is in an add-on that was not found",
                    name);
}

static frame *enter_frame(expander *e)
{
    frame *f = &e->frames[e->level];
    if (!f->words) {
        f->words = g_array_new(FALSE, FALSE, sizeof(fell_word));
        f->arguments = g_array_new(FALSE, FALSE, sizeof(argument));
        f->values = (sink){g_string_new(NULL), g_array_new(FALSE, FALSE, sizeof(fell_piece))};
    }
    f->words->len = f->values.pieces->len = 0;
    f->values.text->len = 0;
    return f;
}

/* The argument that the name stands for in this body, or NULL. */
static const argument *find_argument(const reading *r, const char *name, size_t length)
{
    const int which = r->scope ? fell_macro_parameter(r->scope->macro, name, length) : -1;
    const argument *value =
        which >= 0 ? &g_array_index(r->scope->arguments, argument, which) : NULL;
    return value && value->is_given ? value : NULL;
}

static fell_status call(expander *e, reading *r)
{
    fell_slice at = r->rest;
    if (e->level == MAX_LEVELS)
        return pass_limit(e, at);
    frame *f = enter_frame(e);
    const bool is_closed = fell_call_split(&r->rest, f->words, e->scratch);
    at.end = r->rest.start;
    if (!is_closed || f->words->len == 0)
        return complain(e, at, FELL_CODE_WML_SYNTAX, "%s",
                        is_closed ? "these braces name no macro" : "this '{' is never closed");
    if (!r->out)
        return FELL_OK;

    const fell_word *first = &g_array_index(f->words, fell_word, 0);
    const argument *value =
        find_argument(r, at.source->text + first->text.start, first->text.end - first->text.start);
    if (value)
        return emit_argument(e, r, at, *value);

    argument spelled;
    FELL_TRY(evaluate(e, r, f, first, &spelled));
    const char *name = f->values.text->str + spelled.text.start;
    if (!first->is_plain && (value = find_argument(r, name, strlen(name))) != NULL)
        return emit_argument(e, r, at, *value);
    if ((f->macro = fell_macro_find(e->pp, name)) != NULL)
        return call_macro(e, r, f, at, name);
    return call_builtin(e, r, at, name) ? FELL_OK : call_file(e, r, at, name);
}

static void set_skipping(reading *r, int from, fell_slice directive)
{
    if (r->skip_from && !from && r->out)
        add_piece(r, (fell_slice){directive.source, r->skipped, directive.start},
                  FELL_PIECE_SKIPPED);
    if (!r->skip_from)
        r->skipped = directive.start;
    r->skip_from = from;
}

static fell_status follow_condition(expander *e, reading *r, const char *word, fell_slice at)
{
    if (g_str_has_prefix(word, "if")) {
        r->condition = r->open++ ? r->condition : at.start;
        if (!r->skip_from && !fell_condition_holds(e->pp, word, &r->rest))
            set_skipping(r, r->open, at);
    } else if (r->open == 0) {
        return complain(e, at, FELL_CODE_WML_SYNTAX, "this #%s has no #ifdef", word);
    } else if (strcmp(word, "else") == 0) {
        if (r->skip_from == r->open || !r->skip_from)
            set_skipping(r, r->skip_from ? 0 : r->open, at);
    } else if (r->skip_from == r->open--) {
        set_skipping(r, 0, at);
    }
    return FELL_OK;
}

/* Handles a directive or a comment. Only a comment leaves its line end in the text. */
static fell_status directive(expander *e, reading *r)
{
    static const char *const conditions[] = {"ifdef",  "ifndef", "ifhave", "ifnhave", "ifver",
                                             "ifnver", "else",   "endif",  NULL};
    const fell_slice at = r->rest;
    r->rest.start++;
    if (!g_ascii_islower(at.source->text[r->rest.start])) {
        r->rest.start = fell_slice_line_end(r->rest);
        return FELL_OK;
    }

    char word[16] = "";
    const fell_slice spelled = fell_slice_take_word(&r->rest);
    memcpy(word, at.source->text + spelled.start,
           MIN(spelled.end - spelled.start, sizeof word - 1));
    if (strcmp(word, "define") == 0)
        return fell_macro_define(e->pp, &r->rest, !r->skip_from)
                   ? FELL_OK
                   : complain(e, at, FELL_CODE_WML_SYNTAX,
                              "this #define has no name or no #enddef");

    const bool is_condition = g_strv_contains(conditions, word);
    if (is_condition)
        FELL_TRY(follow_condition(e, r, word, at));
    else if (strcmp(word, "arg") == 0 && r->scope)
        r->rest.start = fell_slice_find(r->rest, "#endarg");
    else if (strcmp(word, "undef") == 0 && !r->skip_from)
        fell_macro_undefine(e->pp, &r->rest);
    else if (strcmp(word, "error") == 0 && !r->skip_from)
        FELL_TRY(complain(e, at, FELL_CODE_WML_STOPS, "the game stops at this #error"));

    if (is_condition || strcmp(word, "arg") == 0 || strcmp(word, "deprecated") == 0)
        fell_slice_skip_line(&r->rest);
    else
        r->rest.start = fell_slice_line_end(r->rest);
    return FELL_OK;
}

/* The offset of the next call or directive, or the end. */
static size_t find_next(const reading *r, bool *quoted)
{
    static const bool matters[256] = {['{'] = true, ['#'] = true, ['"'] = true, ['<'] = true};
    const char *bytes = r->rest.source->text;
    size_t next = r->rest.start;
    for (; next < r->rest.end; next++) {
        const char c = bytes[next];
        if (!matters[(uint8_t)c])
            continue;
        if ((c == '{' && !r->skip_from) || (c == '#' && !*quoted))
            break;
        *quoted ^= c == '"';
        if (c == '<' && bytes[next + 1] == '<' && !*quoted)
            next = fell_verbatim_end((fell_slice){r->rest.source, next, r->rest.end}) - 1;
    }
    return next;
}

static fell_status read_on(expander *e, reading *r)
{
    while (r->rest.start < r->rest.end) {
        bool quoted = r->quoted;
        const size_t next = find_next(r, &quoted);
        emit(r, (fell_slice){r->rest.source, r->rest.start, next});
        r->rest.start = next;
        r->quoted = quoted;
        if (next < r->rest.end)
            FELL_TRY(r->rest.source->text[next] == '#' ? directive(e, r) : call(e, r));
    }

    return r->open ? complain(e, (fell_slice){r->rest.source, r->condition, r->condition},
                              FELL_CODE_WML_SYNTAX, "this condition has no #endif")
                   : FELL_OK;
}

static fell_status expand(expander *e, reading r)
{
    e->spent += CALL_COST + r.rest.end - r.rest.start;
    if (e->spent > FELL_MAX_WML_BYTES)
        return pass_limit(e, r.rest);
    e->level++;
    const fell_status status = read_on(e, &r);
    e->level--;
    return status;
}

fell_status fell_preprocess(fell_preprocessor *preprocessor, const char *path,
                            fell_expansion *expansion, fell_error *err)
{
    *expansion = (fell_expansion){g_string_new(NULL), g_array_new(FALSE, FALSE, sizeof(fell_piece)),
                                  g_array_new(FALSE, TRUE, sizeof(fell_call))};
    g_array_set_size(expansion->calls, 1);
    g_autoptr(GString) scratch = g_string_new(NULL);
    expander e = {.pp = preprocessor, .calls = expansion->calls, .err = err, .scratch = scratch};
    const fell_status status =
        include(&e, path, (reading){.out = &(sink){expansion->text, expansion->pieces}});

    for (frame *f = e.frames; f < e.frames + G_N_ELEMENTS(e.frames); f++) {
        if (!f->words)
            continue;
        g_array_unref(f->words);
        g_array_unref(f->arguments);
        g_array_unref(f->values.pieces);
        g_string_free(f->values.text, TRUE);
    }
    return status;
}
