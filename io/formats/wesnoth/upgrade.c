/* Brings all terrain in a WML file up to today's game. */
#include "assets/assets.h"
#include "assets/renames.h"
#include "assets/wesnoth/conventions.h"
#include "assets/wesnoth/eras.h"
#include "formats/wesnoth/hooks.h"
#include "formats/wesnoth/scenario.h"

#include <string.h>

typedef struct upgrade_options {
    const fell_terrain_set *terrain;
    bool renames, deprecated;
    fell_dialect dialect; /* Of the WML and its maps, if it is known. */
    const char *const *letters;
} upgrade_options;

typedef enum key_kind {
    KEY_OTHER,
    KEY_PATTERN, /* Letters to match, perhaps after a '!'. */
    KEY_LIST,    /* Letters, perhaps among '+' and '-'; or just one. */
    KEY_CHAR,
    KEY_RULE_MAP,
} key_kind;

typedef struct upgrader {
    const fell_context *ctx;
    const upgrade_options *options;
    fell_walk walk;
    GString *out;
    size_t copied;
    bool has_letters, has_alignment;
    fell_error *err;
} upgrader;

static bool is_inside(const fell_walk *walk, const char *tag)
{
    return strcmp(fell_walk_tag(walk, 0), tag) == 0;
}

static key_kind kind_of(const fell_walk *walk)
{
    /* In these an author may give any key any meaning. */
    static const char *const data_tags[] = {"set_variables", "set_variable", "variables",  "value",
                                            "literal",       "args",         "resistance", NULL};
    static const char *const lists[] = {"aliasof",       "mvt_alias",  "def_alias", "terrain_liked",
                                        "valid_terrain", "convert_to", NULL};
    if (walk->kind != FELL_MENTION_VALUE || walk->value == walk->value_end)
        return KEY_OTHER;

    for (int up = 0; up < MIN(walk->depth, 8); up++)
        if (g_strv_contains(data_tags, fell_walk_tag(walk, up)))
            return KEY_OTHER;
    if (fell_walk_is(walk, "map") && is_inside(walk, "terrain_graphics"))
        return KEY_RULE_MAP;
    if (fell_walk_is(walk, "char") &&
        (is_inside(walk, "terrain") || is_inside(walk, "terrain_type")))
        return KEY_CHAR;
    if (fell_walk_is(walk, "letter") && is_inside(walk, "terrain"))
        return KEY_LIST;
    if (fell_walk_is(walk, "terrain"))
        return is_inside(walk, "terrain") || is_inside(walk, "rule") || is_inside(walk, "height") ||
                       is_inside(walk, "village")
                   ? KEY_LIST
                   : KEY_PATTERN;
    if ((fell_walk_is(walk, "type") && is_inside(walk, "tile")) ||
        ((fell_walk_is(walk, "old") || fell_walk_is(walk, "new")) && is_inside(walk, "rule")))
        return KEY_PATTERN;
    return g_strv_contains(lists, walk->name) ? KEY_LIST : KEY_OTHER;
}

static bool is_literal(const char *value)
{
    return !strpbrk(value, "{$");
}

/* An old rule map has fields four wide, and indents every other line by two. */
static bool is_old_rule_map(const char *value)
{
    return !strchr(value, ',') && is_literal(value) &&
           (strstr(value, "  ") || strpbrk(value, G_CSET_a_2_z G_CSET_A_2_Z));
}

/* Some versions put commas between letters. */
static bool is_list_of_letters(const char *value)
{
    size_t i = 0;
    while (value[i] && value[i] != ',' && value[i + 1] == ',')
        i += 2;
    return value[i] && !value[i + 1] && !strpbrk(value, "^_*");
}

static bool is_known_code(const upgrader *u, const char *value)
{
    fell_entry_text storage;
    fell_entry_text renamed;
    const fell_palette_entry entry = fell_entry_split(value, &storage);
    return u->options->terrain && (fell_terrain_set_knows(u->options->terrain, &entry) ||
                                   fell_entry_rename(u->options->terrain, &entry, false, &renamed));
}

typedef enum era {
    ERA_CODES,
    ERA_UNCLEAR,
    ERA_MAYBE_CODES,   /* "Gg" may be one code or two letters. */
    ERA_MAYBE_LETTERS, /* "forest" may be six letters or a mistake. */
    ERA_LETTERS,
    ERA_COUNT,
} era;

static era era_of(const upgrader *u)
{
    const key_kind kind = kind_of(&u->walk);
    const bool has_rows = fell_scenario_at_rows(&u->walk);
    if (fell_walk_is(&u->walk, "string") &&
        (is_inside(&u->walk, "terrain") || is_inside(&u->walk, "terrain_type")))
        return ERA_CODES;

    g_autofree char *value = has_rows || kind != KEY_OTHER ? fell_walk_value(&u->walk) : NULL;
    if (!value || !is_literal(value) || strcmp(value, "*") == 0)
        return ERA_UNCLEAR;
    if (has_rows)
        return strchr(value, ',')                                       ? ERA_CODES
               : strchr(g_strstrip(value), '\n') && !strchr(value, '=') ? ERA_LETTERS
                                                                        : ERA_UNCLEAR;
    if (kind == KEY_RULE_MAP)
        return is_old_rule_map(value) ? ERA_LETTERS : strchr(value, ',') ? ERA_CODES : ERA_UNCLEAR;
    if (kind == KEY_CHAR || is_list_of_letters(value))
        return ERA_LETTERS;
    if (strpbrk(value, ",^_*"))
        return ERA_CODES;

    return is_known_code(u, value) ? ERA_MAYBE_CODES
           : strchr("!+-", *value) ? ERA_LETTERS
                                   : ERA_MAYBE_LETTERS;
}

static void replace(upgrader *u, size_t start, size_t end, const char *text)
{
    g_string_append_len(u->out, u->walk.source->text + u->copied, (gssize)(start - u->copied));
    g_string_append(u->out, text);
    u->copied = end;
}

static void warn(const upgrader *u, const char *message, fell_hint_code code, const char *hint)
{
    fell_error warning;
    (void)FELL_FAIL_AT(&warning, FELL_OK, u->walk.source, u->walk.value, "%s", message);
    fell_error_advise(&warning, code, "%s", hint);
    fell_context_warn(u->ctx, &warning);
}

static fell_status append_code(const upgrader *u, size_t offset, bool is_pattern, GString *to)
{
    const char letter = u->walk.source->text[offset];
    const char *code =
        letter == 'K' && is_pattern ? "K*" : fell_letter_code(u->options->letters, letter);
    if (!code) {
        const fell_status status = FELL_FAIL_AT(u->err, FELL_ERROR_INPUT, u->walk.source, offset,
                                                "unknown letter '%c'", letter);
        fell_error_advise(u->err, FELL_HINT_DEFINE_WML_LETTER,
                          "say which code it means; a new terrain's code should hold a Y or a Z");
        fell_error_add_value(u->err, "letter", "%c", letter);
        return status;
    }
    g_string_append(to, code);
    return FELL_OK;
}

/* Adds lines after the current one, indented like it. */
static void add_lines(upgrader *u, char *const *lines)
{
    const fell_source *source = u->walk.source;
    size_t start = u->walk.start;
    while (start > 0 && strchr(" \t", source->text[start - 1]))
        start--;

    const size_t end = u->walk.at + strspn(source->text + u->walk.at, " \t");
    const bool has_comment =
        source->text[end] == '#' && strncmp(source->text + end, "#enddef", 7) != 0;
    const size_t place = has_comment ? end + strcspn(source->text + end, "\r\n") : u->walk.at;
    for (; *lines && **lines; lines++) {
        g_autofree char *line =
            g_strdup_printf("%s%.*s%s", fell_file_line_end(source), (int)(u->walk.start - start),
                            source->text + start, *lines);
        replace(u, MAX(place, u->copied), MAX(place, u->copied), line);
    }
}

static fell_status upgrade_letters(upgrader *u, key_kind kind)
{
    const fell_walk *walk = &u->walk;
    g_autoptr(GString) codes = g_string_new(kind == KEY_CHAR ? "string=" : "");
    for (size_t at = walk->value; at < walk->value_end; at++) {
        const char letter = walk->source->text[at];
        if (letter == ',')
            continue;
        g_string_append(codes, at > walk->value ? "," : "");
        if (strchr(kind == KEY_PATTERN ? "!*" : "+-", letter))
            g_string_append_c(codes, letter);
        else
            FELL_TRY(append_code(u, at, kind == KEY_PATTERN, codes));
    }

    if (kind == KEY_CHAR) {
        add_lines(u, (char *[]){codes->str, NULL});
        return FELL_OK;
    }
    replace(u, walk->value, walk->value_end, codes->str);
    return FELL_OK;
}

/* A letter in a rule map becomes an anchor, counted down from 99, with a [tile] of its own. */
static fell_status append_rule_field(const upgrader *u, size_t offset, GString *map, GString *tiles,
                                     int anchors[256])
{
    const unsigned char field = (unsigned char)u->walk.source->text[offset];
    if (g_ascii_isdigit(field) || strchr(" .*", field)) {
        g_string_append_c(map, (char)(field == ' ' ? '.' : field));
        return FELL_OK;
    }
    if (!anchors[field]) {
        anchors[field] = 99 - anchors[0]++;
        g_string_append_printf(tiles, "[tile]\n    pos=%d\n    type=", anchors[field]);
        FELL_TRY(append_code(u, offset, true, tiles));
        g_string_append(tiles, "\n[/tile]\n");
    }
    g_string_append_printf(map, "%d", anchors[field]);
    return FELL_OK;
}

static fell_status upgrade_rule_map(upgrader *u)
{
    const char *text = u->walk.source->text;
    g_autoptr(GString) map = g_string_new(NULL);
    g_autoptr(GString) tiles = g_string_new(NULL);
    int anchors[256] = {0};
    int odd = -1;
    for (size_t at = u->walk.value; at < u->walk.value_end;) {
        const size_t end = MIN(at + strcspn(text + at, "\r\n"), u->walk.value_end);
        const size_t indent = strspn(text + at, " ");
        if (at + indent < end) {
            odd = odd < 0 ? indent % 4 == 2 : !odd;
            if ((indent % 4 == 2) != odd || indent % 2)
                return FELL_FAIL_AT(
                    u->err, FELL_ERROR_INPUT, u->walk.source, at,
                    "in an old rule map, every other line is indented by two spaces");
            for (size_t field = at + 2 * (size_t)odd;
                 field < end && field + strspn(text + field, " ") < end; field += 4) {
                g_string_append(map, field > at ? ", " : "");
                FELL_TRY(append_rule_field(u, field, map, tiles, anchors));
            }
        }
        g_string_append_len(map, text + end, end < u->walk.value_end);
        at = end + 1;
    }

    replace(u, u->walk.value, u->walk.value_end, map->str);
    g_auto(GStrv) lines = g_strsplit(tiles->str, "\n", 0);
    add_lines(u, lines);
    return FELL_OK;
}

static fell_renamer renamer_of(const upgrader *u)
{
    return (fell_renamer){.ctx = u->ctx,
                          .file = u->walk.source->name,
                          .terrain = u->options->renames ? u->options->terrain : NULL,
                          .deprecated = u->options->deprecated};
}

static fell_status write_inline_map(upgrader *u, fell_map_text *text, fell_map *map, GString *rows)
{
    const fell_source *source = u->walk.source;
    fell_renamer renamer = renamer_of(u);
    FELL_TRY(fell_renamer_edit(&renamer, map, u->err));

    if (text->dialect >= FELL_DIALECT_HEADER)
        return fell_map_text_rewrite(u->ctx, text, fell_map_view(map), true, false, rows, u->err);
    const fell_map_style style = {FELL_DIALECT_CURRENT, text->is_mask, .embedded = true,
                                  .line_end = fell_file_line_end(source)};
    return fell_map_text_write(u->ctx, fell_map_view(map), &style, rows, u->err);
}

static bool is_alignment(const fell_walk *walk)
{
    return is_inside(walk, "terrain_mask") &&
           (fell_walk_is(walk, "alignment") || fell_walk_is(walk, "border"));
}

/* Whether the open [terrain_mask] has such a key, before the walk's place or after it. */
static bool says_alignment(const upgrader *u)
{
    bool found = u->has_alignment;
    for (fell_walk rest = u->walk; !found && fell_walk_next(&rest) && rest.depth >= u->walk.depth &&
                                   (rest.kind != FELL_MENTION_CLOSE || rest.depth > u->walk.depth);)
        found = is_alignment(&rest);
    return found;
}

static fell_status upgrade_inline_map(upgrader *u)
{
    const fell_walk *walk = &u->walk;
    const bool has_commas =
        memchr(walk->source->text + walk->value, ',', walk->value_end - walk->value);
    fell_map_text text = {u->ctx,
                          walk->source,
                          walk->value,
                          walk->value_end,
                          u->has_letters && !has_commas ? FELL_DIALECT_LETTERS
                                                        : u->options->dialect,
                          fell_walk_is(walk, "mask"),
                          u->options->letters,
                          .keeps_masks_bare = true,
                          .lines_before = walk->lines};
    g_autoptr(GString) rows = g_string_new(NULL);
    fell_map *map;
    fell_status status = fell_map_text_read(&text, &map, u->err);
    if (status == FELL_OK)
        status = write_inline_map(u, &text, map, rows);
    if (status == FELL_OK)
        replace(u, walk->value, walk->value_end, rows->str);
    if (status == FELL_OK && text.is_mask && text.bare && !says_alignment(u))
        add_lines(u, (char *[]){"alignment=odd", NULL});
    fell_map_destroy(map);
    fell_map_text_release(&text);
    return status;
}

static void rename_codes(upgrader *u, const char *value)
{
    fell_renamer renamer = renamer_of(u);
    for (size_t at = 0, length; renamer.terrain && value[at += strspn(value + at, ", \t")];
         at += length) {
        length = strcspn(value + at, ", \t");
        g_autofree char *code = g_strndup(value + at, length);
        fell_entry_text storage;
        const fell_palette_entry entry = fell_entry_split(code, &storage);
        const fell_palette_entry renamed = fell_renamer_apply(&renamer, &entry);
        if (!fell_entry_equal(&entry, &renamed))
            replace(u, u->walk.value + at, u->walk.value + at + length,
                    fell_entry_join(&renamed).text);
    }
}

static fell_status upgrade_value(upgrader *u)
{
    const fell_walk *walk = &u->walk;
    const key_kind kind = kind_of(walk);
    u->has_alignment =
        is_alignment(walk) ||
        (u->has_alignment && !(walk->kind == FELL_MENTION_OPEN && is_inside(walk, "terrain_mask")));
    if (fell_scenario_at_rows(walk))
        return upgrade_inline_map(u);

    g_autofree char *value = kind == KEY_OTHER ? NULL : fell_walk_value(walk);
    if (!value || kind == KEY_RULE_MAP)
        return value && is_old_rule_map(value) ? upgrade_rule_map(u) : FELL_OK;
    if (fell_walk_is(walk, "letter"))
        replace(u, walk->start, walk->start + strlen("letter"), "terrain");

    const bool has_letters =
        u->has_letters && (!strpbrk(value, ",^_") || is_list_of_letters(value));
    if (has_letters && is_literal(value))
        return upgrade_letters(u, kind);
    if (u->has_letters && !is_literal(value))
        warn(u, "this value comes from a macro or a variable, so its letters are not upgraded",
             FELL_HINT_NONE, "change them where they are given");
    else if (kind != KEY_CHAR && is_literal(value))
        rename_codes(u, value);
    return FELL_OK;
}

/* The file as a whole decides. Where it cannot, or disagrees with itself, it stays as it is. */
static void choose_era(upgrader *u)
{
    size_t votes[ERA_COUNT] = {0};
    fell_walk firsts[ERA_COUNT];
    while (fell_walk_next(&u->walk)) {
        const era found = era_of(u);
        if (votes[found]++ == 0)
            firsts[found] = u->walk;
    }

    const size_t for_letters =
        votes[ERA_LETTERS] + (votes[ERA_MAYBE_CODES] ? 0 : votes[ERA_MAYBE_LETTERS]);
    u->has_letters = votes[ERA_CODES] == 0 && for_letters > 0;

    const era witness = votes[ERA_LETTERS]         ? ERA_LETTERS
                        : votes[ERA_MAYBE_LETTERS] ? ERA_MAYBE_LETTERS
                                                   : ERA_MAYBE_CODES;
    if (votes[witness] == 0 || (votes[ERA_CODES] > 0 && witness != ERA_LETTERS))
        return;

    u->walk = firsts[witness];
    if (u->has_letters)
        warn(u, "because of this value, the file's terrain is read as old letters",
             FELL_HINT_READ_AS_CODES, "if it has today's codes, read it in today's format");
    else
        warn(u,
             "this could be old letters, but the file does not make that clear, so it is left as "
             "it is",
             FELL_HINT_READ_AS_LETTERS,
             "if the file is from 1.2 or before, read it as wesnoth-letters");
}

/* Appends the WML with its terrain letters, rule maps and inline maps rewritten, and all else as it
 * is. */
static fell_status upgrade_wml(const fell_context *ctx, const fell_source *source,
                               const upgrade_options *options, GString *out, fell_error *err)
{
    upgrader u = {ctx,
                  options,
                  .walk = {.source = source},
                  .out = out,
                  .has_letters = options->dialect == FELL_DIALECT_LETTERS,
                  .err = err};
    if (!options->dialect)
        choose_era(&u);
    for (u.walk = (fell_walk){.source = source}; fell_walk_next(&u.walk);)
        FELL_TRY(upgrade_value(&u));
    replace(&u, source->size, source->size, "");
    return FELL_OK;
}

/* Any WML is someone's work, so only the input itself is replaced. */
static fell_status save_wml(const fell_upgrading *upgrading, const GString *text, fell_error *err)
{
    const fell_save_options *options = &upgrading->options->save;
    const char *to = upgrading->to;
    if (options->replacing != FELL_REPLACE_ANY && fell_path_has_contents(to) &&
        !fell_path_is_same_file(upgrading->from, to) &&
        !fell_file_has_bytes(to, text->str, text->len))
        return fell_refuse_to_replace(to, err, "replacing it would lose its own WML");

    fell_output output;
    FELL_TRY(fell_output_open(&output, to, err));
    output.written = options->written;
    output.user = options->user;
    return fell_output_close(&output, fell_output_write(&output, text->str, text->len, err), err);
}

fell_status fell_wesnoth_upgrade(const fell_upgrading *upgrading, bool *is_done, fell_error *err)
{
    const fell_convert_options *asked = upgrading->options;
    *is_done = fell_path_ends_in(upgrading->from, ".cfg") &&
               fell_path_ends_in(upgrading->to, ".cfg") && !asked->save.pad;
    if (!*is_done)
        return FELL_OK;

    upgrade_options options = {.renames = !asked->keeps_codes,
                               .deprecated = asked->deprecated,
                               .dialect = fell_format_dialect(upgrading->era),
                               .letters = asked->open.load.letters};
    const fell_terrain_query query = {
        .game = FELL_WESNOTH, .path = upgrading->from, .fallback = upgrading->from};
    FELL_TRY(fell_letters_check(options.letters, err));
    FELL_TRY(fell_assets_resolve(upgrading->ctx, upgrading->assets, &query, &options.terrain, err));

    fell_source source;
    FELL_TRY(fell_file_read(upgrading->ctx, upgrading->from, FELL_MAX_MAP_TEXT, &source, err));
    g_autoptr(GString) out = g_string_new(NULL);
    fell_status status = fell_file_refuse_utf16(&source, err);
    if (status == FELL_OK)
        status = upgrade_wml(upgrading->ctx, &source, &options, out, err);
    fell_file_release(&source);
    return status == FELL_OK ? save_wml(upgrading, out, err) : status;
}
