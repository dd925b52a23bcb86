/* Finds a script's declarations, and passes over all else, whether it makes sense or not. */
#include "recipe/script/outline.h"

#include "base/text.h"

#include <string.h>

static bool declare(fell_script *script, fell_declaration_kind kind, fell_lexeme name)
{
    if (!FELL_RESERVE(&script->allocator, &script->declarations, 1))
        return false;
    script->declarations.items[script->declarations.count++] =
        (fell_declaration){kind, (uint32_t)name.offset, (uint32_t)name.size};
    return true;
}

static bool starts_function(fell_lexeme token)
{
    return fell_lexeme_is(token, "func") && fell_lexeme_next(token).kind == FELL_LEXEME_WORD;
}

/* Gives the token after the matching '}'. */
static fell_lexeme skip_braces(fell_script *script, fell_lexeme brace)
{
    const fell_lexeme closing = fell_lexeme_closing(brace);
    if (closing.kind == FELL_LEXEME_END)
        script->open_brace = brace.offset + 1;
    return fell_lexeme_next(closing);
}

/* Gives the ',' or ';' that ends a variable's declaration. */
static fell_lexeme skip_value(fell_script *script, fell_lexeme at)
{
    for (int depth = 0; at.kind != FELL_LEXEME_END && !starts_function(at);) {
        if (fell_lexeme_is(at, ";") || (depth <= 0 && fell_lexeme_is(at, ",")))
            break;
        if (fell_lexeme_is(at, "{")) {
            at = skip_braces(script, at);
        } else {
            depth += fell_lexeme_nesting(at);
            at = fell_lexeme_next(at);
        }
    }
    return at;
}

static bool declare_variables(fell_script *script, fell_lexeme *at)
{
    fell_declaration_kind kind =
        fell_lexeme_is(*at, "local") ? FELL_DECLARES_LOCAL : FELL_DECLARES_STATIC;
    if (fell_lexeme_is(fell_lexeme_next(*at), "const")) {
        kind = FELL_DECLARES_CONSTANT;
        *at = fell_lexeme_next(*at);
    }

    do {
        *at = fell_lexeme_next(*at);
        if (at->kind == FELL_LEXEME_WORD && !declare(script, kind, *at))
            return false;
        *at = skip_value(script, *at);
    } while (fell_lexeme_is(*at, ","));
    return true;
}

static bool declare_function(fell_script *script, bool is_global, fell_lexeme *at)
{
    const fell_lexeme name = fell_lexeme_next(*at);
    for (*at = fell_lexeme_next(name); at->kind != FELL_LEXEME_END && !starts_function(*at);) {
        const fell_lexeme token = *at;
        *at = fell_lexeme_is(token, "{") ? skip_braces(script, token) : fell_lexeme_next(token);
        if (fell_lexeme_is(token, "{") || fell_lexeme_is(token, ";"))
            break;
    }
    return declare(script, is_global ? FELL_DECLARES_GLOBAL_FUNCTION : FELL_DECLARES_FUNCTION,
                   name);
}

static bool read_directive(fell_script *script, fell_lexeme *at)
{
    const fell_lexeme directive = *at;
    const char *text = fell_lexeme_text(directive);
    *at = fell_lexeme_next(directive);
    if (strncmp(text, "#strict", strlen("#strict")) == 0) {
        text += strlen("#strict");
        text += strspn(text, " \t");
        script->strictness = fell_is_digit(*text) ? *text - '0' : 1;
    }

    const bool includes = fell_lexeme_is(directive, "#include");
    if (!includes && !fell_lexeme_is(directive, "#appendto"))
        return true;
    const fell_lexeme id = *at;
    *at = fell_lexeme_next(id);
    return declare(script, includes ? FELL_DECLARES_INCLUDE : FELL_DECLARES_APPEND, id);
}

/* Anything at file level that starts no declaration of today's language. */
static bool pass_over(fell_script *script, fell_lexeme *at)
{
    const fell_lexeme token = *at;
    *at = fell_lexeme_is(token, "{") ? skip_braces(script, token) : fell_lexeme_next(token);
    const bool is_harmless = fell_lexeme_is(token, ";") || starts_function(*at);
    if (!is_harmless && !script->stray)
        script->stray = token.offset + 1;
    return token.kind != FELL_LEXEME_WORD || !fell_lexeme_is(*at, ":") ||
           declare(script, FELL_DECLARES_LABEL, token);
}

static bool find_declarations(fell_script *script)
{
    bool fits = true;
    bool is_global = false;
    for (fell_lexeme at = fell_lexeme_at(&script->source, 0); fits && at.kind != FELL_LEXEME_END;) {
        const fell_lexeme token = at;
        if (token.kind == FELL_LEXEME_DIRECTIVE)
            fits = read_directive(script, &at);
        else if (fell_lexeme_is(token, "static") || fell_lexeme_is(token, "local"))
            fits = declare_variables(script, &at);
        else if (starts_function(token))
            fits = declare_function(script, is_global, &at);
        else
            fits = pass_over(script, &at);
        is_global = fell_lexeme_is(token, "global");
    }
    return fits;
}

fell_status fell_script_parse(const fell_context *ctx, const char *text, size_t size,
                              const char *name, fell_script **script, fell_error *err)
{
    *script = NULL;
    name = name ? name : "";
    if (size > FELL_MAX_SCRIPT_BYTES) {
        fell_error_set(err, FELL_ERROR_LIMIT, "the script is past the limit of %d MiB",
                       FELL_MAX_SCRIPT_BYTES >> 20);
        fell_error_set_file(err, name);
        return FELL_ERROR_LIMIT;
    }

    const fell_allocator allocator = fell_context_allocator(ctx);
    fell_script *made = fell_alloc_zeroed(&allocator, 1, sizeof *made);
    if (!made)
        return FELL_FAIL_MEMORY(err);
    made->allocator = allocator;
    made->name = fell_copy_text(&allocator, name, strlen(name));
    made->text = fell_copy_text(&allocator, size ? text : "", size);
    made->source = (fell_source){made->name, made->text, size};
    if (!made->name || !made->text || !find_declarations(made)) {
        fell_script_destroy(made);
        return FELL_FAIL_MEMORY(err);
    }
    *script = made;
    return FELL_OK;
}

void fell_script_destroy(fell_script *script)
{
    if (!script)
        return;
    const fell_allocator allocator = script->allocator;
    FELL_FREE_ALL(&allocator, script->declarations.items, script->name, script->text, script);
}

bool fell_script_has_function(const fell_script *script, const char *name)
{
    for (size_t i = 0; i < script->declarations.count; i++) {
        const fell_declaration *declaration = &script->declarations.items[i];
        if (declaration->kind <= FELL_DECLARES_GLOBAL_FUNCTION &&
            fell_lexeme_is(fell_declaration_name(script, declaration), name))
            return true;
    }
    return false;
}
