#include "assets/wesnoth/game.h"

#include "assets/wesnoth/builtin.h"
#include "assets/wesnoth/conventions.h"
#include "assets/wesnoth/definitions.h"
#include "assets/wesnoth/graphics/art.h"
#include "assets/wesnoth/locate.h"

#include <string.h>

#define BUILTIN_VERSION "1.16"

struct fell_wesnoth {
    char *data, *version;
    GMutex lock; /* For all below. */
    fell_terrain_set *builtin, *core;
    fell_preprocessor *macros; /* The core's, on which each add-on builds. */
    GHashTable *addons;        /* From a root to its fell_definitions. */
    GHashTable *arts;          /* From a root and a scenario to their fell_art. */
};

static void free_definitions(void *data)
{
    fell_definitions *definitions = data;
    fell_terrain_set_destroy(definitions->set);
    g_array_unref(definitions->problems);
    g_free(definitions);
}

fell_wesnoth *fell_wesnoth_create(const char *data)
{
    const char *version = data ? g_strrstr(data, "/1.") : NULL;
    fell_wesnoth *game = g_new0(fell_wesnoth, 1);
    game->data = g_strdup(data);
    game->version = g_strdup(version ? version + 1 : BUILTIN_VERSION);
    game->addons = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_definitions);
    game->arts =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)fell_art_destroy);
    g_mutex_init(&game->lock);
    return game;
}

void fell_wesnoth_destroy(fell_wesnoth *game)
{
    if (!game)
        return;
    g_mutex_clear(&game->lock);
    g_hash_table_unref(game->addons);
    g_hash_table_unref(game->arts);
    fell_preprocessor_destroy(game->macros);
    fell_terrain_set_destroy(game->core);
    fell_terrain_set_destroy(game->builtin);
    g_free(game->data);
    g_free(game->version);
    g_free(game);
}

static fell_preprocessor *start_skimming(const fell_context *ctx, const fell_wesnoth *game)
{
    const fell_preprocessor_desc desc = {game->macros, game->data, .version = game->version,
                                         .skims = true, .wanted = fell_defining_tags};
    return fell_preprocessor_create(ctx, &desc);
}

static fell_status read_core(fell_wesnoth *game, fell_definitions *core, fell_error *err)
{
    g_autofree char *macros = g_build_filename(game->data, "core/macros", NULL);
    g_autoptr(GPtrArray) files = NULL;
    fell_folder_list(macros, &files, NULL);
    for (size_t i = 0; files && i < files->len; i++) {
        const fell_source *source;
        if (fell_preprocessor_read(game->macros, files->pdata[i], &source, NULL) == FELL_OK)
            fell_preprocessor_harvest(game->macros, source);
    }

    g_autofree char *terrain = g_build_filename(game->data, "core/terrain.cfg", NULL);
    g_autofree char *units = g_build_filename(game->data, "core/units.cfg", NULL);
    FELL_TRY(fell_definitions_read(core, game->macros, terrain, err));
    return g_file_test(units, G_FILE_TEST_EXISTS)
               ? fell_definitions_read(core, game->macros, units, err)
               : FELL_OK;
}

static fell_status load_core(const fell_context *ctx, fell_wesnoth *game, fell_error *err)
{
    if (game->core)
        return FELL_OK;
    if (!game->builtin)
        FELL_TRY(fell_builtin_terrain(ctx, &game->builtin, err));
    /* Those of a try that was canceled may lack some, and have another context. */
    g_clear_pointer(&game->macros, fell_preprocessor_destroy);
    game->macros = start_skimming(ctx, game);

    fell_definitions core = {.looks = game->builtin};
    FELL_TRY(fell_terrain_set_create(ctx, game->data ? NULL : game->builtin, &core.set, err));
    fell_terrain_set_follow(core.set, &fell_wesnoth_conventions);
    const fell_status status = game->data ? read_core(game, &core, err) : FELL_OK;
    if (status == FELL_OK)
        game->core = core.set;
    else
        fell_terrain_set_destroy(core.set);
    return status;
}

/* Terrain that was asked for by name must not go missing without a word. */
static void warn_of_named_addon(const fell_context *ctx, const fell_wesnoth *game, const char *root,
                                const fell_definitions *definitions)
{
    size_t core_count;
    size_t count;
    fell_terrain_set_list(game->core, &core_count);
    fell_terrain_set_list(definitions->set, &count);
    if (count == core_count) {
        fell_error warning;
        fell_error_set(&warning, FELL_OK, "no terrain is defined here that the core lacks");
        fell_error_set_file(&warning, root);
        fell_context_warn(ctx, &warning);
    }

    for (size_t i = 0; i < definitions->problems->len; i++) {
        fell_error problem = g_array_index(definitions->problems, fell_error, i);
        if (problem.status != FELL_OK) {
            problem.status = FELL_OK;
            fell_context_warn(ctx, &problem);
        }
    }
}

/* `definitions` becomes NULL for the core alone. */
static fell_status load_addon(const fell_context *ctx, fell_wesnoth *game, fell_addon addon,
                              fell_definitions **definitions, fell_error *err)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&game->lock);
    (void)locked;
    *definitions = addon.root ? g_hash_table_lookup(game->addons, addon.root) : NULL;
    FELL_TRY(load_core(ctx, game, err));
    if (!addon.root || *definitions)
        return FELL_OK;

    fell_definitions loaded = {.looks = game->builtin};
    FELL_TRY(fell_terrain_set_create(ctx, game->core, &loaded.set, err));
    loaded.problems = g_array_new(FALSE, FALSE, sizeof(fell_error));
    *definitions = g_memdup2(&loaded, sizeof loaded);
    g_hash_table_insert(game->addons, g_strdup(addon.root), *definitions);

    fell_preprocessor *preprocessor = start_skimming(ctx, game);
    const fell_status status =
        fell_definitions_collect(*definitions, preprocessor, addon.root, err);
    fell_preprocessor_destroy(preprocessor);
    if (status == FELL_ERROR_CANCELED)
        g_hash_table_remove(game->addons, addon.root);
    if (status == FELL_OK && addon.is_named)
        warn_of_named_addon(ctx, game, addon.root, *definitions);
    return status;
}

fell_status fell_wesnoth_terrain(const fell_context *ctx, fell_wesnoth *game, fell_addon addon,
                                 const fell_terrain_set **set, fell_error *err)
{
    fell_definitions *definitions;
    FELL_TRY(load_addon(ctx, game, addon, &definitions, err));
    *set = definitions ? definitions->set : game->core;
    return FELL_OK;
}

fell_status fell_wesnoth_report(const fell_context *ctx, fell_wesnoth *game, fell_addon addon,
                                const char *path, fell_error *err)
{
    fell_definitions *definitions;
    FELL_TRY(load_addon(ctx, game, addon, &definitions, err));

    g_autofree char *wanted = g_canonicalize_filename(path, NULL);
    for (size_t i = 0; definitions && i < definitions->problems->len; i++) {
        fell_error problem = g_array_index(definitions->problems, fell_error, i);
        g_autofree char *file = g_canonicalize_filename(problem.file, NULL);
        fell_error_set_file(&problem, path);
        if (strcmp(file, wanted) == 0)
            fell_context_warn(ctx, &problem);
    }
    return FELL_OK;
}

bool fell_wesnoth_has_art(const fell_wesnoth *game)
{
    return game->data && fell_folder_holds(game->data, "core/terrain-graphics.cfg") &&
           fell_folder_holds(game->data, "core/images/terrain");
}

static fell_status refuse_without_art(fell_error *err)
{
    static const char package[] = "wesnoth-" BUILTIN_VERSION "-data";
    fell_error_set(err, FELL_ERROR_INPUT,
                   "the game style needs Wesnoth's art, which was not found");
    fell_error_advise(err, FELL_HINT_NAME_GAME_DATA,
                      "install the package %s, or name the game's folder", package);
    fell_error_add_value(err, "package", "%s", package);
    return FELL_ERROR_INPUT;
}

fell_status fell_wesnoth_art(const fell_context *ctx, fell_wesnoth *game, fell_addon addon,
                             const char *scenario, const fell_art **art, fell_error *err)
{
    if (!fell_wesnoth_has_art(game))
        return refuse_without_art(err);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&game->lock);
    (void)locked;
    g_autofree char *key =
        g_strdup_printf("%s\n%s", addon.root ? addon.root : "", scenario ? scenario : "");
    *art = g_hash_table_lookup(game->arts, key);
    if (*art)
        return FELL_OK;

    FELL_TRY(load_core(ctx, game, err));
    const fell_art_desc desc = {game->data, game->version, game->macros, addon.root, scenario};
    g_autoptr(GArray) problems = g_array_new(FALSE, FALSE, sizeof(fell_error));
    fell_art *loaded;
    const fell_status status = fell_art_load(ctx, &desc, problems, &loaded, err);
    for (size_t i = 0; i < problems->len; i++)
        fell_context_warn(ctx, &g_array_index(problems, fell_error, i));

    if (status == FELL_OK)
        g_hash_table_insert(game->arts, g_steal_pointer(&key), loaded);
    *art = loaded;
    return status;
}
