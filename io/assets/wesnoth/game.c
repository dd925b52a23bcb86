#include "assets/wesnoth/game.h"

#include "assets/wesnoth/builtin.h"
#include "assets/wesnoth/conventions.h"
#include "assets/wesnoth/definitions.h"
#include "assets/wesnoth/graphics/art.h"
#include "assets/wesnoth/locate.h"
#include "assets/wesnoth/wml/layout.h"

#include <string.h>

struct fell_wesnoth {
    char *data, *asked_version;
    char **named;   /* As absolute paths. */
    GRecMutex lock; /* For all below. */
    char *version;
    char *user_addons; /* May be NULL. */
    fell_core *macros;
    fell_terrain_set *builtin, *core;
    fell_tree unit_tree;
    fell_unit_types *units;
    GHashTable *addons; /* From a root, or "" for none, to its fell_definitions. */
    GHashTable *arts;   /* From a root and a query to their fell_art. */
};

static void free_definitions(void *data)
{
    fell_definitions *definitions = data;
    fell_terrain_set_destroy(definitions->set);
    g_array_unref(definitions->problems);
    g_free(definitions);
}

fell_wesnoth *fell_wesnoth_create(const fell_wesnoth_desc *desc)
{
    fell_wesnoth *game = g_new0(fell_wesnoth, 1);
    game->data = g_strdup(desc->data);
    game->asked_version = g_strdup(desc->version);
    game->named = g_new0(char *, g_strv_length((char **)desc->named) + 1);
    for (size_t i = 0; desc->named[i]; i++)
        game->named[i] = g_canonicalize_filename(desc->named[i], NULL);

    game->addons = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_definitions);
    game->arts =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)fell_art_destroy);
    g_rec_mutex_init(&game->lock);
    return game;
}

void fell_wesnoth_destroy(fell_wesnoth *game)
{
    if (!game)
        return;
    g_rec_mutex_clear(&game->lock);
    g_hash_table_unref(game->addons);
    g_hash_table_unref(game->arts);
    fell_unit_types_destroy(game->units);
    fell_tree_release(&game->unit_tree);
    fell_core_destroy(game->macros);
    fell_terrain_set_destroy(game->core);
    fell_terrain_set_destroy(game->builtin);
    g_strfreev(game->named);
    g_free(game->user_addons);
    g_free(game->version);
    g_free(game->asked_version);
    g_free(game->data);
    g_free(game);
}

/* Most commands never need the game, so even its version is found only now. */
static fell_core *macros_of(fell_wesnoth *game)
{
    g_rec_mutex_lock(&game->lock);
    if (!game->macros) {
        g_autofree char *user = fell_wesnoth_find_user_folder(game->data, game->asked_version);
        game->user_addons = user ? g_build_filename(user, "data", "add-ons", NULL) : NULL;
        game->version = fell_wesnoth_find_version(game->data, game->asked_version);
        game->macros = fell_core_create(game->data, game->version);
    }
    g_rec_mutex_unlock(&game->lock);
    return game->macros;
}

fell_status fell_wesnoth_open_addon(const fell_context *ctx, fell_wesnoth *game,
                                    fell_addon_desc desc, fell_addon **addon, fell_error *err)
{
    desc.core = macros_of(game);
    desc.addons = (const char *const *)game->named;
    desc.user_addons = game->user_addons;
    return fell_addon_open(ctx, &desc, addon, err);
}

fell_status fell_wesnoth_open_around(const fell_context *ctx, fell_wesnoth *game, const char *path,
                                     const fell_source *text, fell_addon **addon, fell_error *err)
{
    g_autofree char *root = fell_addon_find_root(path);
    const fell_addon_desc desc = {
        .path = root && *root ? root : path, .with_neighbors = !root, .text = text};
    return fell_wesnoth_open_addon(ctx, game, desc, addon, err);
}

static fell_status load_core(const fell_context *ctx, fell_wesnoth *game, fell_error *err)
{
    if (game->core)
        return FELL_OK;
    fell_core *macros = macros_of(game);
    if (!game->builtin)
        FELL_TRY(fell_builtin_terrain(ctx, game->version, &game->builtin, err));

    fell_definitions core = {.looks = game->builtin};
    FELL_TRY(fell_terrain_set_create(ctx, game->data ? NULL : game->builtin, &core.set, err));
    fell_terrain_set_follow(core.set, &fell_wesnoth_conventions);
    const fell_status status =
        game->data ? fell_definitions_read_core(ctx, &core, macros, err) : FELL_OK;
    if (status == FELL_OK)
        game->core = core.set;
    else
        fell_terrain_set_destroy(core.set);
    return status;
}

static fell_status add_definitions(const fell_context *ctx, fell_wesnoth *game, const char *path,
                                   fell_definitions *into, fell_error *err)
{
    g_autoptr(fell_addon) addon = NULL;
    FELL_TRY(fell_wesnoth_open_addon(ctx, game, (fell_addon_desc){.path = path}, &addon, err));
    return fell_definitions_read_addon(ctx, into, addon, err);
}

/* Terrain that was asked for by name must not go missing without a word. */
static fell_status add_named(const fell_context *ctx, fell_wesnoth *game, fell_definitions *into,
                             fell_error *err)
{
    for (char **path = game->named; *path; path++)
        FELL_TRY(add_definitions(ctx, game, *path, into, err));

    size_t counts[2];
    fell_terrain_set_list(game->core, &counts[0]);
    fell_terrain_set_list(into->set, &counts[1]);
    if (*game->named && counts[0] == counts[1]) {
        g_autofree char *name = fell_path_shorten(*game->named);
        fell_error warning;
        fell_error_set(&warning, FELL_OK, "no terrain is defined here that the core lacks");
        fell_error_set_code(&warning, FELL_CODE_TERRAIN_DEFINITION);
        fell_error_set_file(&warning, name);
        fell_context_warn(ctx, &warning);
    }

    for (size_t i = 0; i < into->problems->len; i++) {
        fell_error problem = g_array_index(into->problems, fell_error, i);
        if (problem.status != FELL_OK) {
            problem.status = FELL_OK;
            fell_context_warn(ctx, &problem);
        }
    }
    return FELL_OK;
}

/* `root` is absolute, or "" for the named WML alone, on which each add-on builds. */
static fell_status load_definitions(const fell_context *ctx, fell_wesnoth *game, const char *root,
                                    const fell_definitions **definitions, fell_error *err)
{
    if ((*definitions = g_hash_table_lookup(game->addons, root)) != NULL)
        return FELL_OK;
    const fell_definitions *named = NULL;
    if (*root && *game->named)
        FELL_TRY(load_definitions(ctx, game, "", &named, err));

    fell_definitions loaded = {.looks = game->builtin};
    FELL_TRY(fell_terrain_set_create(ctx, named ? named->set : game->core, &loaded.set, err));
    loaded.problems = g_array_new(FALSE, FALSE, sizeof(fell_error));
    fell_definitions *kept = g_memdup2(&loaded, sizeof loaded);
    const fell_status status =
        *root ? add_definitions(ctx, game, root, kept, err) : add_named(ctx, game, kept, err);
    if (status != FELL_OK) {
        free_definitions(kept);
        return status;
    }
    g_hash_table_insert(game->addons, g_strdup(root), kept);
    *definitions = kept;
    return FELL_OK;
}

/* "" for none, and for one that was named. */
static char *key_of(const fell_wesnoth *game, const char *root)
{
    g_autofree char *whole = root ? g_canonicalize_filename(root, NULL) : NULL;
    return whole && !g_strv_contains((const char *const *)game->named, whole)
               ? g_steal_pointer(&whole)
               : g_strdup("");
}

fell_status fell_wesnoth_terrain(const fell_context *ctx, fell_wesnoth *game, const char *root,
                                 const fell_terrain_set **set, const GArray **problems,
                                 fell_error *err)
{
    g_autoptr(GRecMutexLocker) locked = g_rec_mutex_locker_new(&game->lock);
    (void)locked;
    FELL_TRY(load_core(ctx, game, err));
    *set = game->core;
    if (!root && !*game->named && !problems)
        return FELL_OK;

    g_autofree char *key = key_of(game, root);
    const fell_definitions *definitions;
    FELL_TRY(load_definitions(ctx, game, key, &definitions, err));
    *set = definitions->set;
    if (problems)
        *problems = definitions->problems;
    return FELL_OK;
}

fell_status fell_wesnoth_units(const fell_context *ctx, fell_wesnoth *game,
                               const fell_unit_types **units, fell_error *err)
{
    static const char name[] = "core/units.cfg";
    g_autoptr(GRecMutexLocker) locked = g_rec_mutex_locker_new(&game->lock);
    (void)locked;
    if (!game->units && game->data && fell_folder_holds(game->data, name)) {
        fell_tree_release(&game->unit_tree);
        FELL_TRY(fell_core_read(ctx, macros_of(game), (fell_core_use){0}, name,
                                (fell_wml_filter){0}, &game->unit_tree, err));
        game->units = fell_unit_types_create(&game->unit_tree, NULL);
    }
    *units = game->units;
    return FELL_OK;
}

bool fell_wesnoth_has_art(const fell_wesnoth *game)
{
    return game->data && fell_folder_holds(game->data, "core/terrain-graphics.cfg") &&
           fell_folder_holds(game->data, "core/images/terrain");
}

static fell_status refuse_without_art(fell_error *err)
{
    static const char package[] =
        "wesnoth-" FELL_NEWEST_WESNOTH "-data or wesnoth-" FELL_OLDEST_WESNOTH "-data";
    fell_error_set(err, FELL_ERROR_INPUT,
                   "the game style needs Wesnoth's art, which was not found");
    fell_error_advise(err, FELL_HINT_NAME_GAME_DATA,
                      "install the package %s, or name the game's folder", package);
    fell_error_add_value(err, "package", "%s", package);
    return FELL_ERROR_INPUT;
}

enum {
    MAX_NARROW_PALETTE = 256 /* A map with more codes needs nearly all rules. */
};

static fell_status open_for_art(const fell_context *ctx, fell_wesnoth *game, const char *root,
                                fell_art_desc *desc, fell_error *err)
{
    fell_addon *addon;
    for (char **path = game->named; *path; path++) {
        FELL_TRY(fell_wesnoth_open_addon(ctx, game, (fell_addon_desc){.path = *path}, &addon, err));
        g_ptr_array_add(desc->addons, addon);
    }
    if (*root) {
        FELL_TRY(fell_wesnoth_open_addon(ctx, game, (fell_addon_desc){.path = root}, &addon, err));
        g_ptr_array_add(desc->addons, addon);
    }

    if (desc->query->as_played) {
        FELL_TRY(fell_wesnoth_units(ctx, game, &desc->units, err));
        FELL_TRY(fell_wesnoth_terrain(ctx, game, *root ? root : NULL, &desc->terrain, NULL, err));
    }
    return desc->query->scenario
               ? fell_wesnoth_open_around(ctx, game, desc->query->scenario, NULL, &desc->home, err)
               : FELL_OK;
}

fell_status fell_wesnoth_art(const fell_context *ctx, fell_wesnoth *game, const char *root,
                             const fell_art_query *query, const fell_art **art, fell_error *err)
{
    if (!fell_wesnoth_has_art(game))
        return refuse_without_art(err);
    g_autoptr(GRecMutexLocker) locked = g_rec_mutex_locker_new(&game->lock);
    (void)locked;
    g_autofree char *own = key_of(game, root);
    g_autofree char *key =
        g_strdup_printf("%s\n%s\n%d\n%s", own, query->scenario ? query->scenario : "",
                        query->as_played, query->time_of_day ? query->time_of_day : "");
    if ((*art = g_hash_table_lookup(game->arts, key)) != NULL)
        return FELL_OK;

    /* Art for one map is loaded once at most. Whoever asks again gets art for all maps. */
    g_autofree char *narrow_key = g_strconcat(key, "\nfor one map", NULL);
    const bool is_repeated = g_hash_table_contains(game->arts, narrow_key);
    fell_art_query asked = *query;
    if (is_repeated ||
        (asked.only_for && fell_view_palette_size(asked.only_for) > MAX_NARROW_PALETTE))
        asked.only_for = NULL;

    g_autoptr(GPtrArray) addons = g_ptr_array_new_with_free_func((GDestroyNotify)fell_addon_close);
    fell_art_desc desc = {
        .core = macros_of(game), .query = &asked, .addons = addons, .is_quiet = is_repeated};
    FELL_TRY(open_for_art(ctx, game, own, &desc, err));
    fell_art *loaded;
    FELL_TRY(fell_art_load(ctx, &desc, &loaded, err));
    g_hash_table_insert(game->arts, g_strdup(asked.only_for ? narrow_key : key), loaded);
    *art = loaded;
    return FELL_OK;
}
