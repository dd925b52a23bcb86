/* Decides what each file is, and checks it as that. */
#include "workspace/check.h"

#include "assets/recipes/load.h"
#include "assets/wesnoth/game.h"
#include "formats/wesnoth/eras.h"
#include "formats/wesnoth/scenario.h"
#include "workspace/document.h"
#include "workspace/terrain.h"

#include <fellmap/internal/analyze.h>
#include <fellmap/internal/database.h>
#include <fellmap/internal/history.h>
#include <fellmap/internal/recipes.h>
#include <fellmap/internal/scenario.h>

#include <string.h>

enum {
    MOST_PROBLEMS = 1000
};

typedef enum file_kind {
    OTHER,
    RECIPE,
    OTHER_MAP,
    WESNOTH_MAP,
    WML,
    DATABASE,
} file_kind;

typedef struct checker {
    const fell_context *ctx;
    const fell_check_options *options;
    const char *folder; /* That was named, or NULL. */
    size_t *count;
    bool is_for_map; /* A scenario named the file, so it is a map whatever it looks like. */
    /* The file at hand. */
    const char *path;
    const fell_format *format;
    fell_source source;
    const fell_terrain_set *terrain;
    const fell_map_text *text;
    const fell_view *view;
    size_t problems;
} checker;

static void offer_rename(const checker *c, fell_error *problem)
{
    uint16_t value;
    const fell_rect cell = {problem->cell_x, problem->cell_y, 1, 1};
    if (!problem->has_cell || !c->terrain || !strstr(problem->message, "terrain '") ||
        fell_view_read(c->view, FELL_PLANE_TERRAIN, cell, &value, 1, NULL) != FELL_OK)
        return;
    const fell_palette_entry entry = fell_view_palette_entry(c->view, value);
    fell_entry_text renamed;
    if (fell_entry_rename(c->terrain, &entry, true, &renamed))
        fell_error_hint(problem, "it is '%s' now; 'fellmap convert%s' upgrades the map",
                        renamed.text, problem->status == FELL_OK ? " --deprecated" : "");
    else if (!*entry.overlay && fell_spelling_now(fell_unlayered_codes, entry.terrain))
        fell_error_hint(
            problem,
            "did you mean '%s'? If the whole map is from 1.3.1, convert it --from wesnoth-1.3.1",
            fell_spelling_now(fell_unlayered_codes, entry.terrain));
    else if (problem->status != FELL_OK && !*problem->hint)
        fell_error_hint(
            problem,
            fell_terrain_set_movement(c->terrain, 0)
                ? "if an add-on defines it, check the add-on's folder, or name it with --terrain"
                : "name the set that has it with --terrain");
}

static void place_and_report(void *user, fell_error *problem)
{
    checker *c = user;
    /* An error must show however many warnings came first. */
    if (c->problems++ >= MOST_PROBLEMS &&
        (problem->status == FELL_OK || c->problems > 2 * MOST_PROBLEMS))
        return;
    offer_rename(c, problem);
    if (c->text)
        fell_map_text_locate(c->text, problem);
    else
        fell_error_set_file(problem, c->source.name);
    fell_context_warn(c->ctx, problem);
}

static fell_status inspect(checker *c, const fell_map *map, bool for_play, fell_error *err)
{
    c->view = fell_map_view(map);
    c->problems = 0;
    const fell_inspection inspection = {c->terrain, for_play, c->options->most_alike,
                                        place_and_report, c};
    return fell_view_inspect(c->ctx, c->view, &inspection, err);
}

/* An add-on cannot redefine core terrain, so its files are read only for a map that needs them. */
static fell_status choose_terrain(checker *c, const fell_view *view, fell_error *err)
{
    fell_game *game = c->options->open.game;
    FELL_TRY(fell_game_terrain(game, NULL, NULL, &c->terrain, err));
    for (size_t i = 0; i < fell_view_palette_size(view); i++) {
        const fell_palette_entry entry = fell_view_palette_entry(view, i);
        if (!fell_terrain_set_knows(c->terrain, &entry))
            return fell_game_terrain(game, c->path, c->folder, &c->terrain, err);
    }
    return FELL_OK;
}

static fell_status check_scenario(const checker *c, fell_error *err)
{
    const fell_check_options *options = c->options;
    const fell_scenario_desc desc = {c->path,
                                     fell_game_material_folder(options->open.game),
                                     options->engine,
                                     options->players,
                                     options->generate.width,
                                     options->generate.height,
                                     .is_checked = true};
    fell_clonk_scenario *scenario;
    FELL_TRY(fell_clonk_scenario_open(c->ctx, &desc, &scenario, err));
    fell_generate_options generate = options->generate;
    const char *path = fell_clonk_scenario_describe(scenario).script;
    fell_script *script = NULL;
    fell_status status = FELL_OK;
    if (path && !generate.program) {
        status = fell_script_load(c->ctx, path, &script, err);
        generate.program = script;
    }
    if (status == FELL_OK)
        status = fell_clonk_scenario_check(c->ctx, scenario, &generate, err);
    fell_script_destroy(script);
    fell_clonk_scenario_destroy(scenario);
    return status;
}

static fell_status check_recipe(const checker *c, fell_error *err)
{
    const fell_engine *engine = c->options->engine;
    if (fell_game_material_folder(c->options->open.game) &&
        (engine ? *engine : fell_recipe_default_engine(c->path)) != FELL_ENGINE_FELLMAP &&
        strcmp(c->path, "-") != 0)
        return check_scenario(c, err);
    fell_recipe *recipe;
    FELL_TRY(fell_recipe_parse_source(c->ctx, &c->source,
                                      engine ? *engine : fell_recipe_default_engine(c->path),
                                      c->options->values, &recipe, err));
    fell_generate_options options = c->options->generate;
    fell_game *game = NULL;
    fell_status status = FELL_OK;
    if (!options.terrain && fell_recipe_describe(recipe).terrain) {
        const char *data = c->options->open.game ? fell_game_data(c->options->open.game) : NULL;
        status =
            fell_recipe_open_game(c->ctx, recipe, &(fell_game_desc){.data = data ? data : "none"},
                                  false, &game, &options.terrain, err);
    }
    if (status == FELL_OK)
        status = fell_recipe_check(c->ctx, recipe, &options, err);
    fell_game_destroy(game);
    fell_recipe_destroy(recipe);
    return status;
}

static fell_status check_database(const checker *c, fell_error *err)
{
    fell_database *database;
    fell_terrain_set *set;
    FELL_TRY(fell_database_open(c->ctx, c->path, &database, err));
    const fell_status status = fell_database_terrain(database, FELL_USE_TO_CHECK, &set, err);
    fell_terrain_set_destroy(set);
    fell_database_close(database);
    return status;
}

static fell_status check_other_map(checker *c, fell_error *err)
{
    const fell_open_options *open = &c->options->open;
    fell_reading reading = {c->ctx, c->path, &c->source, .options = &open->load};
    fell_status status =
        fell_format_read(c->format, open->game, c->folder, &reading, &c->terrain, err);
    if (status == FELL_OK && c->format->family == FELL_FAMILY_WORLD)
        status = fell_world_verify(c->ctx, reading.map, err);
    size_t locations = 0;
    if (status == FELL_OK && c->terrain) {
        fell_view_locations(fell_map_view(reading.map), &locations);
        status =
            inspect(c, reading.map, locations > 0 && fell_terrain_set_movement(c->terrain, 0), err);
    }
    fell_map_destroy(reading.map);
    fell_terrain_set_destroy(reading.own_terrain);
    return status;
}

/* What loads in today's game by luck is still an old map, but only what it refuses is an error. */
static void note_era_and_size(checker *c, const fell_map *map)
{
    const fell_map_text *text = c->text;
    fell_error problem;
    bool has_old_code = text->dialect == FELL_DIALECT_LETTERS;
    for (size_t i = 0;
         text->dialect == FELL_DIALECT_UNLAYERED && i < fell_view_palette_size(fell_map_view(map));
         i++)
        has_old_code |= *fell_view_palette_entry(fell_map_view(map), i).overlay != '\0';
    if (has_old_code) {
        fell_error_set(&problem, FELL_ERROR_INPUT,
                       "today's game refuses a map in the old format %s",
                       fell_dialect_name(text->dialect));
        fell_error_hint(&problem, "'fellmap convert' upgrades it");
        place_and_report(c, &problem);
    }
    if (MAX((guint)text->columns, text->rows->len) > FELL_WESNOTH_MAX_SIDE) {
        fell_error_set(&problem, FELL_ERROR_INPUT,
                       "the game refuses a map of over %d hexes a side, its border included",
                       FELL_WESNOTH_MAX_SIDE);
        place_and_report(c, &problem);
    }
}

static void note_names_that_are_codes(checker *c)
{
    size_t count;
    for (const fell_location *at = fell_view_locations(c->view, &count); count > 0 && c->terrain;
         count--, at++) {
        fell_entry_text storage;
        const fell_palette_entry entry = fell_entry_split(at->name, &storage);
        if (!fell_terrain_set_knows(c->terrain, &entry))
            continue;
        fell_error problem;
        fell_error_set(&problem, FELL_OK, "'%s' is read as a location's name (hex %d,%d)", at->name,
                       at->cell.x, at->cell.y);
        fell_error_hint(&problem, "is a comma missing after it?");
        problem.has_cell = true;
        problem.cell_x = at->cell.x;
        problem.cell_y = at->cell.y;
        place_and_report(c, &problem);
    }
}

/* Checks the rows at `walk`, or without one the whole file. */
static fell_status check_rows(checker *c, const fell_walk *walk, fell_error *err)
{
    const fell_open_options *open = &c->options->open;
    const fell_format *format = open->load.format ? fell_format_of("", open->load.format) : NULL;
    fell_map_text text = {c->ctx,
                          &c->source,
                          walk ? walk->value : 0,
                          walk ? walk->value_end : c->source.size,
                          format ? format->dialect : FELL_DIALECT_UNKNOWN,
                          walk ? fell_walk_is(walk, "mask") : fell_path_ends_in(c->path, ".mask"),
                          open->load.letters,
                          .checking = true,
                          .lines_before = walk ? walk->lines : 0};
    fell_map *map;
    fell_status status = fell_map_text_read(&text, &map, err);
    if (status == FELL_OK && open->game)
        status = choose_terrain(c, fell_map_view(map), err);
    if (status == FELL_OK) {
        c->text = &text;
        c->view = fell_map_view(map);
        note_era_and_size(c, map);
        note_names_that_are_codes(c);
        status = inspect(c, map, !text.is_mask && !text.fatal_faults, err);
        c->text = NULL;
    }
    fell_map_destroy(map);
    fell_map_text_release(&text);
    return status;
}

static void conclude(const checker *c, fell_status status, const fell_error *err)
{
    if (status != FELL_OK)
        fell_context_warn(c->ctx, err);
}

static void check_one(checker *c, const char *path, bool is_named);

static void check_named_map(const checker *c, const fell_walk *walk, bool is_named)
{
    const char *data = c->options->open.game ? fell_game_data(c->options->open.game) : NULL;
    g_autofree char *path = NULL;
    fell_error problem;
    if (fell_scenario_follow(walk, data, &path, &problem) != FELL_OK) {
        /* Without the game, it may be one of the game's own. */
        if (!data && g_strstr_len(c->source.text + walk->value,
                                  (gssize)(walk->value_end - walk->value), "multiplayer/maps/"))
            problem.status = FELL_OK;
        fell_context_warn(c->ctx, &problem);
    }
    /* A folder's maps are met anyway, unless they have some other extension. */
    const char *dot = path ? strchr(strrchr(path, '/'), '.') : NULL;
    if (path && (is_named || (dot && !fell_file_may_be_ours(path))))
        check_one(&(checker){c->ctx, c->options, c->folder, c->count, .is_for_map = true}, path,
                  true);
}

static bool has_joined_modifier(const char *list)
{
    for (const char *at = list; (at = strchr(at, '!')) != NULL; at++)
        if (!strchr(",!", at[1 + strspn(at + 1, " \t\r\n")]))
            return true;
    return false;
}

/* The game loads both mistakes, and then does not do what was meant. */
static void check_terrain_value(const checker *c, const fell_walk *walk)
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
        fell_error_hint(&problem, "write it as in !,Gg; 'fellmap convert' upgrades old letters");
    } else {
        return;
    }
    fell_error_locate(&problem, &c->source, walk->value);
    fell_context_warn(c->ctx, &problem);
}

static fell_status check_wml(checker *c, bool is_named, fell_error *err)
{
    fell_game *game = c->options->open.game;
    for (fell_walk walk = {.source = &c->source}; fell_walk_next(&walk);) {
        if (fell_scenario_at_rows(&walk))
            conclude(c, check_rows(c, &walk, err), err);
        else
            check_named_map(c, &walk, is_named);
        check_terrain_value(c, &walk);
    }
    return game && strcmp(c->path, "-") != 0
               ? fell_game_report(game, c->ctx, c->path, c->folder ? c->folder : c->path, err)
               : FELL_OK;
}

static file_kind kind_by_name(const char *path, const char *format_name)
{
    const fell_format *format = fell_format_of(path, format_name);
    g_autofree char *name = g_path_get_basename(path);
    if (fell_path_ends_in(path, ".cfg"))
        return WML;
    if (g_ascii_strcasecmp(name, "TerrDB.ini") == 0)
        return DATABASE;
    /* Most text files, CSV files and images are no maps. */
    if (format && (format_name ||
                   (format->family != FELL_FAMILY_ROWS && format->family != FELL_FAMILY_PICTURE &&
                    format->family != FELL_FAMILY_HEIGHTS && format->family != FELL_FAMILY_CLONK)))
        return format->family == FELL_FAMILY_WESNOTH ? WESNOTH_MAP
               : format->read                        ? OTHER_MAP
                                                     : OTHER;
    return fell_path_is_recipe(name) ? RECIPE : OTHER;
}

static bool may_be_recipe(const fell_source *source)
{
    const char *text = source->text;
    return !text[strspn(text, " \t\r\n")] || memchr(text, '{', source->size) ||
           strstr(text, "//") || strstr(text, "/*");
}

static file_kind kind_by_contents(checker *c)
{
    const char *text = c->source.text;
    if (c->format && c->format->streams)
        return OTHER_MAP;
    if (!c->format)
        c->format = fell_format_of_contents(&c->source);
    if (!c->format || c->format->has_letters)
        c->format = fell_format_of_plain_text(&c->source, c->format != NULL, c->options->open.game);
    if (c->format && c->format->read && !(c->format->has_letters && may_be_recipe(&c->source)))
        return OTHER_MAP;
    if (strstr(text, "[/") && strchr(text, '='))
        return WML;
    if (!strpbrk(text, "{;") && fell_map_text_is_likely(&c->source))
        return WESNOTH_MAP;
    return fell_path_ends_in(c->path, ".txt") || (strchr(text, '{') && strchr(text, ';'))
               ? RECIPE
               : WESNOTH_MAP;
}

/* In a folder, other programs' JSON is passed over, and so is WML that has nothing to do with
 * terrain. */
static bool is_ours(const checker *c, file_kind kind, bool by_name)
{
    static const char *const signs[] = {"map_data",      "map_file",  "mask",
                                        "terrain_type]", "[terrain]", "[movetype]"};
    if (!by_name)
        return kind == WESNOTH_MAP && fell_map_text_is_likely(&c->source);
    if (!c->source.text)
        return c->format->family == FELL_FAMILY_WORLD;
    bool found = kind != WML && (kind != OTHER_MAP || strstr(c->source.text, "\"fellmap"));
    for (size_t i = 0; kind == WML && i < G_N_ELEMENTS(signs); i++)
        found |= strstr(c->source.text, signs[i]) != NULL;
    return found;
}

bool fell_file_may_be_ours(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    /* Letter maps have no extension. */
    return kind_by_name(path, NULL) != OTHER || !strchr(name, '.');
}

static void check_one(checker *c, const char *path, bool is_named)
{
    const char *format = is_named ? c->options->open.load.format : NULL;
    const file_kind named = c->is_for_map ? WESNOTH_MAP : kind_by_name(path, format);
    fell_error err;
    c->path = path;
    c->terrain = NULL;
    c->format = fell_format_of(path, format);
    const bool is_scenario = fell_path_is_scenario(path);
    if (is_scenario || (is_named && strcmp(path, FELL_DEFAULT_DATABASE) == 0)) {
        ++*c->count;
        conclude(c, is_scenario ? check_scenario(c, &err) : check_database(c, &err), &err);
        return;
    }
    fell_status status = named == RECIPE
                             ? fell_file_read(c->ctx, path, FELL_MAX_RECIPE_BYTES, &c->source, &err)
                             : fell_map_file_read(c->ctx, path, format, &c->source, &err);
    const file_kind kind = status != FELL_OK ? OTHER : named != OTHER ? named : kind_by_contents(c);
    if (status == FELL_OK && (is_named || is_ours(c, kind, named != OTHER))) {
        ++*c->count;
        status = kind == RECIPE      ? check_recipe(c, &err)
                 : kind == OTHER_MAP ? check_other_map(c, &err)
                 : kind == DATABASE  ? check_database(c, &err)
                 : kind == WML       ? check_wml(c, is_named, &err)
                                     : check_rows(c, NULL, &err);
    }
    if (is_named || named != OTHER || status != FELL_ERROR_LIMIT)
        conclude(c, status, &err);
    fell_file_release(&c->source);
}

size_t fell_file_check(const fell_context *ctx, const char *path, const char *folder,
                       const fell_check_options *options)
{
    size_t count = 0;
    check_one(&(checker){ctx, options, folder, .count = &count}, path, folder == NULL);
    return count;
}
