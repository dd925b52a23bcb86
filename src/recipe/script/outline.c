/* Finds a script's declarations, and passes over all else, whether it makes sense or not. */
#include "recipe/script/outline.h"

#include "base/text.h"

#include <string.h>

/* As in the game, the later of two counts, but the scenario's own function beats a global one. */
static bool declare(fell_script *script, fell_script_symbols *symbols, fell_script_symbol_kind kind,
                    fell_lexeme name)
{
    size_t index;
    if (!FELL_RESERVE(&script->allocator, &symbols->list, 1) ||
        !fell_names_intern(&symbols->names, &script->allocator, fell_lexeme_text(name), name.size,
                           &index))
        return false;
    if (index == symbols->list.count)
        symbols->list.count++;
    else if (kind == FELL_SYMBOL_GLOBAL_FUNCTION && symbols->list.items[index].kind != kind)
        return true;
    symbols->list.items[index] = (fell_script_symbol){kind, name.offset};
    return true;
}

static bool starts_function(fell_lexeme token)
{
    return fell_lexeme_is(token, "func") && fell_lexeme_next(token).kind == FELL_LEXEME_WORD;
}

/* Gives the token after the matching '}'. */
static fell_lexeme skip_braces(fell_script *script, fell_lexeme brace)
{
    fell_lexeme at = fell_lexeme_in_body(brace);
    size_t depth = 1;
    for (; depth > 0 && at.kind != FELL_LEXEME_END; at = fell_lexeme_next(at))
        depth = depth + fell_lexeme_is(at, "{") - fell_lexeme_is(at, "}");
    if (depth > 0)
        script->open_brace = brace.offset + 1;
    return at;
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
    fell_script_symbol_kind kind =
        fell_lexeme_is(*at, "local") ? FELL_SYMBOL_LOCAL : FELL_SYMBOL_STATIC;
    if (fell_lexeme_is(fell_lexeme_next(*at), "const")) {
        kind = FELL_SYMBOL_CONSTANT;
        *at = fell_lexeme_next(*at);
    }
    do {
        *at = fell_lexeme_next(*at);
        if (at->kind == FELL_LEXEME_WORD && !declare(script, &script->variables, kind, *at))
            return false;
        *at = skip_value(script, *at);
    } while (fell_lexeme_is(*at, ","));
    return true;
}

static void read_directive(fell_script *script, fell_lexeme directive)
{
    const char *text = fell_lexeme_text(directive);
    if (strncmp(text, "#strict", strlen("#strict")) != 0)
        return;
    text += strlen("#strict");
    text += strspn(text, " \t");
    script->strictness = fell_is_digit(*text) ? *text - '0' : 1;
}

static bool find_declarations(fell_script *script)
{
    const fell_source *source = &script->source;
    fell_lexeme at = fell_lexeme_at(source, fell_bom_size(source->text, source->size));
    bool fits = true;
    for (bool is_global = false; fits && at.kind != FELL_LEXEME_END;) {
        const fell_lexeme token = at;
        if (fell_lexeme_is(token, "{"))
            at = skip_braces(script, token);
        else if (fell_lexeme_is(token, "static") || fell_lexeme_is(token, "local"))
            fits = declare_variables(script, &at);
        else
            at = fell_lexeme_next(token);

        if (token.kind == FELL_LEXEME_DIRECTIVE)
            read_directive(script, token);
        else if (starts_function(token))
            fits = declare(script, &script->functions,
                           is_global ? FELL_SYMBOL_GLOBAL_FUNCTION : FELL_SYMBOL_FUNCTION, at);
        else if (fits && token.kind == FELL_LEXEME_WORD && fell_lexeme_is(at, ":"))
            fits = declare(script, &script->functions, FELL_SYMBOL_LABEL, token);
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
    fell_names_release(&script->functions.names, &allocator);
    fell_names_release(&script->variables.names, &allocator);
    FELL_FREE_ALL(&allocator, script->functions.list.items, script->variables.list.items,
                  script->name, script->text, script);
}
