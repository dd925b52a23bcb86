/*
 * file := { object | SETTING "=" value ";" | "$" NAME "=" value ";" | "include" STRING ";" }
 *
 * Only the fellmap engine has more than objects. All files, and the caller's values, are parts of
 * one text, so that one offset says where anything is.
 */
#include "base/text.h"
#include "recipe/parser.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_INCLUDE_DEPTH = 16
};

void fell_recipe_locate(const fell_recipe *recipe, size_t offset, fell_error *err)
{
    const fell_recipe_part *part = recipe->parts.items + recipe->parts.count - 1;
    while (part->start > offset)
        part--;
    fell_error_locate(err, &(fell_source){part->name, recipe->text.items + part->start, part->size},
                      offset - part->start);
}

static bool looks_like_utf16(const char *text, size_t size)
{
    return size >= 4 && (memcmp(text, "\xFF\xFE", 2) == 0 || memcmp(text, "\xFE\xFF", 2) == 0 ||
                         (text[0] && !text[1] && text[2] && !text[3]) ||
                         (!text[0] && text[1] && !text[2] && text[3]));
}

static fell_status add_part(fell_parser *p, const fell_recipe_desc *file)
{
    fell_recipe *recipe = p->recipe;
    const char *name = file->name ? file->name : "";
    if (file->size > FELL_MAX_RECIPE_BYTES ||
        recipe->text.count + file->size > FELL_MAX_RECIPE_BYTES) {
        fell_error_set(p->err, FELL_ERROR_LIMIT, "the recipe is larger than the limit of %d MiB",
                       FELL_MAX_RECIPE_BYTES >> 20);
        fell_error_set_file(p->err, name);
        return FELL_ERROR_LIMIT;
    }

    if (looks_like_utf16(file->text, file->size)) {
        const fell_status status =
            FELL_FAIL_AT(p->err, FELL_ERROR_INPUT, (&(fell_source){name, "", 0}), 0,
                         "the file is UTF-16, which %s cannot read",
                         recipe->engine == FELL_ENGINE_FELLMAP ? "fellmap" : "the games");
        fell_error_hint(p->err, "save it as UTF-8 without a byte order mark, or as ANSI");
        return status;
    }

    size_t word;
    if (!FELL_RESERVE(&recipe->allocator, &recipe->parts, 1) ||
        !FELL_RESERVE(&recipe->allocator, &recipe->text, file->size + 1) ||
        !fell_names_intern(&recipe->words, &recipe->allocator, name, strlen(name), &word))
        return FELL_FAIL_MEMORY(p->err);

    recipe->parts.items[recipe->parts.count++] =
        (fell_recipe_part){recipe->words.list.items[word].text, recipe->text.count, file->size};
    if (file->size > 0)
        memcpy(recipe->text.items + recipe->text.count, file->text, file->size);
    recipe->text.count += file->size;
    recipe->text.items[recipe->text.count++] = '\0';
    return FELL_OK;
}

static fell_status find_parameter(fell_parser *p, const char *name, fell_parameter **found)
{
    const fell_allocator *allocator = &p->recipe->allocator;
    size_t index;
    if (!FELL_RESERVE(allocator, &p->parameters, 1) ||
        !fell_names_intern(&p->parameter_names, allocator, name, strlen(name), &index))
        return FELL_FAIL_MEMORY(p->err);
    *found = &p->parameters.items[index];
    if (index == p->parameters.count) {
        p->parameters.items[p->parameters.count++] =
            (fell_parameter){.depth = MAX_INCLUDE_DEPTH + 1};
        memcpy((*found)->name, name, strlen(name));
    }
    return FELL_OK;
}

static void suggest_parameter(const fell_parser *p, const char *name)
{
    fell_suggestion suggestion = {.word = name};
    char all[sizeof p->err->hint] = "";
    for (size_t i = 0; i < p->parameters.count; i++) {
        const fell_parameter *known = &p->parameters.items[i];
        if (!known->is_declared)
            continue;
        fell_suggestion_offer(&suggestion, known->name);
        const size_t length = strlen(all);
        snprintf(all + length, sizeof all - length, "%s%s", length ? ", " : "", known->name);
    }

    if (suggestion.best)
        fell_error_hint(p->err, "did you mean '%s'?", suggestion.best);
    else if (*all)
        fell_error_hint(p->err, "its parameters are %s", all);
    else
        fell_error_hint(p->err, "a recipe gives each a default at file level: $%s=1;", name);
}

fell_status fell_parse_value(fell_parser *p, fell_status (*parse)(fell_parser *p, void *user),
                             void *user)
{
    if (p->token.kind != FELL_TOKEN_PARAMETER)
        return parse(p, user);
    fell_parameter *parameter;
    FELL_TRY(find_parameter(p, p->token.word, &parameter));
    if (!parameter->is_declared) {
        fell_parser_refuse(p, p->token.offset, "", "the parameter '%s' has no default yet",
                           p->token.word);
        suggest_parameter(p, p->token.word);
        return FELL_ERROR_INPUT;
    }

    const fell_lexer outer = p->lexer;
    const fell_token use = p->token;
    p->lexer =
        (fell_lexer){p->recipe, parameter->start, parameter->end, .is_bare = parameter->depth < 0};
    FELL_TRY(fell_parser_advance(p));
    FELL_TRY(parse(p, user));
    if (p->token.kind != FELL_TOKEN_END)
        return fell_parser_refuse_token(p, p->token.offset, "the end of the value", "");

    p->lexer = outer;
    p->token = use;
    return fell_parser_advance(p);
}

fell_status fell_parser_refuse_choice(fell_parser *p, const char *name, const fell_token *value)
{
    const fell_recipe *recipe = p->recipe;
    fell_parameter *parameter;
    FELL_TRY(find_parameter(p, name, &parameter));

    const fell_recipe_part *home = &recipe->parts.items[parameter->home];
    char all[sizeof p->err->hint] = "";
    for (size_t i = 0; i < recipe->statements.count; i++) {
        const fell_object *object = &recipe->objects.items[recipe->statements.items[i].object];
        const size_t length = strlen(all);
        if (object->kind != FELL_OBJECT_MAP && object->offset >= home->start &&
            object->offset < home->start + home->size)
            snprintf(all + length, sizeof all - length, "%s%s", length ? ", " : "choose from ",
                     object->name);
    }
    return fell_parser_refuse(p, value->offset, *all ? all : "it must name a template",
                              "unknown %s '%s'", name, value->word);
}

static fell_status parse_parameter(fell_parser *p)
{
    fell_parameter *parameter;
    FELL_TRY(find_parameter(p, p->token.word, &parameter));
    FELL_TRY(fell_parser_advance(p));
    FELL_TRY(fell_parser_expect(p, '=', "a parameter gets its default like this: $hills=30;"));

    const size_t start = p->token.offset;
    /* The longest value is a range. */
    for (int i = 0; i < 3 && p->token.kind && strchr("w0\"-", p->token.kind); i++)
        FELL_TRY(fell_parser_advance(p));
    if (p->token.offset == start)
        return fell_parser_refuse_token(p, start, "a number, a name or a string", "");

    parameter->is_declared = true;
    if (p->include_depth >= parameter->home_depth) {
        parameter->home = p->file;
        parameter->home_depth = p->include_depth;
    }
    if (p->include_depth <= parameter->depth) {
        parameter->start = start;
        parameter->end = p->previous_end;
        parameter->depth = p->include_depth;
    }
    return fell_parser_expect(p, ';', "every statement ends with ';'");
}

static fell_status parse_choice(fell_parser *p, const char *const *choices, int count,
                                const char *expected, const char *hint, int *choice)
{
    for (*choice = 0; *choice < count; ++*choice)
        if (fell_parser_at_word(p, choices[*choice]))
            return fell_parser_advance(p);
    return fell_parser_refuse_token(p, p->token.offset, expected, hint);
}

static fell_status parse_size(fell_parser *p, fell_recipe_facts *facts)
{
    const size_t offset = p->token.offset;
    int32_t sides[2] = {0};
    const char *at = p->recipe->text.items + offset;
    for (int i = 0; i < 2; i++)
        for (at += i > 0 && *at == 'x'; fell_is_digit(*at); at++)
            sides[i] = sides[i] > FELL_MAX_SIDE ? sides[i] : sides[i] * 10 + (*at - '0');
    if (sides[0] < 1 || sides[1] < 1 || sides[0] > FELL_MAX_SIDE || sides[1] > FELL_MAX_SIDE)
        return fell_parser_refuse(p, offset, "for example: size=512x256;",
                                  "a size is two sides of 1 to %d, with only an x between them",
                                  FELL_MAX_SIDE);

    facts->width = sides[0];
    facts->height = sides[1];
    p->lexer.position = p->token.end = (size_t)(at - p->recipe->text.items);
    return fell_parser_advance(p);
}

typedef struct file_statement {
    fell_setting setting;
    fell_recipe_facts facts;
    fell_symmetry_kind symmetry;
} file_statement;

static fell_status parse_setting_value(fell_parser *p, void *user)
{
    static const char *const grids[] = {"square", "hex"};
    static const char *const symmetries[] = {"none",  "mirror", "mirror4", "turn2",
                                             "turn3", "turn4",  "turn6"};
    file_statement *s = user;
    int choice;
    size_t word;
    switch (s->setting) {
    case FELL_SETTING_SIZE:
        return parse_size(p, &s->facts);
    case FELL_SETTING_GRID:
        FELL_TRY(parse_choice(p, grids, 2, "a grid", "a grid is square or hex", &choice));
        s->facts.grid = (fell_grid)choice;
        s->facts.has_grid = true;
        return FELL_OK;
    case FELL_SETTING_SYMMETRY:
        FELL_TRY(parse_choice(p, symmetries, FELL_COUNT(symmetries), "a symmetry",
                              "a symmetry is none, mirror, mirror4, turn2, turn3, turn4 or turn6",
                              &choice));
        s->symmetry = (fell_symmetry_kind)choice;
        return FELL_OK;
    case FELL_SETTING_TERRAIN:
        if (p->token.kind != FELL_TOKEN_WORD && p->token.kind != FELL_TOKEN_STRING)
            return fell_parser_refuse_token(p, p->token.offset, "a terrain set",
                                            "write default, wesnoth, or a path in quotes");
        FELL_TRY(fell_parser_intern(p, &word));
        s->facts.terrain = p->recipe->words.list.items[word].text;
        s->facts.terrain_from = p->recipe->parts.items[p->file].name;
        return fell_parser_advance(p);
    default:
        if (p->token.kind != FELL_TOKEN_NUMBER || p->token.real < 1)
            return fell_parser_refuse_token(p, p->token.offset, "a version",
                                            "for example: version=1;");
        if (p->token.real > FELL_RECIPE_VERSION)
            return fell_parser_refuse(
                p, p->token.offset, "",
                "the recipe is for a newer fellmap: this one reads up to version %d",
                FELL_RECIPE_VERSION);
        p->version = (int32_t)p->token.real;
        return fell_parser_advance(p);
    }
}

static fell_status parse_setting(fell_parser *p, fell_setting setting)
{
    fell_recipe *recipe = p->recipe;
    file_statement s = {setting, recipe->facts, recipe->symmetry};
    const size_t offset = p->token.offset;
    FELL_TRY(fell_parser_advance(p));
    FELL_TRY(fell_parser_expect(p, '=', "a setting is written name=value;"));
    FELL_TRY(fell_parse_value(p, parse_setting_value, &s));
    if (!p->setting_depths[setting] || p->include_depth < p->setting_depths[setting]) {
        p->setting_depths[setting] = p->include_depth + 1;
        recipe->facts = s.facts;
        recipe->symmetry = s.symmetry;
        recipe->symmetry_offset =
            setting == FELL_SETTING_SYMMETRY ? offset : recipe->symmetry_offset;
    }
    return fell_parser_expect(p, ';', "every statement ends with ';'");
}

static fell_status parse_part(fell_parser *p, size_t file);

static fell_status include(fell_parser *p, const fell_token *name, size_t word)
{
    fell_recipe *recipe = p->recipe;
    if (!p->desc->include || p->include_depth == MAX_INCLUDE_DEPTH)
        return p->desc->include
                   ? fell_parser_refuse(p, name->offset, "",
                                        "includes are nested past the limit of %d",
                                        MAX_INCLUDE_DEPTH)
                   : fell_parser_refuse(p, name->offset, "",
                                        "this program gives recipes no files to include");

    fell_recipe_desc file = {.version = p->version};
    const fell_status status =
        p->desc->include(p->desc->include_user, recipe->parts.items[p->file].name,
                         recipe->words.list.items[word].text, &file, p->err);
    if (status != FELL_OK) {
        fell_recipe_locate(recipe, name->offset, p->err);
        return status;
    }

    for (size_t i = 0; i < recipe->parts.count; i++)
        if (strcmp(recipe->parts.items[i].name, file.name) == 0)
            return FELL_OK;
    FELL_TRY(add_part(p, &file));

    const fell_lexer outer = p->lexer;
    const fell_token token = p->token;
    const size_t outer_file = p->file;
    const int32_t outer_version = p->version;
    p->include_depth++;
    FELL_TRY(parse_part(p, recipe->parts.count - 1));
    p->include_depth--;
    p->lexer = outer;
    p->token = token;
    p->file = outer_file;
    p->version = outer_version;
    return FELL_OK;
}

static fell_status parse_include(fell_parser *p)
{
    FELL_TRY(fell_parser_advance(p));
    const fell_token name = p->token;
    size_t word;
    if (name.kind != FELL_TOKEN_STRING)
        return fell_parser_refuse_token(p, name.offset, "a file name in quotes",
                                        "for example: include \"trees.recipe\";");
    FELL_TRY(fell_parser_intern(p, &word));
    FELL_TRY(fell_parser_advance(p));
    FELL_TRY(fell_parser_expect(p, ';', "every statement ends with ';'"));
    return include(p, &name, word);
}

static fell_status parse_file_statement(fell_parser *p)
{
    static const char *const names[] = {"version", "size",     "grid",
                                        "terrain", "symmetry", "include"};
    size_t found = 0;
    while (found < FELL_COUNT(names) && !fell_parser_at_word(p, names[found]))
        found++;
    if (found == FELL_COUNT(names) && p->token.kind != FELL_TOKEN_PARAMETER)
        return fell_parse_file_object(p);
    if (p->recipe->engine != FELL_ENGINE_FELLMAP)
        return fell_refuse_extension(p->recipe, &p->token, p->err);
    p->recipe->is_extended = true;
    return p->token.kind == FELL_TOKEN_PARAMETER ? parse_parameter(p)
           : found == FELL_SETTING_COUNT         ? parse_include(p)
                                                 : parse_setting(p, (fell_setting)found);
}

/* A file's parameters win over those of what it includes, also from below the `include`. Faults in
 * the text are left to the parser. */
static fell_status claim_parameters(fell_parser *p)
{
    fell_lexer lexer = p->lexer;
    fell_parameter *claimed = NULL;
    for (fell_token last = {0}, token;
         fell_lexer_next(&lexer, &token, NULL) == FELL_OK && token.kind != FELL_TOKEN_END;
         last = token) {
        if (last.kind == FELL_TOKEN_PARAMETER && token.kind == '=') {
            FELL_TRY(find_parameter(p, last.word, &claimed));
            claimed = p->include_depth < claimed->depth ? claimed : NULL;
            if (claimed)
                claimed->start = claimed->end = token.end;
        } else if (claimed && token.kind == ';') {
            claimed->depth = p->include_depth;
            claimed->end = token.offset;
            claimed = NULL;
        }
    }
    return FELL_OK;
}

static fell_status parse_part(fell_parser *p, size_t file)
{
    fell_recipe *recipe = p->recipe;
    const fell_recipe_part part = recipe->parts.items[file];
    p->file = file;
    p->version = 1;
    p->lexer = fell_lexer_start(recipe, part.start, part.size);
    if (recipe->engine == FELL_ENGINE_FELLMAP)
        FELL_TRY(claim_parameters(p));
    FELL_TRY(fell_parser_advance(p));

    /* At a '}' here the games stop reading, without a word. */
    while (p->token.kind != FELL_TOKEN_END && p->token.kind != '}')
        FELL_TRY(parse_file_statement(p));
    if (p->token.kind == '}' && recipe->is_extended)
        return fell_parser_refuse(p, p->token.offset, "look for a '}' too many above",
                                  "this '}' closes nothing");

    if (p->token.kind == '}')
        recipe->stray_brace = p->token.offset + 1;
    else if (p->lexer.end + 1 < part.start + part.size)
        recipe->nul = p->lexer.end + 1;
    recipe->open_comment = p->lexer.open_comment ? p->lexer.open_comment : recipe->open_comment;
    return FELL_OK;
}

static fell_status take_value(fell_parser *p, const char *text)
{
    const char *name = text + (*text == '$');
    const size_t length = strcspn(name, "=");
    if (p->recipe->engine != FELL_ENGINE_FELLMAP)
        return FELL_FAIL(p->err, FELL_ERROR_INPUT, "only the fellmap engine has parameters");
    if (!name[length] || !name[length + 1] || length == 0 || length > FELL_WORD_LENGTH)
        return FELL_FAIL(p->err, FELL_ERROR_INPUT, "a parameter is set as name=value, not '%s'",
                         text);

    char word[FELL_WORD_LENGTH + 1] = "";
    fell_parameter *parameter;
    FELL_TRY(find_parameter(p, memcpy(word, name, length), &parameter));
    parameter->start = p->recipe->text.count + (size_t)(name - text) + length + 1;
    parameter->end = p->recipe->text.count + strlen(text);
    parameter->depth = -1;
    return add_part(p, &(fell_recipe_desc){text, strlen(text), .name = "<parameter>"});
}

static fell_status parse_all(fell_parser *p)
{
    fell_recipe *recipe = p->recipe;
    FELL_TRY(add_part(p, p->desc));
    for (const char *const *value = p->desc->values; value && *value; value++)
        FELL_TRY(take_value(p, *value));
    FELL_TRY(parse_part(p, 0));
    if (recipe->drawn == SIZE_MAX)
        return fell_parser_refuse_token(
            p, p->token.offset, "a map",
            "overlays at file level are only templates; add: map Name { ... };");

    for (size_t i = 0; i < p->parameters.count; i++) {
        if (!p->parameters.items[i].is_declared) {
            fell_error_set(p->err, FELL_ERROR_INPUT, "the recipe has no parameter '%s'",
                           p->parameters.items[i].name);
            fell_error_set_file(p->err, recipe->parts.items->name);
            suggest_parameter(p, p->parameters.items[i].name);
            return FELL_ERROR_INPUT;
        }
    }

    const fell_object *map = fell_recipe_map(recipe);
    for (const fell_object *at = map; at < map + map->span; at++)
        recipe->facts.has_heights |= at->kind == FELL_OBJECT_HEIGHT;
    recipe->facts.engine = recipe->engine;
    return FELL_OK;
}

fell_status fell_recipe_parse(const fell_context *ctx, const fell_recipe_desc *desc,
                              fell_recipe **recipe, fell_error *err)
{
    *recipe = NULL;
    if ((unsigned)desc->engine > FELL_ENGINE_FELLMAP)
        return FELL_FAIL(err, FELL_ERROR_ARGUMENT, "there is no engine %d", (int)desc->engine);

    const fell_allocator allocator = fell_context_allocator(ctx);
    fell_recipe *made = fell_alloc(&allocator, 1, sizeof *made);
    if (!made)
        return FELL_FAIL_MEMORY(err);
    *made = (fell_recipe){allocator, desc->engine, .drawn = SIZE_MAX};

    fell_parser p = {made, desc, .err = err};
    const fell_status status = parse_all(&p);
    fell_table_release(&p.visible, &allocator);
    fell_names_release(&p.parameter_names, &allocator);
    fell_free(&allocator, p.bindings.items);
    made->parameters = p.parameters.items;
    made->parameter_count = p.parameters.count;
    if (status == FELL_OK)
        *recipe = made;
    else
        fell_recipe_destroy(made);
    return status;
}

fell_recipe_facts fell_recipe_describe(const fell_recipe *recipe)
{
    return recipe->facts;
}

void fell_recipe_destroy(fell_recipe *recipe)
{
    if (!recipe)
        return;
    const fell_allocator allocator = recipe->allocator;
    fell_names_release(&recipe->words, &allocator);
    FELL_FREE_ALL(&allocator, recipe->assignments.items, recipe->objects.items,
                  recipe->statements.items, recipe->text.items, recipe->parts.items,
                  recipe->parameters, recipe);
}

bool fell_recipe_has_word(const fell_recipe *recipe, const char *word)
{
    for (size_t i = 0; i < recipe->words.list.count; i++)
        if (fell_same_in_any_case(recipe->words.list.items[i].text, word))
            return true;
    return false;
}

bool fell_recipe_parameter_at(const fell_recipe *recipe, size_t index, fell_recipe_parameter *found)
{
    if (index >= recipe->parameter_count)
        return false;
    const fell_parameter *parameter = &recipe->parameters[index];
    const char *after = recipe->text.items + parameter->end;
    after += strspn(after, "; \t");
    const char *comment = strncmp(after, "//", 2) == 0 ? after + strspn(after, "/ \t") : "";
    *found = (fell_recipe_parameter){.name = parameter->name,
                                     .value = recipe->text.items + parameter->start,
                                     .value_size = parameter->end - parameter->start,
                                     .comment = comment,
                                     .comment_size = strcspn(comment, "\r\n")};
    return true;
}
