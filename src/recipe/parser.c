/*
 * object := ("map" | "overlay" | "height") NAME body ";"
 * body  := "{" { WORD "=" value ";" | item { ("&" | "|" | "^") item } ";" } "}"
 * item  := KEYWORD [NAME] body | STEP | NAME [body] | "$" NAME [body]
 * value := WORD | STRING | NUMBER [ "-" NUMBER ] | "$" NAME
 */
#include "recipe/parser.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

fell_status fell_parser_refuse(fell_parser *p, size_t offset, const char *hint, const char *format,
                               ...)
{
    va_list args;
    va_start(args, format);
    fell_error_vset(p->err, FELL_ERROR_INPUT, format, args);
    va_end(args);
    fell_recipe_locate(p->recipe, offset, p->err);
    fell_error_hint(p->err, "%s", hint);
    return FELL_ERROR_INPUT;
}

fell_status fell_parser_advance(fell_parser *p)
{
    p->previous_end = p->token.end;
    return fell_lexer_next(&p->lexer, &p->token, p->err);
}

bool fell_parser_at_word(const fell_parser *p, const char *word)
{
    return p->token.kind == FELL_TOKEN_WORD && strcmp(p->token.word, word) == 0;
}

fell_status fell_parser_refuse_token(fell_parser *p, size_t offset, const char *expected,
                                     const char *hint)
{
    const fell_token *token = &p->token;
    if (token->kind != FELL_TOKEN_END)
        return fell_parser_refuse(
            p, offset, hint, "expected %s, found '%.*s'", expected,
            (int)(token->end - token->offset < 40 ? token->end - token->offset : 40),
            p->recipe->text.items + token->offset);
    if (p->lexer.open_comment)
        return fell_parser_refuse(p, p->lexer.open_comment - 1, "close it with */",
                                  "this comment swallows the rest of the file");
    if (p->lexer.end <
            p->recipe->parts.items[p->file].start + p->recipe->parts.items[p->file].size &&
        !p->recipe->text.items[p->lexer.end])
        return fell_parser_refuse(p, p->lexer.end, "save the recipe as plain text",
                                  "a NUL byte ends the text here");
    return fell_parser_refuse(p, offset, hint, "expected %s, found the end of the file", expected);
}

fell_status fell_parser_expect(fell_parser *p, char kind, const char *hint)
{
    const char quoted[] = {'\'', kind, '\'', '\0'};
    if (p->token.kind != kind)
        return fell_parser_refuse_token(p, kind == ';' ? p->previous_end : p->token.offset, quoted,
                                        hint);
    return fell_parser_advance(p);
}

static fell_status intern(fell_parser *p, const char *word, size_t *index)
{
    fell_recipe *recipe = p->recipe;
    if (!fell_names_intern(&recipe->words, &recipe->allocator, word, strlen(word), index))
        return FELL_FAIL_MEMORY(p->err);
    return FELL_OK;
}

static fell_object *object_at(const fell_parser *p, size_t index)
{
    return &p->recipe->objects.items[index];
}

fell_status fell_parser_intern(fell_parser *p, size_t *index)
{
    fell_recipe *recipe = p->recipe;
    if (p->token.kind != FELL_TOKEN_STRING)
        return intern(p, p->token.word, index);
    recipe->is_extended = true;
    return fell_names_intern(&recipe->words, &recipe->allocator, recipe->text.items + p->token.text,
                             p->token.length, index)
               ? FELL_OK
               : FELL_FAIL_MEMORY(p->err);
}

static fell_status parse_word_value(fell_parser *p, fell_assignment *assignment)
{
    if (assignment->attribute == FELL_ATTR_ALGORITHM) {
        FELL_TRY(fell_algorithm_find(p->recipe, &p->token, &assignment->value, p->err));
        p->recipe->is_extended |= assignment->value >= FELL_ALGO_NOISE;
    } else if (assignment->attribute == FELL_ATTR_MATERIAL &&
               p->recipe->engine != FELL_ENGINE_FELLMAP &&
               fell_same_in_any_case(p->token.word, "Sky")) {
        return fell_parser_refuse(p, p->token.offset,
                                  "leave out 'mat': an overlay without it paints sky",
                                  "'%s' is no material", p->token.word);
    } else {
        size_t word;
        FELL_TRY(fell_parser_intern(p, &word));
        assignment->value = (int32_t)word;
    }
    assignment->high = assignment->value;
    return fell_parser_advance(p);
}

static fell_status refuse_tight_range(fell_parser *p, const fell_token *low)
{
    const fell_token *high = &p->token;
    const char *text = p->recipe->text.items;
    char hint[sizeof p->err->hint];
    snprintf(hint, sizeof hint, "a range needs a space after its '-': write '%.*s - %.*s'",
             (int)(low->end - low->offset), text + low->offset, (int)(high->end - high->offset - 1),
             text + high->offset + 1);
    return fell_parser_refuse_token(p, high->offset, "';'", hint);
}

static fell_status parse_number_value(fell_parser *p, fell_object_kind kind,
                                      fell_assignment *assignment)
{
    const fell_token low = p->token;
    fell_token high = low;
    FELL_TRY(fell_parser_advance(p));
    if (p->token.kind == FELL_TOKEN_NUMBER && p->recipe->text.items[p->token.offset] == '-')
        return refuse_tight_range(p, &low);

    if (p->token.kind == '-') {
        FELL_TRY(fell_parser_advance(p));
        if (p->token.kind != FELL_TOKEN_NUMBER)
            return fell_parser_refuse_token(p, p->token.offset, "a number",
                                            "a range is written '5 - 9'");
        high = p->token;
        FELL_TRY(fell_parser_advance(p));
    }
    if (fell_parser_at_word(p, "px"))
        return fell_parser_refuse_token(p, p->token.offset, "';'",
                                        "a unit follows its number directly: 10px");
    if (kind == FELL_OBJECT_POINT && high.unit == FELL_UNIT_NONE)
        return fell_parser_refuse(p, high.offset, "put % or px directly after the number",
                                  "a point's coordinate needs a unit");

    assignment->value = low.number;
    assignment->high = high.number;
    assignment->ends[0] = low.real;
    assignment->ends[1] = high.real;
    assignment->wrapped = low.wrapped || high.wrapped;
    assignment->percent = high.unit == FELL_UNIT_NONE
                              ? fell_attributes[assignment->attribute].percent
                              : high.unit == FELL_UNIT_PERCENT;
    return FELL_OK;
}

static fell_status parse_value(fell_parser *p, void *user)
{
    fell_assignment *assignment = user;
    const fell_attribute_info *info = &fell_attributes[assignment->attribute];
    const bool is_string =
        p->token.kind == FELL_TOKEN_STRING && assignment->attribute != FELL_ATTR_ALGORITHM;
    if (info->example && (p->token.kind == FELL_TOKEN_WORD || is_string))
        return parse_word_value(p, assignment);
    if (!info->example && p->token.kind == FELL_TOKEN_NUMBER)
        return parse_number_value(p, object_at(p, assignment->owner)->kind, assignment);
    char hint[64];
    snprintf(hint, sizeof hint, "for example: %s=%s;", info->name,
             info->example ? info->example : "1");
    return fell_parser_refuse_token(p, p->token.offset, info->example ? "a name" : "a number",
                                    hint);
}

/* The current token is the '=' after `name`. */
static fell_status parse_assignment(fell_parser *p, size_t owner, const fell_token *name)
{
    fell_recipe *recipe = p->recipe;
    fell_assignment assignment = {.owner = (uint32_t)owner};
    FELL_TRY(fell_attribute_find(recipe, object_at(p, owner)->kind, name, &assignment.attribute,
                                 p->err));
    recipe->is_extended |= assignment.attribute >= FELL_ATTR_SCALE;
    FELL_TRY(fell_parser_advance(p));
    assignment.offset = (uint32_t)p->token.offset;
    assignment.spelling =
        fell_hash_bytes(recipe->text.items + p->token.offset, p->token.end - p->token.offset);
    FELL_TRY(fell_parse_value(p, parse_value, &assignment));
    if (fell_attributes[assignment.attribute].example && p->token.kind == '^')
        return fell_parser_refuse_token(
            p, p->token.offset, "';'",
            "the fellmap engine takes a code with an overlay in quotes: \"Gg^Fp\"");
    if (!FELL_RESERVE(&recipe->allocator, &recipe->assignments, 1))
        return FELL_FAIL_MEMORY(p->err);

    recipe->assignments.items[recipe->assignments.count++] = assignment;
    object_at(p, owner)->assigned[assignment.attribute] = (uint32_t)recipe->assignments.count;
    return fell_parser_expect(p, ';', "every attribute ends with ';'");
}

/* Makes room for `count` objects that go `levels` deep. */
static fell_status make_room(fell_parser *p, size_t offset, size_t count, uint32_t levels)
{
    fell_recipe *recipe = p->recipe;
    const bool is_too_deep = p->depth + levels > FELL_MAX_RECIPE_DEPTH;
    if (is_too_deep || recipe->objects.count + count > FELL_MAX_RECIPE_OBJECTS) {
        fell_error_set(p->err, FELL_ERROR_LIMIT,
                       is_too_deep
                           ? "objects are nested past the limit of %d levels"
                           : "with its templates copied, the recipe passes the limit of %d layers",
                       is_too_deep ? FELL_MAX_RECIPE_DEPTH : FELL_MAX_RECIPE_OBJECTS);
        fell_recipe_locate(recipe, offset, p->err);
        fell_error_hint(p->err, "%s",
                        is_too_deep ? "" : "each use of a template copies all that is inside it");
        return FELL_ERROR_LIMIT;
    }
    if (!FELL_RESERVE(&recipe->allocator, &recipe->objects, count))
        return FELL_FAIL_MEMORY(p->err);
    return FELL_OK;
}

static fell_status bind_name(fell_parser *p, size_t object)
{
    const fell_allocator *allocator = &p->recipe->allocator;
    size_t word;
    FELL_TRY(intern(p, p->token.word, &word));
    if (!FELL_RESERVE(allocator, &p->bindings, 1) || !fell_table_reserve(&p->visible, allocator, 1))
        return FELL_FAIL_MEMORY(p->err);
    p->bindings.items[p->bindings.count++] =
        (fell_binding){word, fell_table_get(&p->visible, word + 1)};
    fell_table_set(&p->visible, word + 1, object + 1);
    object_at(p, object)->name = p->recipe->words.list.items[word].text;
    return fell_parser_advance(p);
}

/* NULL if no object of that name is in scope. */
static fell_status look_up(fell_parser *p, const char *name, const fell_object **object)
{
    size_t word;
    FELL_TRY(intern(p, name, &word));
    const uint64_t number = fell_table_get(&p->visible, word + 1);
    *object = number ? object_at(p, (size_t)number - 1) : NULL;
    return FELL_OK;
}

static fell_status parse_statement(fell_parser *p, size_t owner);

static fell_status parse_body(fell_parser *p, size_t object)
{
    const size_t opening = p->token.offset;
    const size_t outer_bindings = p->bindings.count;
    FELL_TRY(fell_parser_expect(p, '{', "an object is written: overlay Name { ... };"));
    p->depth++;
    object_at(p, object)->span = 0;
    while (p->token.kind != '}') {
        if (p->token.kind == FELL_TOKEN_END)
            return fell_parser_refuse_token(p, opening, "a '}' to close this '{'", "");
        FELL_TRY(parse_statement(p, object));
    }

    p->depth--;
    object_at(p, object)->span = (uint32_t)(p->recipe->objects.count - object);
    while (p->bindings.count > outer_bindings) {
        const fell_binding *ended = &p->bindings.items[--p->bindings.count];
        fell_table_set(&p->visible, ended->word + 1, ended->hidden);
    }
    return fell_parser_advance(p);
}

/* The current token follows the keyword at `offset`. */
static fell_status parse_new_object(fell_parser *p, fell_object_kind kind, size_t offset)
{
    FELL_TRY(make_room(p, offset, 1, 1));
    const size_t object = p->recipe->objects.count++;
    *object_at(p, object) =
        (fell_object){.kind = kind, .levels = 1, .offset = (uint32_t)offset, .name = ""};
    if (p->token.kind == FELL_TOKEN_WORD)
        FELL_TRY(bind_name(p, object));
    p->recipe->is_extended |= kind >= FELL_OBJECT_HEIGHT;
    object_at(p, object)->span = 1;
    return kind > FELL_OBJECT_HEIGHT && p->token.kind == ';' ? FELL_OK : parse_body(p, object);
}

static fell_status parse_copy(fell_parser *p, const fell_token *name, const fell_object *original)
{
    if (original->kind != FELL_OBJECT_OVERLAY && original->kind != FELL_OBJECT_HEIGHT)
        return fell_parser_refuse(
            p, name->offset, "only overlays can be used as templates", "'%s' is a %s", name->word,
            original->kind > FELL_OBJECT_HEIGHT ? "step" : fell_object_names[original->kind]);
    if (original->span == 0)
        return fell_parser_refuse(p, name->offset,
                                  "a template can be used only after its closing '}'",
                                  "template '%s' is used inside itself", name->word);

    const size_t from = (size_t)(original - object_at(p, 0));
    const size_t span = original->span;
    FELL_TRY(make_room(p, name->offset, span, original->levels));

    const size_t copy = p->recipe->objects.count;
    for (size_t i = 0; i < span; i++) {
        *object_at(p, copy + i) = *object_at(p, from + i);
        object_at(p, copy + i)->name = "";
    }

    p->recipe->objects.count += span;
    object_at(p, copy)->offset = (uint32_t)name->offset;
    object_at(p, copy)->is_copy = true;
    object_at(p, copy)->original = (uint32_t)from;
    return p->token.kind == '{' ? parse_body(p, copy) : FELL_OK;
}

static fell_status refuse_unknown_template(fell_parser *p, const fell_token *name)
{
    fell_suggestion suggestion = {.word = name->word};
    const bool is_ours = p->recipe->engine == FELL_ENGINE_FELLMAP;
    for (int kind = FELL_OBJECT_OVERLAY; kind < (is_ours ? FELL_OBJECT_KINDS : FELL_OBJECT_HEIGHT);
         kind++)
        fell_suggestion_offer(&suggestion, fell_object_names[kind]);
    for (size_t i = 0; i < p->bindings.count; i++)
        fell_suggestion_offer(&suggestion,
                              p->recipe->words.list.items[p->bindings.items[i].word].text);

    fell_attr attribute;
    if (fell_attribute_find(p->recipe, FELL_OBJECT_OVERLAY, name, &attribute, NULL) == FELL_OK)
        return fell_parser_refuse_token(p, p->token.offset, "'='",
                                        "attributes are written name=value;");

    const fell_status status =
        fell_parser_refuse(p, name->offset,
                           "a template is a named overlay, defined earlier and not inside "
                           "another object that has ended",
                           "unknown template '%s'", name->word);
    if (suggestion.best)
        fell_error_hint(p->err, "did you mean '%s'?", suggestion.best);
    return status;
}

/* The current token follows `word`, which starts the item. */
static fell_status parse_item(fell_parser *p, size_t owner, const fell_token *word)
{
    if (strcmp(word->word, "overlay") == 0)
        return parse_new_object(p, FELL_OBJECT_OVERLAY, word->offset);
    if (strcmp(word->word, "map") == 0)
        return fell_parser_refuse(p, word->offset,
                                  "use 'overlay' here, or check for a missing '};' above",
                                  "a map cannot be inside another object");

    const fell_object *original;
    FELL_TRY(look_up(p, word->word, &original));
    if (original)
        return parse_copy(p, word, original);

    fell_object_kind kind = FELL_OBJECT_POINT;
    while (kind < FELL_OBJECT_KINDS && strcmp(word->word, fell_object_names[kind]) != 0)
        kind++;
    if (kind == FELL_OBJECT_KINDS)
        return refuse_unknown_template(p, word);
    if (kind > FELL_OBJECT_POINT && p->recipe->engine != FELL_ENGINE_FELLMAP)
        return fell_refuse_extension(p->recipe, word, p->err);
    if (kind > FELL_OBJECT_HEIGHT && object_at(p, owner)->kind != FELL_OBJECT_MAP)
        return fell_parser_refuse(p, word->offset, "put it directly inside the map",
                                  "'%s' works on the whole map", word->word);
    if (p->recipe->engine == FELL_ENGINE_LEGACYCLONK &&
        object_at(p, owner)->kind == FELL_OBJECT_MAP)
        return fell_parser_refuse(p, word->offset,
                                  "put the points inside an overlay with algo=poly",
                                  "LegacyClonk allows no point directly inside a map");
    return parse_new_object(p, kind, word->offset);
}

/* `user` is the parameter's token, whose word becomes the template's name. */
static fell_status take_template_name(fell_parser *p, void *user)
{
    fell_token *word = user;
    if (p->token.kind != FELL_TOKEN_WORD)
        return fell_parser_refuse_token(p, p->token.offset, "the name of a template", "");

    const fell_object *original;
    FELL_TRY(look_up(p, p->token.word, &original));
    if (!original)
        return fell_parser_refuse_choice(p, word->word, &p->token);
    memcpy(word->word, p->token.word, sizeof p->token.word);
    return fell_parser_advance(p);
}

static bool precedes_value(const fell_parser *p)
{
    fell_lexer ahead = p->lexer;
    fell_token next;
    return fell_lexer_next(&ahead, &next, NULL) == FELL_OK && next.kind == '=';
}

static fell_status take_word(fell_parser *p, fell_token *word, const char *expected)
{
    *word = p->token;
    if (word->kind == FELL_TOKEN_PARAMETER && !precedes_value(p))
        return fell_parse_value(p, take_template_name, word);
    if (word->kind != FELL_TOKEN_WORD)
        return fell_parser_refuse_token(p, word->offset, expected,
                                        word->kind == ';' ? "remove the extra ';'"
                                        : word->kind == FELL_TOKEN_PARAMETER
                                            ? "a parameter gets its default outside the map"
                                            : "");
    return fell_parser_advance(p);
}

static fell_status parse_statement(fell_parser *p, size_t owner)
{
    fell_token word;
    FELL_TRY(take_word(p, &word, "an attribute, an overlay or a template"));
    if (p->token.kind == '=')
        return parse_assignment(p, owner, &word);
    if (object_at(p, owner)->kind > FELL_OBJECT_HEIGHT)
        return fell_parser_refuse_token(p, p->token.offset, "'='", "a step holds only attributes");

    for (fell_operator joined_by = FELL_OP_NONE;;) {
        const size_t index = p->recipe->objects.count;
        FELL_TRY(parse_item(p, owner, &word));
        fell_object *item = object_at(p, index);
        item->joined_by = joined_by;
        item->end = (uint32_t)(p->token.kind == ';' ? p->token.end : p->previous_end);
        if (item->levels >= object_at(p, owner)->levels)
            object_at(p, owner)->levels = item->levels + 1;
        const bool continues = p->token.kind && strchr("&|^", p->token.kind);
        if (item->kind == FELL_OBJECT_POINT && (continues || joined_by != FELL_OP_NONE))
            return fell_parser_refuse(p, word.offset, "operators join overlays",
                                      "a point cannot be part of an operator chain");
        if (item->kind > FELL_OBJECT_HEIGHT && (continues || joined_by != FELL_OP_NONE))
            return fell_parser_refuse(p, word.offset, "operators join layers",
                                      "a step cannot be part of an operator chain");
        if (!continues)
            return fell_parser_expect(p, ';', "every object ends with ';', also after its '}'");
        joined_by = (fell_operator)p->token.kind;
        FELL_TRY(fell_parser_advance(p));
        FELL_TRY(take_word(p, &word, "an overlay or a template after the operator"));
    }
}

fell_status fell_parse_file_object(fell_parser *p)
{
    fell_recipe *recipe = p->recipe;
    const size_t offset = p->token.offset;
    const bool is_map = fell_parser_at_word(p, "map");
    const bool is_height =
        fell_parser_at_word(p, "height") && recipe->engine == FELL_ENGINE_FELLMAP;
    if (!is_map && !is_height && !fell_parser_at_word(p, "overlay")) {
        const char *word = p->token.word;
        const bool wrong_case =
            fell_same_in_any_case(word, "map") || fell_same_in_any_case(word, "overlay");
        return fell_parser_refuse_token(
            p, offset,
            recipe->engine == FELL_ENGINE_FELLMAP
                ? "map, overlay, height, include, version, size, grid, terrain or symmetry"
                : "'map' or 'overlay'",
            p->token.kind == ';' ? "remove the extra ';'"
            : wrong_case         ? "keywords are written in lower case"
                                 : "attributes and layers go inside: map Name { ... };");
    }

    FELL_TRY(fell_parser_advance(p));
    if (p->token.kind != FELL_TOKEN_WORD)
        return fell_parser_refuse_token(p, p->token.offset, "a name",
                                        "objects at file level need a name");

    const size_t object = recipe->objects.count;
    FELL_TRY(parse_new_object(p,
                              is_map      ? FELL_OBJECT_MAP
                              : is_height ? FELL_OBJECT_HEIGHT
                                          : FELL_OBJECT_OVERLAY,
                              offset));
    object_at(p, object)->end = (uint32_t)p->token.end;
    if (!FELL_RESERVE(&recipe->allocator, &recipe->statements, 1))
        return FELL_FAIL_MEMORY(p->err);

    if (is_map && (recipe->drawn == SIZE_MAX || p->include_depth <= p->map_depth)) {
        recipe->drawn = recipe->statements.count;
        p->map_depth = p->include_depth;
    }

    recipe->statements.items[recipe->statements.count++] =
        (fell_statement){(uint32_t)object, (uint32_t)recipe->assignments.count};
    return fell_parser_expect(p, ';',
                              p->token.kind && strchr("&|^", p->token.kind)
                                  ? "operators work only inside a map or an overlay"
                                  : "every object ends with ';', also after its '}'");
}
