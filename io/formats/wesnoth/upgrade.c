#include "formats/wesnoth/upgrade.h"

#include "formats/wesnoth/eras.h"
#include "formats/wesnoth/scenario.h"

#include <fellmap/internal/paint.h>

#include <string.h>

typedef struct renamer {
    const fell_context *ctx;
    const fell_upgrading *wish;
    const char *name;
    fell_entry_text renamed, storage;
} renamer;

static fell_palette_entry rename_entry(void *user, const fell_palette_entry *entry)
{
    renamer *r = user;
    if (!fell_entry_rename(r->wish->terrain, entry, r->wish->deprecated, &r->renamed))
        return *entry;
    fell_error note;
    fell_error_set(&note, FELL_OK, "'%s' becomes '%s'", fell_entry_join(entry).text,
                   r->renamed.text);
    fell_error_set_file(&note, r->name);
    fell_context_warn(r->ctx, &note);
    return fell_entry_split(r->renamed.text, &r->storage);
}

fell_status fell_upgrade_codes(const fell_context *ctx, fell_map *map, const char *name,
                               const fell_upgrading *wish, fell_error *err)
{
    const fell_view *view = fell_map_view(map);
    renamer r = {ctx, wish, .name = name};
    bool any = false;
    for (size_t i = 0; wish->terrain && wish->renames && i < fell_view_palette_size(view); i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        any |= fell_entry_rename(wish->terrain, &entry, wish->deprecated, &r.renamed);
    }
    if (!any)
        return FELL_OK;
    fell_edit *edit;
    FELL_TRY(fell_edit_begin(map, "upgrade", &edit, err));
    const fell_status status = fell_edit_translate(
        ctx, edit, fell_view_bounds(view, FELL_PLANE_TERRAIN), rename_entry, &r, err);
    if (status == FELL_OK)
        return fell_edit_commit(edit, err);
    fell_edit_abort(edit);
    return status;
}

typedef enum key_kind {
    KEY_OTHER,
    KEY_PATTERN, /* Letters to match, perhaps after a '!'. */
    KEY_LIST,    /* Letters, perhaps among '+' and '-'; or just one. */
    KEY_CHAR,
    KEY_RULE_MAP,
} key_kind;

typedef struct upgrader {
    const fell_context *ctx;
    const fell_upgrading *wish;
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
    return u->wish->terrain && (fell_terrain_set_knows(u->wish->terrain, &entry) ||
                                fell_entry_rename(u->wish->terrain, &entry, false, &renamed));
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

static void warn(const upgrader *u, const char *message, const char *hint)
{
    fell_error warning;
    (void)FELL_FAIL_AT(&warning, FELL_OK, u->walk.source, u->walk.value, "%s", message);
    fell_error_hint(&warning, "%s", hint);
    fell_context_warn(u->ctx, &warning);
}

static fell_status append_code(const upgrader *u, size_t offset, bool is_pattern, GString *to)
{
    const char letter = u->walk.source->text[offset];
    const char *code =
        letter == 'K' && is_pattern ? "K*" : fell_letter_code(u->wish->letters, letter);
    if (!code) {
        const fell_status status = FELL_FAIL_AT(u->err, FELL_ERROR_INPUT, u->walk.source, offset,
                                                "unknown letter '%c'", letter);
        fell_error_hint(u->err,
                        "say what it means, as in --letter %c=Gg^Vh; a new terrain's code should "
                        "hold a Y or a Z",
                        letter);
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

static fell_status write_inline_map(upgrader *u, fell_map_text *text, fell_map *map, GString *rows)
{
    const fell_source *source = u->walk.source;
    FELL_TRY(fell_upgrade_codes(u->ctx, map, source->name, u->wish, u->err));
    if (text->dialect >= FELL_DIALECT_HEADER)
        return fell_map_text_rewrite(text, fell_map_view(map), true, false, rows, u->err);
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
                          u->has_letters && !has_commas ? FELL_DIALECT_LETTERS : u->wish->dialect,
                          fell_walk_is(walk, "mask"),
                          u->wish->letters,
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
    renamer r = {u->ctx, u->wish, .name = u->walk.source->name};
    for (size_t at = 0, length;
         u->wish->terrain && u->wish->renames && value[at += strspn(value + at, ", \t")];
         at += length) {
        length = strcspn(value + at, ", \t");
        g_autofree char *code = g_strndup(value + at, length);
        fell_entry_text storage;
        const fell_palette_entry entry = fell_entry_split(code, &storage);
        const fell_palette_entry renamed = rename_entry(&r, &entry);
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
             "change them where they are given");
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
             "if it has today's codes, give --from wesnoth");
    else
        warn(u,
             "this could be old letters, but the file does not make that clear, so it is left as "
             "it is",
             "if the file is from 1.2 or before, give --from wesnoth-letters");
}

fell_status fell_upgrade_wml(const fell_context *ctx, const fell_source *source,
                             const fell_upgrading *wish, GString *out, fell_error *err)
{
    upgrader u = {ctx,
                  wish,
                  .walk = {.source = source},
                  .out = out,
                  .has_letters = wish->dialect == FELL_DIALECT_LETTERS,
                  .err = err};
    if (!wish->dialect)
        choose_era(&u);
    for (u.walk = (fell_walk){.source = source}; fell_walk_next(&u.walk);)
        FELL_TRY(upgrade_value(&u));
    replace(&u, source->size, source->size, "");
    return FELL_OK;
}
