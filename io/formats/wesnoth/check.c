/* Checks a map, a mask or a WML file as the game would load it. */
#include "assets/assets.h"
#include "assets/wesnoth/conventions.h"
#include "formats/wesnoth/hooks.h"
#include "formats/wesnoth/scenario.h"
#include "formats/wesnoth/survey.h"

#include <fellmap/internal/inspect.h>

#include <string.h>

/* One map's rows, with what was read from them. */
typedef struct checked_rows {
    const fell_context *ctx;
    const fell_map_text *text;
    const fell_view *view;
    const fell_terrain_set *terrain;
} checked_rows;

static void report(void *user, fell_error *problem)
{
    const checked_rows *rows = user;
    fell_map_text_locate(rows->text, problem);
    fell_context_warn(rows->ctx, problem);
}

/* What loads in today's game by luck is still an old map, but only what it refuses is an error. */
static void check_era(checked_rows *rows)
{
    const fell_dialect dialect = rows->text->dialect;
    bool has_old_code = dialect == FELL_DIALECT_LETTERS;
    for (size_t i = 0; dialect == FELL_DIALECT_UNLAYERED && i < fell_view_palette_size(rows->view);
         i++)
        has_old_code |= *fell_view_palette_entry(rows->view, i).overlay != '\0';
    if (!has_old_code)
        return;

    fell_error problem;
    fell_error_set(&problem, FELL_ERROR_INPUT, "today's game refuses a map in the old format %s",
                   fell_dialect_name(dialect));
    fell_error_set_code(&problem, FELL_CODE_OLD_DIALECT);
    fell_error_advise(&problem, FELL_HINT_UPGRADE_MAP,
                      "converting it to today's format upgrades it");
    report(rows, &problem);
}

static void check_size(checked_rows *rows)
{
    if (MAX((guint)rows->text->columns, rows->text->rows->len) <= FELL_WESNOTH_MAX_SIDE)
        return;
    fell_error problem;
    fell_error_set(&problem, FELL_ERROR_INPUT,
                   "the game refuses a map of over %d hexes a side, its border included",
                   FELL_WESNOTH_MAX_SIDE);
    fell_error_set_code(&problem, FELL_CODE_MAP_TOO_LARGE);
    report(rows, &problem);
}

static void check_location_names(checked_rows *rows)
{
    size_t count;
    size_t reported = 0;
    for (const fell_location *at = fell_view_locations(rows->view, &count); count > 0;
         count--, at++) {
        fell_entry_text storage;
        const fell_palette_entry entry = fell_entry_split(at->name, &storage);
        if (!fell_terrain_set_knows(rows->terrain, &entry) || ++reported > FELL_MAX_PROBLEMS)
            continue;

        fell_error problem;
        fell_error_set(&problem, FELL_OK, "'%s' is read as a location's name (hex %d,%d)", at->name,
                       at->cell.x, at->cell.y);
        fell_error_set_code(&problem, FELL_CODE_LOCATION_NAME);
        fell_error_hint(&problem, "is a comma missing after it?");
        fell_error_set_cell(&problem, at->cell.x, at->cell.y);
        report(rows, &problem);
    }
}

static fell_status check_map(const fell_checking *c, const fell_map_text *text,
                             const fell_view *view, bool is_multiplayer, fell_error *err)
{
    checked_rows rows = {.ctx = c->ctx, .text = text, .view = view};
    const fell_terrain_query query = {.view = view,
                                      .game = FELL_WESNOTH,
                                      .path = c->path,
                                      .fallback = c->folder,
                                      .skips_addon = true};
    FELL_TRY(fell_assets_resolve(c->ctx, c->assets, &query, &rows.terrain, err));

    check_era(&rows);
    check_size(&rows);
    check_location_names(&rows);

    /* After a fatal fault the cells are guesswork, so starts and villages would mislead. */
    const fell_inspection inspection = {
        .terrain = rows.terrain,
        .for_play = !text->fatal_faults &&
                    fell_view_is_for_play(view, rows.terrain, FELL_WESNOTH, text->is_mask),
        .advises = true,
        .is_scripted = !is_multiplayer,
        .report = report,
        .user = &rows};
    return fell_view_inspect(c->ctx, view, &inspection, err);
}

/* Checks the rows at `walk`, or without one the whole file. */
static fell_status check_rows(const fell_checking *c, const fell_walk *walk, fell_error *err)
{

    fell_map_text text = {.ctx = c->ctx,
                          .source = c->source,
                          .start = walk ? walk->value : 0,
                          .end = walk ? walk->value_end : c->source->size,
                          .dialect = fell_format_dialect(c->options->format ? c->format : NULL),
                          .is_mask = walk ? fell_walk_is(walk, "mask")
                                          : fell_path_ends_in(c->path, ".mask"),
                          .letters = c->options->letters,
                          .checking = true,
                          .lines_before = walk ? walk->lines : 0};

    const char *top = walk ? fell_walk_tag(walk, walk->depth - 1) : "";
    const bool is_multiplayer =
        walk ? walk->depth < 2 && !g_str_equal(top, "scenario") && !g_str_equal(top, "test")
             : fell_survey_is_multiplayer(c->survey, c->path);
    fell_map *map;
    fell_status status = fell_map_text_read(&text, &map, err);
    if (status == FELL_OK)
        status = check_map(c, &text, fell_map_view(map), is_multiplayer, err);
    fell_map_destroy(map);
    fell_map_text_release(&text);
    if (status == FELL_ERROR_INPUT && err && !err->code)
        fell_error_set_code(err, FELL_CODE_MAP_SYNTAX);
    return status;
}

static bool has_joined_modifier(const char *list)
{
    for (const char *at = list; (at = strchr(at, '!')) != NULL; at++)
        if (!strchr(",!", at[1 + strspn(at + 1, " \t\r\n")]))
            return true;
    return false;
}

/* The game loads both mistakes, and then does not do what was meant. */
static void check_terrain_value(const fell_checking *c, const fell_walk *walk)
{
    const char *tag = fell_walk_tag(walk, 0);
    const bool is_in_rule = g_str_equal(tag, "rule");
    if (!fell_walk_is(walk, "terrain") &&
        !(fell_walk_is(walk, "type") && g_str_equal(tag, "tile")) &&
        !(is_in_rule && (fell_walk_is(walk, "old") || fell_walk_is(walk, "new"))))
        return;
    g_autofree char *value = fell_walk_value(walk);
    if (strpbrk(value, "{$"))
        return;

    const bool is_single =
        fell_walk_is(walk, "terrain") && (is_in_rule || g_str_equal(tag, "terrain"));
    fell_error problem;
    if (is_single && strchr(value, ',')) {
        fell_error_set(&problem, FELL_OK, "terrain= in a [%s] takes one code, not a list", tag);
    } else if (!is_single && has_joined_modifier(value)) {
        fell_error_set(&problem, FELL_OK, "a '!' without a comma after it matches no terrain");
        fell_error_advise(&problem, FELL_HINT_UPGRADE_LETTERS, "write it as in !,Gg");
    } else {
        return;
    }
    fell_error_set_code(&problem, FELL_CODE_TERRAIN_LIST);
    fell_error_locate(&problem, c->source, walk->value);
    fell_context_warn(c->ctx, &problem);
}

/* The survey has seen to what needs the file's macros expanded. */
static void check_wml(const fell_checking *c)
{
    for (fell_walk walk = {.source = c->source}; fell_walk_next(&walk);) {
        fell_error problem;
        if (fell_scenario_at_rows(&walk) && check_rows(c, &walk, &problem) != FELL_OK)
            fell_context_warn(c->ctx, &problem);
        check_terrain_value(c, &walk);
    }

    const GPtrArray *maps = fell_survey_maps_of(c->survey, c->path);
    for (guint i = 0; maps && i < maps->len; i++) {
        g_autofree char *path = fell_path_shorten(maps->pdata[i]);
        c->follow(c, path);
    }
}

fell_status fell_wesnoth_check(const fell_checking *checking, fell_error *err)
{
    const bool is_stated =
        checking->options->format || fell_format_has_suffix(checking->format, checking->path);
    const bool is_wml = fell_path_ends_in(checking->path, ".cfg") ||
                        (!is_stated && fell_wml_is_likely(checking->source));
    if (!is_wml || checking->is_map)
        return check_rows(checking, NULL, err);
    check_wml(checking);
    return FELL_OK;
}
